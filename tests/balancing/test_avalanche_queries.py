"""What the solver is told on the avalanche's pages is what `plain` does."""

import ast
import itertools
import json
import math
import random
from fractions import Fraction
from pathlib import Path

import pytest
import z3

from schedbook import balancing
from schedbook.balancing import plain

NOTEBOOKS = Path(__file__).parents[2] / "notebooks" / "balancing"


def functions_of(notebook, **names):
    """The functions that a page defines, without running its checks."""
    scope = {"itertools": itertools, "math": math, "z3": z3, "balancing": balancing} | names
    for cell in json.loads((NOTEBOOKS / f"{notebook}.ipynb").read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            body = ast.parse("".join(cell["source"])).body
            functions = [node for node in body if isinstance(node, ast.FunctionDef)]
            exec(compile(ast.Module(functions, []), notebook, "exec"), scope)
    return scope


@pytest.mark.parametrize("threshold", [3, Fraction(19, 5), 4])
def test_the_encoded_active_weight_is_plains(threshold):
    page = functions_of("lemma-10", Tr=z3.RealVal(threshold))
    for stack in itertools.product([1, 2, 3], repeat=3):
        encoded = z3.simplify(page["active_weight"](stack)).as_long()
        assert encoded == plain.potential([stack], [threshold])


@pytest.mark.parametrize("n", [4, 7, 12])
def test_the_encoded_threshold_is_the_papers(n):
    stacks = functions_of("lemma-10")["cutting"](n)
    threshold = z3.RealVal(balancing.threshold_for(stacks, 0.2))
    page = functions_of("lemma-10", n=n, Tr=threshold)
    assert z3.is_true(z3.simplify(page["threshold_of"](6 * math.ceil(n / 2) + n // 2 + 2)))


def test_the_encoded_single_moves_are_plains():
    page = functions_of("lemma-10")
    for task, target in itertools.product(range(7), range(3)):

        def rule(position, task=task, target=target):
            return target if position == task else "stay"

        stacks = [list(stack) for stack in page["cutting"](3)]
        plain.one_round(plain.set_up(None, stacks, rule, 6), stacks, random.Random(0))
        assert stacks == page["moved"](page["cutting"](3), task, target)


def test_a_landing_leaves_a_mild_overload():
    # The query of Step 2 takes the top task to be the only active one, whichever task leaves.
    for heavy, arrival in itertools.product(range(15, 26), (10, 11)):
        stack = [11] * heavy + [10] * ((420 - 11 * heavy) // 10) + [arrival]
        for rest in (stack, *itertools.combinations(stack, len(stack) - 1)):
            assert plain.potential([rest], [420]) == rest[-1] * (sum(rest) > 420)


@pytest.mark.parametrize("n", [27, 54, 270])
def test_the_longer_avalanche_starts_as_its_query_counts(n):
    stacks = functions_of("longer-avalanche")["start"](n)
    threshold = balancing.threshold_for(stacks, 0.2)
    assert (len(stacks), len(stacks.weights)) == (n, 5 * n // 3 - 1)
    assert 2 <= threshold < 3
    assert balancing.potential(stacks, threshold) == math.isqrt(n)
    assert (stacks.loads == 0).sum() == n // 27
