import math

import networkx as nx
import pandas as pd
import pytest

from schedbook import balancing
from schedbook.compare import compare_balancing


def test_the_mean_agrees_with_the_exact_chain():
    result = compare_balancing(nx.path_graph(3), tasks=6, protocols=["resource"], runs=20_000)
    row = result.measures["resource"]
    assert abs(row["rounds"] - 22 / 7) < 4 * row["standard_error"] < 0.1
    assert row["bound"] == pytest.approx(math.ceil(6 * math.e) * (math.log(18) + 2))


def test_weights_place_their_tasks():
    tasks = pd.DataFrame({"node": [2, 0, 1] * 5, "weight": 3})
    assert set(compare_balancing(nx.path_graph(3), weights=tasks).table.rounds) == {0}
    with pytest.raises(ValueError, match="already places"):
        compare_balancing(nx.path_graph(3), weights=tasks, start=0)


def test_each_reader_gets_its_own_options():
    links = pd.DataFrame({"a": [0, 1, 2], "b": [1, 2, None], "km": 5})
    tasks = pd.DataFrame({"kg": ["1,500", "x", "2"]})
    options = dict(columns=dict(source="a", target="b", weight="kg"), skip_bad_rows=True)
    result = compare_balancing(links, weights=tasks, decimal="comma", epsilon=2, **options)
    assert result.setting.startswith("3 nodes, 2 edges, 2 tasks, threshold 5.5,")


def test_the_start_matters():
    def rounds(start):
        result = compare_balancing(nx.star_graph(5), start=start, protocols=["resource"])
        return result.measures["resource"]["rounds"]

    assert rounds(0) < rounds(1) / 2
    with pytest.raises(ValueError, match="tasks start on '9', but the nodes are"):
        rounds(9)


def test_broken_hypotheses():
    periodic, incomplete, eager = compare_balancing(nx.cycle_graph(4)).broken
    assert "periodic" in periodic and "complete graph" in incomplete and "alpha" in eager
    result = compare_balancing(nx.complete_graph(4), alpha=1 / 720)
    assert result.broken == ()
    assert result.measures["user"]["rounds"] < result.measures["user"]["bound"]


def test_a_run_past_its_budget_is_no_result():
    result = compare_balancing(nx.path_graph(30), protocols=["resource", "user"], max_moves=5_000)
    assert result.measures["resource"]["rounds"] is None and result.measures["user"]["rounds"] > 0
    assert "See max_moves" in result.notes[-1]


def test_protocols_may_be_functions():
    def resource(active, neighbours, pick):
        return pick(neighbours) if active else "stay"

    # The walk from an end of the path stays put half of the time. This protocol never does.
    options = {"protocols": [balancing.plain.resource, resource], "tasks": 6, "runs": 400}
    result = compare_balancing(nx.path_graph(3), policy=lambda: "stay", max_moves=200, **options)
    assert list(result.measures) == ["resource", "resource (2)", "own"]
    assert result.table.rounds["resource (2)"] == 1 < result.table.rounds.resource
    assert result.table.bound.notna().tolist() == [True, False, False]
    assert result.notes[-1].startswith("own has no result")
