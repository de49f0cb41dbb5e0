"""What theory predicts for Poisson arrivals: in the steady state, and in overload."""

import math

import numpy as np

from schedbook._core.inputs import Floats, amount
from schedbook._core.rules import Rule
from schedbook.rewards._kernels.phases import delay_exponent
from schedbook.rewards.proofs.layers import greedy_reward_rate
from schedbook.rewards.simulation import POLICIES, built_in
from schedbook.rewards.workloads import Workload, finite_atoms, finite_mean


def mean_reward(workload: Workload, *, policy: str | Rule, decay: float) -> float:
    """Return the long-run reward per arriving job, at any load.

    Multiply by the arrival rate for the reward per unit of time. From load 1 on, FIFO and
    processor sharing earn 0.

    Parameters
    ----------
    workload
        Its rate is a number or a discrete distribution. For greedy so is its reward, which may
        also be uniform. The other policies take any reward.
    policy
        A built-in rule, or its name. Greedy's value solves a differential equation, to about 1e-8
        of the largest ``reward * rate / arrival_rate``. The others are accurate to about 1e-10.
    decay
        The rate at which rewards decay.

    Examples
    --------
    >>> workload = Workload(arrival_rate=1, rate=2)
    >>> [round(mean_reward(workload, policy=policy, decay=1), 4) for policy in POLICIES]
    [0.5858, 0.5858, 0.537, 0.5]
    """
    policy = built_in(policy, POLICIES)
    decay = amount("decay", decay, positive=True)
    inflow, rates = _classes(workload)
    if policy == "greedy":
        return greedy_reward_rate(inflow, rates, workload.reward, decay) / float(inflow.sum())
    reward = finite_mean("reward", workload.reward)
    if policy == "lifo_pr":
        discount = rates / (rates + delay_exponent(inflow, rates, decay))
    elif _idle(inflow, rates) <= 0:
        return 0.0
    elif policy == "fifo":
        discount = _fifo_wait_transform(inflow, rates, decay) * rates / (rates + decay)
    else:
        discount = _ps_discount(inflow, rates, decay)
    return float(reward * np.average(discount, weights=inflow))


def sojourn_variance(workload: Workload, *, policy: str | Rule) -> float:
    """Return the steady-state variance of the sojourn time under fifo, lifo_pr or ps.

    The workload's rate is a number or a discrete distribution. From load 1 on, the variance is
    infinite. We have no formula for greedy.

    Examples
    --------
    >>> sojourn_variance(Workload(arrival_rate=1, rate=2), policy="lifo_pr")
    3.0
    """
    policy = built_in(policy, ("lifo_pr", "ps", "fifo"))
    inflow, rates = _classes(workload)
    arrival_rate, idle = inflow.sum(), _idle(inflow, rates)
    if idle <= 0:
        return np.inf
    first, second, third = np.average([1 / rates, 2 / rates**2, 6 / rates**3], 1, inflow)
    size_variance = second - first**2
    if policy == "lifo_pr":  # A sojourn is a busy period.
        return float(second / idle**3 - (first / idle) ** 2)
    if policy == "fifo":
        wait = arrival_rate * second / (2 * idle)
        return float(wait**2 + arrival_rate * third / (3 * idle) + size_variance)
    # Given size x, the sojourn has mean x / idle, and variance 2 / idle^2 times the integral
    # of (x - u) P(FIFO wait > u) from 0 to x.
    waits = np.array([_fifo_wait_transform(inflow, rates, rate) for rate in rates])
    return float((2 * np.average((1 - waits) / rates**2, weights=inflow) + size_variance) / idle**2)


def lifo_pr_reward_rate(*, arrival_rate: float, rate: float, decay: float) -> float:
    """Return LIFO-PR's exact reward per unit of time, at any load, if every reward is 1.

    It is the smaller root of V = λμ / (λ + μ + c - V).

    >>> round(lifo_pr_reward_rate(arrival_rate=200, rate=100, decay=1), 1)
    99.0
    """
    _check_positive(arrival_rate=arrival_rate, rate=rate, decay=decay)
    # The usual form of the root subtracts nearly equal numbers at high load.
    root = math.sqrt((arrival_rate - rate) ** 2 + decay * (decay + 2 * (arrival_rate + rate)))
    return 2 * arrival_rate * rate / (arrival_rate + rate + decay + root)


def printed_reward_rate(*, arrival_rate: float, rate: float, decay: float) -> float:
    """Return the paper's rate for LIFO-PR at high load, λμ / (λ + μ + c).

    It counts only the jobs that are never preempted, so it is a lower bound.

    >>> round(printed_reward_rate(arrival_rate=200, rate=100, decay=1), 1)
    66.4
    """
    _check_positive(arrival_rate=arrival_rate, rate=rate, decay=decay)
    return arrival_rate * rate / (arrival_rate + rate + decay)


def fifo_lifetime_reward(*, arrival_rate: float, rate: float, decay: float) -> float:
    """Return all that FIFO ever earns on average from an empty start, λμ / (c (λ - μ)).

    It is infinite unless the load exceeds 1.

    >>> fifo_lifetime_reward(arrival_rate=110, rate=100, decay=1)
    1100.0
    """
    _check_positive(arrival_rate=arrival_rate, rate=rate, decay=decay)
    if arrival_rate <= rate:
        return math.inf
    return arrival_rate * rate / (decay * (arrival_rate - rate))


def _check_positive(**values: float) -> None:
    for name, value in values.items():
        amount(name, value, positive=True)


def _classes(workload: Workload) -> tuple[Floats, Floats]:
    """Return the arrival rate and the service rate of each class of job."""
    rates, chances = finite_atoms("rate", workload.rate, positive=True)
    return amount("arrival_rate", workload.arrival_rate, positive=True) * chances, rates


def _idle(inflow: Floats, rates: Floats) -> float:
    """Return 1 - load, and 0 where only rounding keeps the load from 1."""
    idle = float(1 - np.sum(inflow / rates))
    return idle if idle > 1e-14 else 0.0


def _fifo_wait_transform(inflow: Floats, rates: Floats, decay: float) -> float:
    """Return E[exp(-decay * wait)], by the Pollaczek-Khinchine formula."""
    return float(_idle(inflow, rates) / (1 - np.sum(inflow / (rates + decay))))


def _ps_discount(inflow: Floats, rates: Floats, decay: float) -> Floats:
    """Return E[exp(-decay * sojourn)] for each class under processor sharing.

    Measured in the service x that one job has had, the others form a branching process. Its
    Riccati equations become linear in u and y, which all start at 1:

        u' = (decay + sum(inflow)) u - inflow . y,    y' = rates (u - y).

    A job of size x is then discounted by (1 - load) / (u - (inflow / rates) . y).
    """
    system = np.diag(np.append(decay + inflow.sum(), -rates))
    system[0, 1:], system[1:, 0] = -inflow, rates
    growth, modes = (part.real for part in np.linalg.eig(system))
    weight = (np.append(1, -inflow / rates) @ modes) * np.linalg.solve(modes, np.ones(len(modes)))
    # Over the logarithm of the size the integrand is smooth and dies at both ends, so the
    # trapezoid rule converges geometrically.
    spacing, top = 0.1, growth.max()
    size = np.exp(np.arange(-40 - np.log(rates.max() + top), 4 - np.log(rates.min()), spacing))
    denominator = weight @ np.exp(np.outer(growth - top, size))  # Scaled, against overflow.
    discount = _idle(inflow, rates) * np.exp(-top * size) / denominator
    return spacing * rates * (np.exp(-np.outer(rates, size)) @ (size * discount))
