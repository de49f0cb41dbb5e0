"""Findings that several of the model's pages need."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from schedbook.evidence import Finding, Ladder, numerical, proportion_interval, simulation


def mostly(happened: Collection[bool], share: float) -> Finding:
    """Find whether something happens in more than `share` of all runs, given a sample of them."""
    interval = proportion_interval(int(sum(happened)), len(happened))
    return simulation(interval, band=(share, math.inf))


def follows(ladder: Ladder, rate: str, curve: ArrayLike, *, share: float) -> Finding:
    """Find whether every rung of a computed ladder is within `share` of a curve, called `rate`."""
    heights = np.broadcast_to(curve, ladder.values.shape)
    finding = numerical(ladder.values, heights, tolerance=share, relative=True)
    gap = np.abs(ladder.values / heights - 1).max()
    return ladder.judged(finding, rate=rate, measured=f"largest gap: {gap:.2%}", curve=heights)
