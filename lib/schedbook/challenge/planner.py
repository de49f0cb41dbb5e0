"""Optimal MapReduce schedules of a few tiny jobs, each with at most one reduce task.

`mapreduce.optimal_flow_time` solves one larger instance, and gives only the value. This search
gives the schedule too, and shares its work among the instances of a grid.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

MOST_MOVES = 2_000_000


class Job(NamedTuple):
    """What is left of a job. It arrives in `wait` slots, and `running` holds a machine."""

    wait: int
    map_left: int
    reduce_left: int
    running: bool = False


State = tuple[Job, ...]


class Planner:
    """A search over every way to hand out the machines in each slot, idling included."""

    def __init__(self, machines: int, preemptive: bool) -> None:
        self.machines, self.preemptive, self.moves = machines, preemptive, 0
        self._known: dict[State, int] = {(): 0}

    def flow_time(self, jobs: State) -> int:
        """The least flow time that these jobs have yet to gather."""
        jobs = tuple(sorted(job for job in jobs if job.map_left or job.reduce_left))
        if jobs not in self._known:
            present = sum(job.wait == 0 for job in jobs)
            later = min(self.flow_time(after) for _, after in self._moves(jobs))
            self._known[jobs] = present + later
        return self._known[jobs]

    def plan(self, jobs: State) -> Iterator[tuple[State, tuple[int, ...]]]:
        """Yield the jobs, and the machines that each gets, slot by slot in an optimal schedule."""
        while any(job.map_left or job.reduce_left for job in jobs):
            shares, after = min(self._moves(jobs), key=lambda move: self.flow_time(move[1]))
            yield jobs, shares
            jobs = after

    def _moves(self, jobs: State) -> Iterator[tuple[tuple[int, ...], State]]:
        for shares in itertools.product(*map(self._shares, jobs)):
            self.moves += 1
            if self.moves > MOST_MOVES:
                raise ValueError(f"the grid is too large: the limit is {MOST_MOVES:,} moves")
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
