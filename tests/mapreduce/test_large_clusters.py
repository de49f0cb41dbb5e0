from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from schedbook import mapreduce
from schedbook.mapreduce.proofs import all_schedules, giants, last_slot, nested

UNIFORM = mapreduce.Workload(stats.randint(25, 46), stats.randint(10, 21), counts="fixed")
both_scenarios = pytest.mark.parametrize("preemptive", [True, False])


@both_scenarios
def test_the_listed_schedules_include_those_of_the_five_rules(preemptive):
    jobs = [(1, 2, (2, 1)), (1, 1, (2,)), (2, 2, (2, 1))]
    listed = {s.lost for s in all_schedules.schedules(jobs, machines=3, preemptive=preemptive)}
    columns = [list(column) for column in zip(*jobs, strict=True)]
    for policy in mapreduce.POLICIES:
        run = mapreduce.replay(*columns, machines=3, policy=policy, preemptive=preemptive)
        assert tuple(run.sojourn - run.least_flow) in listed


@both_scenarios
def test_no_schedule_delays_anybody_without_an_overflow(preemptive):
    schedules = all_schedules.small_schedules(preemptive=preemptive)
    cases = {(all(t.spare >= 0 for t in s.slots), not any(s.lost)) for s in schedules}
    # Only without preemption can a short task start late at no cost.
    assert cases == {(True, True), (False, False)} | (set() if preemptive else {(False, True)})


def test_the_demand_is_the_sum_of_layers_that_add_up_to_the_work():
    jobs = UNIFORM.jobs_for([3, 0, 5, 2], seed=0)
    demand = np.zeros(12, int)
    for at, maps, tasks in zip(*jobs[:2], jobs.reduce_tasks.tolist(), strict=True):
        layers = [maps, *(sum(size >= age for size in tasks) for age in range(1, 6))]
        assert sum(layers) == maps + sum(tasks)
        demand[at : at + 6] += layers
    found = mapreduce.unlimited_demand(*jobs, preemptive=False)
    assert found.tolist() == np.trim_zeros(demand).tolist()


def test_putting_off_a_short_task_absorbs_an_overflow():
    jobs = [1, 2], [1, 2], [[2, 1], []]
    assert mapreduce.unlimited_demand(*jobs, preemptive=False).max() == 4
    best = mapreduce.optimal_flow_time(*jobs, machines=3, preemptive=False)
    assert best == mapreduce.least_flow(*jobs, preemptive=False).sum()


@pytest.mark.parametrize("machines", [2500, 2550, 2800])
def test_the_overflow_law_of_coins_is_binomial_far_into_the_tail(machines):
    coins = mapreduce.Workload({1: 0.5, 2: 0.5}, 1)
    law = last_slot.overflow_law(coins, count=1000, machines=machines, slot=2, preemptive=True)
    expected = stats.binom.pmf(machines - 2000 + np.arange(1, 21), 1000, 0.5)
    np.testing.assert_allclose(law[:20], expected, rtol=1e-6)


@both_scenarios
def test_the_overflow_law_adds_up_to_the_chance_of_overflow(preemptive):
    system = {"machines": 10_400, "slot": 6, "preemptive": preemptive}
    chance = mapreduce.overflow_probability(UNIFORM, load=10_000 / 10_400, **system)
    law = last_slot.overflow_law(UNIFORM, count=200, **system)
    assert law.sum() == pytest.approx(chance, rel=1e-5)


@pytest.mark.parametrize(
    ("workload", "machines", "cause"),
    [(mapreduce.pareto_workload(), 500, "at most"), (UNIFORM, 400, "mean"), (UNIFORM, 650, "most")],
)
def test_the_overflow_law_refuses_what_it_cannot_compute(workload, machines, cause):
    with pytest.raises(ValueError, match=cause):
        last_slot.overflow_law(workload, count=10, machines=machines, slot=2, preemptive=True)


def test_the_last_overflow_agrees_with_following_the_walk_step_by_step():
    step = stats.poisson.pmf(np.arange(40), 0.5)
    safe = stats.poisson.pmf(np.arange(7), 0.5 * 6)
    for machines in range(7, 400):
        safe = np.convolve(safe, step)[: machines + 1]
    ones = mapreduce.Workload(1, 1)
    found = nested.overflow_from(ones, machines=6, load=0.5, slot=2, preemptive=True)
    assert found == pytest.approx(1 - safe.sum(), abs=1e-9)


@both_scenarios
def test_only_nested_demand_never_falls_and_both_have_the_right_mean(preemptive):
    sizes, poisson = np.arange(10_000, 10_400), replace(UNIFORM, counts="poisson")
    system = {"load": 0.5, "slot": 6, "preemptive": preemptive, "seed": 0}
    shared = nested.demand_by_size(poisson, sizes, **system)
    fresh = nested.demand_by_size(poisson, sizes, nested=False, **system)
    assert np.diff(shared).min() >= 0 > np.diff(fresh).min()
    assert np.mean(fresh / sizes) == pytest.approx(0.5, rel=0.02)
    assert np.mean(shared / sizes) == pytest.approx(0.5, rel=0.3)


@both_scenarios
def test_planted_giants_weigh_as_much_as_the_chance_of_one(preemptive):
    # So small a cluster often has several giants, which must not be counted twice.
    pareto, rng = mapreduce.pareto_workload(), np.random.default_rng(0)
    weights = [
        sum(weight for _, weight in giants.planted(pareto, 200, 0.5, 2, preemptive, rng))
        for _ in range(200)
    ]
    per_job = pareto.map_work.sf(33.5) + preemptive * pareto.reduce_work.sf(33.5)
    chance = -np.expm1(-2 * pareto.rate(200, 0.5) * per_job)
    assert np.mean(weights) == pytest.approx(chance, rel=0.08)


def test_giants_need_a_heavy_tail():
    with pytest.raises(ValueError, match="Pareto"):
        giants.mean_losses(UNIFORM, machines=1000, load=0.5, slots=2, preemptive=True, seed=0)
