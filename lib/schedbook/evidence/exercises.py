"""What follows a computational exercise: a self-check, or the line that records homework."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from schedbook.evidence.answers import as_numbers, fits_seal, is_right, is_short


def self_check(
    answer: ArrayLike | None,
    expected: ArrayLike | None = None,
    *,
    tolerance: float = 1e-9,
    sealed: str | Sequence[str] | None = None,
) -> None:
    """Raise AssertionError unless `answer` is within a relative `tolerance` of `expected`.

    The expected value rounded to three or more significant digits is right too. An answer of None
    counts as not yet given, so that a handout runs before it is filled in. A handout has digests
    in `sealed`, in place of the expected value.

    >>> self_check(None, 2 / 3)
    Not answered yet.
    >>> self_check(0.667, 2 / 3)
    Correct.
    """
    if expected is None and sealed is None:
        raise TypeError("self_check needs the expected value")
    if answer is None:
        print("Not answered yet.")
        return
    given, wanted = as_numbers(answer), np.asarray(sealed) if sealed else np.array(expected, float)
    if given.shape != wanted.shape:
        raise AssertionError(f"The answer has shape {given.shape}, but should have {wanted.shape}.")
    judge = fits_seal if sealed else is_right
    pairs = zip(given.ravel().tolist(), wanted.ravel().tolist(), strict=True)
    if wrong := [mine for mine, right in pairs if not judge(mine, right, tolerance)]:
        advice = " If you rounded it, keep three significant digits." * any(map(is_short, wrong))
        raise AssertionError(f"{answer} is not right yet.{advice}")
    print("Correct.")


def hand_in(answer: ArrayLike | None, exercise: str, *, count: int = 1) -> None:
    """Print an answer of `count` numbers, in the form that `schedbook mark` reads.

    If it is anything else, a second line says so. Nothing is raised, so the later cells still run.

    >>> hand_in(1 / 8, "rewards-batch")
    Your answer to rewards-batch: 0.125
    >>> hand_in((31, 13), "rewards-batch")
    Your answer to rewards-batch: [31.0, 13.0]
    This cannot be marked. Give one number, with a point for its decimals, as in 31.4.
    """
    if answer is None:
        print("Not answered yet.")
        return
    try:
        given = as_numbers(answer).squeeze()
        shown, fits = given.tolist(), given.size == count and np.isfinite(given).all()
    except (AssertionError, OverflowError):
        shown, fits = repr(answer)[:200], False
    print(f"Your answer to {exercise}: {json.dumps(shown)}")
    if not fits:
        wanted = "one number," if count == 1 else f"a list of {count} numbers, each"
        print(f"This cannot be marked. Give {wanted} with a point for its decimals, as in 31.4.")
