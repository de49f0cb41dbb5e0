"""The book's one plot style, and its figures, tables, schedule charts and sliders."""

from schedbook.plots.charts import curve, estimates, schedule, stacks
from schedbook.plots.figures import show, slider
from schedbook.plots.ladders import ladder
from schedbook.plots.listings import source
from schedbook.plots.numbers import offer
from schedbook.plots.quoting import quote
from schedbook.plots.style import COLOURS, GREY, INK, colour, figure, label
from schedbook.plots.tables import table

__all__ = [
    "COLOURS",
    "GREY",
    "INK",
    "colour",
    "curve",
    "estimates",
    "figure",
    "label",
    "ladder",
    "offer",
    "quote",
    "schedule",
    "show",
    "slider",
    "source",
    "stacks",
    "table",
]
