"""The charts that pages draw on their own axes: curves, estimates, schedules and stacks."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from schedbook.evidence.intervals import Interval, mean_interval
from schedbook.plots.numbers import offer
from schedbook.plots.style import COLOURS, GREY, INK, MARKERS, POLICY_LOOKS, colour, label


def curve(axes: Axes, series: str, x: ArrayLike, y: ArrayLike, *style: str, **options: Any) -> None:
    """Plot `y` against `x`, and offer them under the name `series`.

    `style` and `options` go to ``plot``, so a ``label`` puts the curve in the legend.
    """
    axes.plot(x, y, *style, **options)
    offer(axes, series, x=x, y=y)


def estimates(
    axes: Axes,
    table: pd.DataFrame,
    x: str,
    y: str,
    *,
    by: str | None = None,
    estimate: Callable[[ArrayLike], Interval] = mean_interval,
    series: str | None = None,
    nudge: float = 0,
    **options: Any,
) -> None:
    """Plot a sweep's mean of `y` against `x` with 99.9% intervals, one series per value of `by`.

    `estimate` makes each point's interval from its values. Points are left unjoined, since a line
    means an exact curve. `series` names them in the offered numbers, if a ``label`` or `by` does
    not. `nudge` draws the series of `by` that many points apart, or a lone one that far to the
    right, and leaves their numbers alone. `options` go to ``errorbar``.
    """
    groups = list(table.groupby(by, sort=False)) if by else [(None, table)]
    for index, (name, rows) in enumerate(groups):
        points = {at: estimate(values) for at, values in rows.groupby(x)[y]}
        means = np.array([point.estimate for point in points.values()])
        low, high = np.array([(point.low, point.high) for point in points.values()]).T
        arms = np.abs([low - means, high - means])
        shade = colour(name) if name in POLICY_LOOKS else COLOURS[index % len(COLOURS)]
        look: dict[str, Any] = {
            "color": shade,
            "marker": MARKERS[COLOURS.index(shade)],
            "label": None if name is None else label(name),
            "linestyle": "none",
            "elinewidth": 1,
            "capsize": 2,
        }
        look |= options
        drawn = axes.errorbar(list(points), means, np.where(np.isfinite(arms), arms, 0), **look)
        if shift := nudge * (index - (len(groups) - 1) / 2 if by else 1):
            rightwards = ScaledTranslation(shift / 72, 0, axes.figure.dpi_scale_trans)
            for part in drawn.get_children():
                part.set_transform(axes.transData + rightwards)
        called = ", ".join(filter(None, [series, look["label"] if by or not series else None]))
        offer(axes, called or "Simulated", x=list(points), y=means, y_low=low, y_high=high)


def schedule(
    axes: Axes,
    rows: Sequence[str],
    row: ArrayLike,
    start: ArrayLike,
    end: ArrayLike,
    *,
    color: str | Sequence[str] = COLOURS[0],
    arrival: ArrayLike | None = None,
    leave: ArrayLike | None = None,
    deadline: ArrayLike | None = None,
) -> None:
    """Draw a bar from `start` to `end` on the line numbered `row`, for each spell of service.

    `rows` names the lines, from the top. The other options give one time per line: a dot marks
    `arrival`, a thin line runs from there to `leave`, and a tick marks an absolute `deadline`.
    """
    begins, lines = np.asarray(start, dtype=float), np.arange(len(rows))
    lengths = np.asarray(end, dtype=float) - begins
    axes.barh(row, lengths, left=begins, height=0.55, color=color, edgecolor="white", zorder=2)
    if arrival is not None:
        axes.plot(arrival, lines, "o", color=INK, markersize=4, zorder=3, clip_on=False)
        if leave is not None:
            axes.hlines(lines, arrival, leave, color=GREY, linewidth=1, zorder=1)
    if deadline is not None:
        axes.plot(deadline, lines, "|", color=INK, markersize=15, markeredgewidth=2, zorder=3)
    axes.set_yticks(lines, labels=rows)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Time")
    axes.grid(axis="y", visible=False)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def stacks(axes: Axes, arrangement: Any, active: Iterable[bool], threshold: Any) -> None:
    """Draw a `balancing.Stacks` under a dashed threshold, with its `active` tasks in orange."""
    shades = np.where(list(active), COLOURS[5], COLOURS[4])
    tasks = arrangement.resources, arrangement.weights
    axes.bar(*tasks, width=0.7, bottom=arrangement.heights, color=shades, edgecolor="white")
    axes.axhline(float(threshold), color=INK, linewidth=1, linestyle="--")
    n = len(arrangement)
    axes.set(xticks=range(n), xlim=(-0.6, n - 0.4), xlabel="Resource")
    axes.grid(visible=False)
