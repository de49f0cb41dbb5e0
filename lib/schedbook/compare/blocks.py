"""How sure a difference between two policies is, from blocks of time.

Neighbouring jobs share a queue, so they are no independent trials. Long blocks of jobs nearly are.
"""

import math
from dataclasses import dataclass

import numpy as np

from schedbook._core.inputs import Floats, Integers

BLOCKS = 10
FEWEST_ROWS = 200

_STUDENT = 2.2622  # The 97.5th percentile of Student's law with BLOCKS - 1 degrees of freedom.
_FEWEST_DIFFERING = 6  # With fewer, even all falling on one side has a chance above 5%.
_MOST_CORRELATION = 0.4
_MEMORIES = 10  # Shorter blocks miss the rare, long backlogs that decide the mean.


@dataclass(frozen=True)
class Difference:
    """One policy's `mean` lead over another per job, and the blocks with it `ahead` and `behind`.

    `low` and `high` are the ends of a 95% interval, or None where `doubt` says why there is none.
    """

    mean: float
    ahead: int
    behind: int
    low: float | None = None
    high: float | None = None
    doubt: str = ""

    @property
    def sure(self) -> bool:
        """Whether there is an interval, and it leaves out 0."""
        return self.low is not None and self.high is not None and self.low * self.high > 0


def memory(arrival: Floats | Integers, work: Floats | Integers, servers: int) -> float:
    """Roughly how many arrivals a queue that nobody leaves takes to forget its length.

    That is how long the drift of its backlog takes to outgrow the noise.
    """
    if not (np.ptp(arrival) and work.any()):
        return math.inf
    load = float(work.sum() / np.ptp(arrival) / servers)
    noise = (1 + float(work.var() / work.mean() ** 2)) * load**2
    return noise / (1 - load) ** 2 if load != 1 else math.inf


def difference(one: Floats, other: Floats, rows: int, memory: float = 0) -> Difference:
    """Compare two policies' totals by block, for `rows` jobs in a queue with this `memory`."""
    leads = np.where(np.isclose(one, other, rtol=1e-12, atol=0), 0, one - other) * BLOCKS / rows
    mean, ahead, behind = float(leads.mean()), int((leads > 0).sum()), int((leads < 0).sum())
    spread = leads - mean
    if rows < FEWEST_ROWS:
        doubt = f"there are under {FEWEST_ROWS} rows"
    elif rows / BLOCKS < _MEMORIES * memory:
        doubt = "the log is too short for a queue this slow to settle"
    elif ahead + behind < _FEWEST_DIFFERING:
        doubt = "too few blocks differ"
    elif spread[1:] @ spread[:-1] > _MOST_CORRELATION * (spread @ spread):
        doubt = "one block's result carries over to the next"
    else:
        margin = _STUDENT * float(leads.std(ddof=1)) / math.sqrt(BLOCKS)
        return Difference(mean, ahead, behind, mean - margin, mean + margin)
    return Difference(mean, ahead, behind, doubt=doubt)
