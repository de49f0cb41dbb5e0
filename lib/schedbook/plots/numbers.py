"""The data behind a figure, which the site offers as a file. Nothing is read from the drawing."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from schedbook._core.scalars import one_of

COLUMNS = ("x", "x_low", "x_high", "y", "y_low", "y_high", "value")

Series = dict[str, Any]  # A text is shared by the rows, and a list has an entry for each.

_offered: WeakKeyDictionary[Axes, list[Series]] = WeakKeyDictionary()


def offer(axes: Axes, series: str, **columns: ArrayLike) -> None:
    """Add a named series to the numbers offered under a plot, without drawing it.

    The columns are any of ``x``, ``y``, ``x_low``, ``x_high``, ``y_low``, ``y_high`` and, for a
    shade, ``value``. They hold numbers in the units that the axes name, or the words of a
    category. `curve`, `estimates` and `ladder` offer their own. A figure with none has no file.
    """
    if not (isinstance(series, str) and series.strip() and columns):
        raise ValueError(f"series {series!r} needs a name, and a column such as x or y")
    names = [one_of("a column", name, COLUMNS) for name in columns]
    arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    listed = ([_cell(value) for value in array.ravel().tolist()] for array in arrays)
    _offered.setdefault(axes, []).append({"series": series} | dict(zip(names, listed, strict=True)))


def numbers_in(figure: Figure) -> list[Series]:
    """All that was offered, with the title of its panel and of its axes."""
    return [
        {
            "panel": axes.get_title("left") or axes.get_title() or str(number),
            "x_label": title_of(axes, "x"),
            "y_label": title_of(axes, "y"),
        }
        | series
        for number, axes in enumerate(figure.axes, start=1)
        for series in _offered.get(axes, ())
    ]


def title_of(axes: Axes, axis: str) -> str:
    """An axis may leave its title to one that it shares, or to the whole figure."""
    siblings = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
    titles = [getattr(other, f"get_{axis}label")() for other in (axes, *siblings)]
    return next(filter(None, titles), getattr(axes.figure, f"get_sup{axis}label")())


def _cell(value: Any) -> Any:
    """JSON has no fractions, infinities or NaN."""
    if isinstance(value, str | int | None):
        return value
    return float(f"{float(value):.12g}") if np.isfinite(float(value)) else None
