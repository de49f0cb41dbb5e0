"""Optimal MapReduce schedules of a few tiny jobs, each with at most one reduce task.

`optimal_flow_time` solves one larger instance with SciPy, and gives only the value. This search
runs in a browser, gives the schedule too, and shares its work among the instances of a grid.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MOST_MOVES = 2_000_000


class Job(NamedTuple):
    """What is left of a job. It arrives in `wait` slots, and `running` holds a machine."""

    wait: int
    map_left: int
    reduce_left: int
    running: bool = False


State = tuple[Job, ...]
Rows = Iterable[tuple[int, ...]]  # Each job's arrival, map work and reduce work.
Uses = Counter[tuple[int, bool, int]]  # The machines for each slot, phase (reducing?) and job.


class Planner:
    """A search over every way to hand out the machines in each slot, idling included."""

    def __init__(self, machines: int, preemptive: bool) -> None:
        self.machines, self.preemptive, self.moves = machines, preemptive, 0
        self._known: dict[State, int] = {(): 0}

    def least(self, rows: Rows) -> int:
        """The least total flow time over all schedules, which may idle and see the future.

        >>> Planner(machines=2, preemptive=True).least([(1, 4, 2), (1, 1, 1)])
        6
        """
        return self._flow_time(_start(rows))

    def plan(self, rows: Rows) -> Uses:
        """A schedule that attains it."""
        jobs, uses, slot = _start(rows), Uses(), 1
        while any(job.map_left or job.reduce_left for job in jobs):
            shares, after = min(self._moves(jobs), key=lambda move: self._flow_time(move[1]))
            uses += {(slot, not jobs[job].map_left, job): n for job, n in enumerate(shares)}
            jobs, slot = after, slot + 1
        return uses

    def _flow_time(self, jobs: State) -> int:
        """The least flow time that these jobs have yet to gather."""
        jobs = tuple(sorted(job for job in jobs if job.map_left or job.reduce_left))
        if jobs not in self._known:
            present = sum(job.wait == 0 for job in jobs)
            later = min(self._flow_time(after) for _, after in self._moves(jobs))
            self._known[jobs] = present + later
        return self._known[jobs]

    def _moves(self, jobs: State) -> Iterator[tuple[tuple[int, ...], State]]:
        for shares in itertools.product(*map(self._shares, jobs)):
            self.moves += 1
            if self.moves > MOST_MOVES:
                raise ValueError(f"the search is too large: the limit is {MOST_MOVES:,} moves")
            if sum(shares) <= self.machines:
                after = tuple(map(self._after, jobs, shares))
                if after != jobs:
                    yield shares, after

    def _shares(self, job: Job) -> range:
        most = job.map_left or (job.reduce_left if self.preemptive else min(job.reduce_left, 1))
        return range(0 if job.wait else min(most, self.machines), job.running - 1, -1)

    def _after(self, job: Job, share: int) -> Job:
        if job.wait or job.map_left:
            return Job(max(job.wait - 1, 0), job.map_left - share, job.reduce_left)
        left = job.reduce_left - share
        return Job(0, 0, left, not self.preemptive and share > 0 and left > 0)


def _start(rows: Rows) -> State:
    return tuple(Job(arrival - 1, maps, reduces) for arrival, maps, reduces in rows)
