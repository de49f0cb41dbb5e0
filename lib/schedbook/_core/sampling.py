"""The one place that reads a distribution.

A distribution is a number, a dict of values and their chances, or one of SciPy's in the old style
(``stats.expon(scale=2)``) or the new (``stats.Uniform(a=0, b=1)``).
"""

import numbers
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from schedbook._core.inputs import Floats

# SciPy's two styles share no base class.
Distribution = Any


def draw(name: str, distribution: Distribution, count: int, rng: np.random.Generator) -> Floats:
    """Return `count` independent draws as floats. `name` is for the error message.

    >>> draw("rate", 2, 3, np.random.default_rng(0))
    array([2., 2., 2.])
    """
    if isinstance(distribution, numbers.Real):
        return np.full(count, float(distribution))
    with _reading(name, distribution):
        if (table := listed_values(distribution)) is not None:
            # SciPy's own sampler would cut these values down to integers.
            return rng.choice(table[0], size=count, p=table[1] / table[1].sum())
        if hasattr(distribution, "rvs"):
            return np.asarray(distribution.rvs(size=count, random_state=rng), dtype=np.float64)
        return np.asarray(distribution.sample(count, rng=rng), dtype=np.float64)


def listed_values(distribution: Distribution) -> tuple[Floats, Floats] | None:
    """Return the sorted values and the chances of a number, a dict or an ``rv_discrete``."""
    if isinstance(distribution, numbers.Real):
        distribution = {distribution: 1}
    if isinstance(distribution, Mapping):
        values, chances = np.array(sorted(distribution.items()), float).reshape(-1, 2).T
        if not ((chances >= 0).all() and abs(chances.sum() - 1) < 1e-9):
            raise ValueError(f"the chances in {distribution} must be >= 0 and add up to 1")
        return values, chances
    table: Any = getattr(distribution, "dist", distribution)
    if not hasattr(table, "xk"):
        return None
    shift = distribution.support()[0] - table.xk[0]  # Freezing may have added a `loc`.
    return np.asarray(table.xk + shift, dtype=np.float64), np.asarray(table.pk, dtype=np.float64)


def is_discrete(distribution: Distribution) -> bool:
    """Say whether all the probability sits on separate values."""
    if isinstance(distribution, numbers.Real | Mapping):
        return True
    # Both styles give continuous laws no mark, and the new style gives them a `pmf` too.
    kinds = {kind.__name__ for kind in type(getattr(distribution, "dist", distribution)).__mro__}
    return not kinds.isdisjoint({"rv_discrete", "DiscreteDistribution"})


def is_uniform(distribution: Distribution) -> bool:
    """Say whether this is SciPy's continuous uniform distribution."""
    return type(getattr(distribution, "dist", distribution)).__name__ in ("uniform_gen", "Uniform")


def atoms(distribution: Distribution, most: int) -> tuple[Floats, Floats] | None:
    """Return the values of a discrete distribution and their chances, or None if it has too many.

    >>> atoms({2: 0.75, 1: 0.25}, most=10)
    (array([1., 2.]), array([0.25, 0.75]))
    """
    if (table := listed_values(distribution)) is not None or not is_discrete(distribution):
        return table
    low, high = distribution.support()
    if not high - low < most:
        return None
    values = np.arange(low, high + 1.0)
    return values, distribution.pmf(values)


def mean_of(name: str, distribution: Distribution) -> float:
    """Return the mean. It may be infinite, and is NaN for invalid parameters."""
    with _reading(name, distribution):
        table = listed_values(distribution)
        return float(distribution.mean() if table is None else table[0] @ table[1])


def quantile(distribution: Distribution, rank: Floats) -> Floats:
    """Return the values that have these ranks in (0, 1)."""
    if (table := listed_values(distribution)) is not None:
        return table[0][np.searchsorted(np.cumsum(table[1])[:-1], rank)]
    inverse = distribution.ppf if hasattr(distribution, "ppf") else distribution.icdf
    return np.asarray(inverse(rank), dtype=np.float64)


def survival(distribution: Distribution, edge: Any) -> Floats:
    """Return the probability of a value above `edge`."""
    if (table := listed_values(distribution)) is not None:
        tails = np.append(np.cumsum(table[1][::-1])[::-1], 0)
        return tails[np.searchsorted(table[0], edge, side="right")]
    if is_discrete(distribution):
        # SciPy interpolates some discrete tails between their values, which lie one apart.
        lowest = distribution.support()[0]
        offset = lowest % 1 if np.isfinite(lowest) else 0
        edge = np.floor(edge - offset) + offset
    tail = distribution.sf if hasattr(distribution, "sf") else distribution.ccdf
    return np.asarray(tail(edge), dtype=np.float64)


@contextmanager
def _reading(name: str, distribution: Distribution) -> Iterator[None]:
    try:
        yield
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"{name} is {distribution!r}, but must be a number, a dict of chances that add up "
            "to 1, or a SciPy distribution with valid parameters"
        ) from error
