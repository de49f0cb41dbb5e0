"""The self-check that follows a computational exercise."""

import numpy as np
from numpy.typing import ArrayLike


def self_check(answer: ArrayLike | None, expected: ArrayLike, *, tolerance: float = 1e-9) -> None:
    """Raise AssertionError unless `answer` is within a relative `tolerance` of `expected`.

    An answer of None counts as not yet given, so that a handout runs before it is filled in.

    >>> self_check(None, 0.5)
    Not answered yet.
    >>> self_check(1 / 2, 0.5)
    Correct.
    """
    if answer is None:
        print("Not answered yet.")
        return
    given, wanted = np.asarray(answer, dtype=float), np.asarray(expected, dtype=float)
    if given.shape != wanted.shape:
        raise AssertionError(f"The answer has shape {given.shape}, but should have {wanted.shape}.")
    if not np.allclose(given, wanted, rtol=tolerance, atol=1e-14):
        raise AssertionError(f"{answer} is not right yet.")
    print("Correct.")
