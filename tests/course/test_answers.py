import numpy as np
import pytest

from schedbook.evidence import hand_in, self_check
from schedbook.evidence.answers import fits_seal, is_right, leeway, seal

EXACT = 35.802666666


@pytest.mark.parametrize(
    ("given", "wanted"),
    [(35.8027, EXACT), (35.8, EXACT), (0.313, 0.3125), (0.312, 0.3125), (-1230, -1234.5), (0, 0)],
)
def test_an_answer_may_be_rounded(given, wanted):
    self_check(given, wanted)
    self_check(given, sealed=seal(wanted, 1e-4), tolerance=1e-4)


@pytest.mark.parametrize("given", [36, 35.9, 35.81, -35.8, 0, np.nan, np.inf, [35.8], "many"])
def test_a_wrong_answer_is_refused(given):
    with pytest.raises(AssertionError):
        self_check(given, EXACT)
    with pytest.raises(AssertionError):
        self_check(given, sealed=seal(EXACT, 1e-4), tolerance=1e-4)


def test_an_unrounded_answer_is_held_to_the_tolerance():
    with pytest.raises(AssertionError, match="not right yet"):
        self_check(EXACT * (1 + 1e-7), EXACT)
    with pytest.raises(AssertionError, match="three significant digits"):
        self_check(0.33, 1 / 3)


def test_a_seal_accepts_just_what_the_plain_rule_does():
    rng, accepted = np.random.default_rng(0), 0
    for _ in range(2000):
        wanted, tolerance = rng.normal() * 10.0 ** rng.integers(-6, 7), rng.choice([1e-4, 0.03])
        near = wanted * (1 + tolerance * rng.uniform(-2, 2))
        given = float(f"{near:.{rng.integers(1, 9)}e}")
        accepted += (verdict := is_right(given, wanted, tolerance))
        assert fits_seal(given, seal(wanted, tolerance), tolerance) == verdict
    assert 500 < accepted < 1500


def test_homework_accepts_all_that_a_self_check_does():
    rng = np.random.default_rng(0)
    for wanted in rng.normal(size=500) * 10.0 ** rng.integers(-6, 7, 500):
        for digits in (2, 3, 4):
            assert abs(float(f"{wanted:.{digits}e}") - wanted) <= leeway(wanted, 1e-4)
        assert leeway(wanted, 1e-4) < 0.0051 * abs(wanted)


@pytest.mark.parametrize(
    ("answer", "count", "fits"),
    [
        *((answer, 1, True) for answer in (3, [3], (3,), np.array([[3]]), "3")),
        *((answer, 1, False) for answer in ((31, 13), "many", np.inf, [None], [], 10**400, {})),
        ([1, 2], 2, True),
        (1, 2, False),
    ],
)
def test_hand_in_says_at_once_what_cannot_be_marked(capsys, answer, count, fits):
    hand_in(answer, "label", count=count)
    assert ("cannot be marked" not in capsys.readouterr().out) == fits


def test_a_seal_made_by_version_0_1_still_checks():
    self_check(35.8, sealed="0.388192 089fc599 677d7d32", tolerance=1e-4)
