"""Every work-conserving schedule of a few small jobs, to test the steps of a proof exactly.

A job is *late* once it has been refused a machine that it could have used.
"""

import copy
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from schedbook.mapreduce import plain
from schedbook.mapreduce.formulas import least_flow, unlimited_demand

HORIZON = 2
_KINDS = list(itertools.product(range(1, HORIZON + 1), (1, 2), ((2,), (2, 1))))


class Slot(NamedTuple):
    """The machines less the demand on infinitely many, the work that late jobs have left as the
    slot opens, and how many more jobs it makes late."""

    spare: int
    late_work: int
    newly_late: int


class Schedule(NamedTuple):
    """Its `slots` run from 1 to the end. `lost` is each job's flow time less the least possible."""

    slots: tuple[Slot, ...]
    lost: tuple[int, ...]

    def few_fall_behind(self, *, count_late_work: bool = True) -> bool:
        """Whether no slot makes more jobs late than demand and late work exceed the machines."""
        weight = int(count_late_work)
        return all(t.newly_late <= max(weight * t.late_work - t.spare, 0) for t in self.slots)

    def none_falls_far(self) -> bool:
        """Whether no job loses over `HORIZON` slots, provided that the two slots after it fit."""
        crowded = any(t.late_work > t.spare for t in self.slots[HORIZON : HORIZON + 2])
        return crowded or max(self.lost) <= HORIZON


def small_schedules(*, preemptive: bool) -> list[Schedule]:
    """List the schedules of any three jobs on 3 to 7 machines.

    Each job arrives in slot 1 or 2, has map work 1 or 2, and has the tasks [2] or [2, 1].
    """
    return [
        schedule
        for jobs in itertools.combinations_with_replacement(_KINDS, 3)
        for machines in range(3, 8)
        for schedule in schedules(jobs, machines=machines, preemptive=preemptive)
    ]


def schedules(
    jobs: Sequence[tuple[int, int, Sequence[int]]], *, machines: int, preemptive: bool
) -> Iterator[Schedule]:
    """Yield each work-conserving schedule of jobs given as (arrival, map work, tasks).

    >>> [s.lost for s in schedules([(1, 1, [1]), (1, 1, [])], machines=1, preemptive=True)]
    [(1, 0), (1, 1), (0, 2)]
    """
    columns = [list(column) for column in zip(*jobs, strict=True)]
    demand = dict(enumerate(unlimited_demand(*columns, preemptive=preemptive).tolist(), 1))
    least = least_flow(*columns, preemptive=preemptive).tolist()

    def go_on(state: list[plain.Job], late: set[int], past: tuple[Slot, ...]) -> Iterator[Schedule]:
        now = len(past) + 1
        if all(job.departure < now for job in state):
            lost = (int(job.departure) - job.arrival + 1 - least[job.position] for job in state)
            yield Schedule(past, tuple(lost))
            return
        asks = [plain.demand(job, preemptive) if job.arrival <= now else 0 for job in state]
        # Work is conserved if the jobs are refused this many machines in all, and no more.
        short = max(sum(asks) + sum(len(job.running) for job in state) - machines, 0)
        late_work = sum(state[job].map_left + state[job].reduce_left for job in late)
        for cuts in itertools.product(*(range(min(ask, short), -1, -1) for ask in asks)):
            if sum(cuts) == short:
                after = list(state)
                for place, job in enumerate(state):
                    if asks[place] > cuts[place] or job.running:
                        after[place] = job = copy.copy(job)
                        job.given = asks[place] - cuts[place]
                        plain.work(job, now, preemptive)
                refused = {place for place, cut in enumerate(cuts) if cut}
                slot = Slot(machines - demand.get(now, 0), late_work, len(refused - late))
                yield from go_on(after, late | refused, (*past, slot))

    start = [(at, maps, [sum(tasks)] if preemptive else tasks) for at, maps, tasks in jobs]
    return go_on([plain.Job(place, *job) for place, job in enumerate(start)], set(), ())
