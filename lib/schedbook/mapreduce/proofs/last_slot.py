"""The law of the overflow in one slot, with fixed counts and bounded work, on any cluster."""

import functools

import numpy as np

from schedbook._core import inputs
from schedbook._core.inputs import Floats
from schedbook.mapreduce.formulas import cohort_masses, law_beyond
from schedbook.mapreduce.workloads import Workload

_MOST_WORK = 1000
_WIDEST_SPREAD = 500_000  # A standard deviation. Twenty of them hold the whole law.


def overflow_law(
    workload: Workload, *, count: int, machines: int, slot: int, preemptive: bool
) -> Floats:
    """Return the chances that `slot` overflows by 1, 2, ... units, with `count` jobs in a cohort.

    >>> coins = Workload(map_work={1: 0.5, 2: 0.5}, reduce_work=1)
    >>> overflow_law(coins, count=3, machines=8, slot=2, preemptive=True)[:2].round(6)
    array([0.125, 0.   ])
    """
    count, machines = inputs.count("count", count, least=1), inputs.count("machines", machines)
    parts = cohort_masses(workload, preemptive, slot, _MOST_WORK)
    if any(part[_MOST_WORK + 1 :].any() for part in parts):
        raise ValueError(f"workload must have at most {_MOST_WORK} units of work in a phase")
    mass = functools.reduce(np.convolve, parts)
    units = np.arange(len(mass))
    if not count * (mass @ units) - 0.5 < machines < count * units[mass > 0][-1]:
        raise ValueError(f"machines is {machines}, but must lie from the mean demand to the most")
    if count * np.cov(units, aweights=mass, ddof=0) > _WIDEST_SPREAD**2:
        raise ValueError(f"count is {count}, which spreads the demand over more than 10^7 values")
    return law_beyond(machines, [mass], count, poisson=False).clip(0)
