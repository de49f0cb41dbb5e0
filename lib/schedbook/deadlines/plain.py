"""A queue with deadlines, in plain Python. This file defines the model.

A policy is a function that names the facts it wants about one waiting customer. It answers with a
key, and the smallest key is served first. It may also answer "wait" or "drop".
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from types import SimpleNamespace
from typing import Any

from schedbook._core.rules import Asker, Rule
from schedbook._core.scalars import one_of
from schedbook.deadlines import extras
from schedbook.deadlines.extras import Step
from schedbook.deadlines.extras import adaptive_lifo as adaptive_lifo
from schedbook.deadlines.extras import system_of as system_of


def ste(extinction: float) -> float:
    """Shortest time to extinction. Serve whoever would be lost first."""
    return extinction


def fcfs(position: int) -> float:
    """First come, first served."""
    return position


def lcfs(position: int) -> float:
    """Last come, first served."""
    return -position


def ldf(extinction: float) -> float:
    """Latest deadline first. Serve whoever can wait longest."""
    return -extinction


@dataclass(eq=False)
class Customer:
    position: int  # How many came before it.
    arrival: float
    service: float
    deadline: float  # Counted from its arrival.

    def __post_init__(self) -> None:
        self.extinction = self.arrival + self.deadline
        self.owed = self.service  # The service that it still needs.
        self.spells: list[list[float]] = []  # The [from, to] of each turn in service.
        self.finish = self.departure = inf

    def served(self, system: str) -> bool:
        return self.owed == 0 and (system == "start" or self.finish <= self.extinction)


def facts(customer: Customer, now: float, queue_length: int) -> dict[str, float]:
    """All that a policy may ask for."""
    return {
        "position": customer.position,
        "arrival": customer.arrival,
        "deadline": customer.deadline,
        "extinction": customer.extinction,
        "now": now,
        "queue_length": queue_length,  # How many are waiting, this one included.
        "attained": customer.service - customer.owed,
        "service": customer.service,  # A policy that looks at this is outside the theorems.
    }


def choose(ask: Asker, waiting: list[Customer], free: int, now: float) -> list[Customer]:
    """Take customers out of `waiting` for the free servers, asking afresh for each server."""
    chosen: list[Customer] = []
    while waiting and len(chosen) < free:
        answer = {one: ask(facts(one, now, len(waiting))) for one in waiting}
        if dropped := [one for one in waiting if answer[one] == "drop"]:
            dropped[0].departure = now
            waiting.remove(dropped[0])
        elif willing := [one for one in waiting if answer[one] != "wait"]:
            chosen.append(min(willing, key=lambda one: (answer[one], one.position)))
            waiting.remove(chosen[-1])
        else:
            break
    return chosen


def begin(chosen: list[Customer], now: float) -> list[Customer]:
    """Start a spell of service for each, unless it simply carries on."""
    for one in chosen:
        if not (one.spells and one.spells[-1][1] == now):
            one.finish = now + one.owed
            one.spells.append([now, now])
    return chosen


def complete(serving: list[Customer], now: float) -> list[Customer]:
    """Bring the service up to date, and return those who need more."""
    for one in serving:
        one.owed, one.spells[-1][1] = one.finish - now, now
        if one.owed == 0:
            one.departure = now
    return [one for one in serving if one.owed > 0]


def expire(customers: list[Customer], now: float) -> list[Customer]:
    """Lose those whose time is up, and return the rest."""
    for one in customers:
        if one.extinction <= now:
            one.departure = now
    return [one for one in customers if one.extinction > now]


def next_event(
    now: float, arrival: float, waiting: list[Customer], serving: list[Customer], system: str
) -> float:
    """The time of the next arrival, completion or extinction."""
    at_risk = waiting if system == "start" else waiting + serving
    return min([arrival, *(one.finish for one in serving), *(one.extinction for one in at_risk)])


def run(
    customers: Iterable[Customer],
    policy: Rule,
    system: str,
    servers: int,
    choose: Step = choose,
    next_event: Step = next_event,
) -> Iterator[Customer]:
    """Jump from event to event. Take customers in order of arrival, yield them as they go."""
    ask, coming = Asker(policy, FACTS, WORDS), iter(customers)
    waiting: list[Customer] = []
    serving: list[Customer] = []
    newcomer = next(coming, None)
    now = newcomer.arrival if newcomer else inf
    while now < inf:
        # 1. Who has come, who has finished, and who has run out of time?
        while newcomer and newcomer.arrival <= now:
            waiting.append(newcomer)
            newcomer = next(coming, None)
        present = waiting + serving
        serving = complete(serving, now)
        if system in ("end", "preempt"):  # Service is cut off at the extinction time.
            waiting, serving = expire(waiting, now), expire(serving, now)

        # 2. Fill the free servers.
        if system == "preempt":  # Nobody keeps a server by right.
            waiting, serving = sorted(waiting + serving, key=lambda one: one.position), []
        serving += begin(choose(ask, waiting, servers - len(serving), now), now)
        if system == "start":  # Lose those who could still have started just now.
            waiting = expire(waiting, now)

        # 3. See off those who have gone, and move on.
        yield from (one for one in present if one.departure <= now)
        now = next_event(now, newcomer.arrival if newcomer else inf, waiting, serving, system)
    yield from waiting  # They were told to wait, and never give up.


FACTS, WORDS = tuple(facts(Customer(0, 0, 0, 0), 0, 0)), ("wait", "drop")
edf, fifo, lifo = ste, fcfs, lcfs
RULES: dict[str, Rule] = dict(ste=ste, fcfs=fcfs, lcfs=lcfs, ldf=ldf)
POLICIES = tuple(RULES)
RULES.update(adaptive_lifo=adaptive_lifo, edf=edf, fifo=fifo, lifo=lifo, lifo_pr=lifo)


def rule_of(policy: str | Rule) -> Rule:
    """Return the function that a policy's name stands for."""
    return policy if callable(policy) else RULES[one_of("policy", policy, RULES)]


def replay(
    arrival: Iterable[float],
    service: Iterable[float],
    deadline: Iterable[float],
    *,
    servers: int,
    policy: str | Rule,
    system: str | None = None,
    preemptive: bool | None = None,
    **options: Any,
) -> SimpleNamespace:
    """Run customers, and report on them in the same order. `options` go to `extras.varied`.

    >>> replay([0, 1, 2], [3, 3, 3], [0, 9, 1], servers=1, policy=ste, system="start").start
    [0, 6, 3]
    """
    system = system_of(system, preemptive, extras.ALL_SYSTEMS)
    rows = extras.by_arrival(arrival, service, deadline, servers)
    customers = {job: Customer(position, *rows[job]) for position, job in enumerate(rows)}
    steps = extras.varied(choose, next_event, system, **options)
    list(run(customers.values(), rule_of(policy), system, servers, *steps))
    return extras.report(customers, system)
