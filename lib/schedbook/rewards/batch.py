"""Exact solvers for a batch, in the standard library alone.

A *batch* is a set of jobs with exponential sizes, all present, with no more to come. A job's
`reward` is what it is worth now.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache

from schedbook.rewards.extras import Number, checked_columns, number, probability

LARGEST_BATCH = 16

Decay = Number | Sequence[Number]


def batch_value(
    reward: Sequence[Number], rate: Sequence[Number], *, order: Iterable[int], decay: Decay
) -> Number:
    """Return the expected reward when the jobs are served one by one in `order`.

    Waiting through a service of rate μ multiplies a reward by μ / (μ + c) on average, where c
    is the waiting job's `decay`: one number, or one per job.

    Examples
    --------
    >>> batch_value([3, 1], [1, 2], order=[0, 1], decay=1)
    Fraction(11, 6)
    """
    rewards, rates, decays = _checked_batch(reward, rate, decay)
    order = list(order)
    if sorted(order) != list(range(len(rewards))):
        raise ValueError(f"order is {order}, but must list each of the {len(rewards)} jobs once")
    return sum(
        rewards[job] * math.prod(rates[k] / (rates[k] + decays[job]) for k in order[: place + 1])
        for place, job in enumerate(order)
    )


def batch_optimum(
    reward: Sequence[Number], rate: Sequence[Number], *, decay: Decay
) -> tuple[Number, tuple[int, ...]]:
    """Return the largest `batch_value` over all orders, and an order that earns it.

    The dynamic program visits every subset, so it takes at most 16 jobs. It assumes no index
    rule. With one decay for all, no policy that preempts or shares does better.

    Examples
    --------
    >>> batch_optimum([1, 3], [2, 1], decay=1)
    (Fraction(11, 6), (1, 0))
    """
    rewards, rates, decays = _checked_batch(reward, rate, decay)
    if len(rewards) > LARGEST_BATCH:
        raise ValueError(f"reward has {len(rewards)} entries, but the limit is {LARGEST_BATCH}")

    @cache
    def discount(jobs: tuple[int, ...], decay: Number) -> Number:
        """What is left after the service of these jobs, in whatever order."""
        return discount(jobs[1:], decay) * rates[jobs[0]] / (rates[jobs[0]] + decay) if jobs else 1

    @cache
    def best(jobs: tuple[int, ...]) -> tuple[Number, tuple[int, ...]]:
        endings = []
        for last in reversed(jobs):
            value, order = best(tuple(job for job in jobs if job != last))
            endings.append((value + rewards[last] * discount(jobs, decays[last]), (*order, last)))
        return max(endings, key=lambda ending: ending[0], default=(0, ()))

    return best(tuple(range(len(rewards))))


def sharing_value(
    reward: Sequence[Number], rate: Sequence[Number], *, share: Number, decay: Decay
) -> Number:
    """Return the expected reward of two jobs, of which the first gets `share` of the server.

    When either leaves, the other gets the whole server. This is the value in Lemma 3.3.

    Examples
    --------
    >>> from fractions import Fraction
    >>> sharing_value([2, 1], [1, 2], share=Fraction(1, 2), decay=1)
    Fraction(4, 3)
    """
    rewards, rates, decays = _checked_batch(reward, rate, decay)
    if len(rewards) != 2:
        raise ValueError(f"reward has {len(rewards)} entries, but must have 2")
    share = probability("share", share)
    speed = share * rates[0], (1 - share) * rates[1]
    # A job either leaves first, or sees the other leave and is then served alone.
    return sum(
        rewards[job]
        * (speed[job] + speed[1 - job] * rates[job] / (rates[job] + decays[job]))
        / (sum(speed) + decays[job])
        for job in (0, 1)
    )


def _checked_batch(reward: Sequence[Number], rate: Sequence[Number], decay: Decay) -> list[list]:
    given = {"reward": reward, "rate": rate, "decay": decay}
    columns = checked_columns(given, positive=["rate", "decay"])
    return [[number("an entry", value) for value in column] for column in columns]
