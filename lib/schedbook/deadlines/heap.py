"""The two priority queues of the simulator: waiting customers, and the times servers come free."""

from schedbook.compiled import kernel
from schedbook.inputs import Floats, Integers

# Up to this many servers, one pass without branches beats a heap.
_FEW_SERVERS = 32


@kernel
def _precedes(key: float, customer: int, other_key: float, other: int) -> bool:
    return (key < other_key) | ((key == other_key) & (customer < other))


@kernel
def push(keys: Floats, customers: Integers, length: int, key: float, customer: int) -> None:
    """Add a customer to a binary heap that holds `length` of them."""
    hole = length
    while hole > 0:
        parent = (hole - 1) >> 1
        if not _precedes(key, customer, keys[parent], customers[parent]):
            break
        keys[hole], customers[hole] = keys[parent], customers[parent]
        hole = parent
    keys[hole], customers[hole] = key, customer


@kernel
def pop(keys: Floats, customers: Integers, length: int) -> None:
    """Remove the top customer from a heap that holds `length` of them."""
    last = length - 1
    key, customer = keys[last], customers[last]
    hole, child = 0, 1
    while child < last:
        # The right child may be the last customer itself, which then ends the descent.
        child += _precedes(keys[child + 1], customers[child + 1], keys[child], customers[child])
        if not _precedes(keys[child], customers[child], key, customer):
            break
        keys[hole], customers[hole] = keys[child], customers[child]
        hole, child = child, 2 * child + 1
    keys[hole], customers[hole] = key, customer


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
        for place in range(last):
            free[place] = min(max(until, free[place]), free[place + 1])
        free[last] = max(until, free[last])
        return
    hole, child = 0, 1
    while child <= last:
        child += free[min(child + 1, last)] < free[child]
        if until <= free[child]:
            break
        free[hole] = free[child]
        hole, child = child, 2 * child + 1
    free[hole] = until
