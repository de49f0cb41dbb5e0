"""The resource-controlled protocol, compiled.

An accepted task never moves again, so the state is each resource's room and a list of the
active tasks. A round costs one step for each of those.
"""

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Integers
from schedbook.balancing._kernels.moves import PAUSE_AFTER, Orders, Outcome, Start, Walk, scatter


@kernel
def run_resource(
    rng: np.random.Generator, start: Start, walk: Walk, orders: Orders, times: Integers
) -> Outcome:
    """Fill `times` with runs, until one hits a limit or it is time to pause."""
    weights, offsets, limits, unequal = start
    max_rounds, max_moves, record = orders
    n, m = len(limits), len(weights)

    first_room = np.empty(n, np.int64)
    first_load, first_place = np.empty(m, np.int64), np.empty(m, np.int64)
    final_load, final_place = np.empty(m * record, np.int64), np.empty(m * record, np.int64)
    first_active = kept = potential = 0
    for r in range(n):
        first_room[r], fits = limits[r], True
        for weight in weights[offsets[r] : offsets[r + 1]]:
            fits = fits and weight <= first_room[r]
            if fits:
                first_room[r] -= weight
                if record:
                    final_load[kept], final_place[kept] = weight, r
                    kept += 1
            else:
                first_load[first_active], first_place[first_active] = weight, r
                first_active, potential = first_active + 1, potential + weight

    room, refused_in = np.empty(n, np.int64), np.empty(n, np.int64)
    load, place = np.empty(first_active, np.int64), np.empty(first_active, np.int64)
    path = [(0, potential)]
    runs = moves = all_moves = active = 0
    while runs < len(times) and all_moves < PAUSE_AFTER and active == 0:
        for r in range(n):
            room[r], refused_in[r] = first_room[r], 0
        for task in range(first_active):
            load[task], place[task] = first_load[task], first_place[task]
        active, now, moves = first_active, 0, 0
        while active and now < max_rounds and moves < max_moves:
            now += 1
            moves += active
            scatter(rng, load, place, active, walk, unequal)
            still = 0
            for task in range(active):
                r, weight = place[task], load[task]
                # Whatever lands on a refused task is refused too, even if it would fit.
                if weight <= room[r] and not (unequal and refused_in[r] == now):
                    room[r] -= weight
                    if record:
                        final_load[kept], final_place[kept] = weight, r
                        kept, potential = kept + 1, potential - weight
                else:
                    if unequal:
                        refused_in[r] = now
                    load[still], place[still] = weight, r
                    still += 1
            if record and still < active:
                path.append((now, potential))
            active = still
        times[runs] = now
        runs += 1
        all_moves += moves + n
    for task in range(active * record):
        final_load[kept + task], final_place[kept + task] = load[task], place[task]
    return runs, moves, active == 0, path, final_place, final_load
