"""Every small instance on a grid of arrivals and deadlines, solved together.

Instances share most of their subproblems. So the solver visits each state once, and gives it a
whole array of values: one for each list of arrivals that could still follow.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schedbook._core.inputs import count, counts, flag
from schedbook._core.loss import Loss
from schedbook._core.rules import Rule
from schedbook.deadlines import plain
from schedbook.deadlines.optimum import Chance, Group, SlottedQueue, expected_served

MOST_INSTANCES = 250_000
MOST_SLOTS = 40

# With memoryless service, the class of policies in which the paper shows STE to be the best.
STE_OPTIMAL_AMONG = {"start": "nonidling", "end": "nonidling", "preempt": "any"}

Instance = tuple[tuple[int, int], ...]


class Grid:
    """All instances of 1 to `most` customers with the given arrival times and deadlines.

    Parameters
    ----------
    most
        The largest number of customers.
    arrivals, deadlines
        The whole numbers that each may take. Customers may be alike.
    fractions
        If false, compute in doubles, which is faster. This is allowed only where doubles make no
        rounding error, as at p = 1/2.

    Notes
    -----
    The limits are 250,000 instances, 40 slots and 2,000,000 branches. A rule of your own that asks
    for ``position`` or a changing fact, or that waits or drops, is solved one instance at a time,
    which is much slower.

    Examples
    --------
    >>> grid = Grid(2, arrivals=[0], deadlines=[1, 2])
    >>> grid.instances()[3]
    ((0, 1), (0, 2))
    >>> grid.values(servers=1, p=Fraction(1, 2), policy="ste", system="end")[3]
    Fraction(1, 1)
    """

    def __init__(
        self,
        most: int,
        *,
        arrivals: Sequence[int] = range(4),
        deadlines: Sequence[int] = range(1, 5),
        fractions: bool = True,
    ) -> None:
        self.most, self.fractions = count("most", most, least=1), flag("fractions", fractions)
        self.arrivals: list[int] = np.unique(counts("arrivals", arrivals)).tolist()
        self.deadlines: list[int] = np.unique(counts("deadlines", deadlines)).tolist()
        if not (self.arrivals and self.deadlines):
            raise ValueError("arrivals and deadlines must each hold at least one number")
        if self.arrivals[-1] + self.deadlines[-1] > MOST_SLOTS:
            raise _EveryQueue.too_large(f"{MOST_SLOTS} slots")
        if self.most > 14:
            raise _EveryQueue.too_large("14 customers")
        self._kinds = list(itertools.product(self.arrivals, self.deadlines))
        self._size = math.comb(len(self._kinds) + self.most, self.most) - 1
        if self._size > MOST_INSTANCES:
            raise _EveryQueue.too_large(f"{MOST_INSTANCES:,} instances")

    def __len__(self) -> int:
        return self._size

    def instances(self) -> list[Instance]:
        """List the instances, smallest first. Each is sorted by arrival and then by deadline."""
        begun: list[tuple[Instance, int]] = [((), size) for size in range(1, self.most + 1)]
        for slot in self.arrivals:
            kinds = [(slot, deadline) for deadline in self.deadlines]
            begun = [
                (earlier + batch, left)
                for earlier, coming in begun
                for batch, left in _batches(kinds, coming, last=slot == self.arrivals[-1])
            ]
        return [instance for instance, _ in begun]

    def values(
        self,
        *,
        servers: int,
        p: Chance | None = None,
        policy: str | Rule,
        system: str | None = None,
        preemptive: bool | None = None,
        away: Mapping[int, int] | None = None,
        service: Mapping[int, Chance] | None = None,
        horizon: int | None = None,
        at_least: int | None = None,
    ) -> NDArray[Any]:
        """Return what `expected_served` gives for each of `instances`, with one `p` for all."""
        if isinstance(p, Iterable):
            raise ValueError(f"p is {p!r}, but must be one number on a grid")
        options: dict[str, Any] = {"servers": servers, "policy": policy, "p": p, "service": service}
        options |= {"system": plain.system_of(system, preemptive), "away": away, "horizon": horizon}
        queue = _EveryQueue(self._kinds, **options)
        if not self.fractions:
            queue.use_doubles(self.most)
        # Instances share a state only if a customer's priority is the same in all of them.
        by_position = "position" in queue.chooser.wants and queue.policy not in plain.RULES.values()
        if by_position or not queue.chooser.rank:
            each = [expected_served(one, at_least=at_least, **options) for one in self.instances()]
            return np.array(each, dtype=object if self.fractions else float)
        return np.hstack(queue.solve(at_least, range(1, self.most + 1)))

    def attains(
        self, policy: str | Rule, best: str, *, servers: Iterable[int] = (1, 2, 3), **options: Any
    ) -> NDArray[np.bool_]:
        """Say whether `policy` equals the optimum over the class `best`, case by case.

        There is one case for each number of servers and each instance. `options` go to `values`.
        """
        return np.concatenate(
            [
                self.values(servers=number, policy=policy, **options)
                == self.values(servers=number, policy=best, **options)
                for number in servers
            ]
        )


class _EveryQueue(SlottedQueue):
    """Its customers are kinds, and any number of each may come.

    A value is an array over the lists of arrivals that may still follow, unless there is only one.
    """

    name, most_branches = "the grid", 2_000_000

    def batches(self, slot: int, coming: int) -> Iterable[tuple[Group, int]]:
        return _batches(self.arriving.get(slot, ()), coming, slot == max(self.arriving))

    def gather(self, values: list[Any]) -> Any:
        return np.hstack(values) if len(values) > 1 else values[0]

    def best(self, values: list[Any]) -> Any:
        return functools.reduce(np.maximum if isinstance(values[0], np.ndarray) else max, values)

    def use_doubles(self, customers: int) -> None:
        denominators = [chance.denominator for chance in self.laws[0]]
        tosses = min(self.servers, customers) * (self.last_extinction + 1 - self.lag)
        bits = tosses * (max(denominators).bit_length() - 1) + customers.bit_length()
        if bits > 53 or any(denominator.bit_count() > 1 for denominator in denominators):
            raise ValueError("fractions is False, but doubles would round with these chances")
        self.number, self.laws = float, [[float(chance) for chance in self.laws[0]]]


def _batches(kinds: Sequence[Any], coming: int, last: bool) -> Iterator[tuple[Any, int]]:
    """Yield each batch of `kinds` from so many `coming`, and how many it leaves for later slots."""
    for left in range(1 if last else coming + 1):
        for batch in itertools.combinations_with_replacement(kinds, coming - left):
            yield batch, left


def smallest_loss(
    policy: str | Rule,
    *,
    servers: int,
    system: str | None = None,
    preemptive: bool | None = None,
    p: Chance = Fraction(1, 2),
    best: str | None = None,
    grid: Grid | None = None,
) -> Loss | None:
    """Search a grid for the fewest customers, and then the fewest slots, on which `policy` loses.

    `best` is the class to beat, by default the one in which STE is optimal. The default grid has
    up to four customers, arrivals 0 to 3 and deadlines 0 to 4. None means that it never lost.

    >>> smallest_loss("lcfs", servers=1, system="end")
    Loss(jobs=((0, 1), (0, 2)), value=Fraction(3, 4), optimum=Fraction(1, 1))
    """
    system = plain.system_of(system, preemptive)
    best = best or STE_OPTIMAL_AMONG[system]
    grid = grid or Grid(4, deadlines=range(5))
    value, optimum = (
        grid.values(servers=servers, p=p, policy=who, system=system) for who in (policy, best)
    )
    instances = grid.instances()
    losses = [
        Loss(instances[i], Fraction(value[i]), Fraction(optimum[i]))
        for i in np.flatnonzero(value < optimum)
    ]
    return min(losses, key=lambda loss: (len(loss.jobs), max(map(sum, loss.jobs))), default=None)
