"""Tasks that move until no resource is overloaded, in the standard library alone.

This file defines the model. In each round a protocol is asked about every task of every overloaded
resource. It names what it wants to see, from the `FACTS`. It answers with the number of the
resource that the task goes to, or with "stay". The checks on input are in `extras`.
"""

import math
import random
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from types import SimpleNamespace
from typing import Any

from schedbook.balancing.extras import FACTS as FACTS
from schedbook.balancing.extras import System, checked_rule

Answer = int | str
Draw = Callable[..., Any]
Stacks = list[list[Any]]


def resource(active: bool, step: Draw) -> Answer:
    """Every active task takes a step of the random walk."""
    return step() if active else "stay"


def user(
    alpha: float, surplus: float, heaviest: float, tasks: int, chance: Draw, anywhere: Draw
) -> Answer:
    """Any task may leave, for any resource. The more surplus there is, the likelier it goes."""
    leaves = chance(alpha * math.ceil(surplus / heaviest) / tasks)
    return anywhere() if leaves else "stay"


def user_walk(
    alpha: float, surplus: float, heaviest: float, tasks: int, chance: Draw, step: Draw
) -> Answer:
    """Leave as under `user`, but take a step of the random walk."""
    leaves = chance(alpha * math.ceil(surplus / heaviest) / tasks)
    return step() if leaves else "stay"


def mixed(active: bool, alpha: float, chance: Draw, step: Draw) -> Answer:
    """Every active task takes a step of the random walk, with probability alpha."""
    return step() if active and chance(alpha) else "stay"


RULES: dict[str, Draw] = {rule.__name__: rule for rule in (resource, user, user_walk, mixed)}


def accepted(stack: list[Any], threshold: Any) -> int:
    """How many tasks have their top at or below the threshold. Those above them are active."""
    tops = list(accumulate(stack))
    return bisect_right(tops, threshold)


def potential(stacks: Stacks, thresholds: Iterable[Any]) -> Any:
    """The weight of all active tasks. It is 0 just when no resource is overloaded."""
    pairs = zip(stacks, thresholds, strict=True)
    return sum(sum(stack[accepted(stack, threshold) :]) for stack, threshold in pairs)


def walk(here: int, neighbours: tuple[int, ...], choices: int, pick: Draw) -> int:
    """One step: take each edge with probability 1 / choices, and otherwise end up here."""
    edge = pick(range(choices))
    return neighbours[edge] if edge < len(neighbours) else here


def tasks_to_ask(
    system: System, stacks: Stacks, chance: Draw, pick: Draw
) -> Iterator[dict[str, Any]]:
    """Yield what a protocol may see of each task of each overloaded resource, bottom first."""
    loads = tuple(map(sum, stacks))
    for here, stack in enumerate(stacks):
        if loads[here] <= system.thresholds[here]:
            continue
        safe, near = accepted(stack, system.thresholds[here]), system.neighbours(here)
        facts = {
            "here": here,
            "neighbours": near,
            "tasks": len(stack),
            "surplus": sum(stack[safe:]),
            "loads": loads,
            "thresholds": system.thresholds,
            "heaviest": system.heaviest,
            "alpha": system.alpha,
            "chance": chance,  # chance(p) is True with probability p.
            "pick": pick,  # pick(options) is one of them, at random.
            "step": lambda here=here, near=near: walk(here, near, system.choices, pick),
            "anywhere": lambda: pick(range(len(stacks))),
        }
        for position, weight in enumerate(stack):
            yield facts | {"position": position, "weight": weight, "active": position >= safe}


def one_round(system: System, stacks: Stacks, rng: random.Random) -> int:
    """Ask about every task first, and then move those that leave. Return how many did."""
    movers = []
    for task in tasks_to_ask(system, stacks, lambda p: rng.random() < p, rng.choice):
        if (target := system.protocol(task)) != "stay":
            movers.append((task["here"], task["position"], target))
    # Take the highest first, so that the positions below it stay right.
    landing = [(stacks[here].pop(position), target) for here, position, target in reversed(movers)]
    rng.shuffle(landing)
    for weight, target in landing:
        stacks[target].append(weight)
    return len(movers)


def run(system: System, rng: random.Random, max_rounds: float, max_moves: float) -> SimpleNamespace:
    """Play rounds until no resource is overloaded, or until a limit is reached."""
    stacks = [list(stack) for stack in system.start]
    rounds = moves = 0
    changes, path = [0], [potential(stacks, system.thresholds)]
    while path[-1] > 0 and rounds < max_rounds and moves < max_moves:
        rounds += 1
        moves += one_round(system, stacks, rng)
        if (left := potential(stacks, system.thresholds)) != path[-1]:
            changes.append(rounds)
            path.append(left)
    record = {"stacks": stacks, "changes": changes, "potential": path}
    return SimpleNamespace(rounds=rounds, moves=moves, balanced=path[-1] == 0, **record)


def balancing_times(
    graph: Any,
    stacks: Iterable[Iterable[Any]],
    *,
    protocol: str | Draw,
    threshold: Any,
    alpha: Any = 1,
    runs: int,
    seed: int,
    lazy: bool = False,
    max_rounds: int | None = None,
    max_moves: int = 10**9,
) -> list[int]:
    """The number of rounds until no resource is overloaded, in each of `runs` runs.

    `graph` is a dict of each node's neighbours, a NetworkX graph, or None for the complete graph.
    Resources are numbered from 0 in its order. A run that reaches a limit raises ValueError.

    >>> line = {"left": ["right"], "right": ["left"]}
    >>> balancing_times(line, [[1, 1, 1], []], protocol=resource, threshold=2, runs=3, seed=0)
    [1, 1, 1]
    """
    system, rng = set_up(graph, stacks, protocol, threshold, alpha, lazy), random.Random(seed)
    times = []
    for _ in range(runs):
        result = run(system, rng, system.patience if max_rounds is None else max_rounds, max_moves)
        if not result.balanced:
            raise ValueError(f"a run reached max_rounds or max_moves in round {result.rounds:,}")
        times.append(result.rounds)
    return times


def set_up(
    graph: Any, stacks: Any, protocol: Any, threshold: Any, alpha: Any = 1, lazy: bool = False
) -> System:
    """Check the input, and gather what stays the same throughout a run."""
    rule = checked_rule(protocol, RULES, alpha, lazy)
    system = System(graph, stacks, rule, threshold, alpha, lazy)
    system.check_threshold()
    return system
