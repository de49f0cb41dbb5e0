"""What `plain` and the exact solvers need beside the model: checks on input, and results.

Like them, it uses the standard library alone.
"""

import math
import numbers
from collections.abc import Collection, Iterable
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from schedbook._core.scalars import amount, fraction, same_length

Number = Fraction | float


def checked_columns(given: dict[str, Any], *, positive: Collection[str]) -> list[list[Any]]:
    """Return lists of numbers >= 0 as given, or name the first bad entry.

    The first two columns must be lists. For each later one, a number may stand for all jobs.
    """
    columns: dict[str, list[Any]] = {}
    for name, values in given.items():
        if isinstance(values, Iterable):
            columns[name] = list(values)
        elif len(columns) < 2:
            raise ValueError(f"{name} is {values!r}, but must be a list of numbers")
        else:
            amount(name, values, positive=name in positive)
            columns[name] = [values] * same_length(**columns)
        for place, value in enumerate(columns[name]):
            if not (isinstance(value, int | float) and 0 < value < math.inf):
                amount(f"{name}[{place}]", value, positive=name in positive)
    same_length(**columns)
    return list(columns.values())


def results(jobs: list[Any], record: bool) -> SimpleNamespace:
    """Gather what became of the jobs, as `plain.replay` describes it."""
    return SimpleNamespace(
        departure=[job.departure for job in jobs],
        sojourn=[job.departure - job.arrival for job in jobs],
        reward=[job.worth(job.departure) if job.served else 0.0 for job in jobs],
        served=[job.served for job in jobs],
        **({"accrued": list(map(accrued, jobs)), "segments": segments(jobs)} if record else {}),
    )


def accrued(job: Any) -> float:
    """The integral of the job's index, worth * rate, over the service that it had."""
    total = 0.0
    for start, end, sharers in job.stretches:
        length = -math.expm1(-job.decay * (end - start)) / job.decay if job.decay else end - start
        total += job.worth(start) * job.rate * length / sharers
    return total


def segments(jobs: list[Any]) -> SimpleNamespace:
    """The unbroken spells of service, in order of start. Those of jobs that share overlap."""
    spells: list[list[Any]] = []
    for number, job in enumerate(jobs):
        for start, end, _ in job.stretches:
            if spells and spells[-1][1:] == [start, number]:
                spells[-1][1] = end
            elif end > start:
                spells.append([start, end, number])
    starts, ends, numbers = ([spell[k] for spell in sorted(spells)] for k in range(3))
    return SimpleNamespace(job=numbers, start=starts, end=ends)


def number(name: str, value: Any) -> Number:
    """Return a finite number of either sign. Integers become Fractions, so division is exact."""
    if isinstance(value, numbers.Rational):
        return fraction(value)
    if not (isinstance(value, numbers.Real) and math.isfinite(value)):
        raise ValueError(f"{name} is {value!r}, but must be a finite number")
    return float(value)


def probability(name: str, value: Any) -> Number:
    """Return a number from 0 to 1."""
    checked = number(name, value)
    if not 0 <= checked <= 1:
        raise ValueError(f"{name} is {value!r}, but must be from 0 to 1")
    return checked
