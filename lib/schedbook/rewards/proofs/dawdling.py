"""A policy that neglects the job that opens each cycle, and serves the rest greedily."""

import numpy as np
from numpy.typing import ArrayLike

from schedbook._core import inputs
from schedbook._core.compiled import kernel
from schedbook._core.inputs import Floats
from schedbook.rewards._kernels import suited
from schedbook.rewards.simulation import replay
from schedbook.rewards.workloads import Jobs


def dawdle(
    jobs: Jobs, waits: ArrayLike, *, decay: float, early: float = 0
) -> tuple[Floats, np.ndarray]:
    """Serve the oldest job only when it is alone and older than its entry in `waits`.

    The jobs are in order of arrival. Return their departures, and which of them were set aside.
    Those that come within `early` after the oldest are set aside too, and served when no later
    job is present. Their order is left open, so they are given an infinite departure.

    >>> dawdle(Jobs([0, 1], [2, 3], [1, 1], [1, 1]), [5, 5], decay=1)
    (array([7., 4.]), array([ True, False]))
    """
    arrival, size, reward, rate = map(inputs.amounts, Jobs._fields, jobs)
    waits = inputs.amounts("waits", waits)
    inputs.same_length(arrival=arrival, size=size, reward=reward, rate=rate, waits=waits)
    if (np.diff(arrival) < 0).any():
        raise ValueError("jobs must be in order of arrival")
    departure = suited(_departures_of_openers, arrival)(arrival, size, waits)
    opens = np.isfinite(departure)
    aside = opens | (arrival < np.maximum.accumulate(arrival * opens) + early)
    rest = (column[~aside] for column in (arrival, size, reward, rate))
    departure[~aside] = replay(*rest, policy="greedy", decay=decay).departure
    return departure, aside


@kernel
def _departures_of_openers(arrival: Floats, size: Floats, waits: Floats) -> Floats:
    """An opener gets only the gaps in the others' work, which no order of service changes."""
    departure = np.full(len(arrival), np.inf)
    opener, left, others_done = 0, 0.0, 0.0
    for job in range(len(arrival)):
        if job == 0 or departure[opener] <= arrival[job]:
            opener, left, others_done = job, size[job], arrival[job]
        else:
            left = min(left, departure[opener] - arrival[job])
            others_done = max(others_done, arrival[job]) + size[job]
        departure[opener] = max(others_done, arrival[opener] + waits[opener]) + left
    return departure
