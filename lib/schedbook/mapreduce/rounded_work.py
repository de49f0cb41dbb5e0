"""The law of a phase's work: any SciPy distribution, rounded to the nearest whole number."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from schedbook._core.inputs import Floats, Integers
from schedbook._core.sampling import Distribution, atoms, draw, survival
from schedbook.mapreduce.jobs import LARGEST

_SUMMED = 2**14  # Moments add up this many terms, and integrate the rest.


@dataclass(frozen=True)
class Pareto:
    """The law with ``P(X > x) = (scale / x) ** shape``. It samples faster than SciPy's."""

    scale: float
    shape: float

    def sf(self, x: Floats) -> Floats:
        return (self.scale / np.maximum(x, self.scale)) ** self.shape

    def ppf(self, rank: Floats) -> Floats:
        return self.scale * (1 - rank) ** (-1 / self.shape)

    def rvs(self, size: int, random_state: np.random.Generator) -> Floats:
        return self.ppf(random_state.random(size))


def rounded(name: str, values: Floats) -> Integers:
    """Round draws to whole units of work, with halves going up."""
    if len(values) and not (values.min() >= -0.5 and values.max() <= LARGEST):
        bad = values[np.argmin((values >= -0.5) & (values <= LARGEST))]
        raise ValueError(f"{name} drew {bad}, but work must lie between 0 and 10^15")
    return (values + 0.5).astype(np.int64)


def at_least(law: Distribution, units: Any) -> Floats:
    """Return the probability that the rounded work is at least `units`."""
    edge = np.nextafter(np.asarray(units, dtype=np.float64) - 0.5, -np.inf)
    return survival(law, edge)


def masses(law: Distribution, most: int, done: int = 0) -> Floats:
    """Return the chances that 0, 1, ..., `most` units are left after `done`, and last of more."""
    tail = at_least(law, done + np.arange(1, most + 2))
    return np.maximum(-np.diff(tail, prepend=1, append=0), 0)


def moment(name: str, law: Distribution, power: int) -> float:
    """Return the mean of the rounded work, or of its square. It may be infinite."""
    draw(name, law, 0, np.random.default_rng(0))  # This refuses what is no law.
    if (table := atoms(law, most=0)) is not None:
        return float(rounded(name, table[0]).astype(float) ** power @ table[1])
    units = np.arange(1.0, _SUMMED + 1)
    head = float((units**power - (units - 1) ** power) @ at_least(law, units))
    if np.isnan(head):
        raise ValueError(f"{name} is {law!r}, but must have valid parameters")
    if isinstance(law, Pareto) and law.scale < _SUMMED:
        gap = law.shape - power
        return head + power * float(law.sf(units[-1])) * _SUMMED**power / gap if gap > 0 else np.inf
    if at_least(law, _SUMMED) == 0:
        return head
    # The tail is integrated on a logarithmic scale, and beyond LARGEST as a power law.
    x = np.geomspace(_SUMMED, LARGEST, 2**16 + 1)
    height = power * x**power * at_least(law, x + 0.5)
    tail = float(np.trapezoid(height, np.log(x)))
    if height[-1] > 1e-9 * (head + tail):
        decay = np.log(height[-1025] / height[-1]) / np.log(x[-1] / x[-1025])
        tail += height[-1] / decay if decay > 1e-6 else np.inf
    return head + tail
