"""A rule against the exact optimum: the search behind both `challenge` and the live examples."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from schedbook._core.loss import Instance, Loss
from schedbook._core.rules import Asker, Rule
from schedbook._core.scalars import one_of
from schedbook._core.schedule import Schedule
from schedbook.playground.steady import Steady

Policy = str | Rule
# The rule's schedule and a rival's, with a note on how to read them.
Picture = tuple[list[Schedule], str]


class Game(ABC):
    """One rule in one model. A subclass says how the model scores a list of jobs, and draws it."""

    measure: str
    columns: tuple[str, ...]  # The entries of a job's tuple.
    best = "any"  # The class of policies over which the optimum is taken.
    least_is_best = False
    rounding: float = 0

    def __init__(
        self, policy: Policy, built_in: Mapping[str, Rule], facts: Collection[str], hidden: str = ""
    ) -> None:
        """`hidden` is the one of the `facts` that the optimum is not told."""
        self.known: dict[tuple[Instance, Policy], Any] = {}
        self.rule = policy if callable(policy) else built_in[one_of("policy", policy, built_in)]
        if not any(self.rule is rule for rule in built_in.values()):
            ask = Asker(self.rule, facts)
            if hidden in ask.wants:
                raise ValueError(
                    f"policy {ask.name} asks for {hidden!r}, but the exact search tosses a coin in "
                    f"each slot, so no {hidden} is known beforehand. Try it in a simulation"
                )
            self.rule = Steady(self.rule)

    @abstractmethod
    def solve(self, jobs: Instance, policy: Policy) -> Any:
        """The exact value of a rule, or of the best policy in a named class."""

    @abstractmethod
    def picture(self, jobs: Instance, *, defeated: bool) -> Picture:
        """Set the rule beside a rival. If it is `defeated`, look for one that beats it."""

    def size(self, jobs: Instance) -> tuple[int, ...]:
        """What makes one instance smaller than another."""
        return (len(jobs),)

    def value(self, jobs: Instance, policy: Policy) -> Any:
        if (jobs, policy) not in self.known:
            self.known[jobs, policy] = self.solve(jobs, policy)
        return self.known[jobs, policy]

    def optimum(self, jobs: Instance) -> Any:
        return self.value(tuple(sorted(jobs)), self.best)

    def shortfall(self, value: Any, optimum: Any) -> Any:
        """How much worse `value` is, and 0 if the two differ only by rounding."""
        gap = value - optimum if self.least_is_best else optimum - value
        return gap if abs(gap) > self.rounding else 0

    def trials(self, instances: Iterable[Instance]) -> Iterator[Loss]:
        """The rule's value and the optimum, smallest instance first. Call `check` afterwards."""
        for jobs in sorted(instances, key=self.size):
            yield Loss(jobs, self.value(jobs, self.rule), self.optimum(jobs))

    def check(self) -> None:
        """Refuse a rule whose values so far would not come out the same again."""
        if isinstance(self.rule, Steady):
            self.rule.check()


def job_lists(
    name: str, most: Any, arrivals: Sequence[int], kinds: Sequence[tuple], *, limit: int
) -> list[Instance]:
    """Every list of 2 to `most` jobs that starts at the first arrival. `name` set that number.

    Jobs that arrive together come in every order, since a tie is broken by the place in the list.
    """
    if most not in range(2, 6):
        raise ValueError(f"{name} is {most!r}, but the search takes lists of 2 to 5 jobs")
    sizes = range(2, int(most) + 1)
    total = sum(math.comb(len(arrivals) + n - 2, n - 1) * len(kinds) ** n for n in sizes)
    if not 0 < total <= limit:
        raise ValueError(
            f"with {name}={most}, the grid has {total:,} instances, but must have 1 to {limit:,}"
        )
    return [
        tuple((time, *kind) for time, kind in zip((arrivals[0], *later), chosen, strict=True))
        for size in sizes
        for later in itertools.combinations_with_replacement(arrivals, size - 1)
        for chosen in itertools.product(kinds, repeat=size)
    ]
