"""A queue whose jobs fall into classes with exponential sizes. See `proofs.layers`."""

import math

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Floats


@kernel
def delay_exponent(inflow: Floats, rates: Floats, decay: float) -> float:
    """Return η such that work x, interrupted by every arrival, is discounted by exp(-η x).

    Class k arrives at rate ``inflow[k]`` and is served at ``rates[k]``. At any load, η is the
    positive root of ``η = decay + sum(inflow * η / (η + rates))``.
    """
    # The equation is convex, so Newton's method falls to the root from above until it stalls.
    exponent = decay + sum(inflow)
    while True:
        excess, slope = exponent - decay, 1.0
        for k in range(len(rates)):
            excess -= inflow[k] * exponent / (exponent + rates[k])
            slope -= inflow[k] * rates[k] / (exponent + rates[k]) ** 2
        better = exponent - excess / slope
        if not 0 < better < exponent:
            return exponent
        exponent = better


@kernel
def euler(
    tail: Floats, base: Floats, fading: Floats, rates: Floats, decay: float, step: float, most: int
) -> Floats:
    """Take `step` in 1, 2, ..., `most` parts, and return a row for each way.

    A row is the new state, followed by the reward earned per unit of starting level.
    """
    states, inflow = np.zeros((most, len(tail) + 1)), np.zeros(len(rates))
    for parts in range(1, most + 1):
        state = states[parts - 1]
        for n in range(len(tail)):  # Operations on whole arrays take seconds to compile.
            state[n] = tail[n]
        for part in range(1, parts + 1):
            fall = math.exp(-decay * step * part / parts)
            for k in range(len(rates)):
                inflow[k] = base[k] + fading[k] * fall
            _wait(state[:-1], inflow, rates, parts / step)
            state[-1] += state[0] * decay * fall * step / parts
    return states


@kernel
def _wait(tail: Floats, inflow: Floats, rates: Floats, clock: float) -> None:
    """Run the queue for an exponential time of rate `clock`. This is one backward Euler step.

    The linear system factors into a sweep down, for service, and a sweep up, for arrivals.
    """
    fastest, exponent = max(rates), delay_exponent(inflow, rates, clock)
    stay, carry = clock / (fastest + exponent), fastest / (fastest + exponent)
    above = 0.0
    for n in range(len(tail) - 1, -1, -1):
        tail[n] = above = stay * tail[n] + carry * above
    # with_job[k] is P(more than n phases, after adding one job of class k).
    weight, last_phase, with_job = np.zeros((3, len(rates)))
    for k, rate in enumerate(rates):
        weight[k], last_phase[k], with_job[k] = inflow[k] / (exponent + rate), rate / fastest, 1.0
    for n in range(len(tail)):
        for k in range(len(rates)):
            tail[n] += weight[k] * with_job[k]
        for k in range(len(rates)):
            with_job[k] += last_phase[k] * (tail[n] - with_job[k])
