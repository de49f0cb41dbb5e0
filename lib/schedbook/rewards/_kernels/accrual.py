"""Discounted service: the integral of exp(-decay * age) over the service that a job receives."""

import math

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Floats, Integers
from schedbook.rewards._kernels import suited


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
    present = np.bincount(event, np.repeat([1, -1], len(arrival))).cumsum()
    joins, leaves = np.split(event, 2)
    order = np.lexsort((-leaves, decay))
    return suited(_sum_shares, arrival)(times, present, joins, leaves, decay.copy(), order)


@kernel
def _sum_shares(
    time: Floats, present: Floats, joins: Integers, leaves: Integers, decay: Floats, order: Integers
) -> Floats:
    # ahead[e] is the discounted service of a job that joins at event e and stays on. A real job
    # gets that, less the part after it leaves. So one backward pass serves all jobs of one decay.
    service, ahead = np.empty(len(decay)), np.empty(len(time))
    common, event = -1.0, 0
    for job in order:
        if decay[job] != common or leaves[job] < event:
            common, event = decay[job], leaves[job]
            ahead[event] = 0.0
        while event > joins[job]:
            event -= 1
            span = time[event + 1] - time[event]
            lost = -math.expm1(-common * span)
            own = lost / common if common else span
            ahead[event] = own / present[event] + (1 - lost) * ahead[event + 1]
        kept = math.exp(-common * (time[leaves[job]] - time[joins[job]]))
        service[job] = max(ahead[joins[job]] - kept * ahead[leaves[job]], 0.0)
    return service
