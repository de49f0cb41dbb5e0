"""The exact balancing time when every resource is either full or has room for all the surplus.

The active tasks then ignore each other, and the time is the longest of their independent searches.
"""

import bisect
import math

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core.inputs import Floats


class Search:
    """Tasks that all set out from node 0, and walk until they leave the full nodes.

    `inside` is the transition matrix among the full nodes. A row may stand for several nodes that
    are alike, and `sizes` then says for how many.

    >>> halving = Search([[0.5]])
    >>> round(halving.mean(2), 6), halving.quantile(1000, late=0.01)
    (2.666667, 17)
    """

    def __init__(self, inside: ArrayLike, *, sizes: ArrayLike = 1) -> None:
        matrix = np.asarray(inside, float)
        roots = np.sqrt(np.broadcast_to(sizes, len(matrix)))
        self._rates, shapes = np.linalg.eigh(roots[:, None] * matrix / roots)
        self._shares = shapes[0] * (roots @ shapes) / roots[0]
        if not 0 < self._rates[-1] < 1 - 1e-12:
            raise ValueError("inside must let a task both stay and leave, within 10^12 rounds")
        # In this many rounds, the chance that a long search goes on falls by a factor of e.
        self.scale = -1 / math.log(self._rates[-1])

    def tail(self, tasks: float, rounds: ArrayLike) -> Floats:
        """The probability that some task is still searching after so many rounds."""
        one = np.clip(self._rates ** np.asarray(rounds)[..., None] @ self._shares, 0, 1)
        with np.errstate(divide="ignore"):
            return -np.expm1(tasks * np.log1p(-one))

    def quantile(self, tasks: float, *, late: float) -> int:
        """The first round that is overrun with probability at most `late`."""
        rounds = range(self._horizon(tasks / late))
        return bisect.bisect(rounds, False, key=lambda t: bool(self.tail(tasks, t) <= late))

    def mean(self, tasks: float) -> float:
        """The mean time. A `scale` above 1,000 is summed in blocks, to one part in 1,000."""
        block = 2 * int(self.scale / 1000) + 1
        middles = np.arange(block // 2, self._horizon(tasks), block)
        return float(block * self.tail(tasks, middles).sum())

    def _horizon(self, tasks: float) -> int:
        return math.ceil(self.scale * (math.log(tasks) + 40))


def across_bridge(clique: int, degree: int) -> Search:
    """The search for the one edge out of a full `clique`, from a node that does not touch it.

    `degree` is the largest in the graph. Two rows suffice: the other nodes, and the edge's end.

    >>> round(across_bridge(15, 15).mean(1))  # the pendant clique of 16 nodes
    240
    """
    if not 2 <= clique <= degree:
        raise ValueError(f"clique is {clique}, but must be from 2 to the degree, {degree}")
    inside = np.array([[degree - 1, 1], [clique - 1, degree - clique]]) / degree
    return Search(inside, sizes=[clique - 1, 1])
