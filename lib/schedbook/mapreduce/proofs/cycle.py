"""FIFO on identical jobs, whose whole state is two numbers. It serves the Theorem 5 example."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.compiled import compiled, kernel
from schedbook._core.inputs import Integers
from schedbook.mapreduce import plain
from schedbook.mapreduce.jobs import LARGEST, checked_machines, whole_numbers

_MOST_DRAINING = 10**7


class FifoQueues(NamedTuple):
    """For slots 1, 2, ...: the `reduces` (in units) and `maps` available, and the `late` jobs.

    A job is late in a slot if it fails to finish the phase that it is in. The sum of `late` is the
    total flow time less its bound.
    """

    reduces: Integers
    maps: Integers
    late: Integers


def fifo_queues(counts: ArrayLike, *, machines: int, reduce_work: int) -> FifoQueues:
    """Follow preemptive FIFO when slot t brings ``counts[t - 1]`` jobs with one unit of map work.

    It agrees with `replay`, but its cost follows slots and not jobs.

    >>> fifo_queues([1, 1], machines=3, reduce_work=4).reduces
    array([0, 4, 1, 4, 1])
    """
    counts, machines = whole_numbers("counts", counts), checked_machines(machines)
    reduce_work = inputs.count("reduce_work", reduce_work, least=1)
    work = counts.sum(dtype=np.float64) * (reduce_work + 1)
    if max(work, reduce_work) > LARGEST or work / machines > len(counts) + _MOST_DRAINING:
        raise ValueError(f"counts bring {work:.3g} units: past 10^15, or 10^7 slots of backlog")
    # Of two slots in a row after the last arrival, one is full or the second ends the run.
    most = len(counts) + 2 * int(work // machines) + 4
    return FifoQueues(*compiled(_follow)(counts, machines, reduce_work, most))


def slot_on_plain(machines: int, reduces: int, works: Sequence[int]) -> tuple[int, int]:
    """Run one slot of `plain` under FIFO, and return the reduce work open and the maps waiting.

    It starts with `reduces` units open, and a unit of map work for each reduce work in `works`.

    >>> slot_on_plain(5, 3, [10, 12, 10])
    (22, 1)
    """
    phases = [(0, reduces), *((1, work) for work in works)]
    jobs = [plain.Job(place, 1, maps, [work]) for place, (maps, work) in enumerate(phases)]
    next(plain.run(jobs, machines, plain.fifo, True))
    mapped = [job for job in jobs if not job.map_left]
    return sum(job.reduce_left for job in mapped), len(jobs) - len(mapped)


@kernel
def _follow(counts: Integers, machines: int, reduce_work: int, most: int) -> Integers:
    history = np.empty((3, most), np.int64)
    slot = reduces = maps = 0
    while slot < len(counts) or reduces or maps:
        maps += counts[slot] if slot < len(counts) else 0
        history[0, slot], history[1, slot] = reduces, maps
        mapped = min(maps, max(machines - reduces, 0))
        reduces, maps = max(reduces - machines, 0), maps - mapped
        history[2, slot] = maps + (reduces + reduce_work - 1) // reduce_work
        reduces += reduce_work * mapped
        slot += 1
    return history[:, :slot]
