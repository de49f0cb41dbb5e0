"""A slot in which jobs compete for machines, and how long its allocation lasts.

A job that gets nothing and holds nothing cannot change its key. It is *parked* in a heap until its
turn draws near, so a long queue costs nothing while it waits. All other jobs are *active*.
"""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from schedbook._core.compiled import kernel
from schedbook._core.heap import precedes
from schedbook._core.inputs import Floats, Integers
from schedbook.mapreduce._kernels.sharing import (
    ASRPT,
    FAIR,
    FIXED_KEYS,
    LRPT,
    MAPS_FIRST,
    SRPT,
    give_evenly,
    give_in_order,
)

NEVER = 2**62
_REDUCES_FIRST = 2.0**51  # More than any job's work, yet small enough to subtract exactly.

Heap = list[tuple[float, int]]


class Progress(NamedTuple):
    """Each job's state. Jobs are numbered in order of arrival."""

    arrival: Integers
    map_work: Integers
    map_left: Integers
    reduce_left: Integers  # Leaves out tasks that have started.
    demand: Integers
    next_task: Integers
    oldest_task: Integers  # The job's tasks before this one are known to be over.
    task_end: Integers  # One entry per task.
    is_parked: NDArray[np.bool_]
    has_quota: NDArray[np.bool_]  # False if ASRPT's shadow served the whole job on arrival.
    quota: Integers  # Scratch space for ASRPT.


class Active(NamedTuple):
    """The active jobs fill the front of these arrays."""

    job: Integers
    key: Floats
    held: Integers
    want: Integers
    got: Integers


@kernel
def read_keys(
    jobs: Progress, active: Active, count: int, slot: int, policy: int, keys: Floats
) -> None:
    """Fill in each active job's key and the machines it holds."""
    for place in range(count):
        job = active.job[place]
        held, map_left, reduce_left = 0, jobs.map_left[job], jobs.reduce_left[job]
        if len(jobs.task_end):
            for task in range(jobs.oldest_task[job], jobs.next_task[job]):
                end = jobs.task_end[task]
                if end >= slot:
                    held += 1
                    reduce_left += end - slot + 1
                else:
                    jobs.task_end[task] = jobs.task_end[jobs.oldest_task[job]]
                    jobs.oldest_task[job] += 1
        key = 0.0  # When all keys tie, the oldest job wins.
        if policy == FIXED_KEYS:
            key = keys[job]
        elif policy == MAPS_FIRST:
            key = 0.0 if map_left else 1.0
        elif policy == SRPT:
            key = map_left + reduce_left
        elif policy == LRPT:
            key = -(map_left + reduce_left)
        elif policy == ASRPT:
            key = map_left if map_left else reduce_left - _REDUCES_FIRST
        active.key[place], active.held[place] = key, held


@kernel
def wake_quota(jobs: Progress, active: Active, count: int, quota: Integers) -> int:
    """Make active the jobs whose maps ASRPT's shadow serves. `quota` has rows (job, units)."""
    for row in range(len(quota)):
        job = quota[row, 0]
        if jobs.is_parked[job]:
            jobs.is_parked[job] = False  # Its entry stays in the heap, and is skipped later.
            active.job[count] = job
            count += 1
    return count


@kernel
def wake_parked(
    jobs: Progress, active: Active, count: int, parked: Heap, free: int, policy: int
) -> int:
    """Make active every parked job that could get a machine, and return the new count."""
    if not parked:
        return count
    for place in range(count):
        job = active.job[place]
        if precedes(active.key[place], job, parked[0][0], parked[0][1]):
            free -= active.held[place] == 0 if policy == FAIR else jobs.demand[job]
    while parked and free > 0:
        key, job = heapq.heappop(parked)
        if jobs.is_parked[job]:
            jobs.is_parked[job] = False
            active.job[count], active.key[count], active.held[count] = job, key, 0
            count += 1
            free -= 1 if policy == FAIR else jobs.demand[job]
    return count


@kernel
def allocate(
    jobs: Progress, active: Active, count: int, slot: int, free: int, policy: int, quota: Integers
) -> None:
    """Set how many of the free machines each active job gets."""
    job, key = active.job[:count], active.key[:count]
    want, got = active.want[:count], active.got[:count]
    got[:] = 0
    if policy == ASRPT:
        for one in job:
            prompt = (jobs.arrival[one] == slot) & (not jobs.has_quota[one])
            jobs.quota[one] = prompt * jobs.map_work[one]
        for row in range(len(quota)):
            jobs.quota[quota[row, 0]] = quota[row, 1]
        for place in range(count):
            want[place] = min(jobs.quota[job[place]], jobs.map_left[job[place]])
        free = give_in_order(job, key, want, got, free)
    for place in range(count):
        want[place] = jobs.demand[job[place]] - got[place]
    if policy == FAIR:
        give_evenly(job, active.held[:count], want, got, free)
    else:
        give_in_order(job, key, want, got, free)


@kernel
def lasts_for(jobs: Progress, active: Active, count: int, parked: Heap, policy: int) -> int:
    """Return for how many slots this allocation repeats, if nothing arrives and no task ends."""
    span, served = NEVER, -1
    for place in range(count):
        job, got = active.job[place], active.got[place]
        if got:
            starts_tasks = len(jobs.task_end) > 0 and jobs.map_left[job] == 0
            if starts_tasks or jobs.demand[job] < 2 * got:
                return 1
            span, served = min(span, jobs.demand[job] // got), place
    if served < 0:
        return span
    if policy in (SRPT, LRPT):
        # One job has all the free machines. Keys move in straight lines, so find the first tie.
        sign = 1 if policy == SRPT else -1
        key, speed = active.key[served], active.held[served] + active.got[served]
        for place in range(count):
            if place != served:
                closing = sign * (active.held[place] - speed)
                span = min(span, _slots_to_close(active.key[place] - key, closing))
        if parked:
            span = min(span, _slots_to_close(parked[0][0] - key, -sign * speed))
    return span


@kernel
def park_unserved(jobs: Progress, active: Active, count: int, parked: Heap) -> int:
    """Move to the heap the jobs that got nothing and hold nothing, and return the new count."""
    kept = 0
    for place in range(count):
        job, got = active.job[place], active.got[place]
        if got or active.held[place]:
            active.job[kept], active.got[kept] = job, got
            kept += 1
        else:
            jobs.is_parked[job] = True
            heapq.heappush(parked, (active.key[place], job))
    return kept


@kernel
def _slots_to_close(gap: float, closing: int) -> int:
    return max(1, -(-int(gap) // closing)) if closing > 0 else NEVER
