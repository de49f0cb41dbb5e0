"""Hold the transitions that the notebooks put to the solver to the plain simulator."""

import ast
import itertools
import json
import random
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest
import z3

from schedbook.balancing import plain

NOTEBOOKS = Path(__file__).parents[2] / "notebooks" / "balancing"


def defined_in(notebook, name):
    cells = json.loads((NOTEBOOKS / f"{notebook}.ipynb").read_text(encoding="utf-8"))["cells"]
    [source] = [text for cell in cells if f"def {name}(" in (text := "".join(cell["source"]))]
    [function] = [node for node in ast.parse(source).body if getattr(node, "name", "") == name]
    names = {"z3": z3}
    exec(ast.unparse(function), names)
    return names[name]


def whole(terms):
    return [z3.simplify(term).as_long() for term in terms]


def test_a_landing_keeps_what_plain_accepts():
    land = defined_in("theorem-3", "land")
    for *stack, weight in itertools.product([1, 2, 3], repeat=4):
        for threshold in (4, 7):
            before, after = (
                [sum(tasks[: plain.accepted(tasks, threshold)]), sum(tasks)]
                for tasks in (stack, [*stack, weight])
            )
            assert whole(land(*map(z3.IntVal, [*before, weight, threshold]))) == after


@pytest.mark.parametrize("movers", [1, 2])
def test_a_move_leaves_the_potential_of_plain(movers):
    after_move = defined_in("slowest-start", "after_move")

    def scripted(here, position):
        return 1 if here == 0 and position < movers else "stay"

    for source, target in itertools.product(range(4, 7), range(6)):
        stacks = [[1] * source, [1] * target, [], []]
        plain.one_round(plain.set_up(None, stacks, scripted, 3), stacks, random.Random(0))
        encoded = whole(after_move(*map(z3.IntVal, [source, target, movers, 3])))
        assert encoded == [len(stacks[0]), plain.potential(stacks, [3] * 4)]


@pytest.mark.parametrize(("k", "d"), [(3, 9), (4, 4), (5, 15)])
def test_the_chance_at_the_gate_follows_the_plain_walk(k, d):
    at_gate, gate = defined_in("lower-bound", "at_gate"), k - 1
    graph = nx.complete_graph(k)
    graph.add_edge(gate, k)
    for g in (Fraction(0), Fraction(1, 7), Fraction(1)):
        ends = [Fraction(0)] * (k + 1)
        for here, edge in itertools.product(range(k), range(d)):
            there = plain.walk(here, tuple(graph[here]), d, lambda _, edge=edge: edge)
            ends[there] += g if here == gate else (1 - g) / (k - 1)
        assert at_gate(g, k, d) == ends[gate] / sum(ends[:k])


def test_the_task_that_is_ranked_first_lands_lowest():
    class InOrder(random.Random):
        def shuffle(self, landing):
            landing.sort(key=lambda move: ranking.index(move[0]))

    for ranking in itertools.permutations([2, 3, 4]):
        stacks = [[5, 2, 3, 4], [1], [], []]
        system = plain.set_up(None, stacks, lambda active: 1 if active else "stay", 6)
        plain.one_round(system, stacks, InOrder())
        assert stacks[1] == [1, *ranking]
        assert plain.accepted(stacks[1], 6) >= 2
