import math
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from scipy import stats

from schedbook import deadlines
from schedbook.deadlines import (
    POLICIES,
    SYSTEMS,
    Workload,
    facility,
    replay,
    summaries,
    summarise,
    workloads,
)
from tests.deadlines.rules import BLIND_TO_SERVICE, least_laxity


def late_drop(position):
    return "drop" if position == 300 else 0


def by_turns(position, service):
    return position % 3, 2**60 + int(service)


@pytest.fixture(scope="module")
def blocks_of_seven():
    """A workload that hands out blocks drawn once, since SciPy is slow to draw a few."""
    workload = deadlines.slotted_workload(stats.poisson(1.2), p=0.4, deadline=stats.randint(0, 9))
    with mock.patch.object(workloads, "BLOCK", 7):
        blocks = list(workload.blocks(400, seed=5.0))
        whole = workload.customers(400, seed=np.random.default_rng(5))
    return SimpleNamespace(blocks=lambda count, seed: iter(blocks)), whole


@pytest.mark.parametrize(
    ("system", "reserve"),
    [(system, 0) for system in SYSTEMS] + [("unaware", 0), ("start", 1), ("end", 2)],
)
@pytest.mark.parametrize(
    "policy", [*POLICIES, "adaptive_lifo", *BLIND_TO_SERVICE, least_laxity, late_drop, by_turns]
)
def test_a_summary_is_the_total_of_a_replay(policy, system, reserve, blocks_of_seven):
    workload, customers = blocks_of_seven
    options = {"servers": 2, "policy": policy, "system": system, "reserve": reserve, "urgent": 3}
    outcome = replay(*customers, **options)
    totals = 400, outcome.served.sum(), outcome.work.sum(), outcome.work[~outcome.served].sum()
    assert summarise(workload, 400, seed=5, **options) == totals


def test_a_summary_draws_the_customers_of_its_seed():
    workload = deadlines.poisson_workload(2, deadline=stats.expon())
    options = {"servers": 1, "policy": "ste", "system": "end"}
    outcome = replay(*workload.customers(400, seed=5), **options)
    assert summarise(workload, 400, seed=5, **options).work == outcome.work.sum()


@pytest.mark.parametrize("system", deadlines.ALL_SYSTEMS)
def test_a_short_summary_is_the_same_on_both_paths(system, monkeypatch):
    workload = deadlines.poisson_workload(2, deadline=stats.expon())
    options = {"servers": 1, "policy": "ste", "system": system, "seed": 0}
    small = summarise(workload, facility.SMALL, **options)
    monkeypatch.setattr(facility, "SMALL", -1)
    assert repr(summarise(workload, small.customers, **options)) == repr(small)


def test_a_backlog_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(summaries, "MOST_PRESENT", 1000)
    with pytest.raises(ValueError, match="limit of 1,000"):
        summarise(Workload(1, 2, math.inf), 10**8, servers=1, policy="ste", system="end", seed=0)


def test_batches_arrive_together_at_the_right_rate():
    arrival = Workload(2, 1, 1, batch=stats.poisson(3)).customers(90_000, seed=0).arrival
    assert len(arrival) == 90_000
    assert (np.diff(arrival) % 2 == 0).all()
    assert arrival[-1] == pytest.approx(60_000, rel=0.02)


@pytest.mark.parametrize(
    ("workload", "message"),
    [
        (Workload(1, 1, 1, batch=0), "batch was 0"),
        (Workload(1, 1, 1, batch=1.5), "batch"),
        (Workload(stats.norm(), 1, 1), "gap"),
        (Workload(1, "long", 1), "service"),
    ],
)
def test_bad_workloads_are_named(workload, message):
    with pytest.raises(ValueError, match=message):
        workload.customers(50, seed=0)


def fraction(rate, deadline, **options):
    workload = deadlines.poisson_workload(rate, deadline=deadline, service=stats.expon(scale=0.5))
    return summarise(workload, 400_000, seed=2, **options).fraction


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("policy", ["fcfs", "lcfs"])
def test_policies_blind_to_deadlines_match_erlang_a(policy, system):
    options = {"servers": 3, "system": system}
    predicted = deadlines.erlang_a(7, mean_deadline=1.5, service_rate=2, **options)
    measured = fraction(7, stats.expon(scale=1.5), policy=policy, **options)
    assert measured == pytest.approx(predicted, abs=0.005)


@pytest.mark.parametrize("load", [0.6, 1, 1.5])
@pytest.mark.parametrize(("system", "servers"), [("start", 3), ("end", 1), ("preempt", 1)])
def test_a_constant_deadline_matches_barrer(system, servers, load):
    options, rate = {"servers": servers, "system": system}, 2 * load * servers
    predicted = deadlines.barrer(rate, deadline=0.8, service_rate=2, **options)
    assert fraction(rate, 0.8, policy="ste", **options) == pytest.approx(predicted, abs=0.005)


def test_formulas_survive_extremes():
    assert deadlines.barrer(1, servers=1, deadline=0, system="start") == pytest.approx(0.5)
    assert deadlines.barrer(2000, servers=1000, deadline=50, system="start") == pytest.approx(0.5)
    assert deadlines.erlang_a(2000, servers=1000, mean_deadline=50, system="end") == pytest.approx(
        0.5
    )
    with pytest.raises(ValueError, match="limit"):
        deadlines.erlang_a(1e9, servers=1, mean_deadline=1, system="end")


def test_service_may_be_a_table():
    service = Workload(1, {1: 1 / 3, 2: 2 / 3}, 1).customers(9000, seed=0).service
    assert set(service) == {1, 2}
    assert service.mean() == pytest.approx(5 / 3, abs=0.02)
