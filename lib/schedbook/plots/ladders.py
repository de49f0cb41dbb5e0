"""Drawing a ladder against its predicted rate and its rivals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from schedbook.evidence.findings import Finding
from schedbook.plots.charts import curve
from schedbook.plots.numbers import offer
from schedbook.plots.style import COLOURS, GREY, INK, styled

LONGEST_LABEL = 28

Rungs = Mapping[str, Any]


def ladder(axes: Axes, predicted: Finding, *rivals: Finding, log: bool | None = None) -> None:
    """Plot a ladder's rungs, with a solid line for the predicted rate and broken ones for rivals.

    Pass findings from the tests of one `Ladder`. The vertical axis is logarithmic if the values
    span more than a factor of 10, or if `log` says so.
    """
    _draw(axes, predicted.values["ladder"], [r.values["ladder"] for r in rivals], log)


def thumbnail(rungs: Rungs, rivals: Sequence[Rungs], recorded: Rungs | None, path: Path) -> None:
    """Save a small plot of a ladder from claims.json, with the far rungs of a `recorded` run."""
    with styled():
        canvas = Figure(figsize=(3.5, 2.35), layout="constrained")
        axes = canvas.subplots()
        if recorded:
            _draw_beyond(axes, recorded, rungs["sizes"][-1])
        _draw(axes, rungs, rivals, None)
        axes.set_ylabel(_folded(rungs["quantity"]), fontsize="small")
        path.parent.mkdir(parents=True, exist_ok=True)
        undated = {"Date": None} if path.suffix == ".svg" else {"CreationDate": None}
        canvas.savefig(path, metadata=undated)


def _folded(label: str) -> str:
    """Break a long label in two, at the space outside math that is nearest its middle."""
    spaces = [at for at, sign in enumerate(label) if sign == " " and label[:at].count("$") % 2 == 0]
    if len(label) <= LONGEST_LABEL or not spaces:
        return label
    middle = min(spaces, key=lambda at: abs(2 * at - len(label)))
    return f"{label[:middle]}\n{label[middle + 1 :]}"


def _draw_beyond(axes: Axes, recorded: Rungs, top: float) -> None:
    """Hollow dots for the rungs past `top`, on the line that the long run predicted."""
    sizes, values = np.array(recorded["sizes"]), np.array(recorded["values"], float)
    far = sizes > 1.001 * top
    if recorded["curve"]:
        axes.plot(sizes, np.array(recorded["curve"], float), color=COLOURS[0], linewidth=0.6)
    ends = np.array(recorded["intervals"], float).T
    bars = np.abs(ends - values)[:, far] if len(ends) else None
    look: dict[str, Any] = {"color": INK, "markerfacecolor": "white", "elinewidth": 1, "capsize": 2}
    axes.errorbar(sizes[far], values[far], bars, fmt="o", label="Recorded", zorder=3, **look)


def _draw(axes: Axes, rungs: Rungs, rivals: Sequence[Rungs], log: bool | None) -> None:
    sizes, values = rungs["sizes"], np.array(rungs["values"], float)
    looks = [(COLOURS[0], "-"), *((GREY, dashes) for dashes in ("--", ":", "-."))]
    for tested, (colour, dashes) in zip([rungs, *rivals], looks, strict=False):
        if tested["curve"]:
            name = f"{'Predicted' if tested is rungs else 'Rival'}: {tested['rate']}"
            line = np.array(tested["curve"], float)
            curve(axes, name, sizes, line, dashes, color=colour, label=tested["rate"])
    ends = np.array(rungs["intervals"], float).T
    offer(axes, "Measured", x=sizes, y=values, **dict(zip(["y_low", "y_high"], ends, strict=False)))
    bars = np.abs(ends - values) if len(ends) else None
    axes.errorbar(sizes, values, bars, fmt="o", color=INK, elinewidth=1, capsize=2, zorder=3)
    wide = 0 < 10 * values.min() < values.max()
    axes.set(xscale="log", yscale="log" if (wide if log is None else log) else "linear")
    axes.set(xlabel=f"${rungs['variable']}$", ylabel=rungs["quantity"])
    if axes.get_legend_handles_labels()[0]:
        axes.legend()
