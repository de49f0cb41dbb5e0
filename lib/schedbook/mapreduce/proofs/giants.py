"""The mean loss on a large cluster, where it comes from one rare giant job.

Plain runs would almost never meet a giant. So every run here is given one, and is weighted by how
likely that giant is. A giant is a phase with more work than a third of the spare machines.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from schedbook._core import inputs
from schedbook._core.inputs import Seed
from schedbook.mapreduce.formulas import overflow_probability
from schedbook.mapreduce.jobs import Jobs, split
from schedbook.mapreduce.rounded_work import Pareto, masses
from schedbook.mapreduce.simulation import replay
from schedbook.mapreduce.workloads import Workload

# The least giant over the planted one is drawn once between each two of these. At 1/3 the giant
# just fills the spare machines, and the loss jumps.
_STRATA = np.array([0, 2, 4, 6, 7, 9, 18]) / 18
_LARGEST = 10**12


def mean_losses(
    workload: Workload, *, machines: int, load: float, slots: int, preemptive: bool, seed: Seed
) -> dict[str, float]:
    """Estimate without bias the part of four means that comes from runs with a giant.

    They are the excess of ``lrpt``, that of ``srpt``, and ``gap``, which is LRPT's flow time over
    the SRPT-like one, less 1. So LRPT's ``F/F* - 1`` lies between ``gap`` and ``lrpt``. The last,
    ``far``, is the chance that the gap exceeds a tenth.
    """
    total = np.zeros(4)
    for jobs, weight in planted(workload, machines, load, slots, preemptive, seed):
        worst, best = (
            replay(*jobs, machines=machines, policy=policy, preemptive=preemptive)
            for policy in ("lrpt", "srpt")
        )
        gap = worst.flow_time / best.flow_time - 1
        total += weight * np.array([worst.excess, best.excess, gap, gap > 0.1])
    return dict(zip(("lrpt", "srpt", "gap", "far"), total.tolist(), strict=True))


def planted(
    workload: Workload, machines: int, load: float, slots: int, preemptive: bool, seed: Seed
) -> Iterator[tuple[Jobs, float]]:
    """Yield job lists and weights, such that the weighted sum of any f has mean E[f; a giant].

    Each slot and phase takes its turn to hold the giant. A list counts only if the planted giant
    is its largest, so that none is counted twice.
    """
    rng, rate = inputs.generator_from(seed), workload.rate(machines, load)
    level, heavy = _giants(workload, machines, load, preemptive)
    for slot, (phase, law) in itertools.product(range(slots), heavy.items()):
        counts = np.full(slots, rate)
        if workload.counts == "poisson":  # Seen from one of its jobs, a cohort has one more.
            counts = rng.poisson(counts) + (np.arange(slots) == slot)
        arrival, maps, tasks = workload.jobs_for(counts, seed=rng)
        giant = rng.choice(np.flatnonzero(arrival == slot + 1))
        giants_per_slot = rate * (law.scale / level) ** law.shape
        reduce_work = tasks.totals() if 1 in heavy else maps[:0]
        offset = rng.random()  # One for all strata, so that their errors tend to cancel.
        for low, high in itertools.pairwise(_STRATA):
            share = high - (high - low) * offset
            work = [maps.copy(), reduce_work.copy()]
            work[phase][giant] = min(level / share + 0.5, _LARGEST)
            weight = giants_per_slot * law.shape * share ** (law.shape - 1) * (high - low)
            if max(work[other].max() for other in heavy) == (size := work[phase][giant]):
                ties = sum(np.count_nonzero(work[other] == size) for other in heavy)
                reduces = split(work[1], workload.tasks) if phase else tasks
                yield Jobs(arrival, work[0], reduces), float(weight / ties)


def share_without_giant(
    workload: Workload, *, machines: int, load: float, slot: int, preemptive: bool
) -> float:
    """Bound from above the share of a slot's overflows that happen with no giant."""
    level, heavy = _giants(workload, machines, load, preemptive)
    capped = workload
    for phase, law in heavy.items():  # Work above the level is cut down to it.
        chances: Any = dict(enumerate(masses(law, int(level) - 1)))
        capped = replace(capped, **{"reduce_work" if phase else "map_work": chances})
    same_rate = workload.rate(machines, load) * sum(capped.means) / machines
    without, overall = (
        overflow_probability(jobs, machines=machines, load=at, preemptive=preemptive, slot=slot)
        for jobs, at in ((capped, same_rate), (workload, load))
    )
    return without / overall


def _giants(
    workload: Workload, machines: int, load: float, preemptive: bool
) -> tuple[float, dict[int, Pareto]]:
    """Return the work that makes a giant, and the laws of the phases that can be one."""
    level = math.floor((1 - load) * machines / 3) + 0.5
    laws = [workload.map_work, workload.reduce_work][: 2 if preemptive else 1]
    heavy = {phase: law for phase, law in enumerate(laws) if isinstance(law, Pareto)}
    if not heavy or workload.coupling != "independent":
        raise ValueError("workload must have independent phases, and divisible Pareto work")
    if any(level < law.scale for law in heavy.values()):
        raise ValueError(f"machines is {machines} at load {load}, so every job would be a giant")
    return level, heavy
