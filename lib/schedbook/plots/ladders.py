"""Drawing a ladder against its predicted rate and its rivals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine

from schedbook._core.files import write_atomically
from schedbook.evidence.findings import Finding
from schedbook.evidence.ladders import far_rungs
from schedbook.plots.charts import curve
from schedbook.plots.numbers import offer
from schedbook.plots.style import COLOURS, GREY, INK, styled
from schedbook.plots.vector import svg_of

LONGEST_LABEL = 28
_LEGEND_WIDTH, _SAMPLE_WIDTH = 54, 7  # in characters, for a thumbnail
_ABOVE: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}

Rungs = Mapping[str, Any]


def ladder(axes: Axes, predicted: Finding, *rivals: Finding, log: bool | None = None) -> None:
    """Plot a ladder's rungs, with a solid line for the predicted rate and broken ones for rivals.

    Pass findings from the tests of one `Ladder`. The vertical axis is logarithmic if the values
    span more than a factor of 10, or if `log` says so.
    """
    if not all(isinstance(f, Finding) and "ladder" in f.values for f in (predicted, *rivals)):
        raise TypeError("ladder takes tests of a Ladder, such as times.grows_as(2, share=0.1)")
    _draw(axes, predicted.values["ladder"], [r.values["ladder"] for r in rivals], log)
    if axes.get_legend_handles_labels()[0]:
        axes.legend()


def thumbnail(rungs: Rungs, rivals: Sequence[Rungs], recorded: Rungs | None, path: Path) -> None:
    """Save a small plot of a ladder from claims.json, with the far rungs of a `recorded` run."""
    with styled():
        # This layout measures once, so the ticks must not depend on the room that it leaves.
        canvas = Figure(figsize=(3.5, 2.35), layout=TightLayoutEngine(pad=0.3))
        axes = canvas.subplots()
        _draw(axes, rungs, rivals, None)
        if recorded:  # Hollow dots, on the line that the long run predicted.
            if recorded["curve"]:
                line = np.array(recorded["curve"], float)
                axes.plot(recorded["sizes"], line, color=COLOURS[0], linewidth=0.6)
            far = far_rungs(recorded["sizes"], rungs["sizes"])
            _dots(axes, recorded, far, markerfacecolor="white", label="Recorded")
        for axis in (axes.xaxis, axes.yaxis):
            most = {"numticks": 7} if axis.get_scale() == "log" else {"nbins": 5}
            axis.get_major_locator().set_params(**most)
        axes.set_ylabel(_folded(rungs["quantity"]), fontsize="small")
        if names := axes.get_legend_handles_labels()[1]:
            abreast = max(1, _LEGEND_WIDTH // (_SAMPLE_WIDTH + max(map(len, names))))
            axes.legend(ncols=abreast, fontsize=8, columnspacing=1, **_ABOVE)
        if path.suffix == ".svg":
            write_atomically(path, svg_of(canvas).encode())
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            canvas.savefig(path, metadata={"CreationDate": None})


def _folded(label: str) -> str:
    """Break a long label in two, at the space outside math that is nearest its middle."""
    spaces = [at for at, sign in enumerate(label) if sign == " " and label[:at].count("$") % 2 == 0]
    if len(label) <= LONGEST_LABEL or not spaces:
        return label
    middle = min(spaces, key=lambda at: abs(2 * at - len(label)))
    return f"{label[:middle]}\n{label[middle + 1 :]}"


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
    _dots(axes, rungs, slice(None))
    wide = 0 < 10 * values.min() < values.max()
    axes.set(xscale="log", yscale="log" if (wide if log is None else log) else "linear")
    axes.set(xlabel=f"${rungs['variable']}$", ylabel=rungs["quantity"])


def _dots(axes: Axes, rungs: Rungs, chosen: list[int] | slice, **look: Any) -> None:
    x, y, ends = (np.array(rungs[name], float) for name in ("sizes", "values", "intervals"))
    bars = np.abs(ends.T - y)[:, chosen] if len(ends) else None
    look |= {"color": INK, "elinewidth": 1, "capsize": 2, "zorder": 3}
    axes.errorbar(x[chosen], y[chosen], bars, fmt="o", **look)
