"""Steady-state estimates from whole busy cycles, which need no warm-up.

The queue starts afresh whenever a job finds it empty, and those moments are the same under
every policy that does not idle. So the cycles are independent, and the first is like any other.
"""

from typing import NamedTuple

import numpy as np

from schedbook._core import inputs
from schedbook._core.inputs import Integers, Seed
from schedbook._core.rules import Rule
from schedbook._core.sampling import Distribution
from schedbook.rewards._kernels import suited
from schedbook.rewards._kernels.priority import serve_oldest
from schedbook.rewards.simulation import replay
from schedbook.rewards.workloads import Jobs, Workload

MOST_EXTRA_JOBS = 4_000_000


class SteadyState(NamedTuple):
    """Estimates from one run. Take intervals from independent runs."""

    mean_reward: float
    mean_sojourn: float
    sojourn_variance: float


def cycle_numbers(jobs: Jobs) -> Integers:
    """Return the busy cycle, counted from 0, that each job belongs to.

    >>> cycle_numbers(Jobs([0, 1, 5], [2, 2, 1], [1, 1, 1], [1, 1, 1]))
    array([0, 0, 1])
    """
    arrival, size = inputs.amounts("arrival", jobs.arrival), inputs.amounts("size", jobs.size)
    cycle = np.zeros(inputs.same_length(arrival=arrival, size=size), dtype=np.int64)
    order = np.argsort(arrival, kind="stable")
    arrival, size = arrival[order], size[order]
    departure = suited(serve_oldest, arrival)(arrival, size)
    cycle[order[1:]] = np.cumsum(arrival[1:] >= departure[:-1])
    return cycle


def whole_cycles(
    workload: Workload, count: int, *, size_shape: Distribution | None = None, seed: Seed
) -> Jobs:
    """Draw `count` jobs, and then more until the cycle in progress ends. The load must be below 1.

    Dropping that cycle instead would bias every average, since the cycle that covers a given
    job tends to be a long one. Finishing it is a stopping rule, so by Wald's identity the mean
    total of any quantity over the mean number of jobs is exactly its steady-state value. What
    remains is the bias of a ratio, which is small once `count` is far above the length of the
    long cycles, about ``1 / (1 - load)**2``. At load 0.95 take 100,000 jobs or more.

    Examples
    --------
    >>> len(whole_cycles(Workload(1, 2), 100, seed=0).arrival) >= 100
    True
    """
    count = inputs.count("count", count, least=1)
    rng = inputs.generator_from(seed)
    extra = 1000 + count // 20
    jobs = workload.jobs(count + extra, size_shape=size_shape, seed=rng)
    while (cycle := cycle_numbers(jobs))[-1] == cycle[count - 1]:
        if extra > MOST_EXTRA_JOBS:
            raise ValueError(
                f"workload kept the server busy for {extra} more jobs, but its load must be below 1"
            )
        more = workload.jobs(3 * extra, size_shape=size_shape, seed=rng)
        more = more._replace(arrival=more.arrival + jobs.arrival[-1])
        jobs = Jobs(*map(np.concatenate, zip(jobs, more, strict=True)))
        extra *= 4
    end = np.searchsorted(cycle, cycle[count - 1], side="right")
    return Jobs(*(column[:end] for column in jobs))


def steady_state(
    jobs: Jobs, *, policy: str | Rule, decay: float, preemptive: bool = True
) -> SteadyState:
    """Estimate the reward per job and the sojourn's mean and variance, on jobs from `whole_cycles`.

    A sample variance falls short by the variance of the sample mean, which under FIFO is about
    ``4 / (count * (1 - load)**2)`` of the answer. The cycles give an estimate of that shortfall,
    and it is added back. A few long cycles dominate a variance, so its interval needs many runs.

    Examples
    --------
    >>> jobs = whole_cycles(Workload(arrival_rate=1, rate=2), 100_000, seed=0)
    >>> round(steady_state(jobs, policy="fifo", decay=1).mean_reward, 1)
    0.5
    """
    outcome = replay(*jobs, policy=policy, decay=decay, preemptive=preemptive)
    if not len(outcome.sojourn):
        raise ValueError("jobs is empty, but must hold at least one cycle")
    if np.isinf(outcome.sojourn).any():
        raise ValueError("policy leaves a job waiting for ever, so the queue has no steady state")
    mean = outcome.sojourn.mean()
    deviation = outcome.sojourn - mean
    by_cycle = np.bincount(cycle_numbers(jobs), weights=deviation)
    variance = np.mean(deviation**2) + np.sum(by_cycle**2) / len(deviation) ** 2
    return SteadyState(float(outcome.reward.mean()), float(mean), float(variance))
