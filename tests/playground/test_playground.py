import math
import re
from fractions import Fraction
from random import Random

import pytest
from scipy import stats

from schedbook import plots
from schedbook._core.schedule import spells_of
from schedbook.challenge import challenge_mapreduce
from schedbook.deadlines import plain
from schedbook.playground import canvas, contest, screen

CALLS = {
    "rewards": "solve(rule, [(0, 1, 0.5), (0, 2, 0.5)], discount=0.5, hunt=2)",
    "deadlines": "solve(rule, [(0, 1), (0, 2)], system='end', hunt=2)",
    "mapreduce": "solve(rule, [(1, 1, 1), (1, 2, 2)], machines=2, hunt=2)",
    "balancing": "simulate(rule, path(3), [1, 1, 1], threshold=1)",
}
QUEUES = ["rewards", "deadlines", "mapreduce"]


def shown(code):
    blocks = []
    screen.run(code, blocks.append)
    return [block for block in blocks if block["kind"] != "progress"]


def tried(model, rule, call=None):
    return shown(f"from schedbook.playground.{model} import *\n{rule}\n{call or CALLS[model]}")


@pytest.mark.parametrize("model", CALLS)
@pytest.mark.parametrize(
    ("rule", "line", "words"),
    [
        ("def rule():\n    x = 0\n    return 1 / x", 4, "ZeroDivisionError"),
        ("def rule(arival):\n    return 0", 2, "asks for 'arival'"),
        ("def rule():\n    return (", 3, "SyntaxError"),
        ("def rule():\n    return rule()", 3, "RecursionError"),
        ("def rule():\n    raise SystemExit", 3, "SystemExit"),
    ],
)
def test_an_error_names_its_line(model, rule, line, words):
    (error,) = tried(model, rule)
    assert (error["kind"], error["line"]) == ("error", line)
    assert error["text"].startswith(f"Line {line}. ") and words in error["text"]


@pytest.mark.parametrize("model", CALLS)
@pytest.mark.parametrize("answer", ["None", "'soon'", "float('nan')", "[1]"])
def test_a_bad_answer_is_laid_at_the_rule(model, answer):
    (error,) = tried(model, f"def rule():\n    return {answer}")
    assert error["line"] == 2 and re.search("rule (must return|returned NaN)", error["text"])


@pytest.mark.parametrize("model", QUEUES)
def test_a_random_rule_gets_no_exact_score(model):
    (error,) = tried(model, "from random import random\ndef rule():\n    return random()")
    assert "has no exact value" in error["text"]


@pytest.mark.parametrize(("model", "fact"), [("rewards", "size"), ("deadlines", "service")])
def test_the_exact_solvers_hide_how_long_a_job_takes(model, fact):
    (error,) = tried(model, f"def rule({fact}):\n    return {fact}")
    assert f"asks for '{fact}'" in error["text"]


@pytest.mark.parametrize("word", ["wait", "drop"])
@pytest.mark.parametrize(
    ("model", "call", "words"),
    [
        ("rewards", None, "earns 0 on average"),
        ("rewards", "simulate(rule, lambda _: (1, 1, 1, 1), arrival_rate=1, jobs=3)", "earns 0 "),
        ("deadlines", None, "serves 0 on average"),
        ("deadlines", "simulate(rule, lambda _: (1, 1), arrival_rate=1, system='end')", " 0.0%"),
        ("mapreduce", None, "never finishes the job"),
    ],
)
def test_a_rule_may_serve_nobody(model, call, words, word):
    first, *rest = tried(model, f"def rule():\n    return '{word}'", call)
    assert words in first["text"]
    assert "error" not in [block["kind"] for block in rest]


@pytest.mark.parametrize(
    ("model", "call", "words"),
    [
        ("deadlines", "solve(rule, [], system='end')", "must have 1 to 12"),
        ("deadlines", "solve(rule, [1, 2], system='end')", "must be (arrival, deadline)"),
        ("deadlines", "solve(rule, [(0, 1)], system='stop')", "system is 'stop'"),
        ("rewards", "solve(rule, [(0, 1, 0.5)], discount=[0.5, 0.5])", "one for each job"),
        ("rewards", "solve(rule, [(0, 1, 2)], discount=0.5)", "must be from 0 to 1"),
        ("mapreduce", "solve(rule, [(0, 1, 1)], machines=1)", "an arrival is 0"),
        ("mapreduce", "solve(rule, [(1, 10**9, 1)], machines=1)", "the limit is 400"),
        ("mapreduce", "simulate(rule, [(1, 1, 10**9)], machines=1)", "the limit is 400"),
        ("deadlines", "solve(rule, [(0, 1)], system='end', hunt=1)", "hunt is 1, but"),
        ("mapreduce", "solve(rule, [(1, 1, 1)], machines=1, hunt=5)", "with hunt=5, the grid"),
        ("balancing", "simulate(rule, path(3), [2] * 4, threshold=3)", "cannot be met"),
        ("balancing", "import no_such_package", "only Python's standard library"),
        ("balancing", "simulate(rule, path(3), [1], threshold=1, rival='user')", "complete graph"),
    ],
)
def test_a_bad_setting_is_laid_at_the_call(model, call, words):
    (error,) = tried(model, "rule = lambda: 0", call)
    assert error["line"] == 3 and words in error["text"]


def test_printing_is_kept_as_text_and_cut_short():
    assert shown("print('<b>hi</b>')") == [{"kind": "printed", "text": "<b>hi</b>"}]
    (block,) = shown("for _ in range(10**5): print('again')")
    assert len(block["text"]) < 5000 and block["text"].endswith("left out.)")


def test_the_hunt_agrees_with_the_challenge():
    smallest = challenge_mapreduce("fifo", jobs=2, reduces=(1, 2, 4)).smallest
    blocks = tried("mapreduce", "rule = lambda arrival: arrival")
    (defeat,) = [block["text"] for block in blocks if block["kind"] == "defeat"]
    assert defeat.endswith(str(list(smallest.jobs)))


def test_two_jobs_earn_what_the_sum_over_their_sizes_says():
    # The second job is served first. Each takes k slots with the chance 2 ** -k.
    half = Fraction(1, 2)
    first = sum(half**k * 2 * half**k for k in range(1, 6))
    second = sum(half ** (2 * (k + n)) for k in range(1, 6) for n in range(1, 6 - k))
    score = tried("rewards", "rule = lambda reward: -reward")[0]["text"]
    assert f"earns {float(first + second):.4g} on average" in score


def test_a_gap_has_students_interval():
    leads = [Random(run).gauss(3, 1) for run in range(contest.RUNS)]
    low, high = stats.ttest_1samp(leads, 0).confidence_interval()
    size = f"{(low + high) / 2:.2f} ± {(high - low) / 2:.2f}"
    assert contest.gap(leads, [0] * 20, "STE").startswith(f"Your rule is ahead by {size}")
    assert contest.gap([0] * 20, leads, "STE").startswith(f"STE is ahead by {size}")
    assert "too close" in contest.gap([1, -1] * 10, [0] * 20, "STE")


def test_different_scores_never_look_the_same():
    assert contest.figures(1.00001, 1.00002, math.pi) == ["1.00001", "1.00002", "3.14159"]
    assert contest.figures(0.1 + 0.2, 0.3) == ["0.3", "0.3"]


def test_the_playground_keeps_up_with_the_library():
    assert canvas.COLOURS == plots.COLOURS
    lost = plain.replay([0], [2], [1], servers=1, policy="ste", system="end")
    assert spells_of(lost, canvas.BLUE)[0].colour == plots.GREY
