"""Exact solvers for a batch, in the standard library alone.

A *batch* is a set of jobs with exponential sizes, all present, with no more to come. A job's
`reward` is what it is worth now.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from schedbook._core.scalars import amount, same_length
from schedbook.rewards.extras import Number, number, probability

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
    # A subset is a bit mask. What its last job earns does not depend on the order of the others.
    discount = {each: _subset_discounts(rates, each) for each in set(decays)}
    tables = [discount[each] for each in decays]
    best: list[tuple[Number, tuple[int, ...]]] = [(0, ())]
    for subset in range(1, 1 << len(rewards)):
        value, last = max(
            (best[subset ^ (1 << job)][0] + rewards[job] * tables[job][subset], job)
            for job in range(len(rewards))
            if subset >> job & 1
        )
        best.append((value, (*best[subset ^ (1 << last)][1], last)))
    return best[-1]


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


def _subset_discounts(rates: list[Number], decay: Number) -> list[Number]:
    discounts: list[Number] = [1]
    for rate in rates:
        factor = rate / (rate + decay)
        discounts += [discount * factor for discount in discounts]
    return discounts


def _checked_batch(
    reward: Sequence[Number], rate: Sequence[Number], decay: Decay
) -> tuple[list[Number], list[Number], list[Number]]:
    rewards, rates = _amounts("reward", reward), _amounts("rate", rate, positive=True)
    if isinstance(decay, Iterable):
        decays = _amounts("decay", decay, positive=True)
    else:
        amount("decay", decay, positive=True)
        decays = [number("decay", decay)] * len(rewards)
    same_length(reward=rewards, rate=rates, decay=decays)
    return rewards, rates, decays


def _amounts(name: str, values: Any, *, positive: bool = False) -> list[Number]:
    """Return a list of non-negative numbers, or name the first bad entry."""
    if not isinstance(values, Iterable):
        raise ValueError(f"{name} is {values!r}, but must be a list of numbers")
    checked = []
    for place, value in enumerate(values):
        amount(f"{name}[{place}]", value, positive=positive)
        checked.append(number(name, value))
    return checked
