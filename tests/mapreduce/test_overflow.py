import math

import numpy as np
import pytest
from scipy import stats

from schedbook.mapreduce import (
    Workload,
    demand_moments,
    overflow_exponent,
    overflow_probability,
    pareto_workload,
    printed_exponent,
    unlimited_demand,
)


@pytest.mark.parametrize("machines", [1, 10, 1000])
@pytest.mark.parametrize("load", [0.4, 1, 2])
def test_unit_work_gives_a_poisson_tail(machines, load):
    found = overflow_probability(Workload(1, 1), machines=machines, load=load, preemptive=True)
    assert found == pytest.approx(stats.poisson.sf(machines, load * machines), rel=1e-6, abs=0)


@pytest.mark.parametrize(("machines", "load"), [(30, 0.7), (600, 0.8), (30, 0.5), (3, 1)])
def test_fixed_counts_give_a_binomial_tail(machines, load):
    coin = stats.randint(1, 3)
    workload = Workload(coin, coin, counts="fixed")
    draws = 2 * workload.rate(machines, load)
    found = overflow_probability(workload, machines=machines, load=load, preemptive=True)
    assert found == pytest.approx(stats.binom.sf(machines - draws, draws, 0.5), rel=1e-6, abs=0)


@pytest.mark.parametrize("preemptive", [True, False])
@pytest.mark.parametrize("counts", ["poisson", "fixed"])
def test_the_exact_law_matches_sampled_demand(preemptive, counts):
    workload = pareto_workload("comonotone", shape=5, counts=counts)
    system = {"machines": 100, "load": 0.95}
    jobs = workload.jobs(**system, slots=200_000, seed=0)
    demand = unlimited_demand(*jobs, preemptive=preemptive)[100:200_000]
    moments = workload.rate(**system) * np.array(demand_moments(workload, preemptive=preemptive))
    assert [demand.mean(), demand.var()] == pytest.approx(moments, rel=0.03)
    exact = overflow_probability(workload, **system, preemptive=preemptive)
    assert (demand > 100).mean() == pytest.approx(exact, rel=0.03)


def test_exponents_match_their_closed_forms():
    assert overflow_exponent(Workload(1, 1), load=0.5) == pytest.approx(math.log(2) - 0.5)
    coin = stats.randint(1, 3)
    divergence = stats.entropy([0.875, 0.125], [0.5, 0.5])
    assert printed_exponent(Workload(coin, coin), load=0.8) == pytest.approx(divergence * 1.6 / 3)
    assert overflow_exponent(Workload(1, 1), load=1.5) == 0


def test_what_has_no_formula_is_refused():
    with pytest.raises(ValueError, match="too heavy a tail"):
        overflow_exponent(pareto_workload(), load=0.5)
    with pytest.raises(ValueError, match="map work to every job"):
        demand_moments(Workload(stats.poisson(1), 1), preemptive=True)
    with pytest.raises(ValueError, match="limit"):
        overflow_probability(Workload(1, 1), machines=10**9, load=0.5, preemptive=True)
