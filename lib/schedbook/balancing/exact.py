"""Tiny systems as Markov chains, in exact fractions."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import Any

import networkx as nx

from schedbook.balancing.protocols import checked_walk
from schedbook.balancing.stacks import StacksLike, as_stacks
from schedbook.balancing.thresholds import Threshold, limits_in_units, potential, surely_met
from schedbook.balancing.units import fraction

MAX_EXACT_RESOURCES = 8
MAX_EXACT_TASKS = 16
MAX_EXACT_STATES = 120
_MAX_BRANCHES = 100_000

State = tuple[tuple[Any, ...], ...]


def next_states(
    graph: nx.Graph | None,
    stacks: StacksLike,
    *,
    protocol: str,
    threshold: Threshold,
    alpha: float | Fraction = 1,
    lazy: bool = False,
) -> dict[State, Fraction]:
    """Every arrangement that one round can lead to, with its probability.

    The arguments are those of `balancing_times`.

    >>> next_states(None, [[1, 1, 1], []], protocol="resource", threshold=2)
    {((1, 1), (1,)): Fraction(1, 1)}
    """
    chain = _Chain(graph, stacks, protocol, threshold, alpha, lazy)

    def weight(units: int) -> int | Fraction:
        value = units / chain.scale
        return int(value) if value.denominator == 1 else value

    return {
        tuple(tuple(map(weight, stack)) for stack in state): chance
        for state, chance in chain.step(chain.start).items()
    }


def expected_drop(
    graph: nx.Graph | None,
    stacks: StacksLike,
    *,
    protocol: str,
    threshold: Threshold,
    alpha: float | Fraction = 1,
    lazy: bool = False,
) -> Fraction:
    """The mean fall of the potential in one round. It is negative if the potential tends to rise.

    >>> expected_drop(None, [[1, 1, 1], []], protocol="resource", threshold=2)
    Fraction(1, 1)
    """
    chain = _Chain(graph, stacks, protocol, threshold, alpha, lazy)
    after = sum(chance * chain.surplus(state) for state, chance in chain.step(chain.start).items())
    return potential(stacks, threshold) - after / chain.scale


def expected_time(
    graph: nx.Graph | None,
    stacks: StacksLike,
    *,
    protocol: str,
    threshold: Threshold,
    alpha: float | Fraction = 1,
    lazy: bool = False,
) -> Fraction:
    """The mean balancing time. It raises ValueError if the run may never end.

    >>> expected_time(None, [[1, 1, 1, 1], []], protocol="user", threshold=3)
    Fraction(2048, 847)
    """
    chain = _Chain(graph, stacks, protocol, threshold, alpha, lazy)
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
        self,
        graph: nx.Graph | None,
        stacks: StacksLike,
        protocol: str,
        threshold: Threshold,
        alpha: float | Fraction,
        lazy: bool,
    ) -> None:
        stacks = as_stacks(stacks)
        n, units = len(stacks), stacks.units.weights
        if n > MAX_EXACT_RESOURCES or len(units) > MAX_EXACT_TASKS:
            raise ValueError(
                f"stacks has {len(units):,} tasks on {n:,} resources, but the exact solver's "
                f"limit is {MAX_EXACT_TASKS} on {MAX_EXACT_RESOURCES}"
            )
        first, neighbours, choices, anywhere = checked_walk(graph, n, protocol, alpha, lazy)
        limits = limits_in_units(stacks, threshold)
        surely_met(stacks, limits)
        self.limits, self.scale = limits.tolist(), stacks.units.scale
        self.heaviest = int(units.max(initial=1))
        self.start = tuple(
            tuple(units[stacks.offsets[r] : stacks.offsets[r + 1]].tolist()) for r in range(n)
        )
        self.alpha, self.active_only = fraction("alpha", alpha), protocol in ("resource", "mixed")
        self.anywhere, self.branches = anywhere, 0
        self.symmetric = (graph is None or anywhere) and len(set(self.limits)) == 1
        self.targets = []
        for r in range(n):
            ends = Counter(other for other in range(n) if other != r)
            if graph is not None:
                ends = Counter(neighbours[first[r] : first[r + 1]].tolist())
            ends += Counter({r: choices - ends.total()})
            self.targets.append({end: Fraction(ways, choices) for end, ways in ends.items()})

    def canonical(self, state: State) -> State:
        return tuple(sorted(state)) if self.symmetric else state

    def surplus(self, state: State) -> int:
        return sum(sum(stack[self._cut(r, stack) :]) for r, stack in enumerate(state))

    def spend(self, branches: int) -> None:
        self.branches += branches
        if self.branches > _MAX_BRANCHES:
            raise ValueError("stacks has too many outcomes for the exact solver's limit")

    def step(self, state: State) -> dict[State, Fraction]:
        """Decide task by task who leaves, then land the movers in random order."""
        partial: dict[tuple[State, State], Fraction] = {(((),) * len(state), ()): Fraction(1)}
        for r, stack in enumerate(state):
            for weight, leaves in zip(stack, self._chances(r, stack), strict=True):
                mover = (weight, 0 if self.anywhere else r)
                before, partial = partial, defaultdict(Fraction)
                self.spend(len(before))
                for (stay, movers), chance in before.items():
                    if leaves > 0:
                        partial[stay, tuple(sorted((*movers, mover)))] += chance * leaves
                    if leaves < 1:
                        partial[_with(stay, r, weight), movers] += chance * (1 - leaves)
        final: dict[State, Fraction] = defaultdict(Fraction)
        while partial:
            before, partial = partial, defaultdict(Fraction)
            for (stay, movers), chance in before.items():
                if not movers:
                    final[stay] += chance
                for (weight, source), copies in Counter(movers).items():
                    at = movers.index((weight, source))
                    rest, picked = movers[:at] + movers[at + 1 :], chance * copies / len(movers)
                    self.spend(len(self.targets[source]))
                    for target, share in self.targets[source].items():
                        partial[_with(stay, target, weight), rest] += picked * share
        return final

    def _cut(self, r: int, stack: tuple[int, ...]) -> int:
        return sum(sum(stack[: index + 1]) <= self.limits[r] for index in range(len(stack)))

    def _chances(self, r: int, stack: tuple[int, ...]) -> list[Fraction]:
        cut = self._cut(r, stack)
        if self.active_only:
            return [min(self.alpha, Fraction(1)) * (index >= cut) for index in range(len(stack))]
        psi = -(-sum(stack[cut:]) // self.heaviest)
        return [min(self.alpha * psi / len(stack), Fraction(1)) for _ in stack]


def _with(state: State, r: int, weight: int) -> State:
    return (*state[:r], (*state[r], weight), *state[r + 1 :])
