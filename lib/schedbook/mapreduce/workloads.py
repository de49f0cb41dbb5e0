"""Random job lists: how many jobs each slot brings, and how much work each job has."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.inputs import Seed
from schedbook._core.sampling import Distribution, draw, quantile
from schedbook.mapreduce import rounded_work
from schedbook.mapreduce.jobs import Jobs, checked_machines, split, whole_numbers

COUPLINGS = ("independent", "comonotone", "countermonotone")
MOST_JOBS = 10**8


@dataclass(frozen=True, eq=False)
class Workload:
    """The law of a stream of jobs.

    Attributes
    ----------
    map_work, reduce_work
        Numbers, SciPy distributions or dicts of chances. Draws are rounded to the nearest whole
        number, and a draw with no work in either phase makes no job.
    coupling
        ``independent`` phases, ``comonotone`` ones (both have the same rank in their laws) or
        ``countermonotone`` ones (opposite ranks).
    tasks
        Reduce work is split into this many near-equal tasks.
    counts
        The number of jobs in a slot is ``poisson``, or ``fixed`` at the rate rounded down.

    Examples
    --------
    >>> steady = Workload(map_work=1, reduce_work=3, tasks=2, counts="fixed")
    >>> jobs = steady.jobs(machines=10, load=0.8, slots=2, seed=0)
    >>> jobs.arrival, jobs.reduce_tasks.tolist()[0]
    (array([1, 1, 2, 2]), [2, 1])
    """

    map_work: Distribution
    reduce_work: Distribution
    coupling: str = "independent"
    tasks: int = 4
    counts: str = "poisson"

    def __post_init__(self) -> None:
        inputs.one_of("coupling", self.coupling, COUPLINGS)
        inputs.one_of("counts", self.counts, ("poisson", "fixed"))
        object.__setattr__(self, "tasks", inputs.count("tasks", self.tasks, least=1))
        if not 0 < sum(means := self.means) < math.inf:
            raise ValueError(f"map_work and reduce_work have means {means}: not finite, or both 0")

    @cached_property
    def means(self) -> tuple[float, ...]:
        """The mean map work and the mean reduce work of a job, after rounding."""
        return tuple(rounded_work.moment(name, law, 1) for name, law in self._phases())

    def rate(self, machines: int, load: float) -> float:
        """Return the mean number of jobs in a slot, when they bring `load` units per machine."""
        rate = inputs.amount("load", load) * checked_machines(machines) / sum(self.means)
        return math.floor(rate + 1e-9) if self.counts == "fixed" else rate

    def jobs(self, *, machines: int, load: float, slots: int, seed: Seed) -> Jobs:
        """Draw the jobs that arrive in slots 1 to `slots`. The limit is 10^8 jobs or slots."""
        rate, slots = self.rate(machines, load), inputs.count("slots", slots)
        if max(rate, 1) * slots > MOST_JOBS:
            raise ValueError(f"slots is {slots} at {rate:.3g} jobs each, but the limit is 10^8")
        rng = inputs.generator_from(seed)
        counts = rng.poisson(rate, slots) if self.counts == "poisson" else np.full(slots, rate)
        return self.jobs_for(counts, seed=rng)

    def jobs_for(self, counts: ArrayLike, *, seed: Seed) -> Jobs:
        """Draw the jobs, given how many arrive in each of the slots 1, 2, ..."""
        counts, rng = whole_numbers("counts", counts), inputs.generator_from(seed)
        if (total := counts.sum(dtype=np.float64)) > MOST_JOBS:
            raise ValueError(f"counts add up to {total:.3g} jobs, but the limit is 10^8")
        arrival = np.repeat(np.arange(1, len(counts) + 1), counts)
        if self.coupling == "independent":
            draws = [draw(name, law, len(arrival), rng) for name, law in self._phases()]
        else:
            rank = np.maximum(rng.random(len(arrival)), 2.0**-53)
            other = rank if self.coupling == "comonotone" else 1 - rank
            draws = [quantile(self.map_work, rank), quantile(self.reduce_work, other)]
        maps, reduces = map(rounded_work.rounded, ("map_work", "reduce_work"), draws)
        if not maps.all():
            real = (maps > 0) | (reduces > 0)
            arrival, maps, reduces = arrival[real], maps[real], reduces[real]
        return Jobs(arrival, maps, split(reduces, self.tasks))

    def _phases(self) -> list[tuple[str, Distribution]]:
        return [("map_work", self.map_work), ("reduce_work", self.reduce_work)]


def pareto_workload(
    coupling: str = "independent", *, shape: float = 3, tasks: int = 4, counts: str = "poisson"
) -> Workload:
    """Return the paper's workload: Pareto map and reduce work with means 30 and 15.

    `shape` is the tail index (> 1). The paper's is 3, for which the scales are 20 and 10.

    >>> [round(mean, 4) for mean in pareto_workload().means]
    [29.9938, 14.9876]
    """
    if not inputs.amount("shape", shape) > 1:
        raise ValueError(f"shape is {shape}, but must exceed 1 for the mean to be finite")
    phases = [rounded_work.Pareto(mean * (shape - 1) / shape, shape) for mean in (30, 15)]
    return Workload(phases[0], phases[1], coupling, tasks, counts)


def heavy_load(machines: int) -> float:
    """Return the load in the paper's heavy-traffic figures, ``1 - sqrt(log log N) / N**(1/3)``.

    >>> round(heavy_load(10_000), 4)
    0.9308
    """
    machines = inputs.count("machines", machines, least=3)
    return 1 - math.sqrt(math.log(math.log(machines))) / machines ** (1 / 3)
