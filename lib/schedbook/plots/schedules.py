"""Schedules of the same jobs, each in a panel of its own."""

import math
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from matplotlib.figure import Figure

from schedbook._core.schedule import Schedule
from schedbook.plots.charts import schedule
from schedbook.plots.style import GREY, figure, styled


def stacked(schedules: Sequence[Schedule]) -> Figure:
    """Draw the schedules one above the other, on one axis of whole times."""
    height = 1.4 + 0.7 * len(schedules[0].arrival)
    with styled():
        canvas, panels = figure(len(schedules), 1, height=height, sharex=True)
        for axes in panels:
            axes.use_sticky_edges = False
            axes.margins(x=0.2)  # Room for the outcomes.
            axes.locator_params(axis="x", integer=True, nbins=10)
        fill(panels, schedules)
        panels[0].set_xlabel("")
        canvas.findobj()  # Ticks are made when first asked for, and take the style of that moment.
    return canvas


def fill(
    panels: Any, schedules: Sequence[Schedule], names: Sequence[str] = ascii_uppercase
) -> None:
    """Draw each schedule in its panel."""
    times = (time for each in schedules for time in (*each.arrival, *each.departure))
    last = max(filter(math.isfinite, times))  # A rule may keep a job waiting for ever.
    for axes, each in zip(panels, schedules, strict=True):
        job, start, end = ([spell[k] for spell in each.spells] for k in range(3))
        colours = [spell.colour for spell in each.spells]
        gone = [min(time, last) for time in each.departure]
        rows, ticks = list(names[: len(gone)]), list(each.extinction) or None
        marks: dict[str, Any] = {"arrival": each.arrival, "leave": gone, "deadline": ticks}
        schedule(axes, rows, job, start, end, color=colours or GREY, **marks)
        for spell in filter(lambda spell: spell.text, each.spells):
            place = (spell.start + spell.end) / 2, spell.job
            axes.text(*place, spell.text, color="white", ha="center", va="center_baseline")
        for row, outcome in enumerate(each.outcomes):
            axes.text(
                1, row, outcome, ha="right", va="center", transform=axes.get_yaxis_transform()
            )
        axes.set_title(each.title)
