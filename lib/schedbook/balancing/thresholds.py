"""Thresholds, and the tasks that stick out above them."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schedbook._core.inputs import Integers, amounts, same_length
from schedbook.balancing.extras import exact, refuse_impossible
from schedbook.balancing.stacks import Stacks, StacksLike, as_stacks

# One number for all resources, or a list with one for each.
Threshold = Any


def threshold_for(
    stacks: StacksLike, epsilon: float | Fraction = 0, *, margin: int = 1
) -> Fraction:
    """The paper's threshold: ``(1 + epsilon) * W / n``, plus `margin` times the largest weight.

    >>> threshold_for([[2, 2, 1], [], []], 0.1)
    Fraction(23, 6)
    """
    stacks = as_stacks(stacks)
    average = stacks.total / len(stacks)
    spare = exact("margin", margin) * stacks.heaviest
    return (1 + exact("epsilon", epsilon)) * average + spare


def active(stacks: StacksLike, threshold: Threshold) -> NDArray[np.bool_]:
    """For each task, resource after resource, whether its top is above the threshold.

    >>> active([[2, 2, 1], [3]], 3)
    array([False,  True,  True, False])
    """
    stacks = as_stacks(stacks)
    limits = np.repeat(limits_in_units(stacks, threshold), stacks.sizes)
    return stacks.units_below() + stacks.units.weights > limits


def potential(stacks: StacksLike, threshold: Threshold) -> Fraction:
    r"""The paper's potential :math:`\Phi`: the total weight of the active tasks.

    >>> potential([[2, 2, 1], [3]], 3)
    Fraction(3, 1)
    """
    stacks = as_stacks(stacks)
    return int(stacks.units.weights[active(stacks, threshold)].sum()) / stacks.units.scale


def limits_in_units(stacks: Stacks, threshold: Threshold) -> Integers:
    """The largest whole load, in the stacks' unit, that each resource accepts."""
    rounded = stacks.units.weights.sum() >= 2**60  # The weights had no common denominator.

    def limit(value: Any) -> int:
        meant = exact("threshold", value)
        if rounded and isinstance(value, float):
            meant = Fraction(value)  # Read it in binary like them, or equal floats could differ.
        return min(math.floor(meant * stacks.units.scale), 2**62)

    if np.ndim(threshold) == 0:
        return np.full(len(stacks), limit(threshold))
    values = amounts("threshold", threshold)
    same_length(stacks=stacks, threshold=values)
    distinct, which = np.unique(values, return_inverse=True)
    return np.array([limit(value) for value in distinct])[which]


def surely_met(stacks: Stacks, limits: Integers) -> bool:
    """Whether every task finds room somewhere, however the others lie.

    If not, raise ValueError when counting shows that no arrangement is balanced.
    """
    weights = stacks.units.weights
    total, heaviest = int(weights.sum()), int(weights.max(initial=0))
    if not total or np.maximum(limits - heaviest + 1, 0).sum(dtype=float) >= total:
        return True
    refuse_impossible(_tally(weights), _tally(limits), 1 / stacks.units.scale)
    return False


def _tally(values: Integers) -> dict[int, int]:
    distinct, copies = np.unique(values, return_counts=True)
    return dict(zip(distinct.tolist(), copies.tolist(), strict=True))
