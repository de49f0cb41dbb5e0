"""The solver's transitions are those of the plain model, seen from every level."""

import itertools

import pytest
import z3

from schedbook._core.rules import Asker
from schedbook.deadlines import at_or_above, dominates, plain
from schedbook.deadlines.proofs import counts, emulators
from schedbook.deadlines.proofs.counts import Counts

LEVELS = (2, 3, 4, 5)
QUEUES = [q for n in range(4) for q in itertools.combinations_with_replacement((3, 2, 4), n)]
TOSSES = [seats for n in range(4) for seats in itertools.combinations((1, 2, 3), n)]


def seen(times, level):
    return Counts(len(times), at_or_above(times, level))


def customers(times):
    return [plain.Customer(place, 0, 1, time) for place, time in enumerate(times)]


def chosen(times, free, policy):
    ask = Asker(policy, plain.FACTS, plain.WORDS)
    return [one.extinction for one in plain.choose(ask, customers(times), free, 0)]


def finished(times, seats, seating):
    """Run a slot in which just those in `seats` need no more than one."""
    seated = chosen(times, len(times), seating)
    service = [1 if seat in seats else 9 for seat in range(1, len(seated) + 1)]
    run = plain.replay([0] * len(seated), service, seated, servers=3, policy="ste", system="end")
    return list(itertools.compress(seated, run.served))


def test_a_dispatch():
    for times, free, level in itertools.product(QUEUES, range(-1, 5), LEVELS):
        before = seen(times, level)
        for policy, encoded in [(plain.ste, before.small), (plain.ldf, before.large)]:
            assert encoded(free) == seen(chosen(times, free, policy), level)
            assert encoded(free) == counts.started_on_plain(before, free, policy)


def test_an_emulator_offers_as_many_servers_as_it_is_behind():
    for ours, theirs, starting in itertools.product(range(4), repeat=3):
        behind = counts.positive_part(theirs + starting - ours)
        assert emulators.matched(ours, theirs, starting) == behind
        assert emulators.printed(ours, theirs, starting) == (behind if ours >= theirs else 0)


def test_an_arrival_and_an_expiry():
    for times, now, level in itertools.product(QUEUES, LEVELS, LEVELS):
        assert seen(times, level) + seen([now], level) == seen([*times, now], level)
        alive = [one.extinction for one in plain.expire(customers(times), now)]
        assert seen(times, level).large(at_or_above(times, now + 1)) == seen(alive, level)


@pytest.mark.parametrize(
    ("seating", "in_seat", "tallies"),
    [
        (plain.ldf, Counts.largest, Counts.latest_first),
        (plain.ste, Counts.smallest, Counts.earliest_first),
    ],
)
def test_rings_and_tosses(seating, in_seat, tallies):
    for times, seats in itertools.product(QUEUES, TOSSES):
        gone = finished(times, seats, seating)
        for level in LEVELS:
            before, done = seen(times, level), seen(gone, level)
            assert done == sum((in_seat(before, seat) for seat in seats), Counts(0, 0))
            assert done == counts.done_on_plain(before, seats, seating)
            assert before.promote(done) == before - done + seen([99] * len(gone), level)
            assert all(h == sum(seat <= k for seat in seats) for k, h in tallies(before, done))


def test_tallies_are_allowed_exactly_when_some_toss_gives_them():
    def gives(seats, tallies):
        return all(h == sum(seat <= k for seat in seats) for k, h in tallies)

    for tallies in itertools.combinations(itertools.product(range(4), range(-1, 4)), 3):
        allowed = all(counts.one_toss(tallies))
        assert allowed == any(gives(seats, tallies) for seats in TOSSES)
        assert not allowed or gives(counts.heads(tallies), tallies)


def test_relations_at_every_level_are_those_of_multisets():
    for first, second in itertools.product(QUEUES, repeat=2):
        views = [(seen(first, level), seen(second, level)) for level in LEVELS]
        assert all(all(a.dominates(b)) for a, b in views) == dominates(first, second)
        assert all(all(a.equals(b)) for a, b in views) == (first == second)
    for times, level in itertools.product(QUEUES, LEVELS):
        parts = {seen(p, level) for n in range(4) for p in itertools.combinations(times, n)}
        candidates = itertools.starmap(Counts, itertools.product(range(-1, 5), repeat=2))
        assert {one for one in candidates if all(one.part_of(seen(times, level)))} == parts


def test_unknowns_compute_as_integers_do():
    (queue,), rank = counts.unknown("Q"), z3.Int("j")
    terms = queue.promote(queue.smallest(rank)) - queue.largest(rank)
    for size, count, j in itertools.product(range(3), range(3), range(-1, 4)):
        (known,) = counts.read({"|Q|": size, "N(Q)": count}, queue)
        given = [(queue.size, size), (queue.count, count), (rank, j)]
        given = [(name, z3.IntVal(value)) for name, value in given]
        found = (z3.simplify(z3.substitute(n, *given)).as_long() for n in (terms.size, terms.count))
        assert Counts(*found) == known.promote(known.smallest(j)) - known.largest(j)
