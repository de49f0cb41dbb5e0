"""Every small phase of the resource-controlled protocol, for the repair of Theorem 3."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple


class Phase(NamedTuple):
    """What one phase did. The sets hold resources."""

    roomy_before: set[int]
    roomy_after: set[int]
    endpoints: set[int]  # of all the walks, followed on after their tasks are accepted
    still_active_at: set[int]
    accepted: int


def every_phase() -> Iterator[Phase]:
    """Three tasks of weight 1 or 2 take any two steps among three resources."""
    walks = list(itertools.product(range(3), repeat=2))
    for room in itertools.combinations_with_replacement([1, 2, 3], 3):
        for weights in [(1, 1, 2), (1, 2, 2)]:
            for routes in itertools.product(walks, repeat=3):
                for orders in _ORDERS:
                    yield play(room, weights, routes, orders)


def play(
    room: tuple[int, ...],
    weights: tuple[int, ...],
    routes: tuple[tuple[int, ...], ...],
    orders: tuple[tuple[int, ...], ...],
) -> Phase:
    """Send each task along its route. In each round, the tasks land in that round's order.

    >>> play((1, 2), (2, 1), routes=((0,), (0,)), orders=((0, 1),)).accepted  # The 2 blocks the 1.
    0
    """
    left, active = list(room), set(range(len(weights)))
    for step, order in enumerate(orders):
        free = list(left)  # A refused task takes up room too, and so blocks those above it.
        for task in filter(active.__contains__, order):
            resource = routes[task][step]
            free[resource] -= weights[task]
            if free[resource] >= 0:
                left[resource] = free[resource]
                active.remove(task)
    before, after = ({r for r, x in enumerate(xs) if x >= max(weights)} for xs in (room, left))
    ends, stuck = {route[-1] for route in routes}, {routes[task][-1] for task in active}
    return Phase(before, after, ends, stuck, len(weights) - len(active))


# The task with the odd weight lands first, second or last.
_ORDERS = [(order, order) for order in [(0, 1, 2), (1, 2, 0), (2, 0, 1)]]
