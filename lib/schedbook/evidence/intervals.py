"""Confidence intervals from independent replications."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import scipy  # It loads `special` on first use.
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import Floats

CONFIDENCE = 0.999
_TAIL = (1 - CONFIDENCE) / 2
_LEAST_VARIED = 5
_TOO_STEADY = (
    "The runs hardly ever vary, so they cannot show how large a rare exception is. Take more runs, "
    "count the exceptions with proportion_interval, or use quantile_interval. If no exception is "
    "possible, use exact or pathwise."
)


@dataclass(frozen=True)
class Interval:
    """An estimate with its 99.9% interval, and the number of replications behind it.

    Where the runs allow no interval it is endless, and `doubt` may say why. It is `stepped` if the
    estimate could take only a few values within it, as a quantile of small whole numbers does.
    """

    estimate: float
    low: float
    high: float
    replications: int
    doubt: str = field(default="", repr=False)
    stepped: bool = field(default=False, repr=False)

    def through(self, monotone: Callable[[float], float]) -> "Interval":
        """Carry the interval through an increasing or a decreasing function."""
        if (self.low, self.high) == (-math.inf, math.inf):
            return _endless(monotone(self.estimate), self.replications, self.doubt)
        low, high = sorted([monotone(self.low), monotone(self.high)])
        return replace(self, estimate=monotone(self.estimate), low=low, high=high)

    def __str__(self) -> str:
        return f"{self.estimate:.4g} [{self.low:.4g}, {self.high:.4g}]"


def mean_interval(samples: ArrayLike) -> Interval:
    """An interval for a mean, from one value per replication: Student's, lengthened for skew.

    For a paired comparison, pass the differences. The interval is endless if fewer than five runs
    differ from the rest.

    >>> print(mean_interval([9, 10, 11] * 10))
    10 [9.445, 10.55]
    >>> print(mean_interval([1] * 30 + [2] * 8 + [5] * 2))
    1.4 [0.8778, 2.913]
    >>> print(mean_interval([0] * 39 + [1]))
    0.025 [-inf, inf]
    """
    values = _one_per_run(samples)
    size = values.size
    if size == 0 or not np.isfinite(values).all():
        return _endless(math.nan, size)
    mean = float(values.mean())
    if _hardly_vary(values):
        return _endless(mean, size, _TOO_STEADY)
    error = math.sqrt(values.var(ddof=1) / size)
    below, above = _arms(values - mean)
    return Interval(mean, mean - below * error, mean + above * error, size)


def difference_interval(first: ArrayLike, second: ArrayLike) -> Interval:
    """An interval for the first mean less the second, from two independent sets of replications."""
    one, other = mean_interval(first), mean_interval(second)
    return combination(one.estimate - other.estimate, [1, -1], [one, other])


def ratio_interval(numerators: ArrayLike, denominators: ArrayLike) -> Interval:
    """An interval for a ratio of two means, from one pair per replication.

    It is Fieller's, lengthened for skew: the ratios r for which the mean of numerator less r times
    denominator could be 0. It is endless if the mean denominator could be.
    """
    top, bottom = _one_per_run(numerators), _one_per_run(denominators)
    size = inputs.same_length(numerators=top, denominators=bottom)
    if not np.isfinite([top, bottom]).all() or bottom.sum() == 0:
        return _endless(math.nan, size)
    ratio = float(top.sum() / bottom.sum())
    with np.errstate(all="ignore"):
        if _hardly_vary(top / bottom):
            return _endless(ratio, size, _TOO_STEADY)
    residuals, weights = (top - ratio * bottom) / bottom.mean(), bottom / bottom.mean()
    (spread, shared), (_, wobble) = np.cov(residuals, weights) / size
    # Fieller's ends lie at the roots d of d² = t² (spread - 2 d shared + d² wobble).
    t = _student(size)
    if (room := 1 - t**2 * wobble) <= 0:
        return _endless(ratio, size, "The mean denominator could be 0. Take more runs.")
    errors = (np.sqrt((t * shared) ** 2 + room * spread) + np.array([t, -t]) * shared) / room
    # A denominator that varies weights the runs unevenly, which hides more of their skewness.
    below, above = (errors * _arms(residuals, hidden=float(weights.var()))).tolist()
    return Interval(ratio, ratio - below, ratio + above, size)


def proportion_interval(successes: int, trials: int) -> Interval:
    """The exact binomial (Clopper-Pearson) interval for a probability.

    >>> print(proportion_interval(0, 1000))
    0 [0, 0.007572]
    """
    hits = inputs.count("successes", successes)
    size = inputs.count("trials", trials, least=hits)
    if size == 0:
        return Interval(math.nan, 0.0, 1.0, 0)
    low = scipy.special.betaincinv(hits, size - hits + 1, _TAIL) if hits else 0
    high = scipy.special.betaincinv(hits + 1, size - hits, 1 - _TAIL) if hits < size else 1
    return Interval(hits / size, float(low), float(high), size)


def quantile_interval(samples: ArrayLike, rank: float) -> Interval:
    """An interval for a quantile between two order statistics, valid for any distribution.

    An end is infinite if there are too few samples beyond the quantile.

    >>> print(quantile_interval(range(1, 1001), 0.9))
    900 [868, 931]
    """
    ordered = np.sort(np.asarray(samples, dtype=float))
    if not 0 < rank < 1 or ordered.ndim != 1 or ordered.size == 0:
        raise ValueError("rank must be between 0 and 1, and samples one value per replication")
    # The number of samples below the quantile is binomial.
    at_most = scipy.special.bdtr(np.arange(ordered.size + 1), ordered.size, rank)
    first, last = np.searchsorted(at_most, [_TAIL, 1 - _TAIL])
    low, high = np.concatenate([[-math.inf], ordered, [math.inf]])[[first, last + 1]].tolist()
    estimate = float(np.quantile(ordered, rank, method="inverted_cdf"))
    steps = np.unique(ordered[(low <= ordered) & (ordered <= high)]).size
    return Interval(estimate, low, high, ordered.size, stepped=steps <= 4)


def combination(value: float, gradient: ArrayLike, parts: Sequence[Interval]) -> Interval:
    """An interval for a smooth function of independent estimates (the delta method).

    `value` is the function at the estimates, and `gradient` its slope in each. Each end adds in
    quadrature the arms that pull its way, as in Zou and Donner's method, so skew carries over.
    A stepped estimate is often out by a whole arm, so its arms are added in full.
    """
    least = min(part.replications for part in parts)
    pulls = np.array([[part.low - part.estimate, part.high - part.estimate] for part in parts])
    with np.errstate(invalid="ignore"):
        pulls = np.sort(np.asarray(gradient)[:, None] * pulls)
    stepped = np.array([part.stepped for part in parts])
    below, above = np.linalg.norm(pulls[~stepped], axis=0) + np.abs(pulls[stepped]).sum(axis=0)
    if not math.isfinite(value + below + above):
        return _endless(value, least, max(part.doubt for part in parts))
    return Interval(float(value), float(value - below), float(value + above), least)


def quotient(top: Interval, bottom: Interval) -> Interval:
    """An interval that holds every ratio of a value in `top` to one in `bottom`."""
    least = min(top.replications, bottom.replications)
    with np.errstate(all="ignore"):
        value = float(np.divide(top.estimate, bottom.estimate))
        ends = np.divide.outer([top.low, top.high], [bottom.low, bottom.high])
    if bottom.low <= 0 <= bottom.high or not np.isfinite(ends).all():
        return _endless(value, least)
    return Interval(value, float(ends.min()), float(ends.max()), least)


def _one_per_run(samples: ArrayLike) -> Floats:
    values = np.asarray(samples, dtype=float)
    if values.ndim != 1:
        raise ValueError(f"samples must be one value per replication, but has shape {values.shape}")
    return values


def _hardly_vary(values: Floats) -> bool:
    """Whether nearly all are the same, but for rounding. A ratio of 0 to 0 is no exception."""
    ordered = np.sort(values[~np.isnan(values)])
    usual = ordered[ordered.size // 2]
    exceptions = np.count_nonzero(np.abs(ordered - usual) > 1e-12 * abs(usual))
    return int(exceptions) < min(_LEAST_VARIED, values.size / 2)


def _arms(deviations: Floats, hidden: float = 0) -> tuple[float, float]:
    """How many standard errors an interval reaches below a mean, and above it.

    A sample that lacks the rare large values has both a low mean and a low spread, so Student's
    interval stops short. The first term of the Cornish-Fisher expansion says by how much, for a
    given skewness. Such a sample hides most of its skewness too, so we magnify what it shows beyond
    half a standard error. The 15 is fitted, to cover a lognormal mean (sigma 1) from 40 runs.
    """
    size = deviations.size
    quantile, root = _student(size), math.sqrt(size)
    skewness = float(np.mean((deviations / deviations.std()) ** 3))
    lean = abs(skewness) + 15 / root * max(abs(skewness) - math.sqrt(6 / size) / 2, 0)
    step = (2 * quantile**2 + 1) / (6 * root)
    shorter, longer = quantile + hidden * step, quantile + (hidden + lean) * step
    return (shorter, longer) if skewness > 0 else (longer, shorter)


def _student(replications: int) -> float:
    return float(scipy.special.stdtrit(replications - 1, 1 - _TAIL))


def _endless(estimate: float, replications: int, doubt: str = "") -> Interval:
    return Interval(float(estimate), -math.inf, math.inf, replications, doubt)
