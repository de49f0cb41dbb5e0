"""The slot loop. It jumps over empty slots, and over slots that would repeat the last one."""

import heapq
from typing import Any

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Floats, Integers
from schedbook.mapreduce._kernels.crowded_slot import ASRPT, NEVER, allocate, lasts_for, step_shadow
from schedbook.mapreduce._kernels.sharing import States

# What a job's reduce tasks are: one divisible pool, divisible phases in turn, or rigid tasks.
POOLED, CHAINED, RIGID = range(3)
# Effort is counted in looks at one job. A pass through the loop costs about this many.
_PASS_EFFORT = 300
# A task frees its machine through a ring of this many counters. If it is too long for the ring, or
# its job must hear of its end, it goes in a heap.
_RING = 64


@kernel
def run_slots(
    jobs: States,
    columns: tuple[Integers, Integers, Integers, Integers, Floats],
    size: Integers,
    machines: int,
    mode: int,
    policy: int,
    effort: int,
    record: bool,
) -> tuple[bool, Integers, Integers]:
    """Serve jobs sorted by arrival. Return whether `effort` sufficed, the departures and a record.

    `jobs` starts as zeros, and a job's tasks are ``size[first:stop]``. Rows of the record are
    (job, machines, start, slots, is it reduce work).
    """
    arrival, map_work, first, stop, keys = columns
    departure, reduce_work = np.zeros(len(jobs), np.int64), np.zeros(len(jobs), np.int64)
    ring = np.zeros(_RING, np.int64)
    # Numba learns the type of a list from its first entry.
    active, parked, shadow, ending = [0][:0], [(0.0, 0)][:0], [(0, 0)][:0], [(0, 0)][:0]
    rows = [(0, 0, 0, 0, 0)]  # This entry stays, to give the array its width.
    slot, free, arrived = 1, machines, 0

    while (arrived < len(jobs) or active or parked) and effort >= 0:
        while arrived < len(jobs) and arrival[arrived] == slot:
            job = jobs[arrived]
            job.key, job.next_task = keys[arrived], first[arrived]
            for task in range(first[arrived], stop[arrived]):
                reduce_work[arrived] += size[task]
            job.work_left = map_work[arrived] + reduce_work[arrived]
            job.mapping, job.demand = True, map_work[arrived]
            if job.demand == 0:
                _next_phase(job, stop[arrived], size, mode)
            if policy == ASRPT:
                heapq.heappush(shadow, (job.work_left, arrived))
            active.append(arrived)
            arrived += 1
        span = arrival[arrived] - slot if arrived < len(jobs) else NEVER
        if shadow:
            span = min(span, step_shadow(jobs, active, shadow, reduce_work, machines))

        asked = 0
        for number in active:
            jobs[number].got = jobs[number].demand
            asked += jobs[number].demand
        if asked > free or parked:
            allocate(jobs, active, parked, free, policy)
            if span > 1:
                lasts = lasts_for(jobs, active, parked, policy, mode == RIGID)
                span = min(span, lasts, _next_release(ring, ending, slot) - slot)
        elif active:
            span = 1
        effort -= _PASS_EFFORT + 2 * len(active)

        kept = 0
        for number in active:
            job = jobs[number]
            job.work_left -= (job.held + job.got) * span
            job.demand -= job.got * span
            if mode == RIGID and not job.mapping:
                for task in range(job.next_task, job.next_task + job.got):
                    end = slot + size[task]
                    if job.demand or size[task] >= _RING:
                        heapq.heappush(ending, (end, number))
                        job.held += 1
                    else:
                        ring[end % _RING] += 1
                    departure[number] = max(departure[number], end - 1)
                    if record:
                        rows.append((number, 1, slot, size[task], 1))
                job.next_task += job.got
                free -= job.got
            elif job.got:
                departure[number] = slot + span - 1
                if record:
                    rows.append((number, job.got, slot, span, int(not job.mapping)))
                if job.demand == 0:
                    _next_phase(job, stop[number], size, mode)
            if not (job.got or job.held):
                job.parked = True
                heapq.heappush(parked, (job.key, number))
            elif job.demand:
                active[kept] = number
                kept += 1
            job.want = 0
        del active[kept:]

        if shadow and span > 1:  # Its first job had all its machines, and keeps them.
            shadow[0] = shadow[0][0] - (span - 1) * machines, shadow[0][1]
        if free < machines:
            for later in range(slot + 1, slot + min(span, _RING) + 1):
                free += ring[later % _RING]
                ring[later % _RING] = 0
            while ending and ending[0][0] <= slot + span:
                jobs[heapq.heappop(ending)[1]].held -= 1
                free += 1
        slot += span
    return effort >= 0, departure, np.array(rows)[1:]


@kernel
def _next_phase(job: Any, stop: int, size: Integers, mode: int) -> None:
    job.mapping = False
    if mode == POOLED:
        job.demand = job.work_left
    elif mode == RIGID:
        job.demand = stop - job.next_task
    elif job.next_task < stop:
        job.demand = size[job.next_task]
        job.next_task += 1


@kernel
def _next_release(ring: Integers, ending: list[tuple[int, int]], slot: int) -> int:
    release = ending[0][0] if ending else NEVER
    for later in range(slot + 1, slot + _RING):
        if ring[later % _RING]:
            return min(release, later)
    return release
