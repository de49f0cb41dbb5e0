"""The two inductive steps of the proofs, tried from every small pair of queues.

A coupling meets only the states that its scenario leads to. Here a step starts from every pair
that obeys the invariant, with up to four customers a side, three extinction times and three seats.
Each function yields one answer for each pair and each move of the rival.
"""

import itertools
from collections.abc import Iterator
from functools import cache, reduce

from schedbook.deadlines.proofs.couplings import Pace, Snapshot, invariant
from schedbook.deadlines.proofs.dominance import Multiset, small, without

TIMES, MOST_PRESENT, SEATS = (3, 2, 1), 4, (1, 2, 3)

_holds = cache(invariant)  # Many steps end in the same pair.


def dispatch_keeps(system: str, pace: Pace | None = None) -> Iterator[bool]:
    """Without preemption, does a dispatch keep the invariant, and fill the rival's seats?

    With no `pace` neither queue idles. With one, the rival may, and the leader follows the pace.
    The leader starts its most urgent customers.
    """
    for seats in SEATS:
        for leader, rival in _pairs(system, seats):
            ours, theirs = len(leader.serving), len(rival.serving)
            most = min(seats - theirs, len(rival.waiting))
            for size in range(most + 1) if pace else [most]:
                wanted = pace(ours, theirs, size) if pace else seats - ours
                ahead = _start(leader, small(leader.waiting, min(wanted, len(leader.waiting))))
                for chosen in set(itertools.combinations(rival.waiting, size)):
                    behind = _start(rival, chosen)
                    yield _holds(system, ahead, behind) and len(ahead.serving) >= theirs + size


def rings_keep(system: str, *, together: bool, latest_first: bool | None = None) -> Iterator[bool]:
    """Does the invariant survive a ring of one seat, or of any set of seats `together`?

    Seat 1 holds the earliest extinction time with preemption, and otherwise the latest, unless
    `latest_first` says which.
    """
    latest_first = system != "preempt" if latest_first is None else latest_first
    for seats in SEATS:
        sizes = range(1, seats + 1) if together else [1]
        rings = [rung for size in sizes for rung in itertools.combinations(range(seats), size)]
        for pair in _dispatched(system, seats):
            for rung in rings:
                yield _holds(system, *(_finish(one, rung, latest_first) for one in pair))


def _dispatched(system: str, seats: int) -> Iterator[tuple[Snapshot, Snapshot]]:
    """Yield the pairs that a ring may find."""
    for leader, rival in _pairs(system, seats):
        if system == "preempt":
            ahead = _start(leader, small(leader.waiting, min(seats, len(leader.waiting))))
            for size in range(seats + 1):
                for chosen in set(itertools.combinations(rival.waiting, size)):
                    yield ahead, _start(rival, chosen)
        elif len(leader.serving) >= len(rival.serving):
            yield leader, rival


@cache
def _pairs(system: str, seats: int) -> list[tuple[Snapshot, Snapshot]]:
    """List the pairs that a dispatch may find. With preemption, the leader may have a lead."""
    preemptive = system == "preempt"
    queues = [
        Snapshot(waiting, serving, 0)
        for busy in range(1 if preemptive else seats + 1)
        for serving in itertools.combinations_with_replacement(TIMES, busy)
        for size in range(MOST_PRESENT - busy + 1)
        for waiting in itertools.combinations_with_replacement(TIMES, size)
    ]
    leads = range(3 if preemptive else 1)
    leaders = [Snapshot(one.waiting, one.serving, lead) for one in queues for lead in leads]
    return [pair for pair in itertools.product(leaders, queues) if invariant(system, *pair)]


@cache
def _start(queue: Snapshot, chosen: Multiset) -> Snapshot:
    return Snapshot(reduce(without, chosen, queue.waiting), queue.serving + chosen, queue.served)


@cache
def _finish(queue: Snapshot, rung: tuple[int, ...], latest_first: bool) -> Snapshot:
    seated = sorted(queue.serving, reverse=latest_first)
    left = tuple(time for seat, time in enumerate(seated) if seat not in rung)
    return Snapshot(queue.waiting, left, queue.served + len(seated) - len(left))
