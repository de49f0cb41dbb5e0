import numpy as np
import pytest
from scipy import stats

from schedbook import rewards
from schedbook.rewards import Workload, cycle_numbers, poisson_jobs, whole_cycles


@pytest.mark.parametrize(
    "model", [rewards.equal_rewards, rewards.uniform_rewards, rewards.mixed_rates]
)
def test_models_bring_the_load_asked_for(model):
    assert model(0.8).load == pytest.approx(0.8)
    jobs = model(0.8).jobs(horizon=4000, seed=0)
    assert jobs.arrival.max() < 4000
    assert jobs.size.sum() / 4000 == pytest.approx(0.8, rel=0.03)


def test_a_size_shape_is_scaled_to_the_rate():
    size = poisson_jobs(1e5, arrival_rate=1, rate=2, size_shape=stats.gamma(4), seed=0).size
    assert (size.mean(), size.std()) == pytest.approx((0.5, 0.25), rel=0.02)


def test_one_seed_gives_the_same_arrivals_and_sizes_whatever_the_rewards():
    seed = np.random.SeedSequence(0)
    plain, varied = (Workload(1, 2, reward).jobs(9, seed=seed) for reward in (1, stats.expon()))
    assert np.array_equal(plain[:2], varied[:2])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"horizon": 1}, "exactly one"),
        ({"count": None}, "exactly one"),
        ({"count": -1}, "count is -1"),
        ({"arrival_rate": 0}, "arrival_rate is 0"),
        ({"rate": 0}, r"rate\[0\] is 0"),
        ({"reward": stats.norm()}, r"reward\[\d+\] is -"),
        ({"size_shape": stats.pareto(1)}, "mean of size_shape is inf"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        poisson_jobs(**dict(count=100, arrival_rate=1, rate=2, seed=0) | change)


def test_one_whole_cycle_holds_the_mean_number_of_a_busy_period():
    lengths = [len(whole_cycles(Workload(1, 2), 1, seed=seed).size) for seed in range(1000)]
    assert np.mean(lengths) == pytest.approx(2, abs=5 * stats.sem(lengths))


def test_the_last_cycle_is_the_one_in_progress_even_if_it_is_long():
    for seed in range(20):
        cycle = cycle_numbers(whole_cycles(Workload(0.98, 1), 5000, seed=seed))
        assert cycle[-1] == cycle[4999]


def test_a_cycle_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(rewards.cycles, "MOST_EXTRA_JOBS", 10_000)
    with pytest.raises(ValueError, match="load must be below 1"):
        whole_cycles(Workload(2, 1), 1000, seed=0)
