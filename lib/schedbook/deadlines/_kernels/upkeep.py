"""Upkeep of the simulator's two queues: waiting customers, and the times servers come free."""

from schedbook._core.compiled import kernel
from schedbook._core.heap import push
from schedbook._core.inputs import Floats, Integers

# Up to this many servers, one pass without branches beats a heap.
_FEW_SERVERS = 32


@kernel
def purge(keys: Floats, customers: Integers, length: int, extinction: Floats, now: float) -> int:
    """Rebuild the heap without those who expired before `now`, and return its new length."""
    kept = 0
    for place in range(length):
        if extinction[customers[place]] >= now:
            push(keys, customers, kept, keys[place], customers[place])
            kept += 1
    return kept


@kernel
def occupy(free: Floats, until: float) -> None:
    """Replace the earliest time in `free`, which is always ``free[0]``, by a later one."""
    last = len(free) - 1
    if last < _FEW_SERVERS:
        later = until
        for place in range(last):
            free[place], later = min(later, free[place + 1]), max(until, free[place + 1])
        free[last] = later
        return
    hole, child = 0, 1
    while child <= last:
        child += free[min(child + 1, last)] < free[child]
        if until <= free[child]:
            break
        free[hole] = free[child]
        hole, child = child, 2 * child + 1
    free[hole] = until
