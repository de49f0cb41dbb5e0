"""A rule against the best policy for customers with deadlines."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from schedbook._core.rules import Rule
from schedbook._core.scalars import count
from schedbook._core.vocabulary import policy_name
from schedbook.challenge.results import Challenge, judged
from schedbook.deadlines import POLICIES, Grid, plain
from schedbook.playground.deadlines import Deadlines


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
    policy = policy if callable(policy) else policy_name(policy, POLICIES)
    jobs = count("jobs", servers + 2 if jobs is None else jobs, least=servers + 1)
    grid = Grid(jobs, arrivals=arrivals, deadlines=deadlines)
    setting: dict[str, Any] = {"servers": servers, "p": p, "system": system}
    game, instances = Deadlines(policy, **setting), grid.instances()
    for each in game.rule, game.best:  # A grid shares its work among the instances.
        values = grid.values(policy=each, **setting).tolist()
        game.known |= {(case, each): value for case, value in zip(instances, values, strict=True)}
    return judged(game, instances)
