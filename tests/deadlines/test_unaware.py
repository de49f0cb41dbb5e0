"""The queue whose server never learns that a customer has given up."""

import math
from functools import partial

import numpy as np
import pytest

from schedbook import deadlines
from schedbook.deadlines import POLICIES, plain, poisson_workload, replay, summarise
from schedbook.deadlines.proofs.classical import unaware_fcfs, unaware_lcfs
from tests.deadlines.rules import BLIND_TO_SERVICE
from tests.deadlines.test_simulation import assert_agrees

ADAPTIVE = [partial(plain.adaptive_lifo, threshold=most) for most in (0, 1, 2.5, math.inf)]


@pytest.mark.usefixtures("either_path")
def test_the_dead_keep_their_place_and_their_server():
    run = replay([0, 0, 1], [2, 2, 1], [2, 1, 3], servers=1, policy="fcfs", system="unaware")
    assert (run.served.tolist(), run.departure.tolist()) == ([True, False, False], [2, 4, 5])
    assert run.work.tolist() == [2, 2, 1]


@pytest.mark.usefixtures("either_path")
def test_adaptive_lifo_turns_round_above_ten():
    run = replay([0] * 12, [1] * 12, [3] * 12, servers=1, policy="adaptive_lifo", system="unaware")
    assert run.start.tolist() == [*range(2, 12), 1, 0]
    assert np.flatnonzero(run.served).tolist() == [0, 10, 11]


@pytest.mark.parametrize("servers", [1, 3, 40])
@pytest.mark.parametrize("policy", [*POLICIES, "adaptive_lifo", *ADAPTIVE, *BLIND_TO_SERVICE])
def test_the_kernels_agree_with_plain_on_untied_and_tied_customers(policy, servers):
    untied = np.random.default_rng(2).uniform([0, 0.1, 0], [180 / servers, 3, 9], (150, 3)).T
    for customers in (untied, np.ceil(untied)):
        assert_agrees(customers.tolist(), servers=servers, policy=policy, system="unaware")


def test_adaptive_lifo_does_not_fall_back_on_plain(monkeypatch):
    monkeypatch.delattr(plain, "run")
    options = {"servers": 1, "policy": ADAPTIVE[1], "system": "unaware"}
    assert replay([0] * 100, [1] * 100, [1] * 100, **options).served.nonzero()[0].tolist() == [99]
    assert summarise(deadlines.Workload(2, 1, 1), 100, seed=0, **options).served == 100


@pytest.mark.parametrize("load", [0.6, 1.5])
@pytest.mark.parametrize(("policy", "formula"), [("fcfs", unaware_fcfs), ("lcfs", unaware_lcfs)])
def test_one_server_matches_the_formulas(policy, formula, load):
    options = {"servers": 1, "policy": policy, "system": "unaware", "seed": 0}
    summary = summarise(poisson_workload(load, deadline=3), 400_000, **options)
    assert summary.fraction == pytest.approx(formula(load, 3), abs=0.01)


@pytest.mark.parametrize(
    "solve",
    [
        partial(deadlines.expected_served, [(0, 1)], servers=1, p=0.5, policy="ste"),
        partial(deadlines.Grid(1).values, servers=1, p=0.5, policy="ste"),
        partial(deadlines.smallest_loss, "ste", servers=1),
        partial(deadlines.couple, deadlines.Scenario(1, ((0, 1),)), rival="fcfs"),
        partial(deadlines.erlang_a, 1, servers=1, mean_deadline=1),
        partial(deadlines.barrer, 1, servers=1, deadline=1),
    ],
)
def test_what_is_about_the_papers_systems_refuses_it(solve):
    with pytest.raises(ValueError, match="'unaware', but here must be one of: start, end, preempt"):
        solve(system="unaware")
