"""With one service rate, every policy that never idles may be given the same departure times."""

import heapq
from itertools import pairwise

import numpy as np

from schedbook._core.inputs import Floats
from schedbook._core.rules import Rule
from schedbook.rewards._kernels.priority import keys_of
from schedbook.rewards.simulation import built_in, replay
from schedbook.rewards.workloads import Jobs


def sojourns_on_shared_departures(jobs: Jobs, *, policy: str | Rule, decay: float) -> Floats:
    """Give each of FIFO's departure times to the job that `policy` prefers among those present.

    The jobs are in order of arrival, and `policy` is greedy, lifo_pr or fifo. The sojourns come
    in order of departure.

    >>> jobs = Jobs([0, 1], [2, 3], [1, 1], [1, 1])
    >>> sojourns_on_shared_departures(jobs, policy="lifo_pr", decay=1)
    array([1., 5.])
    """
    name = built_in(policy, ("greedy", "lifo_pr", "fifo"))
    departures = replay(*jobs, policy="fifo", decay=decay).departure
    arrival, _, reward, rate = np.array(jobs, dtype=np.float64)
    if (np.diff(arrival) < 0).any():
        raise ValueError("jobs must be in order of arrival")
    keys = keys_of(name, arrival, reward, rate, np.full(len(rate), decay))[0].tolist()
    present: list[tuple[float, int]] = []
    leavers = []
    for before, now in pairwise([0, *np.searchsorted(arrival, departures, side="right").tolist()]):
        for job in range(before, now):
            heapq.heappush(present, (keys[job], -job))
        leavers.append(-heapq.heappop(present)[1])
    return departures - arrival[leavers]
