"""Weights as whole numbers, so that "exactly at the threshold" never depends on rounding."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from schedbook._core.inputs import Floats, Integers
from schedbook._core.scalars import fraction

MAX_SPREAD = 1e15  # of the total weight over the lightest
_MAX_DENOMINATOR = 10**12  # Past this, a weight could be a whole number of units by accident.


class Units(NamedTuple):
    """Whole-number `weights`, equal to the real ones times `scale`."""

    weights: Integers
    scale: Fraction


def in_units(weights: Floats) -> Units:
    """Scale by a common denominator, or failing that round down to 2^-61 of the total."""
    with np.errstate(over="ignore"):
        total = float(weights.sum())
    lightest = float(weights.min(initial=math.inf))
    if weights.size and not total / lightest <= MAX_SPREAD:
        raise ValueError(
            f"stacks weighs {total:.3g} in all and its lightest task {lightest:.3g}, "
            f"but the limit on their ratio is {MAX_SPREAD:g}"
        )
    scale = 1
    while total * scale < 2**53:
        whole = np.rint(weights * scale if scale > 1 else weights)
        misfits = (whole / scale if scale > 1 else whole) != weights
        if not misfits.any():
            return Units(whole.astype(np.int64), Fraction(scale))
        denominator = fraction(weights[np.argmax(misfits)]).denominator
        if denominator > _MAX_DENOMINATOR or scale % denominator == 0:
            break
        scale = math.lcm(scale, denominator)
    power = 62 - math.frexp(total)[1]
    return Units(np.ldexp(weights, power).astype(np.int64), Fraction(2) ** power)
