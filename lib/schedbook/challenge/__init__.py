"""A priority rule against the exact optimum, on every instance of a small grid.

The rule is the same plain function that the model's `replay` takes as `policy`. The result gives
the gap to the optimum, and draws the smallest instance on which the rule loses. A rule that never
loses on the grid may still lose beyond it.
"""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from schedbook._core.loss import Loss
from schedbook._core.rules import Rule
from schedbook._core.scalars import amount, count, fraction
from schedbook.challenge.results import Challenge, judged
from schedbook.deadlines import Grid, plain
from schedbook.playground.deadlines import Deadlines
from schedbook.playground.game import job_lists
from schedbook.playground.mapreduce import MapReduce
from schedbook.playground.rewards import Rewards

__all__ = ["Challenge", "Loss", "challenge_deadlines", "challenge_mapreduce", "challenge_rewards"]


def challenge_deadlines(
    policy: str | Rule,
    *,
    servers: int = 1,
    system: str | None = None,
    preemptive: bool | None = None,
    p: Fraction | float = Fraction(1, 2),
    jobs: int | None = None,
    arrivals: Sequence[int] = (0, 1, 2),
    deadlines: Sequence[int] = (0, 1, 2, 3, 4),
) -> Challenge:
    """Compare the expected number served with the optimum, in the slotted queue.

    The optimum is over the class in which the paper shows STE to be the best: all policies under
    ``"preempt"``, and otherwise those that never idle. A rule that waits or drops is outside
    that class, and may have `wins`.

    Parameters
    ----------
    policy, servers, system, preemptive
        As in `deadlines.replay` with ``tick=1``, so the rule is read in every slot. It may not ask
        for `service`. By default, deadlines are to the start of service.
    p
        The chance that a slot of service finishes a customer.
    jobs, arrivals, deadlines
        The most customers in an instance, by default two more than the servers, and the whole
        numbers that they may have. The limits are those of `deadlines.Grid`.

    Examples
    --------
    >>> challenge_deadlines("lcfs", system="end").smallest
    Loss(jobs=((0, 1), (0, 2)), value=Fraction(3, 4), optimum=Fraction(1, 1))
    """
    servers = count("servers", servers, least=1)
    neither = system is None and preemptive is None
    system = "start" if neither else plain.system_of(system, preemptive)
    jobs = count("jobs", servers + 2 if jobs is None else jobs, least=servers + 1)
    grid = Grid(jobs, arrivals=arrivals, deadlines=deadlines)
    setting: dict[str, Any] = {"servers": servers, "p": p, "system": system}
    game, instances = Deadlines(policy, **setting), grid.instances()
    for each in game.rule, game.best:  # A grid shares its work among the instances.
        values = grid.values(policy=each, **setting).tolist()
        game.known |= {(case, each): value for case, value in zip(instances, values, strict=True)}
    return judged(game, instances)


def challenge_mapreduce(
    policy: str | Rule,
    *,
    machines: int = 2,
    preemptive: bool = True,
    jobs: int = 3,
    arrivals: Sequence[int] = (1, 2),
    maps: Sequence[int] = (1, 2, 3),
    reduces: Sequence[int] = (1, 3),
) -> Challenge:
    """Compare the total flow time with that of the best schedule, which knows the future.

    The paper promises optimality only in the limit of many machines, so expect every rule to lose
    somewhere. What tells rules apart is the size of the gap.

    Parameters
    ----------
    policy, machines
        As in `mapreduce.replay`. The rule must serve every job in the end.
    preemptive
        If false, a job's reduce work is one task, which keeps its machine until it is done.
    jobs, arrivals, maps, reduces
        The most jobs in an instance, and the whole numbers up to 12 that they may have. The limits
        are 20,000 instances, and two million moves in the search.

    Examples
    --------
    >>> challenge_mapreduce("fifo", jobs=2).smallest
    Loss(jobs=((1, 1, 3), (1, 1, 1)), value=Fraction(6, 1), optimum=Fraction(5, 1))
    """
    game = MapReduce(policy, machines, preemptive)
    kinds = list(filter(any, itertools.product(_whole("maps", maps), _whole("reduces", reduces))))
    times = _whole("arrivals", arrivals, least=1)
    return judged(game, job_lists("jobs", jobs, times, kinds, limit=20_000))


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
    discount, times = _fraction("discount", discount, below=1), _whole("arrivals", arrivals)
    kinds = itertools.product(
        sorted({_fraction("rewards", reward) for reward in rewards}),
        sorted({_fraction("rates", rate, below=1) for rate in rates}),
    )
    game = Rewards(policy, preemptive, discount, slots=times[-1] + 3)
    return judged(game, job_lists("jobs", jobs, times, list(kinds), limit=5_000))


def _fraction(name: str, value: Fraction | float, below: float = math.inf) -> Fraction:
    if not amount(name, value, positive=True) < below:
        raise ValueError(f"{name} has the value {value}, but it must be below {below}")
    return fraction(value)


def _whole(name: str, values: Sequence[int], least: int = 0) -> list[int]:
    distinct = sorted({count(f"{name}[{place}]", value) for place, value in enumerate(values)})
    if not distinct or distinct[0] < least or distinct[-1] > 12:
        raise ValueError(f"{name} must hold at least one number, and all from {least} to 12")
    return distinct
