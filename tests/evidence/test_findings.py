import math

import pytest

from schedbook.evidence import (
    Interval,
    all_of,
    exact,
    near,
    numerical,
    pathwise,
    self_check,
    simulation,
)


def judged(low, high, replications=50, band=(0.98, 1.02)):
    return simulation(Interval((low + high) / 2, low, high, replications), band=band)


@pytest.mark.parametrize(
    ("low", "high", "outcome"),
    [
        (0.995, 1.005, "pass"),
        (1.05, 1.07, "fail"),
        (0.90, 0.97, "fail"),
        (0.7, 1.3, "inconclusive"),
        (1.01, 1.03, "inconclusive"),
        (math.nan, math.nan, "inconclusive"),
    ],
)
def test_an_interval_must_lie_wholly_on_one_side(low, high, outcome):
    assert judged(low, high).outcome == outcome


@pytest.mark.parametrize("ends", [(0.995, 1.005), (1.05, 1.07)])
def test_few_replications_decide_nothing(ends):
    assert judged(*ends, replications=3).outcome == "inconclusive"


@pytest.mark.parametrize("band", [(-math.inf, math.inf), (2, 1), (1, 1), (math.nan, 1)])
def test_a_band_that_could_not_decide_is_refused(band):
    with pytest.raises(ValueError, match="band"):
        judged(0, 1, band=band)


def test_exact_counts_its_cases_and_needs_at_least_one():
    finding = exact(n < 3 for n in range(5))
    assert (finding.outcome, finding.values) == ("fail", {"cases": 5, "violations": 2})
    assert exact([]).outcome == "inconclusive"


def test_numbers_are_not_mistaken_for_truth():
    with pytest.raises(ValueError, match="True or False"):
        exact([0.3, 0.7])


@pytest.mark.parametrize(
    ("measured", "relation", "outcome"),
    [
        (1.05, "==", "pass"),
        (0.85, "==", "fail"),
        (1.05, "<=", "pass"),
        (1.15, "<=", "fail"),
        (0.95, "<", "fail"),
        (0.85, "<", "pass"),
        (0.85, ">=", "fail"),
        (1.15, ">", "pass"),
        (math.inf, "==", "fail"),
        (math.nan, "<=", "inconclusive"),
    ],
)
def test_numerical_relations(measured, relation, outcome):
    assert numerical(measured, 1, tolerance=0.1, relation=relation).outcome == outcome


def test_pathwise_needs_enough_paths_to_pass_but_one_to_fail():
    assert pathwise([True] * 100).outcome == "pass"
    assert pathwise([True] * 99).outcome == "inconclusive"
    assert pathwise([False]).outcome == "fail"
    assert pathwise([True] * 100, witness=False).outcome == "fail"


def test_the_worst_point_decides_a_curve():
    good, unsure, bad = judged(0.99, 1.01), judged(0.5, 1.5), judged(2, 3)
    assert all_of([good, good]).outcome == "pass"
    assert all_of([good, unsure]).outcome == "inconclusive"
    assert all_of([good, unsure, bad]).outcome == "fail"


@pytest.mark.parametrize("wrong", [0.51, [0.5, 0.5], math.nan])
def test_self_check_rejects_a_wrong_answer(wrong):
    with pytest.raises(AssertionError):
        self_check(wrong, 0.5)


@pytest.mark.parametrize(
    ("predicted", "width", "band", "outcome"),
    [
        (8, {"margin": 0.5}, [7.5, 8.5], "pass"),
        (8, {"share": 0.25}, [6, 10], "pass"),
        (-8, {"share": 0.25, "margin": 1}, [-11, -5], "fail"),
        (8, {"margin": 0.125}, [7.875, 8.125], "inconclusive"),
    ],
)
def test_near_centres_its_band_on_the_prediction(predicted, width, band, outcome):
    finding = near(Interval(8, 7.75, 8.25, replications=40), predicted, **width)
    assert (finding.values["band"], finding.outcome) == (band, outcome)


@pytest.mark.parametrize(("predicted", "width"), [(1, {}), (0, {"share": 0.1})])
def test_near_refuses_a_band_with_no_width(predicted, width):
    with pytest.raises(ValueError, match="no width"):
        near(Interval(1, 0, 2, replications=40), predicted, **width)
