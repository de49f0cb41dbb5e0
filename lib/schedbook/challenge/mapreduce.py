"""A rule against the best MapReduce schedule."""

import itertools
from collections.abc import Sequence

from schedbook._core.rules import Rule
from schedbook._core.vocabulary import policy_name
from schedbook.challenge.results import Challenge, grid_values, judged
from schedbook.mapreduce import POLICIES
from schedbook.playground.game import job_lists
from schedbook.playground.mapreduce import MapReduce

MOST_INSTANCES = 20_000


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
    policy = policy if callable(policy) else policy_name(policy, POLICIES)
    game = MapReduce(policy, machines, preemptive)
    kinds = itertools.product(
        grid_values("maps", maps, least=0, most=12),
        grid_values("reduces", reduces, least=0, most=12),
    )
    times = grid_values("arrivals", arrivals, least=1, most=12)
    instances = job_lists("jobs", jobs, times, list(filter(any, kinds)), limit=MOST_INSTANCES)
    return judged(game, instances)
