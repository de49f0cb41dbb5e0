"""A figure laid out again for a phone, where the wide one's text would be too small to read."""

import copy

from matplotlib.figure import Figure
from matplotlib.legend import Legend

from schedbook.plots.numbers import title_of

WIDTH = 4.2  # Inches. On a screen 360 pixels wide, text of 10 points is then 11 pixels high.


def narrowed(wide: Figure) -> Figure:
    """A copy with its panels one above another, and two columns at most in a legend."""
    figure = copy.deepcopy(wide)
    places = {axes: place for axes in figure.axes if (place := axes.get_subplotspec())}
    height = wide.get_figheight()
    rows, columns = next((place.get_gridspec().get_geometry() for place in places.values()), (1, 1))
    if columns > 1:
        column = figure.add_gridspec(rows * columns, 1)
        for axes, place in places.items():
            axes.set(xlabel=title_of(axes, "x"), ylabel=title_of(axes, "y"))
            axes.set_subplotspec(column[place.num1])
            if len(axes.get_shared_y_axes().get_siblings(axes)) > 1:
                axes.yaxis.set_tick_params(labelleft=True)
        height *= 0.8 * columns
    legends, figure.legends = figure.legends, []
    # A legend's own handles have lost their markers and bars, so the plotted ones come first.
    entries = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes[::-1])
    plotted = {name: handle for pairs in entries for handle, name in pairs}
    for legend in legends:
        names = [text.get_text() for text in legend.get_texts()]
        title, abreast = legend.get_title().get_text(), _abreast(legend)
        handles = list(map(plotted.get, names, legend.legend_handles))
        figure.legend(handles, names, loc="outside upper center", ncols=abreast, title=title)
        height += 0.2 * (len(names) // abreast)
    figure.set_size_inches(WIDTH, height)
    return figure


def _abreast(legend: Legend) -> int:
    return 2 if all(len(text.get_text()) <= 24 for text in legend.get_texts()) else 1
