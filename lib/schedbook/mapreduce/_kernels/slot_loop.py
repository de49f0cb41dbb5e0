"""The slot loop. It jumps over empty slots, and over slots that would repeat the last one."""

import heapq

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Floats, Integers
from schedbook.mapreduce._kernels.crowded_slot import (
    NEVER,
    Active,
    Progress,
    allocate,
    lasts_for,
    park_unserved,
    read_keys,
    wake_parked,
    wake_quota,
)
from schedbook.mapreduce._kernels.sharing import ASRPT

# What a job's reduce tasks are: one divisible pool, divisible phases in turn, or rigid tasks.
POOLED, CHAINED, RIGID = range(3)
# What to record. A job is prompt if all its map work is served in the slot in which it arrives.
NOTHING, EVERYTHING, ALL_BUT_PROMPT = range(3)

# Effort is counted in looks at one job or task. A pass through the loop costs about this many.
PASS_EFFORT = 300
# Tasks shorter than this free their machines through a ring of counters, and the rest by a heap.
_RING = 64


@kernel
def run_slots(
    arrival: Integers,
    map_work: Integers,
    reduce_work: Integers,
    first: Integers,
    size: Integers,
    machines: int,
    mode: int,
    policy: int,
    keys: Floats,
    quota: Integers,
    effort: int,
    record: int,
) -> tuple[bool, Integers, Integers]:
    """Serve jobs sorted by arrival. Return whether `effort` sufficed, the departures and a record.

    Rows of the record are (job, machines, first slot, slots, is it reduce work). `quota` has such
    rows for the maps that ASRPT serves first, and a job with none was prompt in the shadow system.
    `keys` has an entry for each job under FIXED_KEYS, and is otherwise not read.
    """
    jobs, active = _at_the_start(arrival, map_work, reduce_work, first, len(size) * (mode == RIGID))
    map_left, reduce_left, demand = jobs.map_left, jobs.reduce_left, jobs.demand
    next_task, task_end = jobs.next_task, jobs.task_end
    active_job, active_got = active.job, active.got
    for job in quota[:, 0]:
        jobs.has_quota[job] = True
    finish = np.zeros(len(arrival), np.int64)
    # Numba learns the type of a list from its first entry.
    parked, long_tasks = [(0.0, 0)][:0], [0][:0]
    rows = np.empty((0, 5), np.int64)
    ring = np.zeros(_RING, np.int64)
    # Not a literal 0, for which Numba would compile every callee a second time.
    count = asked = arrived = row = recorded = len(rows)
    slot, free = count + 1, machines

    while arrived < len(arrival) or count or parked:
        while arrived < len(arrival) and arrival[arrived] == slot:
            job = active_job[count] = arrived
            if map_left[job]:
                demand[job] = map_left[job]
            else:
                demand[job] = first[job + 1] - first[job] if mode == RIGID else reduce_left[job]
            asked += demand[job]
            count, arrived = count + 1, arrived + 1
        span = arrival[arrived] - slot if arrived < len(arrival) else NEVER
        effort -= PASS_EFFORT + count

        if asked <= free and not parked:
            for place in range(count):
                active_got[place] = demand[active_job[place]]
            span = 1 if count else span
        else:
            row, stop, change = _quota_now(quota, row, slot)
            count = wake_quota(jobs, active, count, quota[row:stop])
            read_keys(jobs, active, count, slot, policy, keys)
            count = wake_parked(jobs, active, count, parked, free, policy)
            allocate(jobs, active, count, slot, free, policy, quota[row:stop])
            if policy == ASRPT and arrival[arrived - 1] == slot:
                span = 1  # A prompt job's quota lasts for one slot.
            if span > 1:
                span = min(span, change - slot, lasts_for(jobs, active, count, parked, policy))
            if span > 1 and free < machines:
                span = min(span, _next_release(ring, long_tasks, slot) - slot)
            effort -= count + (active.held[:count].sum() if mode == RIGID else 0)
            if effort < 0:
                return False, finish, rows
            count = park_unserved(jobs, active, count, parked)
            if span == NEVER:  # The heap held only entries that were out of date.
                break

        if record != NOTHING:
            rows, recorded = _record(rows, recorded, jobs, active, count, size, slot, span, record)
        kept = asked = 0
        for place in range(count):
            job, got = active_job[place], active_got[place]
            task, stop = next_task[job], first[job + 1]
            left = demand[job] - got * span
            if map_left[job]:
                map_left[job] = left
                if left == 0 and mode != CHAINED:
                    left = stop - task if mode == RIGID else reduce_left[job]
                finish[job] = slot + span - 1
            elif mode == RIGID:
                work = longest = 0
                next_task[job] = last = task + got
                while task < last:
                    length = size[task]
                    if length < _RING:
                        ring[(slot + length) & (_RING - 1)] += 1
                    else:
                        heapq.heappush(long_tasks, slot + length)
                    if left:
                        task_end[task] = slot + length - 1
                    work, longest, task = work + length, max(longest, length), task + 1
                free -= got
                reduce_left[job] -= work
                finish[job] = max(finish[job], slot + longest - 1)
            else:
                reduce_left[job] -= got * span
                finish[job] = slot + span - 1
            if mode == CHAINED and left == 0 and task < stop:
                left, next_task[job] = size[task], task + 1
            demand[job], active_job[kept] = left, job
            kept += left > 0
            asked += left
        count = kept

        if free < machines:
            for later in range(slot + 1, slot + min(span, _RING) + 1):
                free += ring[later & (_RING - 1)]
                ring[later & (_RING - 1)] = 0
            while long_tasks and long_tasks[0] <= slot + span:
                heapq.heappop(long_tasks)
                free += 1
        slot += span
    return True, finish, rows[:recorded]


@kernel
def map_quota(shadow: Integers, map_work: Integers) -> Integers:
    """Keep of the shadow system's record only the first `map_work` units of each job."""
    left, quota, kept = map_work.copy(), np.empty((2 * len(shadow), 4), np.int64), 0
    for row in range(len(shadow)):
        job, machines, start, slots = shadow[row, 0], shadow[row, 1], shadow[row, 2], shadow[row, 3]
        units = min(left[job], machines * slots)
        left[job] -= units
        whole = units // machines if slots > 1 else 0
        if whole:
            quota[kept, 0], quota[kept, 1] = job, machines
            quota[kept, 2], quota[kept, 3] = start, whole
            kept += 1
        if units > whole * machines:
            quota[kept, 0], quota[kept, 1] = job, units - whole * machines
            quota[kept, 2], quota[kept, 3] = start + whole, 1
            kept += 1
    return quota[:kept]


@kernel
def _at_the_start(
    arrival: Integers, map_work: Integers, reduce_work: Integers, first: Integers, tasks: int
) -> tuple[Progress, Active]:
    total = len(arrival)
    jobs = Progress(
        arrival,
        map_work,
        map_work.copy(),
        reduce_work.copy(),
        np.empty(total, np.int64),
        first.copy(),
        first[: total if tasks else 0].copy(),
        np.empty(tasks, np.int64),
        np.zeros(total, np.bool_),
        np.zeros(total, np.bool_),
        np.empty(total, np.int64),
    )
    job, held, want, got = np.empty((4, total), np.int64)
    return jobs, Active(job, np.empty(total), held, want, got)


@kernel
def _quota_now(quota: Integers, row: int, slot: int) -> tuple[int, int, int]:
    """Return the range of rows that cover `slot`, and the slot in which that range changes."""
    while row < len(quota) and quota[row, 2] + quota[row, 3] <= slot:
        row += 1
    stop = row
    while stop < len(quota) and quota[stop, 2] <= slot:
        stop += 1
    if row == len(quota):
        return row, stop, NEVER + slot
    return row, stop, quota[row, 2] + (quota[row, 3] if stop > row else 0)


@kernel
def _next_release(ring: Integers, long_tasks: list[int], slot: int) -> int:
    release = long_tasks[0] if long_tasks else NEVER
    for later in range(slot + 1, slot + _RING):
        if ring[later & (_RING - 1)]:
            return min(release, later)
    return release


@kernel
def _record(
    rows: Integers,
    recorded: int,
    jobs: Progress,
    active: Active,
    count: int,
    size: Integers,
    slot: int,
    span: int,
    record: int,
) -> tuple[Integers, int]:
    rigid = len(jobs.task_end) > 0
    most = recorded + count
    if rigid:
        for place in range(count):
            most += active.got[place] * (jobs.map_left[active.job[place]] == 0)
    if most > len(rows):
        larger = np.empty((2 * most, 5), np.int64)
        for row in range(recorded):  # A slice assignment would take seconds to compile.
            for column in range(5):
                larger[row, column] = rows[row, column]
        rows = larger
    for place in range(count):
        job, got = active.job[place], active.got[place]
        if record == ALL_BUT_PROMPT and jobs.arrival[job] == slot and got == jobs.map_work[job]:
            continue
        reducing = jobs.map_left[job] == 0
        by_task = rigid and reducing
        for task in range(got if by_task else min(got, 1)):
            rows[recorded, 0], rows[recorded, 1] = job, 1 if by_task else got
            rows[recorded, 2], rows[recorded, 4] = slot, reducing
            rows[recorded, 3] = size[jobs.next_task[job] + task] if by_task else span
            recorded += 1
    return rows, recorded
