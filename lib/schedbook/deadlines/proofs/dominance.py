"""The dominance order on multisets of extinction times, and the paper's operations on them.

Each function takes numbers in any order, and returns a multiset as a tuple, largest first.
"""

import operator
from collections.abc import Iterable

Times = Iterable[float]
Multiset = tuple[float, ...]


def dominates(first: Times, second: Times) -> bool:
    """Whether `first` has as many elements, and its k-th largest is no smaller, for every k.

    >>> dominates([5, 2, 1], [4, 2]), dominates([9], [1, 1])
    (True, False)
    """
    upper, lower = sorted(first, reverse=True), sorted(second, reverse=True)
    return len(upper) >= len(lower) and all(map(operator.ge, upper, lower))


def at_or_above(times: Times, level: float) -> int:
    """Count the elements that are at least `level`. Dominance means a count no lower at any level.

    >>> at_or_above([5, 2, 2, 1], 2)
    3
    """
    return sum(time >= level for time in times)


def large(times: Times, size: int) -> Multiset:
    """Keep the `size` largest elements."""
    return _descending(times, size)[:size]


def small(times: Times, size: int) -> Multiset:
    """Keep the `size` smallest elements."""
    ordered = _descending(times, size)
    return ordered[len(ordered) - size :]


def shift(times: Times, elapsed: float) -> Multiset:
    """Let time pass: subtract `elapsed` from every element, and drop those that fall below 0."""
    return tuple(time - elapsed for time in _descending(times) if time >= elapsed)


def without(times: Times, element: float) -> Multiset:
    """Remove one copy of `element`."""
    ordered = _descending(times)
    if element not in ordered:
        raise ValueError(f"element is {element!r}, but must be one of {ordered}")
    place = ordered.index(element)
    return ordered[:place] + ordered[place + 1 :]


def _descending(times: Times, size: int = 0) -> Multiset:
    ordered = tuple(sorted(times, reverse=True))
    if not 0 <= size <= len(ordered):
        raise ValueError(f"size is {size}, but must be between 0 and {len(ordered)}")
    return ordered
