"""The compiled event loops. Each takes checked customers in order of arrival.

At one instant the order is: completions, all arrivals, expiries, dispatch. With deadlines to the
start of service, expiries come after the dispatch instead.

A loop stops before `until`, so that a long queue can be run in blocks. Losing a waiting customer is
no event: it is noticed when the customer is next looked at. One whose key is NaN is dropped as soon
as there is a server to fill.
"""

import heapq

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.heap import pop, push
from schedbook._core.inputs import Floats, Integers
from schedbook.deadlines._kernels.upkeep import occupy, purge

# Arrival, service, start and departure. A loop fills in the last two, which come as they would be
# if nobody were served: NaN, and the extinction time.
Run = tuple[Floats, Floats, Floats, Floats]

# A heap is cleared of stale entries whenever it has doubled and grown by this many.
_SLACK = 64


@kernel
def serve_oldest(run: Run, arrival: Floats, patience: Floats, aborts: bool, free: Floats) -> None:
    """Run FCFS, which settles each fate on arrival. To save time, it sets up the `run` as well."""
    came, service, start, departure = run
    for customer in range(len(arrival)):
        now, extinction = max(arrival[customer], free[0]), arrival[customer] + patience[customer]
        came[customer], start[customer], departure[customer] = arrival[customer], np.nan, extinction
        if not _too_late(now, extinction, aborts):
            stop = min(now + service[customer], extinction if aborts else np.inf)
            start[customer], departure[customer] = now, stop
            occupy(free, stop)


@kernel
def serve_by_priority(
    run: Run,
    key: Floats,
    aborts: bool,
    free: Floats,
    spare: Floats,
    urgent: float,
    now: float,
    until: float,
) -> None:
    """Run a fixed rule without preemption.

    `free` holds the latest leaving times so far, one per server. Unless it is empty, `spare` does
    the same for the servers not held in reserve, so ``spare[0]`` is when one of those comes free.
    """
    arrival, service, start, departure = run
    count = len(arrival)
    keys, queue = np.empty(count), np.empty(count, np.int64)
    waiting, crowded, newcomer = 0, _SLACK, 0
    while waiting or newcomer < count:
        now = max(now, free[0])
        if not waiting:
            now = max(now, arrival[newcomer])
        if now >= until:
            break
        while newcomer < count and arrival[newcomer] <= now:
            if np.isnan(key[newcomer]):
                departure[newcomer] = min(now, departure[newcomer])
            else:
                push(keys, queue, waiting, key[newcomer], newcomer)
                waiting += 1
            newcomer += 1
        if not waiting:
            continue
        customer, extinction = queue[0], departure[queue[0]]
        if not _too_late(now, extinction, aborts):
            allowed = min(spare[0], extinction - urgent) if len(spare) else now
            if now < allowed:
                now = min(allowed, arrival[newcomer]) if newcomer < count else allowed
                continue
            stop = min(now + service[customer], extinction if aborts else np.inf)
            start[customer], departure[customer] = now, stop
            occupy(free, stop)
            if len(spare) and stop > spare[0]:
                occupy(spare, stop)
        pop(keys, queue, waiting)
        waiting -= 1
        if waiting > crowded:
            waiting = purge(keys, queue, waiting, departure, now)
            crowded = 2 * waiting + _SLACK


@kernel
def serve_either_end(run: Run, threshold: float, free: Floats, now: float, until: float) -> None:
    """Run adaptive LIFO when nobody leaves the queue."""
    arrival, service, start, departure = run
    queue = np.empty(len(arrival), np.int64)
    head, tail, newcomer = 0, 0, 0  # Those waiting are queue[head:tail], the oldest first.
    for _ in range(len(arrival)):
        now = max(now, free[0])
        if head == tail:
            now = max(now, arrival[newcomer])
        if now >= until:
            break
        while newcomer < len(arrival) and arrival[newcomer] <= now:
            queue[tail], tail, newcomer = newcomer, tail + 1, newcomer + 1
        if tail - head > threshold:
            customer, tail = queue[tail - 1], tail - 1
        else:
            customer, head = queue[head], head + 1
        start[customer], departure[customer] = now, now + service[customer]
        occupy(free, departure[customer])


@kernel
def serve_preemptively(
    run: Run, key: Floats, shifts: Floats, on_duty: Integers, record: bool
) -> tuple[Floats, list[tuple[float, float, float]]]:
    """Run a fixed rule. Return the service still owed, and each spell as (customer, from, to).

    There are ``on_duty[k]`` servers from time ``shifts[k]``, and `shifts` ends with infinity.
    """
    arrival, service, start, departure = run
    count = len(arrival)
    owed, since = service.copy(), np.full(count, np.nan)  # `since` is NaN when not in service.
    keys, queue = np.empty(count), np.empty(count, np.int64)
    # Two heaps of those in service: the next to stop, and the least favoured. The first has a
    # sentinel, and both may hold stale entries.
    stops, worst = [(np.inf, 0)], [(0.0, 0) for _ in range(0)]
    spells = [(0.0, 0.0, 0.0) for _ in range(0)]
    now, waiting, crowded, newcomer, busy, shift, servers = shifts[0], 0, _SLACK, 0, 0, 0, 0
    while now < np.inf:
        while stops[0][0] <= now:
            customer = heapq.heappop(stops)[1]
            finish = since[customer] + owed[customer]
            if np.isnan(finish) or now < min(finish, departure[customer]):
                continue
            if record:
                spells.append((float(customer), since[customer], now))
            departure[customer] = now
            owed[customer], since[customer], busy = finish - now, np.nan, busy - 1
        while shifts[shift] <= now:
            servers, shift = on_duty[shift], shift + 1
        while servers and newcomer < count and arrival[newcomer] <= now:
            if np.isnan(key[newcomer]):
                departure[newcomer] = min(now, departure[newcomer])
            else:
                push(keys, queue, waiting, key[newcomer], newcomer)
                waiting += 1
            newcomer += 1

        while True:
            while waiting and departure[queue[0]] <= now:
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
                heapq.heappush(stops, (min(now + owed[customer], departure[customer]), customer))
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
            waiting = purge(keys, queue, waiting, departure, now)
            crowded = 2 * waiting + _SLACK
        if len(worst) > 2 * busy + _SLACK:
            worst = [entry for entry in worst if not np.isnan(since[-entry[1]])]
            heapq.heapify(worst)
        now = min(stops[0][0], shifts[shift])
        if servers and newcomer < count:
            now = min(now, arrival[newcomer])
    return owed, spells


@kernel
def _too_late(now: float, extinction: float, aborts: bool) -> bool:
    return now >= extinction if aborts else now > extinction
