"""Which tasks lie on which resource, and in what order."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.inputs import Floats, Integers, amounts, count
from schedbook._core.scalars import fraction
from schedbook.balancing.extras import stack_sizes

MAX_RESOURCES = 10**7
MAX_TASKS = 10**8
MAX_SPREAD = 1e15  # of the total weight over the lightest
_MAX_DENOMINATOR = 10**12  # Past this, a weight could be a whole number of units by accident.


class Units(NamedTuple):
    """Whole-number `weights`, equal to the real ones times `scale`."""

    weights: Integers
    scale: Fraction


class Stacks:
    """One stack of weights per resource, bottom first, stored flat so that millions are cheap.

    It reads like the list of lists that it stands for, and every function takes either.

    Attributes
    ----------
    weights
        The weight of every task, resource after resource.
    sizes
        The number of tasks on each resource.

    Examples
    --------
    >>> stacks = Stacks.repeated([([2, 1], 2), ([], 1)])
    >>> list(stacks), stacks.loads
    ([[2.0, 1.0], [2.0, 1.0], []], array([3., 3., 0.]))
    """

    def __init__(self, weights: ArrayLike, sizes: ArrayLike) -> None:
        check_size(np.size(sizes), np.size(weights))
        # Copies, so that a later change to the caller's arrays cannot reach these stacks.
        self.weights = amounts("weights", weights, positive=True).copy()
        self.sizes = np.array(sizes, dtype=np.int64)
        if self.sizes.min() < 0 or self.sizes.sum() != len(self.weights):
            raise ValueError(f"sizes must be counts that add up to {len(self.weights)}")
        self.weights.flags.writeable = self.sizes.flags.writeable = False
        self.offsets = np.concatenate([[0], np.cumsum(self.sizes)])

    @classmethod
    def repeated(cls, groups: Iterable[tuple[ArrayLike, int]]) -> "Stacks":
        """Build from pairs of a stack and the number of resources that hold a copy of it."""
        pairs = [(amounts("stack", s, positive=True), count("copies", k)) for s, k in groups]
        check_size(sum(k for _, k in pairs), sum(len(s) * k for s, k in pairs))
        sizes = np.repeat([len(s) for s, _ in pairs], [k for _, k in pairs])
        return cls(np.concatenate([np.tile(s, k) for s, k in pairs]), sizes)

    @property
    def resources(self) -> Integers:
        """The resource of each task."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @property
    def loads(self) -> Floats:
        """The total weight on each resource."""
        return np.bincount(self.resources, self.weights, len(self)).astype(np.float64)

    @property
    def heights(self) -> Floats:
        """The weight that lies below each task."""
        return self.units_below() / float(self.units.scale)

    @property
    def total(self) -> Fraction:
        """The total weight, :math:`W`."""
        return int(self.units.weights.sum()) / self.units.scale

    @property
    def heaviest(self) -> Fraction:
        """The largest weight, or 0 if there is no task."""
        return int(self.units.weights.max(initial=0)) / self.units.scale

    @cached_property
    def units(self) -> Units:
        """The weights as whole numbers of a common unit, so that no sum depends on rounding.

        Without a common denominator, they are rounded down to 2^-61 of the total.
        """
        weights = self.weights
        with np.errstate(over="ignore"):
            total = float(weights.sum())
        lightest = float(weights.min(initial=math.inf))
        if not total / lightest <= MAX_SPREAD:
            raise ValueError(
                f"stacks weighs {total:.3g} in all and its lightest task {lightest:.3g}, "
                f"but the limit on their ratio is {MAX_SPREAD:g}"
            )
        scale = 1
        while total * scale < 2**53:
            whole = (weights if scale == 1 else np.rint(weights * scale)).astype(np.int64)
            misfits = (whole if scale == 1 else whole / scale) != weights
            if not misfits.any():
                return Units(whole, Fraction(scale))
            denominator = fraction(weights[np.argmax(misfits)]).denominator
            if denominator > _MAX_DENOMINATOR or scale % denominator == 0:
                break
            scale = math.lcm(scale, denominator)
        power = 62 - math.frexp(total)[1]
        return Units(np.ldexp(weights, power).astype(np.int64), Fraction(2) ** power)

    def units_below(self) -> Integers:
        """The `heights` in that unit."""
        running = np.concatenate([[0], np.cumsum(self.units.weights)])
        return running[:-1] - np.repeat(running[self.offsets[:-1]], self.sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, resource: int) -> list[float]:
        at = range(len(self))[resource]
        return self.weights[self.offsets[at] : self.offsets[at + 1]].tolist()

    def __iter__(self) -> Iterator[list[float]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        if len(self) + len(self.weights) <= 50:
            return f"Stacks({list(self)})"
        return f"Stacks({len(self.weights):,} tasks on {len(self):,} resources)"


StacksLike = Stacks | Sequence[Any]


def as_stacks(stacks: StacksLike) -> Stacks:
    """Check a list of stacks, and store it flat."""
    if isinstance(stacks, Stacks):
        return stacks
    sizes = stack_sizes(stacks)
    check_size(len(sizes), sum(sizes))
    try:
        return Stacks(np.array(list(chain.from_iterable(stacks))), sizes)
    except ValueError:
        for resource, stack in enumerate(stacks):  # Name the stack at fault.
            amounts(f"stacks[{resource}]", stack, positive=True)
        raise


def check_size(resources: int, tasks: int) -> None:
    """Refuse a system past the limits, before any memory is spent on it."""
    if not 1 <= resources <= MAX_RESOURCES:
        raise ValueError(f"stacks has {resources:,} resources, but needs 1 to {MAX_RESOURCES:,}")
    if tasks > MAX_TASKS:
        raise ValueError(f"stacks has {tasks:,} tasks, but the limit is {MAX_TASKS:,}")
