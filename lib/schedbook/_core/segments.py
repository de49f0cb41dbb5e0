"""A schedule, as the models with continuous time report it."""

from typing import NamedTuple

from schedbook._core.inputs import Floats, Integers


class Segments(NamedTuple):
    """The unbroken spells of service, in order of start.

    Attributes
    ----------
    job
        Who was served, as a position in the input.
    start
        When the spell began.
    end
        When it ended.
    """

    job: Integers
    start: Floats
    end: Floats
