"""The plain model, and protocols given as functions."""

import shutil
import subprocess
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import networkx as nx
import pytest
from scipy import stats

from schedbook import balancing
from schedbook.balancing import balance, balancing_times, expected_time, plain
from tests.balancing.test_simulation import PATH, TINY


def two_choices(active, anywhere, loads):
    return min(anywhere(), anywhere(), key=lambda r: loads[r]) if active else "stay"


@pytest.mark.parametrize(("graph", "stacks", "options"), TINY)
def test_the_plain_mean_agrees_with_the_exact_chain(graph, stacks, options):
    options = options | {"alpha": max(options.get("alpha", 1), 0.25)}  # Idle rounds cost time here.
    times = plain.balancing_times(graph, stacks, runs=1000, seed=1, **options)
    expected = expected_time(graph, stacks, **options)
    assert abs(sum(times) / 1000 - expected) <= 4 * stats.sem(times)


def test_the_model_needs_only_the_standard_library(tmp_path):
    for name in ("balancing/plain.py", "balancing/extras.py", "_core/rules.py", "_core/scalars.py"):
        (tmp_path / "schedbook" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(plain.__file__).parents[1] / name, tmp_path / "schedbook" / name)
    call = "balancing_times({0: [1], 1: [0]}, [[0.1, 0.2, 0.3], []], protocol=resource, "
    call += "threshold=0.3, runs=2, seed=0)"
    code = f"from schedbook.balancing.plain import *; print({call})"
    command = [sys.executable, "-E", "-S", "-c", code]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == "[1, 1]"


def test_the_listed_facts_are_those_shown():
    system = plain.set_up(PATH, [[1], [2, 1, 3], []], "mixed", [1, 2, 5], alpha=0.5)
    tasks = list(plain.tasks_to_ask(system, system.start, None, None))
    assert set(tasks[0]) == set(plain.FACTS)
    seen = [(task["weight"], task["position"], task["active"]) for task in tasks]
    assert seen == [(2, 0, False), (1, 1, True), (3, 2, True)]
    shared = {"here": 1, "neighbours": (0, 2), "tasks": 3, "surplus": 4, "loads": (1, 6, 0)}
    shared |= {"thresholds": (1, 2, 5), "heaviest": 3, "alpha": 0.5}
    assert shared.items() <= tasks[2].items()


@pytest.mark.parametrize("name", balancing.PROTOCOLS)
def test_a_built_in_function_is_its_name_and_a_copy_has_the_same_law(name):
    system = {"graph": None, "stacks": [[2, 1, 2], [1], []], "threshold": 3}
    rule = getattr(plain, name)
    by_name = balancing_times(**system, protocol=name, runs=50, seed=1000)
    assert balancing_times(**system, protocol=rule, runs=50, seed=1e3).tolist() == by_name.tolist()
    copy = partial(rule)
    assert balancing.next_states(**system, protocol=copy) == balancing.next_states(
        **system, protocol=name
    )


def test_two_choices_find_the_one_free_resource_with_chance_five_ninths():
    system = {"graph": None, "stacks": [[1, 1], [1], []], "protocol": two_choices, "threshold": 1}
    assert expected_time(**system) == Fraction(9, 5)
    times = balancing_times(**system, runs=2000, seed=1)
    assert abs(times.mean() - 1.8) <= 4 * stats.sem(times)
    assert times[:50].tolist() == balancing_times(**system, runs=50, seed=1).tolist()
    assert times[:50].tolist() != balancing_times(**system, runs=50, seed=2).tolist()
    assert balance(**system, seed=1).rounds == times[0]


def test_an_object_with_defaults_is_a_protocol_and_its_run_is_recorded():
    class Onwards:
        def __call__(self, active, here, stride=1):
            return here + stride if active else "stay"

    run = balance(PATH, [[0.1, 0.2, 0.3], [0.1], []], protocol=Onwards(), threshold=0.3, seed=0)
    assert (run.rounds, run.moves, run.balanced) == (2, 2, True)
    assert list(run.stacks) == [[0.1, 0.2], [0.1], [0.3]]
    assert run.potential_at([0, 1, 2]).tolist() == [0.3, 0.3, 0]


def test_the_exact_solver_does_not_take_numbered_resources_for_alike():
    def onwards(active, here):
        return (here + 1) % 4 if active else "stay"

    assert expected_time(None, [[1, 1], [1], [1], []], protocol=onwards, threshold=1) == 3


def test_a_protocol_that_never_moves_a_task_ends_at_the_round_limit():
    system = {"graph": None, "stacks": [[1, 1], []], "protocol": lambda: "stay", "threshold": 1}
    with pytest.raises(balancing.RoundLimitError, match="max_rounds"):
        balancing_times(**system, runs=5, seed=0)
    with pytest.raises(ValueError, match="stuck"):
        expected_time(**system)


def test_the_exact_solver_refuses_a_protocol_that_may_draw_for_ever():
    def elsewhere(here, anywhere):
        while (target := anywhere()) == here:
            pass
        return target

    with pytest.raises(ValueError, match="too many random draws"):
        expected_time(None, [[1, 1], []], protocol=elsewhere, threshold=1)


def test_a_dict_of_neighbours_is_the_same_graph():
    graph = nx.lollipop_graph(3, 2)
    options = {"protocol": "resource", "threshold": 2, "runs": 20, "seed": 1}
    stacks = [[1] * 9, [], [], [], []]
    for simulate in (balancing_times, plain.balancing_times):
        from_dict = simulate(nx.to_dict_of_lists(graph), stacks, **options)
        assert list(from_dict) == list(simulate(graph, stacks, **options))


@pytest.mark.parametrize(
    "solve",
    [
        partial(plain.balancing_times, runs=1, seed=0),
        partial(balancing_times, runs=1, seed=0),
        expected_time,
    ],
)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"protocol": lambda: next(iter(()))}, "StopIteration.* position 0 on resource 1$"),
        ({"protocol": lambda: None}, "`return` missing.* position 0 on resource 1$"),
        ({"protocol": lambda: 1.0}, "a resource's number or 'stay', not 1.0"),
        ({"threshold": 0.25}, "cannot be met: one task weighs 0.3$"),
        ({"threshold": 0.45}, "cannot be met: the tasks weigh 1 in all, and at most 0.8 "),
        ({"threshold": 0.55}, "cannot be met: only 2 tasks of weight 0.3 or more"),
    ],
)
def test_every_solver_names_the_same_fault(solve, change, message):
    good = {"protocol": "resource", "threshold": 0.6}
    with pytest.raises(ValueError, match=message):
        solve(None, [[], [0.3, 0.3, 0.3, 0.1]], **good | change)
