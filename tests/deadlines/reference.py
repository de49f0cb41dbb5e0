"""The model rules in plain Python, with no heaps and no shortcuts."""

import functools
import itertools
import math
from fractions import Fraction


def priority(policy, arrival, deadline, place):
    extinction = arrival + deadline
    if callable(policy):
        return policy(arrival, deadline, extinction), arrival, place
    return {
        "ste": (extinction, arrival, place),
        "fcfs": (arrival, place),
        "lcfs": (-arrival, -place),
        "ldf": (-extinction, arrival, place),
    }[policy]


def simulate(
    arrival, service, deadline, *, servers, policy, system, reserve=0, urgent=0, vacations=()
):
    """Return the lists served, start, leave and work."""
    everyone = range(len(arrival))
    extinction = [arrival[i] + deadline[i] for i in everyone]
    key = [priority(policy, arrival[i], deadline[i], i) for i in everyone]
    served, start = [False] * len(arrival), [math.nan] * len(arrival)
    leave, owed = list(extinction), list(service)
    coming = sorted(everyone, key=lambda i: arrival[i], reverse=True)
    waiting, finish, now = [], {}, 0

    def stop(i):
        owed[i] = finish.pop(i) - now

    while coming or waiting or finish:
        for i in [i for i in finish if finish[i] == now]:
            stop(i)
            served[i], leave[i] = True, now
        while coming and arrival[coming[-1]] == now:
            waiting.append(coming.pop())
        if system != "start":
            waiting = [i for i in waiting if extinction[i] > now]
            for i in [i for i in finish if extinction[i] == now]:
                stop(i)
        if system == "preempt":
            for i in list(finish):
                stop(i)
                waiting.append(i)
        on_duty = servers - sum(begin <= now < end for begin, end in vacations)
        waiting.sort(key=lambda i: key[i])
        while waiting and len(finish) < on_duty:
            i = waiting[0]
            if on_duty - len(finish) <= reserve and now < extinction[i] - urgent:
                break
            finish[waiting.pop(0)] = now + owed[i]
            start[i] = now if math.isnan(start[i]) else start[i]
        waiting = [i for i in waiting if extinction[i] > now]

        times = [arrival[i] for i in coming[-1:]] + list(finish.values())
        times += [extinction[i] for i in waiting + list(finish)]
        times += [extinction[i] - urgent for i in waiting] + list(itertools.chain(*vacations))
        now = min((time for time in times if time > now), default=math.inf)
    return served, start, leave, [service[i] - owed[i] for i in everyone]


def optimum(customers, *, servers, p, policy, system, away=None):
    """The best expected number served in a class, by recursion over sets of named customers."""
    extinction = [arrival + deadline for arrival, deadline in customers]
    urgency = [priority("ste", *customer, i) for i, customer in enumerate(customers)]

    @functools.cache
    def value(now, used, running):
        if now > max(extinction):
            return Fraction(0)
        if system != "start":
            running = frozenset(i for i in running if extinction[i] > now)
        waiting = [
            i
            for i, (arrival, _) in enumerate(customers)
            if i not in used and arrival <= now <= extinction[i] - (system != "start")
        ]
        waiting.sort(key=lambda i: urgency[i])
        most = min(servers - (away or {}).get(now, 0) - len(running), len(waiting))
        return max(
            after_choice(now, used, running, frozenset(chosen))
            for size in ([most] if policy == "nonidling" else range(most + 1))
            for chosen in itertools.combinations(
                waiting[:size] if policy == "stei" else waiting, size
            )
        )

    def after_choice(now, used, running, chosen):
        busy, total = running | chosen, Fraction(0)
        for size in range(len(busy) + 1):
            for done in map(frozenset, itertools.combinations(busy, size)):
                if system == "preempt":
                    later = value(now + 1, used | done, frozenset())
                else:
                    later = value(now + 1, used | chosen, busy - done)
                gain = len(chosen) if system == "start" else size
                total += p**size * (1 - p) ** (len(busy) - size) * (gain + later)
        return total

    return value(0, frozenset(), frozenset())
