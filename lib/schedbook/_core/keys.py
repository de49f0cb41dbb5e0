"""A rule's keys as floats that a kernel can compare."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from schedbook._core.inputs import Floats


def as_floats(keys: Sequence[Any]) -> Floats:
    """Floats in the same order as the keys, with the same ties.

    >>> as_floats([2**60 + 1, 2**60, 2**60]), as_floats([(1, 5), (0, 9)])
    (array([1., 0., 0.]), array([1., 0.]))
    """
    if set(map(type, keys)) <= {float}:
        return np.array(keys, np.float64)
    rank = {key: place for place, key in enumerate(sorted(set(keys)))}
    return np.array([rank[key] for key in keys], np.float64)
