"""What happens on infinitely many machines: flow times, and the law of one slot's demand.

The demand is a sum over *cohorts*, the jobs that arrived in one slot. The newest cohort asks for
its map work and older ones for reduce work, so the parts are independent whatever the coupling.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import Floats, Integers
from schedbook.mapreduce import rounded_work
from schedbook.mapreduce.jobs import TaskLists, by_job, checked_jobs, unlimited_flow
from schedbook.mapreduce.workloads import Workload

MOST_MACHINES = 10**7
_MOST_SLOTS = 1000
_LATEST_SLOT = 10**8
_LIGHT_TAIL = 2**16
_STEEPEST = 200.0


def least_flow(
    arrival: ArrayLike, map_work: ArrayLike, reduce_tasks: TaskLists, *, preemptive: bool
) -> Integers:
    """Return each job's flow time on infinitely many machines. No schedule gives it less.

    >>> least_flow([1, 1], [5, 0], [[4, 3], [2]], preemptive=False)
    array([5, 2])
    """
    return unlimited_flow(checked_jobs(arrival, map_work, reduce_tasks), preemptive)


def unlimited_demand(
    arrival: ArrayLike, map_work: ArrayLike, reduce_tasks: TaskLists, *, preemptive: bool
) -> Integers:
    """Return how many machines are busy in slots 1, 2, ... if there are infinitely many.

    A slot *overflows* if this exceeds the real number of machines. The limit is 10^8 slots.

    >>> unlimited_demand([1, 2], [5, 1], [[2, 1], []], preemptive=False)
    array([5, 3, 1])
    """
    arrival, map_work, tasks = jobs = checked_jobs(arrival, map_work, reduce_tasks)
    last = (arrival + unlimited_flow(jobs, preemptive)).max(initial=1) - 1
    if last > _LATEST_SLOT:
        raise ValueError(f"arrival and reduce_tasks reach slot {last}, but the limit is 10^8")
    opens, length = arrival + (map_work > 0), last + 2
    demand = np.bincount(arrival, map_work, length).astype(np.int64)
    if preemptive:
        demand += np.bincount(opens, by_job(np.add, tasks), length).astype(np.int64)
    else:
        start = np.repeat(opens, tasks.count)
        change = np.bincount(start, minlength=length)
        demand += np.cumsum(change - np.bincount(start + tasks.size, minlength=length))
    return demand[1:-1]


def demand_moments(workload: Workload, *, preemptive: bool, slot: int = 100) -> tuple[float, float]:
    """Return the mean and the variance of the demand in `slot`, per unit of arrival rate.

    >>> demand_moments(Workload(map_work=1, reduce_work=10), preemptive=True)
    (11.0, 101.0)
    """
    parts, masses = [], cohort_masses(workload, preemptive, slot, most=0)
    for (law, age), mass in zip(cohorts(workload, preemptive, slot), masses, strict=True):
        if age is None:
            parts.append([rounded_work.moment("work", law, power) for power in (1, 2)])
        else:
            parts.append([float(mass @ np.arange(len(mass)) ** power) for power in (1, 2)])
    means, squares = np.array(parts).T
    variances = squares if workload.counts == "poisson" else squares - means**2
    return float(means.sum()), float(variances.sum())


def overflow_probability(
    workload: Workload, *, machines: int, load: float, preemptive: bool, slot: int = 100
) -> float:
    """Return the probability that the demand in `slot` exceeds `machines`, up to 10^7 of them.

    The sum's law comes from a Fourier transform. It is first tilted so that its mean is
    `machines`, which keeps about six correct digits however small the answer.

    >>> ones = Workload(map_work=1, reduce_work=1)
    >>> round(overflow_probability(ones, machines=2, load=0.5, preemptive=True), 6)  # 1 - 2.5/e
    0.080301
    """
    rate, poisson = workload.rate(machines, load), workload.counts == "poisson"
    if max(load, 1) * machines > MOST_MACHINES:
        raise ValueError(f"machines is {machines} at load {load}, but the limit is 10^7 units")
    parts = cohort_masses(workload, preemptive, slot, int(machines))
    if poisson:  # Independent compound Poisson sums merge into one.
        merged = np.zeros(max(map(len, parts)))
        for mass in parts:
            merged[: len(mass)] += mass
        parts = [merged]
    return float(np.clip(law_beyond(int(machines), parts, rate, poisson).sum(), 0, 1))


def overflow_exponent(workload: Workload, *, load: float) -> float:
    """Return the rate k at which a preemptive slot's overflow probability falls, like exp(-k N).

    The work must have a light tail, of which nothing is left in floating point at 2^16 units.

    >>> round(overflow_exponent(Workload(map_work=1, reduce_work=10), load=0.88), 6)
    0.00085
    """
    rate = inputs.amount("load", load, positive=True) / sum(workload.means)
    parts, fixed = cohort_masses(workload, True, 2, _LIGHT_TAIL), workload.counts == "fixed"
    if any(mass[-1] > 0 for mass in parts):
        raise ValueError("workload has too heavy a tail for an exponential rate")
    if fixed and rate * sum(np.flatnonzero(mass)[-1] for mass in parts) < 1:
        return math.inf
    tilt, log_scale, _, _ = _tilted(parts, rate, not fixed, target=1)
    return float(tilt - log_scale)


def printed_exponent(workload: Workload, *, load: float) -> float:
    """Return the k of the paper's Theorem 5, which is `overflow_exponent` for fixed counts.

    >>> printed_exponent(Workload(map_work=1, reduce_work=10), load=0.88)
    inf
    """
    return overflow_exponent(replace(workload, counts="fixed"), load=load)


def cohorts(workload: Workload, preemptive: bool, slot: int) -> list[tuple[object, int | None]]:
    """List each cohort's law of work, and the age of its tasks if they are non-preemptive."""
    if inputs.count("slot", slot, least=1) > _MOST_SLOTS:
        raise ValueError(f"slot is {slot}, but the limit is {_MOST_SLOTS}")
    has_map = float(rounded_work.at_least(workload.map_work, 1))
    if 0 < has_map < 1 - 1e-12:
        raise ValueError("workload must give map work to every job, or to none")
    reducing = int(slot) - (has_map > 0)
    ages = [None] * min(reducing, 1) if inputs.flag("preemptive", preemptive) else range(reducing)
    return [(workload.map_work, None), *((workload.reduce_work, age) for age in ages)]


def cohort_masses(workload: Workload, preemptive: bool, slot: int, most: int) -> list[Floats]:
    """For each cohort, the law of one job's demand. Work beyond `most` counts as one unit more."""
    masses, tasks = rounded_work.masses, workload.tasks
    return [  # After `age` slots, each task that still runs has done that many units.
        masses(law, most) if age is None else masses(law, tasks - 1, done=tasks * age)
        for law, age in cohorts(workload, preemptive, slot)
    ]


def law_beyond(machines: int, parts: list[Floats], rate: float, poisson: bool) -> Floats:
    """Return the chances of ``machines + 1``, ``machines + 2``, ... units of demand.

    The demand adds up `rate` draws from each of the laws `parts`, or a Poisson number of them. Its
    law is tilted so that its mean is no less than `machines`. A Fourier transform then needs only a
    window around that mean, and keeps its digits however rare an overflow is.
    """
    from scipy import fft, special

    parts = [np.trim_zeros(mass, "b") for mass in parts]
    longest = [len(mass) - 1 for mass in parts]
    if rate * sum(longest) <= (0 if poisson else machines):
        return np.zeros(0)
    tilt, log_scale, mean, variance = _tilted(parts, rate, poisson, target=machines + 0.5)
    reach = int(15 * variance**0.5 + 2 * max(longest)) + 64
    lowest = max(min(int(mean) - reach, machines), 0)
    length = fft.next_fast_len(int(mean) + reach - lowest, real=True)
    transform = np.ones(length // 2 + 1, complex)
    for mass in parts:
        with np.errstate(divide="ignore"):
            log_weight = np.log(mass) + tilt * np.arange(len(mass))
        if poisson:
            one = fft.rfft(np.exp(log_weight), length)
            transform *= np.exp(rate * (one - one[0]))
        elif len(mass) > 1:
            transform *= fft.rfft(special.softmax(log_weight), length) ** rate
    units = np.arange(machines + 1, lowest + length)
    tilted = fft.irfft(transform, length)[units % length]
    return tilted * np.exp(log_scale - tilt * units)


def _tilted(parts: list[Floats], rate: float, poisson: bool, target: float) -> tuple[float, ...]:
    """Find the s from 0 to `_STEEPEST` that moves the mean demand X nearest to `target`.

    Return s, log E exp(sX), and the mean and variance of X under weights exp(sX).
    """
    from scipy import optimize

    supports = [(np.flatnonzero(mass), np.log(mass[mass > 0])) for mass in parts]

    def cumulants(tilt: float) -> Floats:
        total = np.zeros(3)
        for units, log_mass in supports:
            log_weight = log_mass + tilt * units
            top = log_weight.max()
            weight = np.exp(log_weight - top)
            sums = np.array([weight.sum(), weight @ units, (weight * units) @ units])
            if poisson:
                total += sums * math.exp(min(top, 500))
            else:
                mean = sums[1] / sums[0]
                total += top + math.log(sums[0]), mean, max(sums[2] / sums[0] - mean**2, 0)
        return rate * total

    def surplus(log_tilt: float) -> float:
        return math.log(max(cumulants(math.exp(log_tilt))[1], 1e-300) / target)

    low, high = math.log(1e-12), math.log(_STEEPEST)
    tilt = 0.0 if surplus(low) >= 0 else _STEEPEST
    if tilt and surplus(high) > 0:
        tilt = math.exp(optimize.brentq(surplus, low, high, xtol=1e-7))
    log_scale, mean, variance = cumulants(tilt)
    return tilt, log_scale - cumulants(0)[0], mean, variance
