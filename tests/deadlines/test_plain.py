"""Runs that were worked out on paper."""

import itertools
import shutil
import subprocess
import sys
from fractions import Fraction
from math import inf, nan
from pathlib import Path

import pytest

from schedbook.deadlines import SYSTEMS, plain
from tests.deadlines.rules import adaptive_lifo, least_attained, least_laxity


def spells(*customers, servers=1, **options):
    segments = plain.replay(*customers, servers=servers, **options).segments
    return list(zip(segments.job, segments.start, segments.end, strict=True))


def test_least_laxity_favours_the_longer_job_and_then_changes_its_mind():
    customers, options = ([0, 0], [1, 4], [3, 5]), {"policy": least_laxity, "preemptive": True}
    assert spells(*customers, **options) == [(1, 0, 4)]
    assert spells(*customers, tick=1, **options) == [(1, 0, 1), (0, 1, 2), (1, 2, 5)]


@pytest.mark.parametrize(("servers", "start"), [(1, [2, 3, 1, 0]), (3, [0, 1, 0, 0])])
def test_adaptive_lifo_counts_the_queue_afresh_for_each_server(servers, start):
    options = {"servers": servers, "policy": adaptive_lifo, "system": "start"}
    assert plain.replay([0] * 4, [1] * 4, [9] * 4, **options).start == start


def test_least_attained_service_shares_as_finely_as_it_ticks():
    customers, options = ([0, 1], [2, 2], [9, 9]), {"policy": least_attained, "preemptive": True}
    assert spells(*customers, **options) == [(0, 0, 1), (1, 1, 3), (0, 3, 4)]
    run = plain.replay(*customers, servers=1, tick=Fraction(1, 10), **options)
    assert run.departure == [Fraction(39, 10), 4]


def test_the_oldest_is_dropped_and_the_rest_are_asked_again():
    def shed(queue_length):
        return "drop" if queue_length > 2 else 0

    run = plain.replay([1] * 4, [1] * 4, [9] * 4, servers=1, policy=shed, system="end")
    assert (run.served, run.departure) == ([False, False, True, True], [1, 1, 2, 3])


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_rule_that_always_waits_ends(system):
    options = {"servers": 1, "policy": lambda: "wait", "system": system, "tick": 1}
    run = plain.replay([0, 1], [1, 1], [3, inf], **options)
    assert (run.served, run.departure) == ([False, False], [3, inf])


def test_customers_leave_before_the_stream_ends():
    endless = (plain.Customer(n, n, 2, 1) for n in itertools.count())
    first = itertools.islice(plain.run(endless, plain.ste, "start", 1), 4)
    assert [(one.position, one.departure) for one in first] == [(0, 2), (2, 3), (1, 4), (4, 5)]


@pytest.mark.parametrize("answer", [None, "later", nan])
def test_an_answer_that_is_no_key_is_refused(answer):
    with pytest.raises(ValueError, match=r"must return a number|returned NaN"):
        plain.replay([0], [1], [1], servers=1, policy=lambda: answer, system="end")


def test_the_model_and_the_exact_solver_need_only_the_standard_library(tmp_path):
    own = ["deadlines/plain.py", "deadlines/extras.py", "deadlines/optimum.py"]
    for name in [*own, "_core/rules.py", "_core/scalars.py"]:
        copy = tmp_path / "schedbook" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(plain.__file__).parents[1] / name, copy)
    code = (
        "from schedbook.deadlines.optimum import expected_served as value;"
        "print(value([(0, 3), (1, 0)], servers=1, p=0.5, policy='any', system='start'));"
        "from schedbook.deadlines.plain import replay;"
        "print(replay([0, 0], [2, 2], [9, 1], servers=1, policy='ste', system='start').start)"
    )
    command = [sys.executable, "-E", "-S", "-c", code]
    assert subprocess.check_output(command, text=True, cwd=tmp_path).strip() == "7/4\n[2, 0]"
