"""Colours, markers and names. A policy looks the same in every figure."""

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's palette for colour-blind readers, with its pink darkened to read on white.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#AA3377", "#56B4E9", "#D55E00")
_BLUE, _ORANGE, _GREEN, _WINE, _SKY, _VERMILION = COLOURS
INK = "#222222"
GREY = "#808080"
MARKERS = ("o", "^", "s", "D", "P", "v")


class Look(NamedTuple):
    label: str
    colour: str


# Kindred policies share a colour: oldest first, newest first, sharing, and each paper's best.
POLICY_LOOKS = {
    "fifo": Look("FIFO", _BLUE),
    "fcfs": Look("FCFS", _BLUE),
    "lifo_pr": Look("LIFO-PR", _ORANGE),
    "lifo": Look("LIFO", _ORANGE),
    "lcfs": Look("LCFS", _ORANGE),
    "ps": Look("PS", _GREEN),
    "fair": Look("Fair", _GREEN),
    "greedy": Look("Greedy", _WINE),
    "ste": Look("STE", _WINE),
    "srpt": Look("SRPT-like", _WINE),
    "asrpt": Look("ASRPT", _SKY),
    "stei": Look("STEI", _SKY),
    "lrpt": Look("LRPT", _VERMILION),
    "ldf": Look("LDF", _VERMILION),
    "resource": Look("Resource-controlled", _BLUE),
    "user": Look("User-controlled", _ORANGE),
}

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.linewidth": 1.7,
    "lines.markersize": 4.5,
    # Fixed, so that the same figure is the same file.
    "svg.hashsalt": "schedbook",
}


def figure(rows: int = 1, columns: int = 1, *, height: float = 3.3, **options: Any) -> Any:
    """Return ``(figure, axes)`` in the book's style, as `matplotlib.pyplot.subplots` would.

    Every figure is as wide as the text. It appears only when passed to `show`. The style stays in
    force for whatever is drawn next, unless the call is inside `styled`.
    """
    matplotlib.rcParams.update(_STYLE)
    canvas = Figure(figsize=(6.6, height), layout="constrained")
    panels = canvas.subplots(rows, columns, **options)
    for spine in (spine for axes in canvas.axes for spine in axes.spines.values()):
        spine.set_in_layout(False)  # Measuring its ticks again is a fifth of the layout's cost.
    return canvas, panels


def styled() -> AbstractContextManager[None]:
    """Use the book's style for a while, and then put Matplotlib's settings back."""
    return matplotlib.rc_context(_STYLE)


def colour(policy: str) -> str:
    """The policy's colour, or grey for one that the book does not name."""
    return POLICY_LOOKS[policy].colour if policy in POLICY_LOOKS else GREY


def label(policy: str) -> str:
    """The policy's name as the book prints it."""
    return POLICY_LOOKS[policy].label if policy in POLICY_LOOKS else str(policy)
