"""Discounted service: the integral of exp(-decay * age) over the service that a job receives."""

import math

import numpy as np

from schedbook._core.compiled import compiled, kernel
from schedbook._core.inputs import Floats, Integers


def discounted_stretches(
    arrival: Floats, decay: Floats, job: Integers, start: Floats, end: Floats
) -> Floats:
    """Return each job's discounted service, given the stretches in which it had the server."""
    decay = decay[job]
    length = np.divide(-np.expm1(-decay * (end - start)), decay, out=end - start, where=decay > 0)
    worth = np.exp(-decay * (start - arrival[job])) * length
    return np.bincount(job, weights=worth, minlength=len(arrival)).astype(np.float64)


def discounted_shares(arrival: Floats, departure: Floats, decay: Floats) -> Floats:
    """Return each job's discounted service under processor sharing."""
    times, event = np.unique(np.concatenate([arrival, departure]), return_inverse=True)
    joins, leaves = np.split(event, 2)
    change = np.bincount(joins, minlength=len(times)) - np.bincount(leaves, minlength=len(times))
    by_decay = np.argsort(decay, kind="stable")
    return compiled(_sum_shares)(times, np.cumsum(change), joins, leaves, decay, by_decay)


@kernel
def _sum_shares(
    times: Floats,
    present: Integers,
    joins: Integers,
    leaves: Integers,
    decay: Floats,
    by_decay: Integers,
) -> Floats:
    # ahead[e] is the discounted service of a job that joins at event e and stays on. A real job
    # gets that, less the part after it leaves. So one backward pass serves all jobs of one decay.
    service, ahead = np.empty(len(decay)), np.empty(len(times))
    first = 0
    while first < len(decay):
        common, stop = decay[by_decay[first]], first
        while stop < len(decay) and decay[by_decay[stop]] == common:
            stop += 1
        group = by_decay[first:stop]
        latest = leaves[group].max()
        ahead[latest] = 0.0
        for event in range(latest - 1, joins[group].min() - 1, -1):
            if present[event]:
                span = times[event + 1] - times[event]
                lost = -math.expm1(-common * span)
                own = lost / (common * present[event]) if common else span / present[event]
                ahead[event] = own + (1 - lost) * ahead[event + 1]
            else:
                ahead[event] = 0.0
        for job in group:
            kept = math.exp(-common * (times[leaves[job]] - times[joins[job]]))
            service[job] = max(ahead[joins[job]] - kept * ahead[leaves[job]], 0.0)
        first = stop
    return service
