"""Showing figures, each with a caption and alt text, still or behind a slider."""

import html
import warnings
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote

from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, ScalarFormatter

from schedbook._core.display import RECORD_TYPE, Record, emit, publish, split_math
from schedbook.plots.narrow import narrowed
from schedbook.plots.numbers import numbers_in, title_of
from schedbook.plots.style import styled
from schedbook.plots.vector import svg_of

PHONE = "screen and (max-width: 539.98px)"  # As in the site's theme.

# Inline, so that the slider also works in JupyterLab and in a saved copy of the page.
_ON_INPUT = (
    "const box = this.closest('.sb-slider'), frames = [...box.querySelectorAll('img')];"
    "frames.forEach((frame, i) => frame.style.display = i == this.value ? 'block' : 'none');"
    "const shown = frames[this.value].dataset.value;"
    "box.querySelector('output').value = shown; this.setAttribute('aria-valuetext', shown)"
)


def show(figure: Figure, *, caption: str, alt: str) -> None:
    """Show a figure. `caption` says what is plotted, and `alt` what a sighted reader would see."""
    wide, narrow = _renditions(figure)
    record: Record = {"kind": "figure", "svg": wide, "caption": caption, "alt": alt}
    record |= {"narrow": narrow, "numbers": numbers_in(figure)}
    _emit(record, {})


def slider(
    draw: Callable[[Any], Figure],
    values: Iterable[Any],
    *,
    label: str,
    caption: str,
    alt: str,
    start: int = 0,
) -> None:
    """Show ``draw(value)`` for each value, behind a slider that needs no server.

    The slider opens at index `start`, and that frame stands for it in print. Fix the limits of the
    axes in `draw`, so that only the data moves. Twenty frames are plenty.
    """
    values = list(values)
    shown = [f"{value:.4g}" if isinstance(value, float) else str(value) for value in values]
    frames, numbers = [], []
    for value, figure in zip(values, map(draw, values), strict=True):
        frames.append(_renditions(figure))
        numbers += [{"slider": label, "slider_value": str(value)} | g for g in numbers_in(figure)]
    start = range(len(frames))[start]
    images = "".join(
        _picture(*frame, f"{alt} {label}: {value}.", value=value, visible=index == start)
        for index, (frame, value) in enumerate(zip(frames, shown, strict=True))
    )
    opening = html.escape(shown[start])
    controls = (
        f'<div class="sb-slider">{images}<label style="display:flex;gap:0.8em;align-items:center;'
        f'max-width:32em;margin:0.4em auto">{html.escape(label)}'
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{start}" autocomplete="off" '
        f'aria-valuetext="{opening}" style="flex:1;min-width:5em" oninput="{_ON_INPUT}">'
        f'<output style="min-width:3.5em">{opening}</output></label></div>'
    )
    record: Record = {"kind": "figure", "svg": frames[start][0], "caption": caption, "alt": alt}
    record |= {"slider": controls, "still": f"{label}: {shown[start]}.", "numbers": numbers}
    _emit(record, {"text/html": controls})


def _emit(record: Record, richer: Record) -> None:
    """Show a standard image with its caption beneath. The site reads just the record."""
    standard = {"image/svg+xml": record["svg"], "text/plain": record["alt"]}
    publish({RECORD_TYPE: record} | standard | richer)
    pieces = split_math(record["caption"])
    markup = "".join(f"${text}$" if is_math else html.escape(text) for text, is_math in pieces)
    emit({"kind": "caption"}, markup=markup, text=record["caption"], kind="text/markdown")


def _renditions(figure: Figure) -> tuple[str, str]:
    """The figure as it was drawn, and for a phone."""
    _warn_of_bare_axes(figure)
    wide = svg_of(figure)
    with styled(), narrowed(figure):
        return wide, svg_of(figure)


def _warn_of_bare_axes(figure: Figure) -> None:
    for axes in (axes for axes in figure.axes if axes.axison):
        for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            numeric = isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter)
            ticked = axis.get_visible() and len(axis.get_ticklocs()) > 0
            if numeric and ticked and not title_of(axes, name):
                warnings.warn(f"a figure's {name} axis has no label", stacklevel=4)


def _picture(wide: str, narrow: str, alt: str, *, value: str, visible: bool) -> str:
    return (
        f'<picture><source media="{PHONE}" srcset="{_address(narrow).replace(" ", "%20")}">'
        f'<img class="sb-plot" src="{_address(wide)}" alt="{html.escape(alt)}" '
        f'data-value="{html.escape(value)}" style="width:100%;max-width:46em;margin:auto;'
        f'display:{"block" if visible else "none"}"></picture>'
    )


def _address(svg: str) -> str:
    return "data:image/svg+xml," + quote(" ".join(svg.split()), safe=" /=:;,.()-")
