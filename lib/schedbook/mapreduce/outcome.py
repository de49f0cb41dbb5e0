"""What a run reports: each job's departure, and who was served when."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from schedbook._core.inputs import Integers
from schedbook._core.segments import Segments
from schedbook.mapreduce.extras import spells

_MOST_CELLS = 10**8


class Service(NamedTuple):
    """Who was served when. `job` holds `machines` for `slots` slots, from slot `start` on.

    `job` is a position in the input, and `reducing` is false for map work. Rows are in order of
    `start` and then of `job`. Each non-preemptive task has a row of its own, and any other row
    lasts for as long as the job keeps that many machines.
    """

    job: Integers
    machines: Integers
    start: Integers
    slots: Integers
    reducing: NDArray[np.bool_]

    def by_slot(self) -> Integers:
        """Return the machines in use as an array ``[phase, job, slot - 1]``. Map is phase 0."""
        shape = 2, int(self.job.max(initial=-1)) + 1, int((self.start + self.slots).max(initial=1))
        if shape[1] * shape[2] > _MOST_CELLS:
            raise ValueError(f"{shape[1]} jobs by {shape[2] - 1} slots is past the limit of 10^8")
        change, phase = np.zeros(shape, np.int64), self.reducing.astype(np.int64)
        np.add.at(change, (phase, self.job, self.start - 1), self.machines)
        np.add.at(change, (phase, self.job, self.start - 1 + self.slots), -self.machines)
        return change.cumsum(axis=2)[:, :, :-1]


@dataclass(frozen=True, eq=False)
class Outcome:
    """What happened to each job, in input order.

    Attributes
    ----------
    departure
        The slot of the job's last unit of work, or in which it was dropped. It is infinite for a
        job that was left waiting for ever.
    sojourn
        The job's flow time, ``departure - arrival + 1``. Both end slots count.
    served
        Whether the job was served to its end. Only a rule that waits or drops can prevent it.
    least_flow
        The job's flow time on infinitely many machines.
    """

    departure: Integers
    sojourn: Integers
    served: NDArray[np.bool_]
    least_flow: Integers
    _service: Service | None = field(default=None, repr=False)

    @property
    def flow_time(self) -> float:
        """The sum of `sojourn` over all jobs, or infinity if some job was not served."""
        if not self.served.all():
            return math.inf
        wraps = int(self.sojourn.max(initial=0)) * len(self.sojourn) >= 2**63
        return sum(self.sojourn.tolist()) if wraps else int(self.sojourn.sum())

    @property
    def bound(self) -> int:
        """The total flow time on infinitely many machines, which no scheduler can beat."""
        return int(self.least_flow.sum())

    @property
    def delay(self) -> float:
        """The total flow time less its `bound`."""
        return self.flow_time - self.bound

    @property
    def excess(self) -> float:
        """``flow_time / bound - 1``, or 0 if there are no jobs."""
        return self.delay / max(self.bound, 1)

    @property
    def service(self) -> Service:
        """Who was served when. It needs ``record=True``."""
        if self._service is None:
            raise ValueError("service is kept only by replay(..., record=True)")
        return self._service

    @property
    def segments(self) -> Segments:
        """The unbroken spells in which a job held machines, up to but not including slot `end`."""
        rows = zip(*(column.tolist() for column in self.service), strict=True)
        return Segments(*np.array(spells(rows), np.int64).reshape(-1, 3).T)


def service_from(rows: Integers, rigid: bool) -> Service:
    """Put rows in their one form, however a simulator has cut and ordered them."""
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    job, held, start, slots, reducing = rows.T
    goes_on = np.zeros(len(job), bool)
    goes_on[1:] = (start + slots)[:-1] == start[1:]
    for column in (job, held, reducing):
        goes_on[1:] &= column[:-1] == column[1:]
    first = np.flatnonzero(~goes_on | (rigid & (reducing > 0)))
    slots[first] = np.add.reduceat(slots, first)
    job, held, start, slots, reducing = rows[first[np.argsort(start[first], kind="stable")]].T
    return Service(job, held, start, slots, reducing > 0)
