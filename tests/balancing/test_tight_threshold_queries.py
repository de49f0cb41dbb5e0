"""The solver's encodings on the pages about Theorem 12, held to the plain simulator."""

import itertools
import math
import random
from fractions import Fraction
from pathlib import Path

import nbformat
import pytest
import z3

from schedbook.balancing import plain

PAGES = Path(__file__).parents[2] / "notebooks" / "balancing"


def encoding_of(page):
    names = {"math": math, "random": random, "z3": z3, "plain": plain}
    for cell in nbformat.read(PAGES / f"{page}.ipynb", as_version=4).cells:
        if "encoding" in cell.metadata.get("tags", []):
            exec(cell.source, names)
    return names


@pytest.fixture(scope="module")
def page():
    return encoding_of("source-and-hole")


def test_an_encoded_move_changes_the_excess_as_plain_does(page):
    change, ends = page["leaving"] + page["landing"], [(True, False), (False, True), (False, False)]
    cases = itertools.product([5, 6, 7, 8], [4, 5, 6, 7], [1, 2], [True, False], ends)
    for x, y, weight, at_source, (to_source, to_hole) in cases:
        move = {"B": 2, "x": x, "y": y - 2, "weight": weight, "at_source": at_source}
        move |= {"to_source": to_source, "to_hole": to_hole}
        assert page["value"](change, move) == page["replayed"](**move)


def test_every_real_stack_meets_the_premise_and_has_the_encoded_psi(page):
    premise = z3.If(z3.And(page["stack"]["it is a stack of light and heavy tasks"]), 1, 0)
    for stack in (s for tasks in range(6) for s in itertools.product([1, 2], repeat=tasks)):
        active = plain.potential([list(stack)], [4])
        state = {"B": 2, "x": sum(stack), "accepted": sum(stack) - active}
        assert page["value"](premise, state) == 1
        # With alpha = 1 and one task, the rule's chance of leaving is psi.
        asked = []
        plain.user(1, active, 2, 1, asked.append, None)
        assert asked == [page["value"](page["psi"], state)]


@pytest.mark.parametrize("source", [True, False])
def test_the_gap_is_the_least_weight_that_brings_the_excess_to_zero(page, source):
    for load in range(9):
        state = {"B": 3, "x": load, "at_source": source}
        excess = [page["excess"](page["x"] + more, page["at_source"]) for more in range(7)]
        least = next(more for more, e in enumerate(excess) if page["value"](e, state) >= 0)
        assert page["value"](page["gap"](page["x"], page["at_source"]), state) == least
        assert (page["value"](excess[0], state) > 0) == (plain.potential([[1] * load], [6]) > 0)


def test_an_encoded_departure_lowers_the_potential_as_plain_does():
    page = encoding_of("any-weights")
    for x, gone, line in itertools.product([5, 7], [Fraction(1, 2), 3, 5], [1, Fraction(7, 2)]):
        fall = page["above"](z3.RealVal(x)) - page["above"](z3.RealVal(str(x - gone)))
        encoded = z3.simplify(z3.substitute(fall, (page["L"], z3.RealVal(str(line)))))
        assert encoded.as_fraction() == page["replayed"](x, gone, line, 4)
