"""The paper's random walk: how fast it mixes, and how long it takes to find a node."""

import math
from collections.abc import Sized

import numpy as np

from schedbook._core.inputs import Floats, amount, flag
from schedbook.balancing.extras import neighbour_lists
from schedbook.balancing.graphs import Graph

MAX_WALK_NODES = 4096  # The matrices are dense.
_ROUNDING = 1e-12  # On so few nodes, the gap of a walk that is not periodic is far larger.


def transition_matrix(graph: Graph, *, lazy: bool = False) -> Floats:
    """The walk that takes each edge with probability ``1 / d``, and otherwise stays.

    Here ``d`` is the largest degree. A `lazy` walk first stays with probability one half. Rows
    and columns follow the graph's node order.

    >>> import networkx as nx
    >>> transition_matrix(nx.path_graph(3))
    array([[0.5, 0.5, 0. ],
           [0.5, 0. , 0.5],
           [0. , 0.5, 0.5]])
    """
    if isinstance(graph, Sized) and len(graph) > MAX_WALK_NODES:
        raise ValueError(f"graph has {len(graph):,} nodes, but the limit is {MAX_WALK_NODES:,}")
    near = neighbour_lists(graph)
    choices = max(1, *map(len, near)) * (2 if flag("lazy", lazy) else 1)
    matrix = np.diag([1 - len(others) / choices for others in near])
    for node, others in enumerate(near):
        matrix[node, others] = 1 / choices
    return matrix


def spectral_gap(graph: Graph, *, lazy: bool = False) -> float:
    """One less the second largest modulus of an eigenvalue. It is 0 for a periodic walk.

    >>> import networkx as nx
    >>> round(spectral_gap(nx.complete_graph(5)), 9), spectral_gap(nx.cycle_graph(4))
    (0.75, 0.0)
    """
    rates = np.linalg.eigvalsh(transition_matrix(graph, lazy=lazy))
    gap = float(1 - np.abs(rates[:-1]).max(initial=0))
    return gap if gap > _ROUNDING else 0.0


def spectral_time(graph: Graph, *, lazy: bool = False) -> float:
    r"""The paper's :math:`\tau = 4 \ln(n) / \mu`, where :math:`\mu` is the spectral gap.

    >>> import networkx as nx
    >>> spectral_time(nx.cycle_graph(4))
    inf
    """
    gap = spectral_gap(graph, lazy=lazy)
    return 4 * math.log(len(graph)) / gap if gap else math.inf


def mixing_time(graph: Graph, *, lazy: bool = False, distance: float = 0.25) -> float:
    """The first step at which every start is within `distance` of uniform, in total variation.

    `distance` is from 1e-6 up to, but not including, 1/2. A periodic walk never gets there.

    >>> import networkx as nx
    >>> mixing_time(nx.complete_graph(8)), mixing_time(nx.cycle_graph(4))
    (1, inf)
    """
    if not 1e-6 <= amount("distance", distance) < 0.5:
        raise ValueError(f"distance is {distance}, but must be at least 1e-6 and less than 0.5")
    if not spectral_gap(graph, lazy=lazy):
        return math.inf

    def mixed(matrix: Floats) -> bool:
        return np.abs(matrix - 1 / len(matrix)).sum(axis=1).max() / 2 <= distance + 1e-12

    powers = [transition_matrix(graph, lazy=lazy)]
    while not mixed(powers[-1]):
        powers.append(powers[-1] @ powers[-1].T)
    # The distance never rises, so find the last unmixed step one binary digit at a time.
    steps, reached = 0, np.eye(len(graph))
    for digit in reversed(range(len(powers) - 1)):
        if not mixed(further := reached @ powers[digit]):
            steps, reached = steps + 2**digit, further
    return steps + 1 if len(graph) > 1 else 0


def hitting_times(graph: Graph, *, lazy: bool = False) -> Floats:
    """The mean number of steps from each node (row) to each node (column).

    The largest entry is the paper's :math:`H`.

    >>> import networkx as nx
    >>> hitting_times(nx.path_graph(3)).round(9)[0]
    array([0., 2., 6.])
    """
    matrix = transition_matrix(graph, lazy=lazy)
    n = len(matrix)
    fundamental = np.linalg.inv(np.eye(n) - matrix + 1 / n)
    return n * (np.diag(fundamental) - fundamental)
