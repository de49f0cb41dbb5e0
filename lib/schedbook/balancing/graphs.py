"""The paper's graphs, and any NetworkX graph as arrays."""

from __future__ import annotations

import math
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from schedbook._core.inputs import Integers, Seed, count, generator_from, one_of
from schedbook.balancing.extras import check_edges

if TYPE_CHECKING:
    import networkx as nx

FAMILIES = ("complete", "expander", "erdos_renyi", "hypercube", "grid", "torus")

# A NetworkX graph, or a dict of each node's neighbours.
Graph = Any


def flattened(near: list[tuple[int, ...]]) -> tuple[Integers, Integers]:
    """The arrays in which node `v` has the neighbours ``neighbours[first[v]:first[v + 1]]``."""
    first = np.cumsum([0, *map(len, near)])
    return first, np.fromiter(chain.from_iterable(near), np.int64, first[-1])


def family(name: str, n: int, *, seed: Seed = 0) -> nx.Graph:
    """A connected graph on `n` nodes from a family of Table 1, or a torus.

    Parameters
    ----------
    name
        ``"complete"``; ``"expander"``, a random 3-regular graph; ``"erdos_renyi"``, with edge
        probability ``2 ln(n) / n``; ``"hypercube"``; or the square ``"grid"`` or ``"torus"``.
    n
        At least 4. It must be even for an expander, a power of two for a hypercube, and a square
        for a grid or a torus.
    seed
        For the two random families, which are drawn again until connected.

    Examples
    --------
    >>> family("hypercube", 8).number_of_edges()
    12
    """
    import networkx as nx

    one_of("name", name, FAMILIES)
    n = count("n", n, least=4)
    side, dimension = math.isqrt(n), n.bit_length() - 1
    degree = {"complete": n - 1, "erdos_renyi": 2 * math.log(n), "hypercube": dimension}
    check_edges(int(n * degree.get(name, 4) / 2))
    if name == "complete":
        return nx.complete_graph(n)
    if name == "hypercube":
        if n != 2**dimension:
            raise ValueError(f"n is {n}, but must be a power of two for a hypercube")
        return nx.hypercube_graph(dimension)
    if name in ("grid", "torus"):
        if n != side**2:
            raise ValueError(f"n is {n}, but must be a square for a {name}")
        return nx.grid_2d_graph(side, side, periodic=name == "torus")
    if name == "expander" and n % 2:
        raise ValueError(f"n is {n}, but must be even for a 3-regular graph")
    rng = generator_from(seed)
    while True:  # Most draws are connected.
        draw = int(rng.integers(2**63))
        if name == "expander":
            graph = nx.random_regular_graph(3, n, seed=draw)
        else:
            graph = nx.fast_gnp_random_graph(n, degree[name] / n, seed=draw)
        if nx.is_connected(graph):
            return graph


def pendant_clique(n: int, links: int = 1) -> nx.Graph:
    """Observation 8's graph: a clique, and a last node joined to the first `links` of its nodes.

    >>> list(pendant_clique(4).edges)
    [(0, 1), (0, 2), (0, 3), (1, 2)]
    """
    import networkx as nx

    n, links = count("n", n, least=2), count("links", links, least=1)
    if links >= n:
        raise ValueError(f"links is {links}, but must be less than n = {n}")
    check_edges(math.comb(n - 1, 2) + links)
    graph = nx.complete_graph(n - 1)
    graph.add_edges_from((node, n - 1) for node in range(links))
    return graph


def barbell(n: int) -> nx.Graph:
    """Two cliques of ``n / 2`` nodes, joined by one edge.

    >>> barbell(6).number_of_edges()
    7
    """
    import networkx as nx

    n = count("n", n, least=4)
    if n % 2:
        raise ValueError(f"n is {n}, but must be even for a barbell")
    check_edges(2 * math.comb(n // 2, 2) + 1)
    return nx.barbell_graph(n // 2, 0)
