"""A rule against the best policy for jobs whose rewards decay."""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction

from schedbook._core.rules import Rule
from schedbook._core.scalars import amount, fraction
from schedbook._core.vocabulary import policy_name
from schedbook.challenge.results import Challenge, grid_values, judged
from schedbook.playground.game import job_lists
from schedbook.playground.rewards import Rewards
from schedbook.rewards import POLICIES

MOST_INSTANCES = 5_000

_SLOTS_AFTER_LAST_ARRIVAL = 3


def challenge_rewards(
    policy: str | Rule,
    *,
    discount: Fraction | float = Fraction(3, 4),
    preemptive: bool = True,
    jobs: int = 3,
    arrivals: Sequence[int] = (0, 1, 3),
    rewards: Sequence[Fraction | float] = (1, 3),
    rates: Sequence[Fraction | float] = (Fraction(1, 4), Fraction(2, 3)),
) -> Challenge:
    """Compare the expected reward with the optimum over all policies, in the slotted model.

    A job's rate is its chance of finishing in a slot of service. Rewards count until three slots
    after the latest of `arrivals`.

    Parameters
    ----------
    policy, preemptive
        As in `rewards.replay`. A slot goes to one job and has no known outcome, so a rule may not
        share the server, as ``"ps"`` does, nor ask for `size`.
    discount
        The share of a reward that survives a slot. The rule sees ``decay = -log(discount)``.
    jobs, arrivals, rewards, rates
        The most jobs in an instance, and the values that they may have. Arrivals are whole numbers
        up to 12, and rates lie between 0 and 1. The limit is 5,000 instances.

    Examples
    --------
    >>> challenge_rewards("greedy", jobs=2)
    The rule attains the optimum on all 48 instances.
    """
    policy = policy if callable(policy) else policy_name(policy, POLICIES)
    discount = _fraction("discount", discount, below=1)
    times = grid_values("arrivals", arrivals, least=0, most=12)
    kinds = itertools.product(
        sorted({_fraction("rewards", reward) for reward in rewards}),
        sorted({_fraction("rates", rate, below=1) for rate in rates}),
    )
    game = Rewards(policy, preemptive, discount, slots=times[-1] + _SLOTS_AFTER_LAST_ARRIVAL)
    return judged(game, job_lists("jobs", jobs, times, list(kinds), limit=MOST_INSTANCES))


def _fraction(name: str, value: Fraction | float, below: float = math.inf) -> Fraction:
    if not amount(name, value, positive=True) < below:
        raise ValueError(f"{name} has the value {value}, but it must be below {below}")
    return fraction(value)
