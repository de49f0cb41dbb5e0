"""The user-controlled protocol and its variants, compiled.

The cost follows the moves, not the rounds or the size of the system:

- Each overloaded resource draws the next round in which one of its tasks is picked. Rounds are
  independent while its stack stays the same, so this is exact, and idle rounds cost nothing.
- Within that round, geometric skips lead from one picked task to the next.
- A task that leaves is overwritten by 0. The stack is closed up when half of it is such holes.
- A run copies a starting stack only when it first touches that resource.
"""

import math
from typing import Any

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.heap import pop, push
from schedbook._core.inputs import Integers
from schedbook.balancing._kernels.moves import PAUSE_AFTER, Orders, Outcome, Start, Walk, scatter

_CHANGED = -1  # in place of a resource's next round with a pick, until the end of this round
_NEVER = 2**62


def narrowed(start: Start) -> Any:
    """A move touches memory at random, so narrow types save time, if the weights fit in them."""
    weights, offsets, limits, unequal = start
    if weights.max(initial=0) >= 2**15 or (total := weights.sum()) >= 2**31:
        return start
    limits = np.minimum(limits, total)
    return weights.astype(np.int16), offsets.astype(np.int32), limits.astype(np.int32), unequal


def workspace(start: Start) -> tuple[Any, ...]:
    """Memory for one call of `run_user`. NumPy asks for large pages, and Numba would not.

    A stack is pool[base:top], with space up to `end`, as copied there in the `run` of that number.
    Its active tasks begin at `cut`, and weigh `surplus`.
    """
    weights, _, limits, _ = start
    n, m = len(limits), len(weights)
    slots = [(name, np.int32) for name in ("base", "cut", "top", "end", "tasks", "run")]
    stacks = np.zeros(n, [*slots, ("room", limits.dtype), ("surplus", limits.dtype)])
    # Packed stacks need at most 2m + 8n slots, and one that outgrows its space 2m + 8 more.
    pool = np.empty(5 * m + 12 * n + 8, weights.dtype)
    return stacks, pool, *(np.zeros(size, np.int64) for size in (n, n, m + 1, m, 2 * n, 2 * n))


@kernel
def run_user(
    rng: np.random.Generator,
    start: Start,
    walk: Walk,
    orders: Orders,
    times: Integers,
    rule: tuple[float, int, bool],
    space: tuple[Any, ...],
) -> Outcome:
    """As `run_resource`. The `rule` is alpha, the largest weight, and whether it is `mixed`."""
    weights, offsets, limits, unequal = start
    max_rounds, max_moves, record = orders
    stacks, pool, due, changed, load, place, days, whose = space  # The last two are a heap.
    n = len(limits)
    overloaded = [r for r in range(n) if weights[offsets[r] : offsets[r + 1]].sum() > limits[r]]

    path = [(0, 0)][:0]
    runs = moves = all_moves = potential = 0
    while runs < len(times) and all_moves < PAUSE_AFTER and potential == 0:
        runs += 1
        used = now = moves = changes = entries = 0
        for r in overloaded:
            used = _open(stacks[r], runs, pool, used, start, r)
            potential += stacks[r]["surplus"]
            changed[changes] = r
            changes += 1

        while True:
            if entries + changes > len(days):
                entries = _without_stale(days, whose, due)
            for index in range(changes):
                r = changed[index]
                stack, due[r] = stacks[r], 0
                if stack["surplus"]:
                    low, hazard = _exposure(stack, rule)
                    wait = rng.standard_exponential() / (hazard * (stack["top"] - low))
                    due[r] = now + 1 + int(min(wait, _NEVER))
                    push(days, whose, entries, due[r], r)
                    entries += 1
            if record and (now == 0 or potential != path[-1][1]):
                path.append((now, potential))
            if potential == 0 or moves >= max_moves:
                break
            if days[0] > max_rounds:
                now = max_rounds
                break

            now, movers, changes = days[0], 0, 0
            while entries and days[0] == now:
                r = whose[0]
                pop(days, whose, entries)
                entries -= 1
                stack = stacks[r]
                if due[r] != now:
                    continue  # It has changed since this entry was made.
                due[r], changed[changes] = _CHANGED, r
                changes += 1
                potential -= stack["surplus"]
                for _ in range(movers, _leave(rng, stack, pool, rule, load, movers)):
                    place[movers] = r
                    movers += 1
                potential += stack["surplus"]

            moves += movers
            scatter(rng, load, place, movers, walk, unequal)
            for task in range(movers):
                r, weight = place[task], load[task]
                stack = stacks[r]
                if stack["run"] != runs:
                    if used + offsets[r + 1] - offsets[r] + 8 > len(pool):
                        used = _collect(stacks, runs, pool)
                    used = _open(stack, runs, pool, used, start, r)
                elif stack["top"] == stack["end"]:
                    if used + 2 * stack["tasks"] + 8 > len(pool):
                        used = _collect(stacks, runs, pool)
                    _close_up(stack, pool, used)
                    used = stack["end"] = used + 2 * stack["tasks"] + 8
                pool[stack["top"]] = weight
                stack["top"] += 1
                stack["tasks"] += 1
                if stack["surplus"] == 0 and weight <= stack["room"]:
                    stack["room"] -= weight
                    stack["cut"] = stack["top"]
                else:
                    stack["surplus"] += weight
                    potential += weight
                    if due[r] != _CHANGED:
                        due[r], changed[changes] = _CHANGED, r
                        changes += 1
        times[runs - 1] = now
        all_moves += moves + 1

    tasks = 0
    for r in range(n * record):
        if stacks[r]["run"] == runs:
            final = pool[stacks[r]["base"] : stacks[r]["top"]]
        else:
            final = weights[offsets[r] : offsets[r + 1]]
        for weight in final:
            if weight:
                load[tasks], place[tasks] = weight, r
                tasks += 1
    return runs, moves, potential == 0, path, place[:tasks], load[:tasks]


@kernel
def _without_stale(days: Integers, whose: Integers, due: Integers) -> int:
    """Make the calendar afresh, with one entry for each resource that is due, and count them."""
    entries = 0
    for r in range(len(due)):
        if due[r] > 0:
            push(days, whose, entries, due[r], r)
            entries += 1
    return entries


@kernel
def _exposure(stack: Any, rule: tuple[float, int, bool]) -> tuple[int, float]:
    """The lowest slot whose task may leave, and -log of the chance that such a task stays."""
    alpha, heaviest, active_only = rule
    if active_only:
        low, chance = stack["cut"], alpha
    else:
        psi = (stack["surplus"] + heaviest - 1) // heaviest
        low, chance = stack["base"], alpha * psi / stack["tasks"]
    return low, -math.log1p(-chance) if chance < 1 else math.inf


@kernel
def _open(stack: Any, run: int, pool: Integers, used: int, start: Start, r: int) -> int:
    """Copy the starting stack of resource `r` to the end of the pool, and return the new end."""
    weights, offsets, limits, _ = start
    tasks, cut, room, surplus = offsets[r + 1] - offsets[r], used, limits[r], 0
    for index in range(tasks):
        weight = pool[used + index] = weights[offsets[r] + index]
        if surplus == 0 and weight <= room:
            cut, room = cut + 1, room - weight
        else:
            surplus += weight
    stack["base"], stack["cut"], stack["top"] = used, cut, used + tasks
    stack["tasks"], stack["room"], stack["surplus"] = tasks, room, surplus
    stack["end"], stack["run"] = used + tasks + 8, run
    return used + tasks + 8


@kernel
def _leave(
    rng: np.random.Generator, stack: Any, pool: Integers, rule: Any, load: Integers, movers: int
) -> int:
    """Pick slots, given that at least one is picked. Their tasks join the `load` of the movers."""
    low, hazard = _exposure(stack, rule)
    cut, top, room, surplus = stack["cut"], stack["top"], stack["room"], stack["surplus"]
    tasks = stack["tasks"]
    skip = -math.log1p(rng.random() * math.expm1(-hazard * (top - low))) / hazard
    slot = min(low + int(skip), top - 1)
    while slot < top:
        weight = load[movers] = pool[slot]  # A hole is not counted, and so is overwritten.
        pool[slot] = 0
        movers, tasks = movers + (weight > 0), tasks - (weight > 0)
        if slot < cut:
            room += weight
        else:
            surplus -= weight
        slot += 1 + int(min(rng.standard_exponential() / hazard, top))
    # The rest slide down, so accept the active tasks that now fit, from the lowest up.
    while cut < top and pool[cut] <= room:
        cut, room, surplus = cut + 1, room - pool[cut], surplus - pool[cut]
    stack["cut"], stack["tasks"], stack["room"], stack["surplus"] = cut, tasks, room, surplus
    if top - stack["base"] > 2 * tasks:
        _close_up(stack, pool, stack["base"])
    return movers


@kernel
def _close_up(stack: Any, pool: Integers, base: int) -> None:
    """Move a stack to `base` in the pool, leaving out its holes."""
    top = cut = base
    for slot in range(stack["base"], stack["top"]):
        weight = pool[top] = pool[slot]
        top += weight > 0
        if slot < stack["cut"]:
            cut = top
    stack["base"], stack["cut"], stack["top"] = base, cut, top


@kernel
def _collect(stacks: Any, run: int, pool: Integers) -> int:
    """Pack this run's stacks at the front of the pool, and return the space that they use.

    Their holes stay, since the waits that are already drawn count them.
    """
    used, before = 0, pool.copy()
    for stack in stacks:
        if stack["run"] == run:
            base, space = stack["base"], min(stack["end"] - stack["base"], 2 * stack["tasks"] + 8)
            for slot in range(base, stack["top"]):
                pool[slot - base + used] = before[slot]
            stack["cut"] += used - base
            stack["top"] += used - base
            stack["base"], stack["end"] = used, used + space
            used += space
    return used
