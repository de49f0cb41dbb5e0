"""Checks on arguments. Compiled code checks no bounds, so every input passes through here first."""

import math
import numbers
from collections.abc import Collection, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Seed = int | np.random.SeedSequence | np.random.Generator


def amounts(
    name: str, values: ArrayLike, *, positive: bool = False, infinite: bool = False
) -> Floats:
    """Return a list of non-negative numbers as an array, or name the first bad entry.

    >>> amounts("size", [1, -2])
    Traceback (most recent call last):
    ValueError: size[1] is -2.0, but must be a finite number >= 0
    """
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a list of numbers: {error}") from None
    if array.ndim != 1:
        raise ValueError(f"{name} must be a flat list of numbers, but has shape {array.shape}")
    if array.size and not (
        _allowed(array.min(), positive, infinite) and _allowed(array.max(), positive, infinite)
    ):
        first = int(np.argmin(_allowed(array, positive, infinite)))
        raise ValueError(
            f"{name}[{first}] is {array[first]}, but must be {_wanted(positive, infinite)}"
        )
    return np.ascontiguousarray(array)


def counts(name: str, values: ArrayLike, *, positive: bool = False) -> Integers:
    """Return a list of whole numbers as an array, or name the first bad entry."""
    array = amounts(name, values, positive=positive)
    bad = (array != np.floor(array)) | (array > 2**53)
    if bad.any():
        first = int(np.argmax(bad))
        raise ValueError(f"{name}[{first}] is {array[first]}, but must be a whole number <= 2^53")
    return array.astype(np.int64)


def amount(name: str, value: Any, *, positive: bool = False, infinite: bool = False) -> float:
    """Return one non-negative number as a float."""
    if not (isinstance(value, numbers.Real) and _allowed(float(value), positive, infinite)):
        raise ValueError(f"{name} is {value!r}, but must be {_wanted(positive, infinite)}")
    return float(value)


def count(name: str, value: Any, *, least: int = 0) -> int:
    """Return one whole number. A float such as 1e5 is welcome."""
    if not (isinstance(value, numbers.Real) and value % 1 == 0 and not value < least):
        raise ValueError(f"{name} is {value!r}, but must be a whole number >= {least}")
    return int(value)  # type: ignore[call-overload]


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    """Return `value` if it is among `choices`."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} is {value!r}, but must be one of: {', '.join(choices)}")
    return value


def same_length(**columns: Sized) -> int:
    """Return the length that all the named lists share."""
    (first, length), *others = ((name, len(column)) for name, column in columns.items())
    for name, other in others:
        if other != length:
            raise ValueError(f"{name} has {other} entries, but {first} has {length}")
    return length


def _allowed(value: Any, positive: bool, infinite: bool) -> Any:
    return (value > 0 if positive else value >= 0) & (infinite | (value < math.inf))


def _wanted(positive: bool, infinite: bool) -> str:
    return f"a {'' if infinite else 'finite '}number {'>' if positive else '>='} 0"
