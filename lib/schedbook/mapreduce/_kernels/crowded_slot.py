"""A slot in which jobs compete for machines, and how long its allocation lasts.

A job that gets nothing and holds nothing cannot change its key. It is *parked* in a heap until its
turn draws near, so a long queue costs nothing while it waits. All other jobs are *active*.
"""

import heapq

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Integers
from schedbook.mapreduce._kernels.sharing import States, give_evenly, give_in_order

FIFO, FAIR, SRPT, LRPT, ASRPT, MAPS_FIRST, FIXED_KEYS = range(7)
NEVER = 2**62
_REDUCES_FIRST = 2.0**51  # More than any job's work, yet small enough to subtract exactly.

Parked = list[tuple[float, int]]  # A heap of (key, job).
Shadow = list[tuple[int, int]]  # A heap of (work left, job).


@kernel
def allocate(jobs: States, active: list[int], parked: Parked, free: int, policy: int) -> None:
    """Wake each parked job that could be served, and set what every active job gets."""
    spare = free  # What the first parked job could hope for.
    for number in active:
        job = jobs[number]
        job.got = 0
        if policy == MAPS_FIRST:
            job.key = not job.mapping
        elif policy == SRPT:
            job.key = job.work_left
        elif policy == LRPT:
            job.key = -job.work_left
        elif policy == ASRPT:
            job.key = job.demand if job.mapping else job.work_left - _REDUCES_FIRST
        if parked and (job.key, number) < parked[0]:
            spare -= job.held == 0 if policy == FAIR else job.demand
    while parked and spare > 0:
        number = heapq.heappop(parked)[1]
        if jobs[number].parked:
            jobs[number].parked = False
            active.append(number)
            spare -= 1 if policy == FAIR else jobs[number].demand

    if policy == FAIR:
        free = give_evenly(jobs, active, free)
    else:
        if policy == ASRPT:  # So far, jobs want their urgent maps.
            free = give_in_order(jobs, active, free)
        for number in active:
            jobs[number].want = jobs[number].demand - jobs[number].got
    give_in_order(jobs, active, free)


@kernel
def step_shadow(
    jobs: States, active: list[int], shadow: Shadow, reduce_work: Integers, machines: int
) -> int:
    """Run one slot of ASRPT's shadow, and say for how many slots it would repeat.

    A job then wants the maps that the shadow served.
    """
    free = spare = machines
    for left, _ in shadow:  # If all the work fits, any order will do, and the heap can be ignored.
        if (spare := spare - left) < 0:
            break
    while shadow and free:
        left, number = shadow.pop() if spare >= 0 else heapq.heappop(shadow)
        job, share, maps = jobs[number], min(left, free), left - reduce_work[number]
        free -= share
        if job.mapping and maps > 0:
            job.want = min(share, maps, job.demand)
            if job.parked:  # Its entry stays in that heap, and is skipped later.
                job.parked = False
                active.append(number)
        if left > share:
            heapq.heappush(shadow, (left - share, number))
            if share == machines:
                return max(1, (maps if maps > 0 else left) // machines)
    return 1


@kernel
def lasts_for(jobs: States, active: list[int], parked: Parked, policy: int, rigid: bool) -> int:
    """Return for how many slots this allocation repeats, if nothing arrives and no task ends."""
    span, served = NEVER, -1
    for number in active:
        job = jobs[number]
        if job.got:
            if (rigid and not job.mapping) or job.demand < 2 * job.got:
                return 1
            span, served = min(span, job.demand // job.got), number
    if served >= 0 and policy in (SRPT, LRPT):
        # One job has all the free machines. Keys move in straight lines, so find the first tie.
        sign = 1 if policy == SRPT else -1
        key, speed = jobs[served].key, jobs[served].held + jobs[served].got
        for number in active:
            if number != served:
                closing = sign * (jobs[number].held - speed)
                span = min(span, _slots_to_close(jobs[number].key - key, closing))
        if parked:
            span = min(span, _slots_to_close(parked[0][0] - key, -sign * speed))
    return span


@kernel
def _slots_to_close(gap: float, closing: int) -> int:
    return max(1, -(-int(gap) // closing)) if closing > 0 else NEVER
