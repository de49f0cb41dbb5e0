"""The data as it was understood, and the signs that it was misunderstood.

Each check returns a list with one warning, or an empty one.
"""

import math
from collections.abc import Sequence

import numpy as np

from schedbook._core.inputs import Floats
from schedbook._core.messages import WARNING, option, setting
from schedbook._core.units import MICROSECONDS
from schedbook.compare.hypotheses import FEWEST
from schedbook.compare.results import counted

_LEAST_LOAD, _MOST_LOAD = 0.02, 5
_LEEWAY = 10  # With under FEWEST rows, the load is this much less certain.
_BAND = 0.07  # A time-out is logged from 2% early to 5% late.


def duration(value: float, unit: str | None) -> str:
    """A length of time, in the unit that suits it.

    >>> duration(5400, "s"), duration(0.25, "s"), duration(3, None)
    ('90 min', '250 ms', '3')
    """
    if unit is None or not 0 < value < math.inf:
        return f"{value:,.0f}" if value >= 1e3 else f"{value:.3g}"
    value *= MICROSECONDS[unit]
    fitting = [name for name, size in MICROSECONDS.items() if value >= size * (1 + (size > 1e6))]
    name = fitting[-1] if fitting else "ns"
    return f"{value / MICROSECONDS[name]:.3g} {name.replace('d', 'days')}"


def understood(arrival: Floats, work: Floats, unit: str | None, servers: Sequence[int]) -> str:
    """The span of time and the load, in a sentence."""
    mean = f"the mean service is {duration(work.mean(), unit)}"
    if not (span := np.ptp(arrival)):
        return f"All arrive at one instant, so the span is 0 and the load infinite; {mean}."
    ends = dict.fromkeys([servers[0], servers[-1]])
    each = {n: f" on {counted(n, 'server')}" * (len(ends) > 1) for n in ends}
    loads = [f"{work.sum() / span / n:.3g}{words}" for n, words in each.items()]
    return (
        f"The arrivals span {duration(span, unit)}{' time units' * (unit is None)} and {mean}, "
        f"so the load is {' and '.join(loads)}."
    )


def odd_load(
    work: float,
    span: float,
    rows: int,
    servers: Sequence[int],
    units: str = "",
    assumed: bool = False,
) -> list[str]:
    """Loads far from 1 mostly come from a wrong unit, so one that was `assumed` is refused."""
    leeway = 1 if rows >= FEWEST else _LEEWAY
    if not span:
        doubt = "All arrivals are at one instant. Were their times cut short, or rounded?"
        return [WARNING + doubt] if rows >= FEWEST else []
    least, most = work / span / servers[-1], work / span / servers[0]
    if least <= _MOST_LOAD * leeway and most >= _LEAST_LOAD / leeway:
        return []
    load = f"{least if least > 1 else most:.3g}"
    if assumed and rows >= FEWEST:
        raise ValueError(
            f"some times have no unit, and in seconds the load would be {load}. Name their unit, "
            f"as in {option('time_unit', 's')} or {option('time_unit', 'ms')}"
        )
    units = units or f"{option('arrival_unit')} and {option('time_unit')}"
    return [f"{WARNING}A load of {load} is implausible. Check the number of servers, {units}."]


def coarse(arrival: Floats, work: Floats, unit: str | None) -> list[str]:
    """A clock that ticks far more slowly than the service turns a steady stream into bursts."""
    gaps = np.diff(np.sort(arrival))
    if len(gaps) < FEWEST or not 0 < np.mean(gaps > 0) < 0.5:
        return []
    if (step := gaps[gaps > 0].min()) < 3 * work.mean():
        return []
    return [
        f"{WARNING}Most arrivals tie, on a clock with steps of {duration(step, unit)}. If they "
        "were rounded to it, the bursts that result overstate the waits."
    ]


def cut_off(service: Floats, deadline: Floats, unit: str | None) -> list[str]:
    """Look for a pile of durations at the deadline or at the top, with few past it."""
    top = float(np.quantile(service, 0.999))
    limits = {"the deadline": deadline}
    if len(np.unique(service[:10_000])) >= FEWEST:  # A few fixed sizes make piles of their own.
        limits[f"{duration(top, unit)}, the longest"] = np.full(len(service), top)
    for name, limit in limits.items():
        edges = [0.98 - _BAND, 0.98, 0.98 + _BAND]
        below, at, past = -np.diff([*((service >= edge * limit).sum() for edge in edges), 0])
        if at > max(2 * below + 3 * math.sqrt(below) + 2, 3 * past, len(service) / 500):
            return [
                f"{WARNING}{at / len(service):.1%} of the durations pile up at {name}, as if cut "
                "off at a time-out. Such a duration often includes the wait, and taken as service "
                "it overstates the losses. If the time in service is logged, "
                f"{setting('columns', {'service': 'HEADER'})}."
            ]
    return []
