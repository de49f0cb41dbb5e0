"""The compiled event loops. Each takes checked jobs in order of arrival.

At any one instant, first the job in service leaves if it is done, then all arrivals join, and
only then does the server choose. It serves the smallest key, and ties go to the newer job.
"""

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.heap import pop, precedes, push
from schedbook._core.inputs import Floats, Integers


def keys_of(
    policy: str, arrival: Floats, reward: Floats, rate: Floats, decay: Floats
) -> tuple[Floats, Floats]:
    """Return each job's key on arrival, and how fast the key rises with the job's age.

    The second array is empty when keys are fixed.
    """
    fixed = np.empty(0)
    if policy == "fifo":
        return np.arange(len(arrival), dtype=np.float64), fixed
    if policy == "lifo_pr":
        return np.zeros(len(arrival)), fixed  # All keys tie, so the newest job wins.

    # Greedy's index is reward * rate * exp(-decay * age). Its logarithm cannot underflow with age.
    with np.errstate(divide="ignore"):
        key = -np.log(reward * rate)
    if (decay != decay[:1]).any():
        return key, decay
    # One decay shrinks all indices alike, so they may be compared at any one time. The first
    # arrival is better than time 0, because timestamps would swamp the logarithm.
    return key - decay * (arrival - arrival[:1]), fixed


@kernel
def serve_by_key(
    arrival: Floats, size: Floats, key: Floats, drift: Floats, preemptive: bool, record: bool
) -> tuple[Floats, tuple[Integers, Floats, Floats]]:
    """Return the departures and, if `record`, the job, start and end of each stretch of service.

    Unless `drift` is empty, a job's key at a given age is ``key + drift * age``. The heap holds
    the jobs' numbers negated, so that ties go to the newer job.
    """
    count = len(arrival)
    departure, remaining = np.empty(count), size.copy()
    keys, jobs, present = np.empty(count), np.empty(count, np.int64), 0
    room = 2 * count if record else 0  # Each stretch ends at an arrival or a departure.
    served, start, end, stretches = np.empty(room, np.int64), np.empty(room), np.empty(room), 0
    now = 0.0
    for newcomer in range(count + 1):
        draining = newcomer == count
        until = np.inf if draining else arrival[newcomer]
        while present and (now < until or draining):
            if len(drift):
                _move_best_to_top(jobs[:present], arrival, key, drift, now)
            job = -jobs[0]
            stop = now + remaining[job]
            if stop <= until or not preemptive:
                departure[job] = stop
                pop(keys, jobs, present)
                present -= 1
            else:
                remaining[job], stop = stop - until, until
            if record and stop > now:
                if stretches == 0 or served[stretches - 1] != job:
                    served[stretches], start[stretches] = job, now
                    stretches += 1
                end[stretches - 1] = stop
            now = stop
        if not draining:
            now = max(now, until)
            push(keys, jobs, present, key[newcomer], -newcomer)
            present += 1
    return departure, (served[:stretches], start[:stretches], end[:stretches])


@kernel
def _move_best_to_top(
    jobs: Integers, arrival: Floats, key: Floats, drift: Floats, now: float
) -> None:
    # Drifting keys cross, so the heap is no more than a list and has to be searched.
    best, best_key = 0, np.inf
    for place in range(len(jobs)):
        job = -jobs[place]
        current = key[job] + drift[job] * (now - arrival[job])
        if precedes(current, -job, best_key, jobs[best]):
            best, best_key = place, current
    jobs[0], jobs[best] = jobs[best], jobs[0]


@kernel
def serve_oldest(arrival: Floats, size: Floats) -> Floats:
    """Return the departures under FIFO, which needs no queue."""
    departure = np.empty(len(arrival))
    now = 0.0
    for job in range(len(arrival)):
        now = max(now, arrival[job]) + size[job]
        departure[job] = now
    return departure


@kernel
def serve_newest(arrival: Floats, size: Floats) -> Floats:
    """Return the departures under LIFO-PR, for which a stack replaces the heap."""
    count = len(arrival)
    departure = np.empty(count)
    jobs, remaining, top = np.empty(count, np.int64), np.empty(count), -1
    for newcomer in range(count):
        top += 1
        jobs[top], remaining[top] = newcomer, size[newcomer]
        now = arrival[newcomer]
        draining = newcomer == count - 1
        until = np.inf if draining else arrival[newcomer + 1]
        while top >= 0 and (now < until or draining):
            now += remaining[top]
            if now > until:
                remaining[top] = now - until
                break
            departure[jobs[top]] = now
            top -= 1
    return departure
