"""Steps in time for a queue whose work is counted in phases. See `proofs.layers`."""

import math

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Floats
from schedbook.rewards._kernels.busy_period import delay_exponent


@kernel
def euler(
    tail: Floats, base: Floats, fading: Floats, rates: Floats, decay: float, step: float, parts: int
) -> Floats:
    """Return the state after `step`, followed by the reward earned per unit of starting level."""
    state = np.zeros(len(tail) + 1)
    for n in range(len(tail)):  # Assigning to a slice takes seconds to compile.
        state[n] = tail[n]
    for part in range(1, parts + 1):
        fall = math.exp(-decay * step * part / parts)
        _wait(state[:-1], base + fading * fall, rates, parts / step)
        state[-1] += state[0] * decay * fall * step / parts
    return state


@kernel
def _wait(tail: Floats, inflow: Floats, rates: Floats, clock: float) -> None:
    """Run the queue for an exponential time of rate `clock`. This is one backward Euler step.

    The linear system factors into a sweep down, for service, and a sweep up, for arrivals.
    """
    fastest, exponent = rates.max(), delay_exponent(inflow, rates, clock)
    stay, carry = clock / (fastest + exponent), fastest / (fastest + exponent)
    above = 0.0
    for n in range(len(tail) - 1, -1, -1):
        tail[n] = above = stay * tail[n] + carry * above
    weight, last_phase = inflow / (exponent + rates), rates / fastest
    with_job = np.ones(len(rates))  # P(more than n phases, after adding one job of class k)
    for n in range(len(tail)):
        for k in range(len(rates)):
            tail[n] += weight[k] * with_job[k]
        for k in range(len(rates)):
            with_job[k] += last_phase[k] * (tail[n] - with_job[k])
