import numpy as np
import pytest

from schedbook.evidence import Ladder, exact, quantile_interval
from schedbook.evidence.standards import shortfalls

SIZES = 10.0 ** np.arange(1, 7)
LOG, LOG_LOG = (r"$\ln n$", np.log), (r"$\ln\ln n$", lambda n: np.log(np.log(n)))


def exactly(values, sizes=SIZES):
    return Ladder("n", sizes, values, quantity="Time")


def noisy(means, seed, noise=0.05, runs=40):
    sizes, centres = np.repeat(SIZES, runs), np.repeat(means, runs)
    samples = centres * np.random.default_rng(seed).normal(1, noise, len(sizes))
    return Ladder.of_runs("n", sizes, samples, quantity="Time")


@pytest.mark.parametrize("make", [exactly, lambda values: noisy(values, 0, noise=0.01)])
def test_each_test_tells_the_truth_from_its_neighbour(make):
    root, slow = make(3 / np.sqrt(SIZES)), make(5 + 2 * np.log(SIZES))
    assert [root.grows_as(p, share=0.1).outcome for p in (-1 / 2, -1 / 3)] == ["pass", "fail"]
    assert [slow.rises_with(r, share=0.2).outcome for r in (LOG, LOG_LOG)] == ["pass", "fail"]
    assert [slow.rises_with(LOG, slope=b, share=0.1).outcome for b in (2, 3)] == ["pass", "fail"]
    settling = make(2 + 1 / SIZES)
    assert [settling.tends_to(x, margin=0.02).outcome for x in (2, 2.1)] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("means", "test"),
    [
        (np.sqrt(SIZES), lambda ladder: ladder.grows_as(0.5, share=0.1)),
        (5 + np.log(SIZES), lambda ladder: ladder.rises_with(LOG, share=0.1)),
    ],
)
def test_the_interval_has_the_width_of_the_scatter(means, test):
    found = [test(noisy(means, seed)).values for seed in range(200)]
    half = np.mean([np.ptp(one["interval"]) / 2 for one in found])
    expected = 3.56 * 1.06  # Student's quantile, and what the allowance for skew adds.
    assert half / np.std([one["measured"] for one in found]) == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize("sizes", [[1, 10, 100], [1, 3, 10, 99], [5]])
def test_a_short_ladder_is_inconclusive(sizes):
    assert exactly(sizes, sizes).grows_as(1, share=0.1).outcome == "inconclusive"


def test_a_starved_ladder_is_inconclusive():
    assert noisy(SIZES, 0, runs=3).grows_as(1, share=0.1).outcome == "inconclusive"


def test_a_ladder_needs_a_rival_on_the_same_data():
    def problems(rival):
        ladder = exactly(SIZES)
        check = {"name": "rate", "role": "check", "refutation": False, "summary": ""}
        checks = [check | {"outcome": "pass"} | ladder.grows_as(1, share=0.1).values]
        checks.append(check | {"role": "control", "outcome": "fail"} | rival.values)
        claim = {"id": "a/lemma", "verdict": "holds", "pure_logic": False, "checks": checks}
        return shortfalls(claim)

    assert problems(exactly(SIZES).grows_as(2, share=0.1)) == []
    assert "no rival" in problems(exactly(2 * SIZES).grows_as(2, share=0.1))[0]
    assert "no rival" in problems(exact(False))[0]


def test_a_ladder_of_whole_number_quantiles_is_covered():
    def misses(rungs):  # The median is 1, and a sample's is often 0.
        found = [
            quantile_interval(size * rung, 0.5)
            for size, rung in zip(np.log(SIZES), rungs, strict=True)
        ]
        tests = (exactly(found).rises_with(LOG, slope=slope, share=1) for slope in (1, None))
        return any(
            not low - 1e-9 <= 1 <= high + 1e-9
            for low, high in (t.values["interval"] for t in tests)
        )

    assert sum(map(misses, np.random.default_rng(0).random((300, 6, 40)) < 0.55)) <= 1


def test_a_quantiles_interval_covers_it():
    rng = np.random.default_rng(0)
    intervals = [quantile_interval(rng.exponential(size=400), 0.9) for _ in range(2000)]
    assert sum(not one.low <= np.log(10) <= one.high for one in intervals) <= 6
    assert np.mean([one.high - one.low for one in intervals]) < 1.3
    assert quantile_interval(rng.exponential(size=30), 0.9).high == np.inf
