"""The model as plainly as it can be written: exact times, no heap, no keys, no virtual time."""

import math
from fractions import Fraction


def simulate(arrival, size, reward, rate, *, policy, decay, preemptive=True):
    """Return each job's departure and accrued reward. `decay` has one entry per job."""
    arrival = [Fraction(time) for time in arrival]
    left = {job: Fraction(work) for job, work in enumerate(size)}
    departure, accrued = [None] * len(size), [0.0] * len(size)
    now, running = Fraction(0), None

    def index(job, time):
        return reward[job] * rate[job] * math.exp(-decay[job] * (time - arrival[job]))

    def merit(job):
        newness = arrival[job], job
        if policy == "greedy":
            return index(job, now), newness
        if policy == "lifo_pr":
            return newness
        if policy == "fifo":
            return -arrival[job], -job
        return -policy(arrival[job], reward[job], rate[job], decay[job]), newness

    while left:
        present = [job for job in left if arrival[job] <= now]
        if policy == "ps" or not present:
            served = present
        else:
            if preemptive or running not in left:
                running = max(present, key=merit)
            served = [running]
        step = min(
            [arrival[job] - now for job in left if arrival[job] > now]
            + [left[job] * len(served) for job in served]
        )
        for job in served:
            accrued[job] += (index(job, now) - index(job, now + step)) / decay[job] / len(served)
            left[job] -= step / len(served)
            if left[job] == 0:
                departure[job] = now + step
                del left[job]
        now += step
    return departure, accrued
