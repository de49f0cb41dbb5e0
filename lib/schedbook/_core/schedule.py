"""What a picture of a schedule shows. A notebook draws it with Matplotlib, a browser in SVG."""

from collections.abc import Sequence
from typing import Any, NamedTuple

_WASTED = "#808080"


class Spell(NamedTuple):
    """One bar: who is served, from when to when, in what colour and with what written on it."""

    job: int
    start: float
    end: float
    colour: str
    text: str = ""


class Schedule(NamedTuple):
    """What one policy did, and the `score` that it earned. The lists have an entry for each job."""

    title: str
    score: float
    spells: list[Spell]
    arrival: Sequence[float]
    departure: Sequence[float]
    outcomes: Sequence[str] = ()
    extinction: Sequence[float] = ()


def spells_of(run: Any, colour: str) -> list[Spell]:
    """The bars of a queue's `replay`. Service that was given in vain is grey."""
    return [
        Spell(job, start, end, colour if run.served[job] else _WASTED)
        for job, start, end in zip(
            run.segments.job, run.segments.start, run.segments.end, strict=True
        )
    ]
