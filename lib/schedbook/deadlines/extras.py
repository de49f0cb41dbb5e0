"""Variations on the loop in `plain`, with the checks on its input and its report.

A variation changes two steps of the loop, `choose` and `next_event`. This file uses the standard
library alone.
"""

from bisect import bisect_right, insort
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf, nan
from types import SimpleNamespace
from typing import Any

from schedbook._core.scalars import count, flag

SYSTEMS = ("start", "end", "preempt")  # The systems of the paper.
ALL_SYSTEMS = (*SYSTEMS, "unaware")  # Nobody leaves, and late service is given in vain.

Step = Callable[..., Any]
Queue = list[Any]  # Of `plain.Customer`.


def adaptive_lifo(position: int, queue_length: int, threshold: float = 10) -> float:
    """The oldest first, but the newest first while more than `threshold` are waiting."""
    return -position if queue_length > threshold else position


def unaware(now: float, arrival: float, waiting: Queue, serving: Queue, system: str) -> float:
    """The next event for servers that never learn of an extinction."""
    return min([arrival, *(one.finish for one in serving)])


def varied(
    choose: Step,
    next_event: Step,
    system: str,
    reserve: int = 0,
    urgent: float = 0,
    vacations: Sequence[Sequence[float]] = (),
    tick: float = inf,
) -> tuple[Step, Step]:
    """Return the two steps with the variations that these options of `deadlines.replay` ask for."""
    if system == "unaware":
        next_event = unaware
    if not (reserve or len(vacations) or tick < inf):
        return choose, next_event
    goes, returns = (sorted(spell[edge] for spell in vacations) for edge in (0, 1))
    shifts = [*sorted(goes + returns), inf]

    def choose_with_fewer(ask: Step, waiting: Queue, free: int, now: float) -> Queue:
        """Leave out the servers on vacation, and keep the last `reserve` for the urgent."""
        free -= bisect_right(goes, now) - bisect_right(returns, now)
        chosen: Queue = []
        while len(chosen) < free and (best := choose(ask, waiting, 1, now)):
            if free - len(chosen) <= reserve and now < best[0].extinction - urgent:
                insort(waiting, best[0], key=lambda one: one.position)
                break
            chosen += best
        return chosen

    def next_choice(now: float, arrival: float, waiting: Queue, serving: Queue, _: str) -> float:
        """Stop also when a shift changes, when someone becomes urgent, and after a `tick`."""
        urgency = [one.extinction - urgent for one in waiting] if reserve else []
        sooner = [shifts[bisect_right(shifts, now)], *(time for time in urgency if time > now)]
        event = min(next_event(now, arrival, waiting, serving, system), *sooner)
        return now + tick if (waiting or serving) and now < now + tick < event < inf else event

    return choose_with_fewer, next_choice


def system_of(system: Any, preemptive: bool | None = None, among: Sequence[str] = SYSTEMS) -> str:
    """Return the system's name. Preemption makes "end", which is then the default, "preempt"."""
    if system is None and preemptive is None:
        raise ValueError(
            "say what a deadline means: give preemptive=True or preemptive=False if service must "
            f"end by it, or system as one of: {', '.join(among)}"
        )
    if preemptive is not None:
        preemptive = flag("preemptive", preemptive)
        if system in (None, "end"):
            return "preempt" if preemptive else "end"
    if system not in among:
        raise ValueError(f"system is {system!r}, but here must be one of: {', '.join(among)}")
    if preemptive not in (None, system == "preempt"):
        raise ValueError(f"preemptive is {preemptive}, but system is {system!r}")
    return system


def by_arrival(
    arrival: Iterable[float], service: Iterable[float], deadline: Iterable[float], servers: int
) -> dict[int, tuple[float, float, float]]:
    """Check the input, and map each place in it to its row. Equal arrivals keep their order."""
    count("servers", servers, least=1)
    rows = list(zip(arrival, service, deadline, strict=True))
    if not all(0 <= time < inf and 0 < need < inf and limit >= 0 for time, need, limit in rows):
        raise ValueError("each arrival and deadline must be >= 0, and each service > 0")
    return dict(sorted(enumerate(rows), key=lambda item: item[1][0]))


def report(customers: Mapping[int, Any], system: str) -> SimpleNamespace:
    """The fields of `deadlines.Outcome` as lists, given who had each place in the input."""
    everyone = [customers[job] for job in range(len(customers))]
    spells = sorted((start, job, end) for job in customers for start, end in customers[job].spells)
    starts, jobs, ends = ([spell[k] for spell in spells] for k in range(3))
    return SimpleNamespace(
        served=[one.served(system) for one in everyone],
        start=[one.spells[0][0] if one.spells else nan for one in everyone],
        departure=[one.departure for one in everyone],
        sojourn=[one.departure - one.arrival for one in everyone],
        work=[one.service - one.owed for one in everyone],
        segments=SimpleNamespace(job=jobs, start=starts, end=ends),
    )
