"""What a replay returns."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from schedbook._core.inputs import Floats
from schedbook._core.segments import Segments


@dataclass(frozen=True, eq=False)
class Outcome:
    """What happened to each customer, in input order.

    Attributes
    ----------
    served
        Whether it met its deadline.
    start
        When it first entered service, or NaN if it never did.
    departure
        When it finished or was dropped, or else its extinction time.
    """

    served: NDArray[np.bool_]
    start: Floats
    departure: Floats
    _arrival: Floats | None = field(default=None, repr=False)
    _work: Floats | None = field(default=None, repr=False)
    _spells: Floats | None = field(default=None, repr=False)

    @property
    def sojourn(self) -> Floats:
        """How long each customer stayed, whether or not it was served."""
        if self._arrival is None:
            raise ValueError("sojourn needs the arrivals, which only an outcome of replay has")
        return self.departure - self._arrival

    @property
    def work(self) -> Floats:
        """How much service each customer received, whether or not it was enough."""
        if self._work is not None:
            return self._work
        return np.where(np.isnan(self.start), 0.0, self.departure - self.start)

    @property
    def segments(self) -> Segments:
        """Who was in service when. The ``preempt`` system needs ``record=True`` for this."""
        if self._work is None:
            customer = np.flatnonzero(~np.isnan(self.start))
            start, end = self.start[customer], self.departure[customer]
        elif self._spells is None:
            raise ValueError("with preemption, segments are kept only by replay(..., record=True)")
        else:
            customer, start, end = self._spells.T
        order = np.lexsort((customer, start))
        return Segments(customer[order].astype(np.int64), start[order], end[order])
