"""The starting arrangements that the book uses."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.inputs import amount, amounts, count, counts
from schedbook.balancing.extras import exact
from schedbook.balancing.stacks import Stacks, check_size


def pile(weights: ArrayLike, n: int, *, at: int = 0) -> Stacks:
    """Every task on resource number `at`, heaviest at the bottom.

    >>> pile([1, 5, 1], 3)
    Stacks([[5.0, 1.0, 1.0], [], []])
    """
    n, at = count("n", n, least=1), count("at", at)
    if at >= n:
        raise ValueError(f"at is {at}, but there are only {n} resources")
    stack = np.sort(amounts("weights", weights, positive=True))[::-1]
    return Stacks.repeated([([], at), (stack, 1), ([], n - at - 1)])


def packed(m: int, n: int, *, threshold: float | Fraction, surplus: int) -> Stacks:
    """Unit tasks that fill as many resources to the brim as they can, and leave the rest empty.

    At least `surplus` of the `m` tasks lie above the threshold, all on resource 0.

    >>> packed(11, 4, threshold=3.75, surplus=1).sizes
    array([5, 3, 3, 0])
    """
    m, n, surplus = count("m", m), count("n", n, least=1), count("surplus", surplus)
    check_size(n, m)
    brim = math.floor(exact("threshold", threshold))
    full = (m - surplus) // brim if brim else 0
    if not 1 <= full <= n:
        raise ValueError(f"m is {m}, which fills {full} resources, but must fill 1 to {n}")
    first = np.ones(m - (full - 1) * brim)
    return Stacks.repeated([(first, 1), (np.ones(brim), full - 1), ([], n - full)])


def brimful(
    stack: Sequence[int], n: int, *, share: float, surplus: int, epsilon: float | Fraction
) -> Stacks:
    """A `share` of the resources hold `stack`, which just reaches the paper's threshold.

    The first `surplus` of them hold one more of its lightest task. The other resources share
    evenly as many light tasks as it takes to bring ``threshold_for(stacks, epsilon)`` up to the
    weight of `stack`. Weights must be whole numbers.

    >>> brimful([1, 1, 1, 1], 6, share=0.5, surplus=1, epsilon=0.2).sizes
    array([5, 4, 4, 1, 1, 0])
    """
    weights = counts("stack", stack, positive=True).tolist()
    n, surplus = count("n", n, least=2), count("surplus", surplus)
    full = round(amount("share", share) * n)
    if not (weights and surplus <= full < n):
        raise ValueError(f"share is {share}, but must fill from {surplus} to {n - 1} resources")
    load, light = sum(weights), min(weights)
    total = (load - max(weights)) * n / (1 + Fraction(exact("epsilon", epsilon)))
    padding = math.ceil((total - full * load) / light) - surplus
    if padding < 0:
        raise ValueError(f"share is {share}, which is too large for epsilon = {epsilon}")
    each, extra = divmod(padding, n - full)
    return Stacks.repeated(
        [
            ([*weights, light], surplus),
            (weights, full - surplus),
            ([light] * (each + 1), extra),
            ([light] * each, n - full - extra),
        ]
    )
