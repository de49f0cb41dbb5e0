"""A job's state, and the two ways of sharing out the free machines of one slot."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from schedbook._core.compiled import kernel

# One record holds all that is known of a job, so that waking it costs one trip to memory.
STATE = np.dtype(
    [
        ("key", float),
        ("work_left", int),
        ("demand", int),  # What is left of its phase: units of work, or tasks that have not begun.
        ("next_task", int),
        ("held", int),  # Its tasks in progress. They are counted only while others wait.
        ("want", int),  # What it asks for in one round of sharing.
        ("got", int),  # The free machines that it has been given in this slot.
        ("mapping", bool),
        ("parked", bool),
    ],
    align=True,
)
States = NDArray[Any]  # Jobs are numbered in order of arrival, which breaks ties.


@kernel
def give_in_order(jobs: States, active: list[int], free: int) -> int:
    """Meet what the jobs `want`, smallest key first, and return how many machines stay free.

    Only the place where the machines run out matters, so quickselect finds it without a sort.
    """
    low, high, scramble = 0, len(active), 1
    while low < high and free > 0:
        scramble = scramble * 48271 % 2147483647
        pick = low + scramble % (high - low)
        pivot, active[pick] = active[pick], active[high - 1]
        active[high - 1] = pivot
        cut, wanted, key = low, 0, jobs[pivot].key
        for place in range(low, high - 1):
            number = active[place]
            ahead = (jobs[number].key < key) | ((jobs[number].key == key) & (number < pivot))
            active[place], active[cut] = active[cut], number
            cut += ahead
            wanted += ahead * jobs[number].want
        if wanted > free:
            high = cut
            continue
        for place in range(low, cut):
            jobs[active[place]].got += jobs[active[place]].want
        share = min(jobs[pivot].want, free - wanted)
        jobs[pivot].got += share
        free -= wanted + share
        low, high = cut, high - 1
    return free


@kernel
def give_evenly(jobs: States, active: list[int], free: int) -> int:
    """Raise every job to one level, and return what is left over. Each then wants one more."""
    level = too_high = 0
    for number in active:
        too_high = max(too_high, jobs[number].held + jobs[number].demand + 1)
    while too_high - level > 1:
        middle, needed = (level + too_high) // 2, 0
        for number in active:
            needed += min(max(middle - jobs[number].held, 0), jobs[number].demand)
        level, too_high = (middle, too_high) if needed <= free else (level, middle)
    for number in active:
        job = jobs[number]
        job.got = min(max(level - job.held, 0), job.demand)
        job.want = job.held <= level and job.got < job.demand
        free -= job.got
    return free
