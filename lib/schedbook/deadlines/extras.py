"""Variations on the loop in `plain`, with the checks on its input and its report.

A variation takes one step of the loop, `choose` or `next_event`, and returns a changed one. This
file uses the standard library alone.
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


def keeping_back(choose: Step, reserve: int, urgent: float) -> Step:
    """The last `reserve` free servers take only a customer within `urgent` of extinction."""

    def step(ask: Step, waiting: Queue, free: int, now: float) -> Queue:
        chosen: Queue = []
        while len(chosen) < free and (best := choose(ask, waiting, 1, now)):
            if free - len(chosen) <= reserve and now < best[0].extinction - urgent:
                insort(waiting, best[0], key=lambda one: one.position)
                break
            chosen += best
        return chosen

    return step


def short_handed(choose: Step, vacations: Sequence[Sequence[float]]) -> Step:
    """One server is away during each (from, to) of the `vacations`."""
    goes, returns = map(sorted, zip(*vacations, strict=True))

    def step(ask: Step, waiting: Queue, free: int, now: float) -> Queue:
        away = bisect_right(goes, now) - bisect_right(returns, now)
        return choose(ask, waiting, free - away, now)

    return step


def also_at(next_event: Step, times: Callable[[float, Queue], Iterable[float]]) -> Step:
    """Choose again at those of ``times(now, waiting)`` that are still to come."""

    def step(now: float, arrival: float, waiting: Queue, *rest: Any) -> float:
        later = (time for time in times(now, waiting) if time > now)
        return min([next_event(now, arrival, waiting, *rest), *later])

    return step


def ticking(next_event: Step, tick: float) -> Step:
    """Choose again after `tick` at the latest, while someone is present and more will happen."""

    def step(now: float, arrival: float, waiting: Queue, serving: Queue, system: str) -> float:
        event = next_event(now, arrival, waiting, serving, system)
        return now + tick if (waiting or serving) and now < now + tick < event < inf else event

    return step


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
    if reserve:
        choose = keeping_back(choose, reserve, urgent)
        next_event = also_at(next_event, lambda _, queue: (o.extinction - urgent for o in queue))
    if len(vacations):
        edges = [*sorted(edge for spell in vacations for edge in spell), inf]
        choose = short_handed(choose, vacations)
        next_event = also_at(next_event, lambda now, _: [edges[bisect_right(edges, now)]])
    return choose, ticking(next_event, tick) if tick < inf else next_event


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
