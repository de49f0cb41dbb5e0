"""What both compiled simulators take and return, and the random choices that both make."""

import numpy as np

from schedbook._core.compiled import kernel
from schedbook._core.inputs import Integers

# The weights, where each stack begins among them, the thresholds, and whether the weights differ.
Start = tuple[Integers, Integers, Integers, bool]
# The `flattened` graph, empty if it is complete, and its number of nodes. A mover draws one of
# `choices` numbers: a neighbour if it has that many, and else it stays. Or it goes `anywhere`.
Walk = tuple[Integers, Integers, int, int, bool]
# The limits on a run's rounds and moves, and whether to record it.
Orders = tuple[int, int, bool]
# The number of runs made, and of the last one its moves and whether it balanced. If recorded, also
# its path of (round, potential), and each task's final resource and weight, lower tasks first.
Outcome = tuple[int, int, bool, list[tuple[int, int]], Integers, Integers]

PAUSE_AFTER = 10**7  # moves, so that Python sees Ctrl-C between runs


@kernel
def scatter(
    rng: np.random.Generator, load: Integers, place: Integers, count: int, walk: Walk, unequal: bool
) -> None:
    """Put the first `count` movers in random order, and send each from its `place` to its next."""
    first, neighbours, n, choices, anywhere = walk
    for i in range(count - 1 if unequal else 0, 0, -1):
        j = int(rng.random() * (i + 1))
        load[i], load[j] = load[j], load[i]
        place[i], place[j] = place[j], place[i]
    for task in range(count):
        node, choice = place[task], int(rng.random() * choices)
        if anywhere:
            place[task] = choice
        elif len(neighbours) == 0:
            if choice < n - 1:
                place[task] = choice + (choice >= node)
        elif first[node] + choice < first[node + 1]:
            place[task] = neighbours[first[node] + choice]
