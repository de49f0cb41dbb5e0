"""The two ways of sharing out the free machines of one slot, and the schedulers' codes."""

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.heap import precedes
from schedbook._core.inputs import Floats, Integers

POLICIES = ("fifo", "fair", "srpt", "lrpt", "asrpt")
FIFO, FAIR, SRPT, LRPT, ASRPT, MAPS_FIRST, FIXED_KEYS = range(7)


@kernel
def give_in_order(job: Integers, key: Floats, want: Integers, got: Integers, free: int) -> int:
    """Add up to `want` machines to `got`, smallest key first, and return how many stay free.

    Only the place where the machines run out matters, so quickselect finds it without a sort.
    """
    order = np.arange(len(job))
    low, high, scramble = 0, len(job), 1
    while low < high and free > 0:
        scramble = scramble * 48271 % 2147483647
        pick = low + scramble % (high - low)
        pivot, order[pick] = order[pick], order[high - 1]
        pivot_key, pivot_job = key[pivot], job[pivot]
        cut, wanted = low, 0
        for place in range(low, high - 1):
            entry = order[place]
            ahead = precedes(key[entry], job[entry], pivot_key, pivot_job)
            order[place] = order[cut]
            order[cut] = entry
            cut += ahead
            wanted += ahead * want[entry]
        if wanted > free:
            high = cut
            continue
        for place in range(low, cut):
            got[order[place]] += want[order[place]]
        share = min(want[pivot], free - wanted)
        got[pivot] += share
        free -= wanted + share
        low, high = cut, high - 1
    return free


@kernel
def give_evenly(job: Integers, held: Integers, want: Integers, got: Integers, free: int) -> None:
    """Raise every job to one level, as far as it wants. The oldest jobs get what is left over."""
    if free == 0 or len(job) == 0:
        return
    level, too_high = 0, 1
    while too_high <= free + held.max() and _needed(too_high, held, want) <= free:
        level, too_high = too_high, 2 * too_high
    while too_high - level > 1:
        middle = (level + too_high) // 2
        if _needed(middle, held, want) <= free:
            level = middle
        else:
            too_high = middle
    one_more = np.empty_like(want)
    for entry in range(len(job)):
        got[entry] = min(max(level - held[entry], 0), want[entry])
        one_more[entry] = (held[entry] <= level) & (got[entry] < want[entry])
        free -= got[entry]
    give_in_order(job, np.zeros(len(job)), one_more, got, free)


@kernel
def _needed(level: int, held: Integers, want: Integers) -> int:
    machines = 0
    for entry in range(len(want)):
        machines += min(max(level - held[entry], 0), want[entry])
    return machines
