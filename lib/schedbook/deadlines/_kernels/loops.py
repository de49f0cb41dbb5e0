"""The compiled event loops. Each takes checked customers in order of arrival.

At one instant the order is: completions, all arrivals, expiries, dispatch. With deadlines to the
start of service, expiries come after the dispatch instead.

A loop handles the instants from `now` up to but excluding `until`, so that a long queue can be run
in blocks. Losing a waiting customer is no event: it is noticed when the customer is next looked at.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from schedbook._core.compiled import kernel
from schedbook._core.heap import pop, push
from schedbook._core.inputs import Floats, Integers
from schedbook.deadlines._kernels.upkeep import occupy, purge

Flags = NDArray[np.bool_]

# A heap is cleared of stale entries whenever it has doubled and grown by this many.
_SLACK = 64


@kernel
def serve_oldest(
    arrival: Floats, service: Floats, deadline: Floats, aborts: bool, free: Floats
) -> tuple[Flags, Floats, Floats]:
    """Return served, start and departure under FCFS, which settles each fate on arrival."""
    count = len(arrival)
    served, start, departure = np.zeros(count, np.bool_), np.empty(count), np.empty(count)
    for customer in range(count):
        now, extinction = max(arrival[customer], free[0]), arrival[customer] + deadline[customer]
        if _too_late(now, extinction, aborts):
            start[customer], departure[customer] = np.nan, extinction
            continue
        finish = now + service[customer]
        served[customer] = not aborts or finish <= extinction
        start[customer], departure[customer] = now, min(finish, extinction) if aborts else finish
        occupy(free, departure[customer])
    return served, start, departure


@kernel
def serve_by_priority(
    arrival: Floats,
    service: Floats,
    extinction: Floats,
    key: Floats,
    aborts: bool,
    free: Floats,
    spare: Floats,
    urgent: float,
    now: float,
    until: float,
) -> tuple[Flags, Floats, Floats]:
    """Return served, start and departure without preemption.

    `free` holds the latest leaving times so far, one per server. Unless it is empty, `spare` does
    the same for the servers not held in reserve, so ``spare[0]`` is when one of those comes free.
    """
    count = len(arrival)
    served, start, departure = np.zeros(count, np.bool_), np.full(count, np.nan), extinction.copy()
    keys, queue = np.empty(count), np.empty(count, np.int64)
    waiting, crowded, newcomer = 0, _SLACK, 0
    while waiting or newcomer < count:
        now = max(now, free[0])
        if not waiting:
            now = max(now, arrival[newcomer])
        if now >= until:
            break
        while newcomer < count and arrival[newcomer] <= now:
            push(keys, queue, waiting, key[newcomer], newcomer)
            waiting, newcomer = waiting + 1, newcomer + 1
        customer = queue[0]
        if not _too_late(now, extinction[customer], aborts):
            if len(spare):
                allowed = min(spare[0], extinction[customer] - urgent)
                if now < allowed:
                    now = min(allowed, arrival[newcomer]) if newcomer < count else allowed
                    continue
            finish = now + service[customer]
            served[customer] = not aborts or finish <= extinction[customer]
            stop = min(finish, extinction[customer]) if aborts else finish
            start[customer], departure[customer] = now, stop
            occupy(free, stop)
            if len(spare) and stop > spare[0]:
                occupy(spare, stop)
        pop(keys, queue, waiting)
        waiting -= 1
        if waiting > crowded:
            waiting = purge(keys, queue, waiting, extinction, now)
            crowded = 2 * waiting + _SLACK
    return served, start, departure


@kernel
def serve_either_end(
    arrival: Floats, service: Floats, threshold: float, free: Floats, now: float, until: float
) -> Floats:
    """Return each start under adaptive LIFO when nobody leaves the queue."""
    count = len(arrival)
    start, queue = np.full(count, np.nan), np.empty(count, np.int64)
    head, tail, newcomer = 0, 0, 0  # Those waiting are queue[head:tail], the oldest first.
    for _ in range(count):
        now = max(now, free[0])
        if head == tail:
            now = max(now, arrival[newcomer])
        if now >= until:
            break
        while newcomer < count and arrival[newcomer] <= now:
            queue[tail], tail, newcomer = newcomer, tail + 1, newcomer + 1
        if tail - head > threshold:
            customer, tail = queue[tail - 1], tail - 1
        else:
            customer, head = queue[head], head + 1
        start[customer] = now
        occupy(free, now + service[customer])
    return start


@kernel
def serve_preemptively(
    arrival: Floats,
    service: Floats,
    extinction: Floats,
    key: Floats,
    shifts: Floats,
    on_duty: Integers,
    record: bool,
    now: float,
    until: float,
) -> tuple[Flags, Floats, Floats, Floats, Floats]:
    """Return served, start, departure, the service still owed, and rows of (customer, from, to).

    There are ``on_duty[k]`` servers from time ``shifts[k]``. The first shift starts at time 0.
    """
    count = len(arrival)
    served, start, departure = np.zeros(count, np.bool_), np.full(count, np.nan), extinction.copy()
    owed, since = service.copy(), np.full(count, np.nan)  # `since` is NaN when not in service.
    keys, queue = np.empty(count), np.empty(count, np.int64)
    # Two heaps of those in service: the next to stop, and the least favoured. The first has a
    # sentinel, and both may hold stale entries.
    stops, worst = [(np.inf, 0)], [(0.0, 0) for _ in range(0)]
    spells = [(0.0, 0.0, 0.0) for _ in range(0)]
    waiting, crowded, newcomer, busy, shift, servers = 0, _SLACK, 0, 0, 0, 0
    while now < until:
        while stops[0][0] <= now:
            customer = heapq.heappop(stops)[1]
            finish = since[customer] + owed[customer]
            if np.isnan(finish) or now < min(finish, extinction[customer]):
                continue
            if record:
                spells.append((float(customer), since[customer], now))
            served[customer], departure[customer] = finish <= now, now
            owed[customer], since[customer], busy = finish - now, np.nan, busy - 1
        while newcomer < count and arrival[newcomer] <= now:
            push(keys, queue, waiting, key[newcomer], newcomer)
            waiting, newcomer = waiting + 1, newcomer + 1
        while shift < len(shifts) and shifts[shift] <= now:
            servers, shift = on_duty[shift], shift + 1

        while True:
            while waiting and extinction[queue[0]] <= now:
                pop(keys, queue, waiting)
                waiting -= 1
            while len(worst) and np.isnan(since[-worst[0][1]]):
                heapq.heappop(worst)
            if waiting and busy < servers:
                customer = queue[0]
                pop(keys, queue, waiting)
                since[customer], waiting, busy = now, waiting - 1, busy + 1
                if np.isnan(start[customer]):
                    start[customer] = now
                heapq.heappush(stops, (min(now + owed[customer], extinction[customer]), customer))
                heapq.heappush(worst, (-key[customer], -customer))
            elif busy > servers or (busy and waiting and (-keys[0], -queue[0]) > worst[0]):
                customer = -heapq.heappop(worst)[1]
                if record:
                    spells.append((float(customer), since[customer], now))
                owed[customer] = since[customer] + owed[customer] - now
                push(keys, queue, waiting, key[customer], customer)
                since[customer], waiting, busy = np.nan, waiting + 1, busy - 1
            else:
                break

        if waiting > crowded:
            waiting = purge(keys, queue, waiting, extinction, now)
            crowded = 2 * waiting + _SLACK
        if len(worst) > 2 * busy + _SLACK:
            worst = [entry for entry in worst if not np.isnan(since[-entry[1]])]
            heapq.heapify(worst)
        now = stops[0][0]
        if newcomer < count:
            now = min(now, arrival[newcomer])
        if shift < len(shifts):
            now = min(now, shifts[shift])

    # Settle with those still in service. One who finishes just then must not be carried over.
    for _, negated in worst:
        finish = since[-negated] + owed[-negated]
        if not np.isnan(finish):
            served[-negated], owed[-negated] = finish <= until, finish - until
    table = np.empty((len(spells), 3))
    for row, spell in enumerate(spells):
        table[row, 0], table[row, 1], table[row, 2] = spell
    return served, start, departure, owed, table


@kernel
def _too_late(now: float, extinction: float, aborts: bool) -> bool:
    return now >= extinction if aborts else now > extinction
