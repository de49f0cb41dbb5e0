"""Where service times are random, no one schedule is the optimum. So pick a run that tells."""

import itertools
from abc import abstractmethod
from collections.abc import Iterator, Sequence

from schedbook._core.loss import Instance
from schedbook._core.rules import Rule
from schedbook._core.schedule import Schedule
from schedbook.playground.canvas import BLUE, WINE, letter
from schedbook.playground.game import Game, Picture, Policy

_MOST_ORDERS = 400
_MOST_RUNS = 4_000


class QueueGame(Game):
    """A game in which the paper has a rule of its own, the `champion`."""

    champion: tuple[str, Rule]
    idling_helps: bool
    key: str  # What the marks of a picture mean.

    @abstractmethod
    def lengths(self, jobs: Instance) -> list[Sequence[int]]:
        """For each job, the service times that can happen and can matter, shortest first."""

    @abstractmethod
    def run(
        self, name: str, policy: Policy, colour: str, jobs: Instance, times: Sequence[int]
    ) -> Schedule:
        """What a policy does when the jobs need these service times."""

    def picture(self, jobs: Instance, *, defeated: bool) -> Picture:
        own, best = self.value(jobs, self.rule), self.optimum(jobs)
        name, rival = self.champion
        lead, excuse = self.shortfall(self.value(jobs, rival), own), ""
        # Where the champion cannot show how to do better, look for a simple rule that can.
        if self.shortfall(own, best) > 0 and (lead == 0 or (lead > 0 and defeated)):
            for order in fixed_orders([job[0] for job in jobs], self.idling_helps):
                score = self.value(jobs, order[1])
                if (other := self.shortfall(score, own)) < min(lead, 0):
                    (name, rival), lead = order, other
                if self.shortfall(score, best) <= 0:
                    break
            if lead >= 0:
                excuse = " No fixed order that we tried beats your rule, so the best is not drawn."

        def one_way(times: list[int]) -> Picture:
            mine = self.run("Your rule", self.rule, BLUE, jobs, times)
            note = f"One way it can go: service takes {times} slots. {self.key}{excuse}"
            return [mine, self.run(name, rival, WINE, jobs, times)], note

        # The shortest service times on which the two differ as their means do.
        lengths = self.lengths(jobs)
        for times in itertools.islice(service_times(lengths), _MOST_RUNS if lead else 0):
            (mine, theirs), _ = picture = one_way(times)
            if (mine.score - theirs.score) * (1 if lead > 0 else -1) > 1e-12 * theirs.score:
                return picture
        return one_way([each[:2][-1] for each in lengths])


def fixed_orders(arrival: Sequence[int], idling: bool) -> Iterator[tuple[str, Rule]]:
    """Name simple rules for one list of jobs: an order, perhaps after waiting for an arrival."""
    by_age = sorted(range(len(arrival)), key=arrival.__getitem__)

    def rule(order: tuple[int, ...], start: int) -> tuple[str, Rule]:
        name = ", ".join(map(letter, order))
        return (
            f"“Idle until {start}, then {name}”" if start else f"The order {name}",
            lambda position, now: "wait" if now < start else order.index(by_age[position]),
        )

    starts = [0, *sorted(set(arrival))[1:]] if idling else [0]
    rules = (rule(order, start) for start in starts for order in itertools.permutations(by_age))
    return itertools.islice(rules, _MOST_ORDERS)


def service_times(lengths: list[Sequence[int]]) -> Iterator[list[int]]:
    """Yield every way to give each job one of its `lengths`, the shorter ways first.

    >>> list(service_times([[1, 3], [1, 2]]))
    [[1, 1], [3, 1], [1, 2], [3, 2]]
    """
    for steps in range(sum(len(each) - 1 for each in lengths) + 1):
        for longer in itertools.combinations_with_replacement(range(len(lengths)), steps):
            if all(longer.count(job) < len(lengths[job]) for job in longer):
                yield [each[longer.count(job)] for job, each in enumerate(lengths)]
