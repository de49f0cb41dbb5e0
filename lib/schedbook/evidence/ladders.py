"""One quantity at a ladder of sizes, and the tests that tell its rate or limit from a rival."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import Floats
from schedbook._core.scalars import fraction
from schedbook.evidence.findings import Finding, near, numerical
from schedbook.evidence.intervals import Interval, combination, mean_interval, quotient

LEAST_RUNGS, LEAST_SPAN = 4, 100

# An exponent, or a name and a function of the sizes, such as (r"$\ln n$", np.log).
Rate = float | Fraction | tuple[str, Callable[[Floats], ArrayLike]]


class Ladder:
    """A `quantity` measured at several `sizes` of a `variable`. The texts may hold ``$math$``.

    The values are all numbers, or all `Interval` from runs that are independent from size to
    size. Each test returns a finding: give the predicted rate to a check, and the nearest wrong
    rate to its control. Fewer than four sizes, or a span below 100, is inconclusive.

    >>> sizes = [10, 100, 1000, 10_000]
    >>> pairs = Ladder("n", sizes, [n * (n - 1) / 2 for n in sizes], quantity="Pairs")
    >>> pairs.grows_as(2, share=0.05).outcome, pairs.grows_as(1.5, share=0.05).outcome
    ('pass', 'fail')
    """

    def __init__(
        self, variable: str, sizes: ArrayLike, values: Sequence[Any], *, quantity: str
    ) -> None:
        self.variable, self.quantity = variable, quantity
        self.sizes = inputs.amounts("sizes", sizes, positive=True)
        if inputs.same_length(sizes=self.sizes, values=values) == 0 or any(
            np.diff(self.sizes) <= 0
        ):
            raise ValueError(
                f"sizes is {self.sizes.tolist()}, but must be one or more rising numbers"
            )
        self.intervals = [value for value in values if isinstance(value, Interval)]
        if 0 < len(self.intervals) < len(values):
            raise ValueError("values must be all numbers or all intervals")
        self.values = np.array([getattr(value, "estimate", value) for value in values], float)

    @classmethod
    def of_runs(
        cls,
        variable: str,
        sizes: ArrayLike,
        samples: ArrayLike,
        *,
        quantity: str,
        estimate: Callable[[Floats], Interval] = mean_interval,
    ) -> "Ladder":
        """Make a ladder from two columns of a sweep: each replication's size and its value."""
        size_of, values = np.asarray(sizes, float), np.asarray(samples, float)
        inputs.same_length(sizes=size_of, samples=values)
        rungs = np.unique(size_of)
        intervals = [estimate(values[size_of == size]) for size in rungs]
        return cls(variable, rungs, intervals, quantity=quantity)

    def grows_as(self, rate: Rate, *, share: float) -> Finding:
        """Test that the quantity is a constant times the rate, which may also be a falling one.

        The slope of log(quantity) against log(rate) must be within `share` of 1.
        """
        name, growth = self._read(rate)
        power = 1.0 if isinstance(rate, tuple) else float(rate)
        with np.errstate(all="ignore"):
            weights = power * _slope_weights(np.log(growth))
            slope = weights @ np.log(self.values)
            curve = growth * np.exp(np.log(self.values / growth).mean())
            found = self._estimate(slope, weights / self.values)
        words = f"power of {name}" if isinstance(rate, tuple) else "exponent"
        return self._judge(found, power, share * abs(power), name, words, curve)

    def rises_with(self, rate: Rate, *, share: float, slope: float | None = None) -> Finding:
        """Test that the quantity is ``a + b * rate``, which suits slow rates such as a logarithm.

        With a `slope`, b must be within `share` of it. Without, b on the upper half of the ladder
        must be within `share` of b on the lower half.
        """
        name, growth = self._read(rate)
        if slope is not None:
            weights = _slope_weights(growth)
            curve = self.values.mean() + slope * (growth - growth.mean())
            found = self._estimate(weights @ self.values, weights)
            tested = f"slope {slope:.3g} on {name}"
            return self._judge(found, slope, share * abs(slope), tested, f"slope on {name}", curve)
        half = (len(growth) + 1) // 2
        lower, upper = np.zeros((2, len(growth)))
        lower[:half], upper[-half:] = _slope_weights(growth[:half]), _slope_weights(growth[-half:])
        with np.errstate(all="ignore"):
            early = lower @ self.values
            ratio = upper @ self.values / early
            found = self._estimate(ratio, (upper - ratio * lower) / early)
        if any(rung.stepped for rung in self.intervals):  # A step is too large to linearise.
            found = quotient(
                *(combination(w @ self.values, w, self.intervals) for w in (upper, lower))
            )
        curve = self.values[:half].mean() + early * (growth - growth[:half].mean())
        return self._judge(found, 1, share, name, "ratio of slopes", curve)

    def tends_to(self, limit: float | Fraction, *, margin: float, name: str = "") -> Finding:
        """Test that the top rung is within `margin` of the limit.

        That alone does not show an approach, so test the rate at which the gap closes too.
        """
        top = self.intervals[-1] if self.intervals else self.values[-1]
        curve = np.full(len(self.sizes), float(limit))
        name = name or (str(limit) if isinstance(limit, Fraction) else f"{limit:.4g}")
        return self._judge(top, float(limit), margin, f"tends to {name}", "top rung", curve)

    def judged(
        self, finding: Finding, *, rate: str, measured: str, curve: ArrayLike | None = None
    ) -> Finding:
        """Attach the ladder to a test of your own, such as a bound at every rung.

        `rate` names what was tested, `measured` says what came out, and `curve` is what the rate
        predicts at each size.
        """
        ladder: dict[str, Any] = {
            "variable": self.variable,
            "sizes": self.sizes.tolist(),
            "values": self.values.tolist(),
            "intervals": [[rung.low, rung.high] for rung in self.intervals],
            "quantity": self.quantity,
            "rate": rate,
            "measured": measured,
            "curve": [] if curve is None else np.asarray(curve, float).tolist(),
        }
        finding = replace(finding, values=finding.values | {"ladder": ladder})
        if len(self.sizes) >= LEAST_RUNGS and self.sizes[-1] >= LEAST_SPAN * self.sizes[0]:
            return finding
        need = f"It needs {LEAST_RUNGS} sizes that span a factor of {LEAST_SPAN}."
        return replace(finding, outcome="inconclusive", summary=f"{finding.summary} {need}")

    def _read(self, rate: Rate) -> tuple[str, Floats]:
        if isinstance(rate, tuple):
            return rate[0], np.asarray(rate[1](self.sizes), float)
        exponent = fraction(rate)
        power = exponent if exponent.denominator <= 12 else f"{float(rate):.3g}"
        name = self.variable if exponent == 1 else f"{self.variable}^{{{power}}}"
        return f"${name}$", self.sizes ** float(rate)

    def _estimate(self, value: float, gradient: Floats) -> Interval | float:
        return combination(value, gradient, self.intervals) if self.intervals else float(value)

    def _judge(
        self,
        found: Interval | float,
        predicted: float,
        margin: float,
        rate: str,
        words: str,
        curve: Floats,
    ) -> Finding:
        if isinstance(found, Interval):
            finding, shown = near(found, predicted, margin=margin), str(found)
        else:
            finding, shown = numerical(found, predicted, tolerance=margin), f"{found:.4g}"
        opening = f"The {words}, for {reach(self.variable, self.sizes.tolist())}."
        finding = replace(finding, summary=f"{opening} {finding.summary}")
        return self.judged(finding, rate=rate, measured=f"{words}: {shown}", curve=curve)


def exponent_interval(sizes: ArrayLike, samples: ArrayLike) -> Interval:
    """An interval for the least-squares slope of log(mean) against log(size).

    Pass two columns of a sweep: each replication's size and its value. Different sizes must have
    been run independently. The interval covers sampling error alone, so a check's band has to
    allow for a ladder that is not yet straight.
    """
    if np.size(sizes) == np.size(samples) == 0:
        return mean_interval([])
    ladder = Ladder.of_runs("n", sizes, samples, quantity="Mean")
    weights = _slope_weights(np.log(ladder.sizes))
    with np.errstate(all="ignore"):  # A mean of 0 or less gives an endless interval.
        slope = weights @ np.log(ladder.values)
        return combination(slope, weights / ladder.values, ladder.intervals)


def far_rungs(recorded: Sequence[float], sizes: Sequence[float]) -> list[int]:
    """The places of the `recorded` sizes that lie past the top of `sizes` by more than rounding.

    >>> far_rungs([10, 100.01, 1000], [10, 100])
    [2]
    """
    return [place for place, size in enumerate(recorded) if size > 1.001 * sizes[-1]]


def reach(variable: str, sizes: Sequence[float]) -> str:
    """How far a ladder goes, in words."""
    return f"${variable}$ from {written(sizes[0])} to {written(sizes[-1])}"


def written(size: float) -> str:
    """A size as the book prints it."""
    if 0.01 <= size < 1e6:
        return f"{size:,.0f}" if size >= 100 else f"{size:.3g}"
    digits, power = f"{size:.1e}".split("e")
    factor = "" if math.isclose(float(digits), 1) else rf"{float(digits):g} \times "
    return f"${factor}10^{{{int(power)}}}$"


def _slope_weights(x: Floats) -> Floats:
    """The least-squares slope of y against x is these weights times y."""
    centred = x - x.mean()
    return centred / (centred @ centred) if centred.any() else np.full(len(x), math.nan)
