"""A reader's protocol against one of the paper's, and the graphs to try them on."""

import itertools
from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean
from types import SimpleNamespace
from typing import Any

from schedbook._core.rules import Rule
from schedbook._core.scalars import count, one_of
from schedbook.balancing import plain
from schedbook.playground import contest, screen
from schedbook.playground.canvas import BLUE, INK, TOP, VERMILION, WIDTH, Canvas

Graph = Mapping[int, Sequence[int]]

MOST_RESOURCES = 32
_RIVALS = {"resource": "Resource-controlled", "user": "User-controlled"}
_LEFT, _RIGHT, _STACKS = 34, WIDTH - 92, WIDTH - 80


def path(n: int) -> Graph:
    return {v: [u for u in (v - 1, v + 1) if 0 <= u < n] for v in range(n)}


def cycle(n: int) -> Graph:
    return {v: [(v - 1) % n, (v + 1) % n] for v in range(n)}


def star(n: int) -> Graph:
    return {v: [0] if v else range(1, n) for v in range(n)}


def complete(n: int) -> Graph:
    return {v: [u for u in range(n) if u != v] for v in range(n)}


def simulate(
    protocol: Rule,
    graph: Graph,
    weights: Sequence[float] | Sequence[list[float]],
    *,
    threshold: float,
    rival: str = "resource",
    alpha: float = 1,
    max_rounds: int = 500,
    seed: int = 1,
) -> None:
    """Time the protocol and its rival, which both see `alpha`.

    The `weights` are one pile on resource 0, or a list for each resource, bottom first.
    """
    if not 2 <= len(graph) <= MOST_RESOURCES:
        raise ValueError(f"graph has {len(graph)} resources, but must have 2 to {MOST_RESOURCES}")
    if one_of("rival", rival, _RIVALS) == "user" and min(map(len, graph.values())) < len(graph) - 1:
        raise ValueError("the rival 'user' sends tasks anywhere, so it needs the complete graph")
    laid_out = any(isinstance(stack, list) for stack in weights)
    stacks = weights if laid_out else [weights, *[[]] * (len(graph) - 1)]
    systems = (
        plain.set_up(graph, stacks, protocol, threshold, alpha),
        plain.set_up(graph, stacks, rival, threshold, alpha if rival == "user" else 1),
    )
    limit = count("max_rounds", max_rounds, least=1)
    seeds = [f"{seed} {run}" for run in range(contest.RUNS)]
    runs = [[_play(system, Random(each), limit) for each in seeds] for system in systems]
    own, theirs = ([len(run.loads) - 1 for run in each] for each in runs)
    stuck = [sum(not run.balanced for run in each) for each in runs]
    means = [
        f"{'over ' * bool(n)}{fmean(rounds):.1f}"
        for n, rounds in zip(stuck, (own, theirs), strict=True)
    ]
    name = f"the {_RIVALS[rival].lower()} protocol"
    screen.say("score", f"Your rule takes {means[0]} rounds on average, and {name} {means[1]}.")
    if any(stuck):
        verdict = (
            f"After {limit} rounds, {stuck[0]} of your {contest.RUNS} runs were still not "
            f"balanced, and {stuck[1]} of the rival's."
        )
    else:
        verdict = contest.gap(theirs, own, name.capitalize(), " rounds")
    moves = (fmean(run.moves for run in each) for each in runs)
    screen.say("text", "{} They make {:,.0f} and {:,.0f} moves.".format(verdict, *moves))

    typical = [sorted(each, key=lambda run: len(run.loads))[contest.RUNS // 2] for each in runs]
    end, capacity = max(len(run.loads) for run in typical), systems[0].thresholds[0]
    named = zip(("Your rule", _RIVALS[rival]), typical, strict=True)
    screen.show(*(_history(name, run, capacity, end) for name, run in named))
    screen.say(
        "note",
        "The median run of each. A resource is orange while it is overloaded, and otherwise bluer "
        "the fuller it is. On the right are the final stacks, with the threshold dashed.",
    )


def _play(system: plain.System, rng: Random, limit: int) -> SimpleNamespace:
    stacks = [list(stack) for stack in system.start]
    loads, moves = [list(map(sum, stacks))], 0
    while max(loads[-1]) > system.thresholds[0] and len(loads) <= limit:
        moves += plain.one_round(system, stacks, rng)
        loads.append(list(map(sum, stacks)))
    balanced = max(loads[-1]) <= system.thresholds[0]
    return SimpleNamespace(loads=loads, moves=moves, stacks=stacks, balanced=balanced)


def _history(name: str, run: SimpleNamespace, threshold: Any, end: int) -> Canvas:
    """A row for each resource: its load round by round, and then its final stack."""
    resources, rounds = len(run.stacks), len(run.loads) - 1
    pitch = min(16, 190 / resources)
    bottom = TOP + pitch * resources
    title = f"{name}: {'' if run.balanced else 'over '}{rounds} round{'s' * (rounds != 1)}"
    told = f"The final loads are {', '.join(f'{float(load):g}' for load in run.loads[-1])}."
    canvas = Canvas(title, bottom + 38, told)
    width = (_RIGHT - _LEFT) / end
    scale = (WIDTH - 2 - _STACKS) / float(max(1.25 * threshold, *run.loads[-1]) or 1)
    for resource, history in enumerate(zip(*run.loads, strict=True)):
        top, low, x = TOP + pitch * resource, TOP + pitch * (resource + 0.9), float(_LEFT)
        for load, same in itertools.groupby(load if load <= threshold else -1 for load in history):
            start, x = x, x + width * len(list(same))
            shade = 1 if load < 0 else 0.06 + 0.6 * float(load / (threshold or 1))
            canvas.box(start, top, x, low, VERMILION if load < 0 else BLUE, fill_opacity=shade)
        stack = run.stacks[resource]
        for weight, height in zip(stack, itertools.accumulate(stack), strict=True):
            left, right = (_STACKS + scale * float(h) for h in (height - weight, height))
            colour = BLUE if height <= threshold else VERMILION
            canvas.box(left, top, max(right - 0.8, (left + right) / 2), low, colour)
        if resource in (0, resources - 1):
            canvas.text(_LEFT - 4, (top + low) / 2, str(resource), anchor="end")
    middle, limit = (TOP + bottom) / 2, _STACKS + scale * float(threshold)
    canvas.line(limit, TOP - 4, limit, bottom + 2, INK, stroke_dasharray="4 3")
    canvas.text(8, middle, "Resource", transform=f"rotate(-90 8 {middle})")
    canvas.axis("Round", bottom + 2, _LEFT, _RIGHT, end)
    return canvas
