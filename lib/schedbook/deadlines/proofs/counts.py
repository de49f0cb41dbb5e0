"""The events of the couplings, as they are seen from one level x.

From there a multiset is two numbers, and every event is piecewise linear in them. The numbers may
be integers or Z3's unknowns. A method that states a relation returns a list of conditions.
"""

import itertools
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

import z3

from schedbook._core.rules import Asker, Rule
from schedbook.deadlines import plain

Number = Any  # An int, or a Z3 term.
Tally = tuple[Number, Number]  # So many of the first seats, and the heads among their coins.


def positive_part(number: Number) -> Number:
    """The larger of `number` and 0, which Python's `max` cannot say of an unknown."""
    return (number > 0) * number


@dataclass(frozen=True)
class Counts:
    """A multiset's `size`, and the `count` of its elements that are at least x.

    >>> Counts(size=5, count=2).large(3)
    Counts(size=3, count=2)
    """

    size: Number
    count: Number

    @property
    def below(self) -> Number:
        """How many elements lie below x."""
        return self.size - self.count

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.size + other.size, self.count + other.count)

    def __sub__(self, part: "Counts") -> "Counts":
        return Counts(self.size - part.size, self.count - part.count)

    def dominates(self, other: "Counts") -> list[Any]:
        """Dominance, at x and at the lowest level."""
        return [self.count >= other.count, self.size >= other.size]

    def equals(self, other: "Counts") -> list[Any]:
        """The two look alike from x."""
        return [self.count == other.count, self.size == other.size]

    def part_of(self, whole: "Counts") -> list[Any]:
        """These are some of the elements of `whole`."""
        return possible(self, whole - self)

    def large(self, most: Number) -> "Counts":
        """The `most` largest elements, or all if there are fewer."""
        return Counts(
            *(n - positive_part(n - positive_part(most)) for n in (self.size, self.count))
        )

    def small(self, most: Number) -> "Counts":
        """The `most` smallest elements: those whom STE gives to so many free servers."""
        return self - self.large(self.size - most)

    def largest(self, rank: Number) -> "Counts":
        """The element of this rank from the top, as a set of one, or of none."""
        return self.large(rank) - self.large(rank - 1)

    def smallest(self, rank: Number) -> "Counts":
        """The same from the bottom."""
        return self.small(rank) - self.small(rank - 1)

    def promote(self, done: "Counts") -> "Counts":
        """Turn the elements `done` into infinities."""
        return Counts(self.size, self.count + done.below)

    def latest_first(self, done: "Counts") -> list[Tally]:
        """What a toss must show for just those `done` to finish, if the latest has seat 1."""
        return [(self.size, done.size), (self.count, done.count)]

    def earliest_first(self, done: "Counts") -> list[Tally]:
        """The same if the earliest has seat 1."""
        return [(self.size, done.size), (self.below, done.below)]


def unknown(names: str) -> list[Counts]:
    """A multiset of any size for each of the `names`, which spaces separate."""
    return [Counts(z3.Int(f"|{name}|"), z3.Int(f"N({name})")) for name in names.split()]


def possible(*sets: Counts) -> list[Any]:
    """Some multisets have these counts."""
    return [number >= 0 for one in sets for number in (one.count, one.below)]


def one_toss(tallies: list[Tally]) -> list[Any]:
    """One row of coins gives all these tallies: each further seat adds one head or none."""
    pairs = itertools.permutations([(0, 0), *tallies], 2)
    return [h - other_h <= positive_part(k - other_k) for (k, h), (other_k, other_h) in pairs]


def heads(tallies: list[Tally]) -> list[int]:
    """The seats that show heads, in one toss that gives these tallies."""
    steps = itertools.pairwise(sorted([(0, 0), *tallies]))
    return [k + 1 + extra for (k, h), (_, later_h) in steps for extra in range(later_h - h)]


def read(counterexample: Mapping[str, int], *sets: Counts) -> list[Counts]:
    """The values that a counterexample gives to `unknown` sets."""
    return [Counts(counterexample[str(one.size)], counterexample[str(one.count)]) for one in sets]


def started_on_plain(waiting: Counts, free: int, policy: Rule) -> Counts:
    """Whom the plain model gives to the `free` servers, from a queue with these counts."""
    return _counted(_chosen(waiting, free, policy))


def done_on_plain(serving: Counts, seats: Container[int], seating: Rule) -> Counts:
    """Who leaves the plain model if these `seats` ring. Seat 1 is the first choice of `seating`."""
    seated = _chosen(serving, serving.size, seating)
    for seat, customer in enumerate(seated, start=1):
        customer.owed = 1 if seat in seats else 2
    return serving - _counted(plain.complete(plain.begin(seated, 0), 1))


_LEVEL = 3


def _chosen(queue: Counts, free: int, policy: Rule) -> list[plain.Customer]:
    deadlines = [_LEVEL] * queue.count + [_LEVEL - 1] * queue.below
    waiting = [plain.Customer(place, 0, 1, deadline) for place, deadline in enumerate(deadlines)]
    return plain.choose(Asker(policy, plain.FACTS, plain.WORDS), waiting, free, 0)


def _counted(customers: list[plain.Customer]) -> Counts:
    return Counts(len(customers), sum(one.extinction >= _LEVEL for one in customers))
