"""When FIFO first blocks in the Theorem 5 example: map work 1, reduce work 10, Poisson arrivals."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import stats

from schedbook._core import inputs
from schedbook._core.inputs import Floats
from schedbook.mapreduce.proofs.cycle import fifo_queues

_MOST_MACHINES = 100_000
_SLOTS = 16  # A burst's lead grows tenfold in two slots, so the law has settled by then.
_NEGLIGIBLE = 1e-9  # As a share of the chance that one cohort alone blocks a slot.

# For each number of machines free for maps, the chances that 0, 1, ... maps were left waiting.
Law = dict[int, Floats]


class Locking(NamedTuple):
    """For each of the first slots, given that no slot up to it is blocked: the `chance` that the
    next one is, and the mean number of maps that it leaves `waiting`. The last values then hold.
    After a blocked slot, the delay is the share `cost` of the bound.
    """

    machines: int
    chance: Floats
    waiting: Floats
    cost: float

    def ratio(self, slots: int) -> float:
        """Return FIFO's mean flow time over its bound, if a blocked slot locks the cycle in."""
        slots = inputs.count("slots", slots, least=1)
        before = np.cumsum(np.log1p(-np.append(0, self.chance[:-1])))[:slots]
        free = np.exp(before)
        # The last entry stands for all later slots too: a geometric series.
        rest = slots - len(free) + 1
        free[-1] *= -math.expm1(rest * math.log1p(-self.chance[-1])) / self.chance[-1]
        early = free @ self.waiting[: len(free)] / (0.16 * self.machines)
        return 1 + (early + self.cost * (slots - free.sum())) / slots


def locking(machines: int) -> Locking:
    """Follow the exact law of FIFO's state, with 0.08 N arrivals a slot, until a slot is blocked.

    The cycle's cost is measured on one of its turns, with the mean count in every slot.

    >>> f"{locking(10_000).chance[-1]:.1e}"
    '2.6e-06'
    """
    machines = inputs.count("machines", machines, least=20)
    if machines > _MOST_MACHINES:
        raise ValueError(f"machines is {machines}, but the limit is {_MOST_MACHINES:,}")
    blocking = -(-machines // 10)
    arrivals = stats.poisson.pmf(np.arange(2 * blocking + 40), 0.08 * machines)
    law, history = {blocking: np.ones(1)}, []
    for _ in range(_SLOTS):
        law, chance, waiting = _step(law, arrivals, machines, blocking)
        history.append((chance, waiting))
    usual = round(0.08 * machines)
    turn = fifo_queues([blocking] + [usual] * 4, machines=machines, reduce_work=10).late[3:5]
    chances, waits = np.array(history).T
    return Locking(machines, chances, waits, float(turn.sum() / (4 * usual)))


def _step(law: Law, arrivals: Floats, machines: int, blocking: int) -> tuple[Law, float, float]:
    """Run one slot. Serving `blocking` maps blocks the next, so more room than that is all one."""
    least = _NEGLIGIBLE * arrivals[blocking]
    first, last = np.flatnonzero(arrivals > least)[[0, -1]]
    rooms = np.minimum(machines - 10 * np.arange(blocking), blocking)  # After so many are served.
    after: Law = defaultdict(lambda: np.zeros(len(arrivals)))
    cleared, chance, waiting = np.zeros(blocking), 0.0, 0.0
    for room, left in law.items():
        maps = np.append(np.zeros(first), np.convolve(left, arrivals[first : last + 1]))
        cleared[: min(room, len(maps))] += maps[:room]
        unserved = maps[room:][: len(arrivals)]
        if room == blocking:
            chance = unserved.sum()
        else:
            after[rooms[room]][: len(unserved)] += unserved
            waiting += float(unserved @ np.arange(len(unserved)))
    for room in np.unique(rooms):
        after[room][0] += cleared[rooms == room].sum()
    kept = {room: np.flatnonzero(left > least) for room, left in after.items()}
    law = {room: after[room][: at[-1] + 1] / (1 - chance) for room, at in kept.items() if len(at)}
    return law, chance, waiting
