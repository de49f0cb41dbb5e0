"""A figure laid out again for a phone, where the wide one's text would be too small to read."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from matplotlib.figure import Figure

from schedbook.plots.numbers import title_of

WIDTH = 4.2  # Inches. On a screen 360 pixels wide, text of 10 points is then 11 pixels high.
_LONGEST_BESIDE_ANOTHER = 24  # characters of a name in a legend


@contextmanager
def narrowed(figure: Figure) -> Iterator[None]:
    """For a while, put the panels one above another, and give a legend two columns at most."""
    with ExitStack() as undo:
        undo.callback(figure.set_size_inches, *figure.get_size_inches())
        height = figure.get_figheight() * _stack_panels(figure, undo)
        figure.set_size_inches(WIDTH, height + _fold_legends(figure, undo))
        yield


def _stack_panels(figure: Figure, undo: ExitStack) -> float:
    """Return the factor by which the figure must grow in height."""
    places = {axes: place for axes in figure.axes if (place := axes.get_subplotspec())}
    rows, columns = next((place.get_gridspec().get_geometry() for place in places.values()), (1, 1))
    if columns == 1:
        return 1
    column = figure.add_gridspec(rows * columns, 1)
    for axes, place in places.items():
        undo.callback(axes.set_subplotspec, place)
        axes.set_subplotspec(column[place.num1])
        undo.callback(axes.set, xlabel=axes.get_xlabel(), ylabel=axes.get_ylabel())
        axes.set(xlabel=title_of(axes, "x"), ylabel=title_of(axes, "y"))
        if len(axes.get_shared_y_axes().get_siblings(axes)) > 1:
            undo.callback(axes.tick_params, labelleft=axes.yaxis.get_tick_params()["labelleft"])
            axes.tick_params(labelleft=True)
    return 0.8 * columns


def _fold_legends(figure: Figure, undo: ExitStack) -> float:
    """Return the inches of height that they now need."""
    legends, figure.legends, lines = figure.legends, [], 0
    undo.callback(setattr, figure, "legends", legends)
    # A legend's own handles have lost their markers and bars, so the plotted ones come first.
    entries = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes[::-1])
    plotted = {name: handle for pairs in entries for handle, name in pairs}
    place: Any = f"outside {'lower' if figure.get_suptitle() else 'upper'} center"
    for legend in legends:
        names = [text.get_text() for text in legend.get_texts()]
        handles: Any = list(map(plotted.get, names, legend.legend_handles))
        abreast = 2 if all(len(name) <= _LONGEST_BESIDE_ANOTHER for name in names) else 1
        title = legend.get_title().get_text()
        figure.legend(handles, names, loc=place, ncols=abreast, title=title)
        lines += len(names) // abreast
    return 0.2 * lines
