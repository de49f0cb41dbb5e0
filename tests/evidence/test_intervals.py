import numpy as np
import pytest
from scipy import stats

from schedbook.evidence import (
    Ladder,
    difference_interval,
    exponent_interval,
    mean_interval,
    proportion_interval,
    ratio_interval,
    simulation,
)


def test_mean_interval_is_students_for_a_symmetric_sample():
    half = np.random.default_rng(0).normal(size=6)
    samples = np.concatenate([3 + half, 3 - half])
    interval = mean_interval(samples)
    expected = stats.ttest_1samp(samples, 0).confidence_interval(0.999)
    assert (interval.low, interval.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("successes", [0, 1, 17, 40])
def test_proportion_interval_is_clopper_and_pearsons(successes):
    interval = proportion_interval(successes, 40)
    expected = stats.binomtest(successes, 40).proportion_ci(0.999)
    assert (interval.low, interval.high) == pytest.approx(tuple(expected))


def misses(intervals, truth):
    return sum(not found.low <= truth <= found.high for found in intervals)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_skewed_mean_is_covered_where_students_interval_is_not(sign):
    samples = sign * np.random.default_rng(0).lognormal(-0.5, 1, (2000, 40))
    students = (stats.ttest_1samp(samples, sign, axis=1).pvalue < 0.001).sum()
    assert misses(map(mean_interval, samples), sign) <= 10 < 30 <= students


def test_a_ratio_with_a_noisy_denominator_is_covered():
    one, other = np.random.default_rng(0).exponential(size=(2, 2000, 40))
    assert misses(map(ratio_interval, one * other, other), 1) <= 6
    assert (
        sum(np.isinf(found.high) for found in map(ratio_interval, one[:200] * other[:200], other))
        <= 2
    )


def test_a_denominator_that_could_be_zero_gives_an_endless_ratio():
    top, bottom = np.random.default_rng(0).normal([[1], [0.1]], 1, (2, 40))
    assert str(ratio_interval(top, bottom)).endswith("[-inf, inf]")


@pytest.mark.parametrize(("size", "most"), [(40, 1.07), (200, 1.015)])
def test_normal_data_pays_little_for_the_allowance(size, most):
    samples = np.random.default_rng(0).normal(size=(500, size))
    students = 2 * stats.t.ppf(0.9995, size - 1) * stats.sem(samples, axis=1)
    widths = np.array([found.high - found.low for found in map(mean_interval, samples)])
    assert 1 <= (widths / students).min() < (widths / students).mean() < most


VARIED = np.linspace(1, 2, 40)
SIZES = np.repeat([1, 10, 100, 1000], 40)


@pytest.mark.parametrize("losses", [0, 1, 4])
@pytest.mark.parametrize(
    "estimate",
    [
        mean_interval,
        lambda x: mean_interval(x + VARIED / 3 * 3 / VARIED),  # It varies by rounding alone.
        lambda x: mean_interval(x).through(np.exp),
        lambda x: difference_interval(x, VARIED),
        lambda x: ratio_interval(x, VARIED),
        lambda x: ratio_interval(VARIED - x, VARIED),
        lambda x: exponent_interval(SIZES, np.tile(1 + x, 4)),
    ],
)
def test_runs_that_hardly_vary_decide_nothing(estimate, losses):
    interval = estimate(0.01 * (np.arange(40) < losses))
    for band in [(-1e6, 1e6), (1e6, 1e7)]:
        finding = simulation(interval, band=band)
        assert finding.outcome == "inconclusive"
        assert "proportion_interval" in finding.summary


def test_a_steady_rung_spoils_only_the_tests_that_use_it():
    samples = np.concatenate([np.ones(40), *[VARIED] * 3])
    ladder = Ladder.of_runs("n", SIZES, samples, quantity="Time")
    assert ladder.tends_to(1.5, margin=0.3).outcome == "pass"
    assert "hardly ever vary" in ladder.grows_as(1, share=0.1).summary


def a_ratio(rng):
    bottom = rng.normal(10, 1, 40)
    return ratio_interval(2 * bottom + rng.normal(size=40), bottom)


def a_difference(rng):
    return difference_interval(rng.normal(5, 3, 60), rng.normal(3, 1, 40))


def an_exponent(rng):
    sizes = np.repeat([10, 100, 1000], 40)
    return exponent_interval(sizes, sizes**2 * rng.normal(1, 0.2, 120))


@pytest.mark.parametrize("estimate", [a_ratio, a_difference, an_exponent])
def test_width_matches_the_real_scatter_around_the_truth(estimate):
    rng = np.random.default_rng(0)
    intervals = [estimate(rng) for _ in range(1000)]
    errors = np.array([(i.estimate - 2) / (i.high - i.estimate) for i in intervals])
    assert errors.std() * stats.t.ppf(0.9995, 39) == pytest.approx(1, abs=0.1)
    assert (np.abs(errors) > 1).sum() <= 5


@pytest.mark.parametrize("samples", [[], [1.0], [1, 2, np.nan], [1, 2, np.inf]])
def test_too_little_data_gives_an_endless_interval(samples):
    interval = mean_interval(samples)
    assert (interval.low, interval.high) == (-np.inf, np.inf)


@pytest.mark.parametrize(("sizes", "sign"), [(SIZES, -1), (np.ones(160), 1)])
def test_an_exponent_needs_two_sizes_and_positive_means(sizes, sign):
    assert str(exponent_interval(sizes, sign * np.tile(VARIED, 4))) == "nan [-inf, inf]"
