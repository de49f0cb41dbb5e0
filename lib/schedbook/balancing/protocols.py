"""Which protocols the kernels can run, and where those may send a task."""

from typing import Any, NamedTuple

import numpy as np

from schedbook._core.inputs import Integers
from schedbook.balancing import plain
from schedbook.balancing.extras import checked_rule
from schedbook.balancing.graphs import Graph, adjacency

PROTOCOLS = ("resource", "user", "user_walk", "mixed")


class Walk(NamedTuple):
    """A mover draws one of `choices` numbers: a neighbour if it has that many, and else it stays.

    Empty arrays stand for the complete graph. With `anywhere`, the number is the destination.
    """

    first: Integers
    neighbours: Integers
    choices: int
    anywhere: bool


def built_in(protocol: Any) -> str | None:
    """The name of a built-in protocol, given as that name or as its function in `plain`."""
    rule = plain.RULES.get(protocol) if isinstance(protocol, str) else protocol
    return next((name for name, known in plain.RULES.items() if known is rule), None)


def checked_walk(graph: Graph | None, n: int, protocol: Any, alpha: Any, lazy: bool) -> Walk:
    """Check that the options suit each other, and say where a moving task may go."""
    anywhere = checked_rule(protocol, plain.RULES, alpha, lazy) is plain.user
    first = neighbours = np.empty(0, np.int64)
    degree = n - 1
    if graph is not None:
        first, neighbours = adjacency(graph)
        if len(graph) != n:
            raise ValueError(f"stacks has {n} entries, but graph has {len(graph)} nodes")
        degree = int(np.diff(first).max())
        if anywhere and len(neighbours) < n * (n - 1):
            raise ValueError(
                "graph is not complete, but protocol user sends a task to any resource: "
                "pass graph=None, or use protocol user_walk to follow the edges"
            )
    if anywhere:
        return Walk(first, neighbours, n, True)
    return Walk(first, neighbours, max(degree, 1) * (2 if lazy else 1), False)
