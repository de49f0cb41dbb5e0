"""When a person's answer counts as right, and seals that can tell so without holding it."""

import hashlib
import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.inputs import Floats

LEAST_DIGITS = 3
# Students reach an answer by other routes than ours, and round on the way.
STUDENTS_TOLERANCE = 1e-4
_ZERO = 1e-14
_SINGLE_PRECISION = 1e-7


def as_numbers(answer: ArrayLike) -> Floats:
    try:
        return np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        raise AssertionError(f"{answer!r} is neither a number nor a list of numbers.") from None


def is_right(given: float, wanted: float, tolerance: float) -> bool:
    """Whether `given` is within a relative `tolerance` of `wanted`, or is `wanted` rounded."""
    close = given == wanted or abs(given - wanted) <= _ZERO + tolerance * abs(wanted) < math.inf
    return close or given in _roundings(wanted, range(LEAST_DIGITS, 16))


def leeway(wanted: ArrayLike, tolerance: float) -> Floats:
    """How far homework may be from `wanted`: within the tolerance, or as far as its rounding is.

    >>> leeway(30.328, 1e-4).round(3)
    np.float64(0.028)
    """
    size = np.maximum(np.abs(wanted), _ZERO)
    unit = 10 ** (np.floor(np.log10(size)) + 1 - LEAST_DIGITS)
    rounding = abs(size - unit * np.round(size / unit))
    return np.maximum(tolerance * size, rounding) + _SINGLE_PRECISION * size + _ZERO


def is_short(given: float) -> bool:
    """Whether a fraction was written with too few digits to be judged."""
    return given % 1 > 0 and given in _roundings(given, [LEAST_DIGITS - 1])


def seal(wanted: float, tolerance: float) -> str:
    """Digests of what `is_right` accepts, for a tolerance of at least `STUDENTS_TOLERANCE`.

    The logarithmic axis is cut into steps, and shifted so that the accepted range is one step.
    """
    lowest = max(abs(wanted), _ZERO) * (1 - tolerance)
    shift = f"{-math.log(lowest) / _step_width(tolerance) % 1:.6f}"
    # Any rounding to more digits than these is within the tolerance.
    accepted = [_step(wanted, tolerance, shift), *_roundings(wanted, [3, 4])]
    return " ".join([shift, *sorted({_digest(item, shift) for item in accepted})])


def fits_seal(given: float, sealed: str, tolerance: float) -> bool:
    shift, *digests = sealed.split()
    return any(_digest(item, shift) in digests for item in (given, _step(given, tolerance, shift)))


def _roundings(number: float, digits: Iterable[int]) -> set[float]:
    # A half may go either way.
    sides = (1 - 1e-12, 1 + 1e-12)
    return {float(f"{number * side:.{count - 1}e}") for count in digits for side in sides}


def _step_width(tolerance: float) -> float:
    return math.log((1 + tolerance) / (1 - tolerance))


def _step(number: float, tolerance: float, shift: str) -> str:
    if abs(number) <= _ZERO or not math.isfinite(number):
        return "zero" if math.isfinite(number) else str(number)
    step = math.floor(math.log(abs(number)) / _step_width(tolerance) + float(shift))
    return f"{'+' if number > 0 else '-'} step {step}"


def _digest(item: object, salt: str) -> str:
    return hashlib.sha256(f"{salt} {item}".encode()).hexdigest()[:8]
