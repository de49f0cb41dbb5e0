"""One long queue, run block by block in bounded memory."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from schedbook._core import inputs
from schedbook._core.inputs import Seed
from schedbook._core.rules import Rule
from schedbook.deadlines import extras
from schedbook.deadlines.facility import Facility
from schedbook.deadlines.workloads import Customers, Workload

MOST_PRESENT = 10**6


class Summary(NamedTuple):
    """How many customers came and were served, and the service given to all and to the lost."""

    customers: int
    served: int
    work: float
    wasted: float

    @property
    def fraction(self) -> float:
        """The fraction of customers served."""
        return self.served / self.customers


def summarise(
    workload: Workload,
    count: int,
    *,
    servers: int,
    policy: str | Rule,
    system: str | None = None,
    preemptive: bool | None = None,
    seed: Seed,
    reserve: int = 0,
    urgent: float = 0,
    tick: float = math.inf,
) -> Summary:
    """Total up ``replay(*workload.customers(count, seed=seed), ...)`` without storing it.

    It is one unbroken queue, so memory grows with the number present and not with `count`.
    More than a million customers present at once are refused. A rule that asks for a changing
    fact runs in `plain`.

    Examples
    --------
    >>> twice_too_many = Workload(gap=1, service=2, deadline=0)
    >>> summarise(twice_too_many, 10**5, servers=1, policy="ste", system="start", seed=0).fraction
    0.5
    """
    count = inputs.count("count", count, least=1)
    system = extras.system_of(system, preemptive, extras.ALL_SYSTEMS)
    facility = Facility(count, servers, policy, system, reserve, urgent, (), tick)
    total_up = _in_kernel if facility.has_kernel else _in_plain
    return total_up(facility, workload.blocks(count, seed=seed), count)


def _in_kernel(facility: Facility, blocks: Iterable[Customers], count: int) -> Summary:
    """Run each block until its last arrival, and carry those still present over to the next."""
    answers: list[Any] = []
    present = np.empty((4, 0))  # Rows: arrival, service still owed, deadline, service received.
    drawn, served, work, wasted = 0, 0, 0.0, 0.0
    for block in blocks:
        answers += facility.answers(block, first=drawn)
        drawn += len(block.arrival)
        until = block.arrival[-1] if drawn < count else math.inf
        columns = zip(present, (*block, np.zeros(len(block.arrival))), strict=True)
        arrival, owed, deadline, received = map(np.concatenate, columns)
        outcome = facility.in_kernel(Customers(arrival, owed, deadline), answers, until)

        given, lost = outcome.work, ~outcome.served
        received += given
        staying = np.flatnonzero(lost & (outcome.departure >= until))
        if facility.system != "preempt":
            staying = staying[np.isnan(outcome.start[staying])]
        _check_room(len(staying))
        lost[staying] = False
        served += int(np.count_nonzero(outcome.served))
        work, wasted = work + given.sum(), wasted + (received * lost).sum()
        still_owed = owed[staying] - given[staying]
        present = np.array([arrival[staying], still_owed, deadline[staying], received[staying]])
        answers = [answers[i] for i in staying] if answers else []
    return Summary(count, served, float(work), float(wasted))


def _in_plain(facility: Facility, blocks: Iterable[Customers], count: int) -> Summary:
    served, work, wasted = 0, 0.0, 0.0
    for gone, one in enumerate(facility.in_plain(blocks)):
        _check_room(one.position - gone)
        given, in_time = one.service - one.owed, one.served(facility.system)
        served, work = served + in_time, work + given
        wasted += 0 if in_time else given
    return Summary(count, served, work, wasted)


def _check_room(present: int) -> None:
    if present > MOST_PRESENT:
        raise ValueError(f"workload passes the limit of {MOST_PRESENT:,} customers present")
