"""Mixing and hitting times on graphs that are too large for a dense matrix."""

import bisect
import math
from fractions import Fraction
from itertools import accumulate

import numpy as np
from scipy import fft, sparse

from schedbook.balancing.extras import neighbour_lists
from schedbook.balancing.graphs import Graph, flattened


def cube_times(dimension: int) -> tuple[int, Fraction]:
    """The lazy hypercube's total-variation and hitting times, from the distance to one corner.

    >>> cube_times(2)
    (1, Fraction(8, 1))
    """
    distance = np.arange(dimension + 1)
    inward = distance / (2 * dimension)
    walk = sparse.diags([0.5 - inward[:-1], np.full(dimension + 1, 0.5), inward[1:]], [-1, 0, 1])
    levels = [math.comb(dimension, far) for far in range(dimension + 1)]
    uniform = np.array([level / 2**dimension for level in levels])
    chances, steps = 1.0 * (distance == 0), 0
    while np.abs(chances - uniform).sum() / 2 > 0.25:
        chances, steps = walk @ chances, steps + 1
    # A step inward takes the number of nodes at least this far out, over the flow inward.
    fars, beyond = range(dimension, 0, -1), accumulate(levels[:0:-1])
    times = (Fraction(nodes, far * levels[far]) for far, nodes in zip(fars, beyond, strict=True))
    return steps, 2 * dimension * sum(times, Fraction(0))


def grid_times(side: int) -> tuple[int, float]:
    """The grid's total-variation time from a corner, and its hitting time to the opposite one.

    The eigenvectors are products of cosines, so a cosine transform takes any number of steps.
    """
    waves = np.cos(np.pi * np.arange(side) / side)
    rates, n = (waves[:, None] + waves) / 2, side**2
    corner = fft.dctn(np.eye(1, n).reshape(side, side), norm="ortho")
    corner[0, 0] = rates[0, 0] = 0  # Leave out the uniform distribution.

    def mixed(steps: int) -> bool:
        return bool(np.abs(fft.idctn(corner * rates**steps, norm="ortho")).sum() / 2 <= 0.25)

    visits = fft.idctn(corner / (1 - rates), norm="ortho")
    return bisect.bisect(range(2 * n), False, key=mixed), n * float(visits[0, 0] - visits[-1, -1])


def node_times(graph: Graph, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of the first `nodes`: the time to mix from it, and to hit it from a uniform start.

    The first is interpolated between steps. The second sums the excess returns until the walk is
    within 0.01 of uniform, or for 200 steps.
    """
    first, neighbours = flattened(neighbour_lists(graph))
    n, degrees = len(graph), np.diff(first)
    edges = sparse.csr_array((np.ones(len(neighbours)), neighbours, first))
    walk = (edges + sparse.diags(1.0 * (degrees.max() - degrees))) / degrees.max()
    errors, distances, returns = np.eye(n, nodes) - 1 / n, [], np.zeros(nodes)
    for _ in range(200):
        distances.append(np.abs(errors).sum(axis=0) / 2)
        returns += errors.diagonal()
        if distances[-1].max() < 0.01:
            break
        errors = walk @ errors
    if distances[-1].max() > 0.25:
        raise ValueError("graph does not mix within 200 steps")
    steps = np.arange(len(distances))
    return np.array([np.interp(-0.25, -d, steps) for d in np.transpose(distances)]), n * returns
