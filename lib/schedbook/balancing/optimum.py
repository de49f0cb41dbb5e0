"""Tiny systems as Markov chains, in exact fractions and the standard library alone.

Any protocol can be solved, if all its randomness comes from `chance`, `pick`, `step` and
`anywhere`, and it remembers nothing from one question to the next.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from operator import add
from typing import Any

from schedbook._core.scalars import fraction
from schedbook.balancing import plain
from schedbook.balancing.extras import System, checked_rule, stack_sizes

MAX_EXACT_RESOURCES = 8
MAX_EXACT_TASKS = 16
MAX_EXACT_STATES = 120
_MAX_BRANCHES = 100_000
_MAX_DRAWS, _MAX_WAYS = 100, 5000  # for one answer: draws in a row, and ways for them to fall

State = tuple[tuple[Any, ...], ...]


def next_states(
    graph: Any,
    stacks: Any,
    *,
    protocol: str | Callable[..., Any],
    threshold: Any,
    alpha: float | Fraction = 1,
    lazy: bool = False,
) -> dict[State, Fraction]:
    """Every arrangement that one round can lead to, with its probability.

    The arguments are those of `balancing_times`.

    >>> next_states(None, [[1, 1, 1], []], protocol="resource", threshold=2)
    {((1, 1), (1,)): Fraction(1, 1)}
    """
    chain = _Chain(graph, stacks, protocol, threshold, alpha, lazy)
    return dict(chain.step(chain.start))


def expected_drop(
    graph: Any,
    stacks: Any,
    *,
    protocol: str | Callable[..., Any],
    threshold: Any,
    alpha: float | Fraction = 1,
    lazy: bool = False,
) -> Fraction:
    """The mean fall of the potential in one round. It is negative if the potential tends to rise.

    >>> expected_drop(None, [[1, 1, 1], []], protocol="resource", threshold=2)
    Fraction(1, 1)
    """
    chain = _Chain(graph, stacks, protocol, threshold, alpha, lazy)
    after = sum(chance * chain.surplus(state) for state, chance in chain.step(chain.start).items())
    return Fraction(chain.surplus(chain.start) - after)


def expected_time(
    graph: Any,
    stacks: Any,
    *,
    protocol: str | Callable[..., Any],
    threshold: Any,
    alpha: float | Fraction = 1,
    lazy: bool = False,
) -> Fraction:
    """The mean balancing time. It raises ValueError if the run may never end.

    >>> expected_time(None, [[1, 1, 1, 1], []], protocol="user", threshold=3)
    Fraction(2048, 847)
    """
    chain = _Chain(graph, stacks, protocol, threshold, alpha, lazy)
    chain.system.check_threshold()
    start = chain.canonical(chain.start)
    if not chain.surplus(start):
        return Fraction(0)
    onward: dict[State, dict[State, Fraction]] = {}
    found = [start]
    for state in found:
        row: dict[State, Fraction] = defaultdict(Fraction)
        onward[state] = row
        for after, chance in chain.step(state).items():
            if chain.surplus(after):
                row[chain.canonical(after)] += chance
        found.extend(after for after in row if after not in found)
        if len(found) > MAX_EXACT_STATES:
            raise ValueError(f"stacks leads to over {MAX_EXACT_STATES} states, which is the limit")

    # Remove the states one by one, passing their time and their exits on to those that lead there.
    time = dict.fromkeys(found, Fraction(1))
    for state in reversed(found):
        row = onward.pop(state)
        leave = 1 - row.pop(state, Fraction(0))
        if leave == 0:
            raise ValueError("threshold may never be met from these stacks: a run can get stuck")
        time[state] /= leave
        for source, exits in onward.items():
            if chance := exits.pop(state, Fraction(0)):
                time[source] += chance * time[state]
                chain.spend(len(row) * (1 + chance.denominator.bit_length() // 256))
                for after, share in row.items():
                    exits[after] += chance * share / leave
    return time[start]


class _Chain:
    def __init__(
        self, graph: Any, stacks: Any, protocol: Any, threshold: Any, alpha: Any, lazy: bool
    ) -> None:
        sizes = stack_sizes(stacks)
        if not 1 <= len(sizes) <= MAX_EXACT_RESOURCES or sum(sizes) > MAX_EXACT_TASKS:
            raise ValueError(
                f"stacks has {sum(sizes):,} tasks on {len(sizes):,} resources, but the exact "
                f"solver's limit is {MAX_EXACT_TASKS} on 1 to {MAX_EXACT_RESOURCES}"
            )
        rule = checked_rule(protocol, plain.RULES, alpha, lazy)
        self.system = System(graph, stacks, rule, threshold, fraction(alpha), lazy)
        self.start: State = tuple(map(tuple, self.system.start))
        self.branches = 0
        # A reader's protocol may tell resources apart by their numbers.
        alike = len(set(self.system.thresholds)) == 1
        self.symmetric = alike and (
            rule is plain.user or (graph is None and rule in plain.RULES.values())
        )

    def canonical(self, state: State) -> State:
        return tuple(sorted(state)) if self.symmetric else state

    def surplus(self, state: Any) -> Any:
        return plain.potential(state, self.system.thresholds)

    def spend(self, branches: int) -> None:
        self.branches += branches
        if self.branches > _MAX_BRANCHES:
            raise ValueError("stacks has too many outcomes for the exact solver's limit")

    def step(self, state: Any) -> dict[State, Fraction]:
        """Decide task by task who goes where. A mover takes a random place among the arrivals."""
        pairs = zip(state, self.system.thresholds, strict=True)
        settled = tuple(stack if sum(stack) <= threshold else () for stack, threshold in pairs)
        ways: dict[tuple[State, State], Fraction] = {(settled, ((),) * len(state)): Fraction(1)}
        dice = _Dice()
        for task in plain.tasks_to_ask(self.system, state, dice.chance, dice.pick):
            answers, weight = dice.outcomes(self.system.protocol, task), task["weight"]
            self.spend(len(ways) * len(answers))
            before, ways = ways, defaultdict(Fraction)
            for ((stay, land), chance), (target, share) in product(before.items(), answers.items()):
                if target == "stay":
                    top = len(stay[task["here"]])
                    ways[_with(stay, task["here"], top, weight), land] += chance * share
                else:
                    places = len(land[target]) + 1
                    for place in range(places):
                        ways[stay, _with(land, target, place, weight)] += chance * share / places
        final: dict[State, Fraction] = defaultdict(Fraction)
        for (stay, land), chance in ways.items():
            final[tuple(map(add, stay, land))] += chance
        return final


class _Dice:
    """Random draws that can be made to fall in every possible way, one way after another."""

    def outcomes(self, function: Callable[..., Any], *arguments: Any) -> dict[Any, Fraction]:
        """The probability of each value of a function that throws these dice."""
        found: dict[Any, Fraction] = defaultdict(Fraction)
        self.plans: list[tuple[int, ...]] = [()]
        for plan in self.plans:
            self.plan, self.made, self.probability = plan, 0, Fraction(1)
            value = function(*arguments)
            found[value] += self.probability
        return found

    def chance(self, p: Any) -> bool:
        if not 0 < p < 1:
            return p >= 1
        happens = self._fall(2) == 1
        self.probability *= fraction(p) if happens else 1 - fraction(p)
        return happens

    def pick(self, options: Sequence[Any]) -> Any:
        self.probability /= len(options)
        return options[self._fall(len(options))]

    def _fall(self, sides: int) -> int:
        """Follow the plan. Past its end, take the first side and leave the others for later."""
        if self.made == len(self.plan):
            if self.made >= _MAX_DRAWS or len(self.plans) + sides - 1 > _MAX_WAYS:
                raise ValueError("protocol makes too many random draws for the exact solver")
            self.plans += [(*self.plan, side) for side in range(1, sides)]
            self.plan += (0,)
        self.made += 1
        return self.plan[self.made - 1]


def _with(state: State, r: int, place: int, weight: Any) -> State:
    return (*state[:r], (*state[r][:place], weight, *state[r][place:]), *state[r + 1 :])
