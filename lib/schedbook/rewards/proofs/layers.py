"""Greedy's reward rate, without simulation.

Greedy earns at the rate of the largest index, reward * rate * exp(-decay * age), among the jobs
present. So its reward rate is the integral over levels v of P(some index exceeds v).

The jobs whose index now exceeds v have always had priority over the rest, so they form a queue
of their own. A job of age a belongs to it if reward * rate > v * exp(decay * a). That queue is
therefore fed by the jobs above a level that falls exponentially, from the largest possible index
down to v. One such queue, started empty, passes through every v, and we integrate the chance
that it is busy.

Its work is counted in exponential phases at the fastest rate, of which a job brings a geometric
number. The state is ``tail[n]``, the probability of more than n phases.
"""

import math
from itertools import pairwise

import numpy as np

from schedbook._core.compiled import compiled
from schedbook._core.inputs import Floats, amounts
from schedbook._core.sampling import Distribution, is_uniform, survival
from schedbook.rewards._kernels.phases import euler
from schedbook.rewards.workloads import finite_atoms

TOLERANCE = 1e-10  # Per step, on probabilities and on reward as a share of the current level.
ORDER = 5


def greedy_reward_rate(inflow: Floats, rates: Floats, reward: Distribution, decay: float) -> float:
    """Return greedy's long-run reward per unit of time, at any load."""
    levels = np.unique(np.append(np.outer(_corners(reward), rates), 0.0))[::-1]
    tail, total = np.zeros(32), 0.0
    for high, low in pairwise(levels):
        # Between corners, the inflow above a level is base + slope * level.
        near, far = low + (high - low) / 3, high - (high - low) / 3
        at_near, at_far = (inflow * survival(reward, level / rates) for level in (near, far))
        slope = (at_far - at_near) / (far - near)
        base = at_near - slope * near
        if low == 0:
            # Level 0 takes for ever to reach, so stop when the inflow has all but settled.
            low = 1e-6 * high if slope.any() else high
        tail, earned = _descend(tail, base, slope, rates, decay, high, low)
        total += earned
        if _saturated(tail):
            return float(total + low)
    if len(levels) > 1:
        # With a steady inflow, the rest of the integral is the chance of being busy after an
        # exponential time, which is one backward Euler step.
        total += low * compiled(euler)(tail, base, slope * low / 2, rates, 0.0, 1 / decay, 1)[0, 0]
    return float(total)


def _saturated(tail: Floats) -> bool:
    # The inflow only grows, so a queue that is surely busy stays so.
    return tail[0] > 1 - 10 * TOLERANCE


def _corners(reward: Distribution) -> Floats:
    if is_uniform(reward):
        return amounts("reward", reward.support())
    try:
        return finite_atoms("reward", reward)[0]
    except ValueError as error:
        raise ValueError(f"{error}, or a uniform one") from None


def _descend(
    tail: Floats, base: Floats, slope: Floats, rates: Floats, decay: float, high: float, low: float
) -> tuple[Floats, float]:
    """Lower the level from `high` to `low`. Return the new state and the integral of P(busy)."""
    level, total = high, 0.0
    left, step = math.log(high / low) / decay, 0.1 / (rates.max() + decay)
    while left > 0:
        if _saturated(tail):
            return tail, total + level - low
        step = min(step, left)
        # Extrapolating backward Euler to a step of 0 gives high order and stays stable.
        trials = compiled(euler)(tail, base, slope * level, rates, decay, step, ORDER)
        best = _BEST @ trials
        error = np.abs(best - _SECOND_BEST @ trials[1:]).max() / TOLERANCE
        if error <= 1:
            if best[-2] > TOLERANCE / 100:  # The queue has outgrown the array.
                tail = np.concatenate([tail, np.zeros(len(tail))])
                continue
            tail, total = best[:-1], total + level * best[-1]
            level, left = level * math.exp(-decay * step), left - step
        step *= min(4.0, 0.8 / max(error, 1e-10) ** (1 / ORDER))
    return tail, total


def _weights_at_zero(parts: range) -> Floats:
    """Return the weights that extrapolate a polynomial in 1 / parts to 0."""
    return np.array([math.prod(j / (j - k) for k in parts if k != j) for j in parts])


_BEST, _SECOND_BEST = _weights_at_zero(range(1, ORDER + 1)), _weights_at_zero(range(2, ORDER + 1))
