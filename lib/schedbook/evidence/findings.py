"""Ways to test a statement on cases and runs. Each computes an outcome, and none accepts one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook.evidence.intervals import CONFIDENCE, Interval

Outcome = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True)
class Finding:
    """What one test found. It becomes a check, a control or a refutation when a claim takes it."""

    method: str
    outcome: Outcome
    summary: str
    values: dict[str, Any] = field(default_factory=dict)


def exact(
    holds: Iterable[bool] | bool, *, measured: object = None, predicted: object = None
) -> Finding:
    """Judge cases computed without rounding, given whether the statement held in each.

    `measured` and `predicted` are shown to the reader, as in a single counterexample.

    >>> exact(n * n >= n for n in range(100)).summary
    'Held in all 100 cases.'
    """
    cases, violations = _tally(holds)
    summary = _tally_in_words(cases, violations, "case")
    values: dict[str, Any] = {"cases": cases, "violations": violations}
    for name, value in (("measured", measured), ("predicted", predicted)):
        if value is not None:
            values[name] = str(value)
            summary += f" {'Computed' if name == 'measured' else 'Compared with'}: {value}."
    outcome: Outcome = "fail" if violations else "pass" if cases else "inconclusive"
    return Finding("exact", outcome, summary, values)


def numerical(
    measured: ArrayLike,
    predicted: ArrayLike,
    *,
    tolerance: float,
    relation: Literal["==", "<=", ">=", "<", ">"] = "==",
    relative: bool = False,
) -> Finding:
    """Judge ``measured <relation> predicted`` in floating point, entry by entry.

    The tolerance forgives that much error in ``==``, ``<=`` and ``>=``. A strict inequality must
    hold by more than the tolerance. A NaN makes the outcome inconclusive.

    >>> numerical(0.1 + 0.2, 0.3, tolerance=1e-12).summary
    'Is 0.3 = 0.3, with tolerance 1e-12? Yes.'
    """
    inputs.one_of("relation", relation, ("==", "<=", ">=", "<", ">"))
    got, wanted = (
        side.ravel()
        for side in np.broadcast_arrays(np.asarray(measured, float), np.asarray(predicted, float))
    )
    if got.size == 0 or np.isnan(got).any() or not np.isfinite(wanted).all():
        return Finding("numerical", "inconclusive", "There was no number to compare.")
    slack = inputs.amount("tolerance", tolerance) * (np.abs(wanted) if relative else 1)
    error = {"=": np.abs(got - wanted), "<": got - wanted, ">": wanted - got}[relation[0]]
    strict = relation in ("<", ">")
    excess = error + slack if strict else error - slack
    cases, violations = _tally(excess < 0 if strict else excess <= 0)
    worst = int(np.argmax(excess))
    sign = {"==": "=", "<=": "≤", ">=": "≥"}.get(relation, relation)
    comparison = f"{got[worst]:.6g} {sign} {wanted[worst]:.6g}"
    question = f"{comparison}, with {'relative ' if relative else ''}tolerance {tolerance:g}?"
    opening = f"{_tally_in_words(cases, violations, 'case')} The worst: is" if cases > 1 else "Is"
    summary = f"{opening} {question} {'No' if violations else 'Yes'}."
    values = {"cases": cases, "violations": violations, "tolerance": tolerance}
    values |= {"measured": float(got[worst]), "predicted": float(wanted[worst])}
    return Finding("numerical", "fail" if violations else "pass", summary, values)


def pathwise(holds: Iterable[bool], *, least: int = 100, witness: bool | None = None) -> Finding:
    """Judge an invariant, given whether it held on each qualifying sampled path.

    One violation fails it. With none, fewer than `least` paths is inconclusive. A control adds
    `witness`, whether the invariant held on one fixed path, so that it owes nothing to luck.
    """
    paths, violations = _tally(holds)
    summary = _tally_in_words(paths, violations, "path")
    values: dict[str, Any] = {"paths": paths, "violations": violations, "least": least}
    broken = violations > 0
    if witness is not None:
        values["witness_holds"] = _tally(witness)[1] == 0
        broken |= not witness
        summary += f" {'Held' if witness else 'Violated'} on the fixed witness."
    if not broken and paths < max(least, 1):
        return Finding("pathwise", "inconclusive", f"{summary} It needs {least:,} paths.", values)
    return Finding("pathwise", "fail" if broken else "pass", summary, values)


def simulation(
    interval: Interval,
    *,
    band: tuple[float, float],
    predicted: float | None = None,
    least: int = 20,
) -> Finding:
    """Pass if the 99.9% interval lies wholly inside `band`, and fail if it lies wholly outside.

    Anything else is inconclusive, and so are fewer than `least` replications. Fix the band before
    looking at the run. One of its ends may be infinite.

    >>> simulation(Interval(1.0, 0.9, 1.1, replications=50), band=(0.95, 2)).outcome
    'inconclusive'
    """
    low, high = map(float, band)
    if not low < high or (math.isinf(low) and math.isinf(high)):
        raise ValueError(f"band is {band}, but must be (low, high) with a finite end")
    summary = (
        f"Measured {interval.estimate:.4g}, with {CONFIDENCE:.1%} interval "
        f"[{interval.low:.4g}, {interval.high:.4g}] from {interval.replications:,} replications. "
        + ("" if predicted is None else f"Predicted {float(predicted):.4g}. ")
        + f"Band: {_band_in_words(low, high)}."
    )
    outcome: Outcome = "inconclusive"
    if interval.replications < least:
        summary += f" It needs {least:,} replications."
    elif interval.doubt:
        summary += f" {interval.doubt}"
    elif low <= interval.low and interval.high <= high:
        outcome = "pass"
    elif interval.high < low or high < interval.low:
        outcome = "fail"
    values = {
        "measured": interval.estimate,
        "predicted": None if predicted is None else float(predicted),
        "interval": [interval.low, interval.high],
        "band": [low, high],
        "replications": interval.replications,
        "least": least,
    }
    return Finding("simulation", outcome, summary, values)


def near(interval: Interval, predicted: float, *, margin: float = 0, share: float = 0) -> Finding:
    """Judge as `simulation` does, with a band that is centred on the prediction.

    On each side, the band reaches `margin` plus the fraction `share` of the prediction.

    >>> near(Interval(50.0, 49.0, 51.0, replications=40), 50, share=0.1).values["band"]
    [45.0, 55.0]
    """
    reach = inputs.amount("margin", margin) + inputs.amount("share", share) * abs(predicted)
    if reach == 0:
        raise ValueError("margin and share leave the band around predicted no width")
    return simulation(interval, band=(predicted - reach, predicted + reach), predicted=predicted)


def all_of(findings: Iterable[Finding]) -> Finding:
    """Join findings of one method, such as the points of a curve. The worst of them decides."""
    points = list(findings)
    if len({point.method for point in points}) != 1:
        raise ValueError("findings must be one or more findings of a single method")
    order = ("fail", "inconclusive", "pass")
    worst = min(points, key=lambda point: (order.index(point.outcome), _room(point)))
    alike = sum(point.outcome == worst.outcome for point in points)
    verb = {"pass": "passed", "fail": "failed", "inconclusive": "were inconclusive"}[worst.outcome]
    summary = f"{alike} of {len(points)} points {verb}. The worst: {worst.summary}"
    values = worst.values | {"points": [point.values for point in points]}
    return Finding(worst.method, worst.outcome, summary, values)


def _room(finding: Finding) -> float:
    """How far an interval stays from its band's nearer edge, in units of its own width."""
    if finding.method != "simulation":
        return 0.0
    (low, high), (floor, ceiling) = finding.values["interval"], finding.values["band"]
    return min(low - floor, ceiling - high) / (high - low) if 0 < high - low < math.inf else 0.0


def _tally(holds: Any) -> tuple[int, int]:
    truths = np.asarray(list(holds) if isinstance(holds, Iterable) else [holds])
    if truths.size and truths.dtype != bool:
        raise ValueError(f"holds must be True or False for each case, not {truths.dtype} values")
    return truths.size, truths.size - int(truths.sum())


def _tally_in_words(total: int, violations: int, unit: str) -> str:
    if total == 0:
        return f"There was no {unit} to test."
    if total == 1:
        return f"{'Violated' if violations else 'Held'} in the one {unit}."
    where = "on" if unit == "path" else "in"
    if violations:
        return f"Violated {where} {violations:,} of {total:,} {unit}s."
    return f"Held {where} {'both' if total == 2 else f'all {total:,}'} {unit}s."


def _band_in_words(low: float, high: float) -> str:
    if math.isinf(high):
        return f"at least {low:.4g}"
    return f"at most {high:.4g}" if math.isinf(low) else f"[{low:.4g}, {high:.4g}]"
