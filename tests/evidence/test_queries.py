import json
from fractions import Fraction

import pytest
import z3

from schedbook.evidence import Claim, all_of, solver

n, backlog = z3.Ints("n backlog")
x = z3.Real("x")
PREMISES = {"many machines": n >= 19, "a backlog": [backlog >= n, backlog <= 2 * n]}
STEP = backlog + n >= 38


def test_a_step_passes_with_values_that_meet_its_premises():
    found = solver(PREMISES, STEP)
    example = {name: int(value) for name, value in found.values["example"].items()}
    assert (found.method, found.outcome, found.counterexample) == ("solver", "pass", {})
    assert 19 <= example["n"] <= example["backlog"] <= 2 * example["n"]


def test_a_weaker_or_dropped_premise_gives_a_counterexample():
    weaker = solver(PREMISES | {"many machines": n >= 18}, STEP)
    assert (weaker.outcome, weaker.counterexample["n"]) == ("fail", 18)
    assert "n = 18" in weaker.summary
    dropped = solver(PREMISES, STEP, without="a backlog")
    assert sum(dropped.counterexample.values()) < 38
    assert "Dropped: a backlog." in dropped.summary


def test_a_counterexample_is_plain_python_and_leaves_no_variable_out():
    busy, y = z3.Bool("busy"), z3.Real("y")
    found = solver({"all": [3 * x == 1, y * y == 2, busy, n == n]}, y < 0)
    values = found.counterexample
    assert values == {
        "busy": True,
        "n": values["n"],
        "x": Fraction(1, 3),
        "y": pytest.approx(2**0.5),
    }
    assert [type(value) for value in values.values()] == [bool, int, Fraction, float]
    json.dumps(all_of([found, found]).values)


def test_premises_that_cannot_be_met_are_no_pass():
    found = solver(PREMISES | {"few machines": n < 5}, STEP)
    assert found.outcome == "inconclusive"
    assert "contradict" in found.summary


def test_a_search_that_runs_out_is_inconclusive():
    a, b, c = z3.Ints("a b c")
    cubes = solver(
        {"positive": [a > 0, b > 0, c > 0]}, a * a * a + b * b * b != c * c * c, effort=20_000
    )
    assert cubes.outcome == solver(PREMISES, STEP, effort=1).outcome == "inconclusive"


def test_python_truths_and_misspelt_names_are_refused():
    with pytest.raises(TypeError, match="conclusion"):
        solver(PREMISES, 19 >= 18)
    with pytest.raises(TypeError, match="dict of names"):
        solver([n >= 19], STEP)
    with pytest.raises(ValueError, match="many machines"):
        solver(PREMISES, STEP, without="machines")


def test_a_query_needs_a_control(capsys):
    claim = Claim("toy/lemma", "Lemma", "So.", verdict="holds", proof="stands", seed=1)
    claim.check("The step", solver(PREMISES, STEP))
    claim.show()
    assert "does not support" in capsys.readouterr().out
    claim.control("With few machines", solver(PREMISES, STEP, without="many machines"))
    claim.show()
    assert "does not support" not in capsys.readouterr().out
