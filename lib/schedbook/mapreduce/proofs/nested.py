"""One slot in systems of every size at once, which is what "with probability one" speaks of.

Systems are *nested* if each cohort has one endless list of jobs, and a larger system takes more of
it. They are *independent* if each draws its own jobs.
"""

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import Integers, Seed
from schedbook._core.sampling import draw
from schedbook.mapreduce import rounded_work
from schedbook.mapreduce.formulas import MOST_MACHINES, cohort_masses, cohorts, demand_moments
from schedbook.mapreduce.workloads import MOST_JOBS, Workload


def demand_by_size(
    workload: Workload,
    machines: ArrayLike,
    *,
    load: ArrayLike,
    slot: int,
    preemptive: bool,
    seed: Seed,
    nested: bool = True,
) -> Integers:
    """Draw the demand in `slot` for each number of `machines`. The load may vary with them.

    >>> steady = Workload(map_work=1, reduce_work=3, counts="fixed")
    >>> demand_by_size(steady, [8, 12, 16], load=0.5, slot=2, preemptive=True, seed=0)
    array([4, 4, 8])
    """
    rates = inputs.amounts("machines", machines) * np.asarray(load) / sum(workload.means)
    added = np.diff(rates, prepend=0) if nested else rates
    if not (added.min(initial=0) >= 0 and added.sum() <= MOST_JOBS):
        raise ValueError("machines times load must not fall, nor bring more than 10^8 jobs")
    rng, demand = inputs.generator_from(seed), np.zeros(len(rates), np.int64)
    for law, age in cohorts(workload, preemptive, slot):
        if workload.counts == "poisson":
            ends = rng.poisson(added).cumsum()
        else:
            counts = (rates + 1e-9).astype(np.int64)
            ends = counts if nested else counts.cumsum()
        asked = rounded_work.rounded("work", draw("work", law, ends.max(initial=0), rng))
        if age is not None:
            asked = np.clip(asked - workload.tasks * age, 0, workload.tasks)
        totals = np.concatenate([[0], asked.cumsum()])[ends]
        demand += totals if nested else np.diff(totals, prepend=0)
    return demand


def overflow_from(
    workload: Workload, *, machines: int, load: float, slot: int, preemptive: bool
) -> float:
    """Return the chance that `slot` overflows in some nested system of at least `machines`.

    With Poisson counts, each further machine adds a demand with some generating function A(z) and
    mean m. The most by which these demands ever outrun the machines has the generating function
    (1 - m)(1 - z) / (A(z) - z), as the backlog of a queue does. We add it to the demand on
    `machines`, and read the tail off a circle inside the unit disc. The error is below 10^-10.
    """
    from scipy import fft

    machines, rate = inputs.count("machines", machines, least=1), workload.rate(1, load)
    if workload.counts != "poisson" or load >= 1 or machines > MOST_MACHINES:
        raise ValueError("there must be Poisson counts, a load below 1 and at most 10^7 machines")
    mean = rate * demand_moments(workload, preemptive=preemptive, slot=slot)[0]
    length = fft.next_fast_len(3 * machines + 3, real=True)
    log_radius = np.log(1e-12) / length
    tails = np.zeros(length)
    for mass in cohort_masses(workload, preemptive, slot, machines):
        tails[: min(len(mass) - 1, length)] += mass[::-1].cumsum()[-2::-1][:length]
    turns = np.arange(length // 2 + 1) / length
    one_less_z = -np.expm1(log_radius - 2j * np.pi * turns)
    log_a = -rate * one_less_z * fft.rfft(tails * np.exp(log_radius * np.arange(length)))
    fits = (1 - mean) * np.exp(machines * log_a) / (np.expm1(log_a) + one_less_z)
    tail = fft.irfft(1 / one_less_z - fits, length)[machines]
    return float(tail * np.exp(-log_radius * machines))
