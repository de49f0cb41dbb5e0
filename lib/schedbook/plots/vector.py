"""A figure as SVG. `savefig` gives the same file, but draws it twice and forgets each formula."""

import copy
import io
from functools import cache
from typing import Any

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.textpath import TextToPath
from matplotlib.ticker import NullLocator

from schedbook.plots.style import styled

_POINTS, _PIXELS = 72, 200  # to the inch, for lines and for images
_TYPESETTER: Any = TextToPath()  # It remembers the texts, such as ticks, that it has measured.
_TYPESETTER.get_text_width_height_descent = cache(_TYPESETTER.get_text_width_height_descent)


def svg_of(figure: Figure) -> str:
    """Lay a figure out and draw it, with one renderer for both."""
    buffer, canvas, dpi = io.StringIO(), figure.canvas, figure.dpi
    width, height = figure.get_size_inches()
    undated: Any = {"Date": None, "Creator": None}
    with styled():
        lines: Any = RendererSVG(
            width * _POINTS, height * _POINTS, buffer, image_dpi=_PIXELS, metadata=undated
        )
        lines._text2path = _TYPESETTER  # Should Matplotlib rename this, only time is lost.
        try:
            figure.dpi = _POINTS
            renderer: Any = MixedModeRenderer(figure, width, height, _PIXELS, lines)
            FigureCanvasBase(figure).get_renderer = lambda: renderer  # type: ignore[attr-defined]
            _draw(figure, renderer)
        finally:
            figure.set_canvas(canvas)
            figure.dpi = dpi
    lines.finalize()
    return buffer.getvalue()


def _draw(figure: Figure, renderer: Any) -> None:
    """Draw the bare minor ticks of each log axis as one row of markers.

    Matplotlib makes and measures five artists for each, which is half the cost of such a figure.
    """
    panels = (axes for axes in figure.axes if axes.axison and axes.get_visible())
    shown: Any = (axis for axes in panels for axis in (axes.xaxis, axes.yaxis))
    ticks = {axis: axis.get_minor_ticks(1)[0] for axis in shown if axis.get_scale() == "log"}
    ornate = any(t.gridline.get_visible() or t.tick2line.get_visible() for t in ticks.values())
    bare = {
        axis: axis.get_minor_locator()
        for axis in ticks
        if not (ornate or any(axis.get_minor_formatter().format_ticks(axis.get_minorticklocs())))
    }
    try:
        for axis in bare:
            axis.set_minor_locator(NullLocator())
        figure.draw(renderer)
    finally:
        for axis, locator in bare.items():
            axis.set_minor_locator(locator)
    for axis in filter(lambda axis: axis.get_visible(), bare):
        low, high = sorted(axis.get_view_interval())
        places = [place for place in axis.get_minorticklocs() if low <= place <= high]
        marks = copy.copy(ticks[axis].tick1line)
        marks.set_data((places, [0]) if axis.axis_name == "x" else ([0], places))
        marks.draw(renderer)
