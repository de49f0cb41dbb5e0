"""The long-run fraction served in the two classical queues with Poisson arrivals."""

import math

import numpy as np

from schedbook._core.inputs import amount, count
from schedbook.deadlines.extras import system_of

MOST_STATES = 10**7


def erlang_a(
    arrival_rate: float,
    *,
    servers: int,
    mean_deadline: float,
    system: str | None = None,
    preemptive: bool | None = None,
    service_rate: float = 1,
) -> float:
    """The fraction served when service times and deadlines are both exponential.

    It holds for any non-idling policy that ignores deadlines, such as FCFS or LCFS, since the
    number present is then a birth-and-death chain. It does not hold for STE.

    >>> round(erlang_a(2, servers=2, mean_deadline=1, system="start"), 4)
    0.7293
    """
    from scipy import special

    system = system_of(system, preemptive)
    arrivals, service = _rates(arrival_rate, service_rate)
    servers, patience = count("servers", servers, least=1), mean_deadline
    patience = amount("mean_deadline", patience, positive=True)
    # Past this many customers deaths outpace births, and the tail dies like a Poisson one.
    likely = servers + arrivals * patience
    present = np.arange(_states(likely + 12 * math.sqrt(likely) + 60))
    busy = np.minimum(present, servers)
    at_risk = present - busy if system == "start" else present
    deaths = service * busy + at_risk / patience
    chances = special.softmax(np.append(0, np.cumsum(np.log(arrivals / deaths[1:]))))
    return float(service * (chances @ busy) / arrivals)


def barrer(
    arrival_rate: float,
    *,
    servers: int,
    deadline: float,
    system: str | None = None,
    preemptive: bool | None = None,
    service_rate: float = 1,
) -> float:
    """Barrer's fraction served, for exponential service and one constant deadline.

    It holds for FCFS, and so for STE, which is then the same policy. With deadlines to the end of
    service it is for one server.

    >>> round(barrer(2, servers=2, deadline=1, system="start") * 9, 9)
    7.0
    """
    from scipy import special

    system = system_of(system, preemptive)
    arrivals, service = _rates(arrival_rate, service_rate)
    servers, deadline = count("servers", servers, least=1), amount("deadline", deadline)
    growth = (arrivals - servers * service) * deadline
    # The logarithm of the integral of exp((arrivals - capacity) * wait) up to the deadline.
    with np.errstate(divide="ignore"):
        log_integral = max(growth, 0) + np.log(deadline * special.exprel(-abs(growth)))
    if system != "start":
        if servers != 1:
            raise ValueError(f"servers is {servers}, but must be 1 when system is {system!r}")
        return float(special.expit(math.log(service) + log_integral - growth))
    busy = np.arange(_states(servers))
    no_wait = busy * math.log(arrivals / service) - special.gammaln(busy + 1)
    all_busy = math.log(arrivals) + no_wait[-1]
    in_time = special.logsumexp(np.append(no_wait, all_busy + log_integral))
    too_late = all_busy + growth - math.log(servers * service)
    return float(special.expit(in_time - too_late))


def _rates(arrival_rate: float, service_rate: float) -> tuple[float, float]:
    return (
        amount("arrival_rate", arrival_rate, positive=True),
        amount("service_rate", service_rate, positive=True),
    )


def _states(needed: float) -> int:
    if needed > MOST_STATES:
        raise ValueError(f"the formula needs {needed:.3g} states, but the limit is {MOST_STATES:,}")
    return int(needed)
