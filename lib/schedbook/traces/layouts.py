"""A file or a DataFrame as a `Table`: its format, its header, and the rows that are no data."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from schedbook._core.messages import within
from schedbook.traces import batch
from schedbook.traces import text as files
from schedbook.traces.numerals import is_numeral
from schedbook.traces.options import Options, heading, source_of
from schedbook.traces.tables import Table, places
from schedbook.traces.text import SEPARATORS, Source, cells_of, separator_of, top_lines

_VALUE = re.compile(r"\[?[+-]?\.?\d+(?![^\W\d]{3})|.*\d:\d\d")  # A number, a date or a time.
_TOTAL = re.compile(r"\s*(grand |sub)?(totals?|sum|average|mean):?\s*", re.IGNORECASE)


class Layout(NamedTuple):
    """A text's separator, its columns, and how many lines precede the data."""

    separator: str
    header: list[str]
    skip: int


def table_of(source: Source, names: Sequence[str], options: Options) -> Table:
    """Read every cell. The `names` that are wanted show which line is the header."""
    name, notes = files.name_of(source), list[str]()
    if isinstance(source, pd.DataFrame):
        within(name, len(frame := source.dropna(how="all")), files.MOST_ROWS, "rows")
        if frame.index.name is not None and heading(frame.index.name) not in map(heading, frame):
            frame = frame.reset_index().set_axis(frame.index)
        return _table(name, frame.set_axis([*map(heading, frame)], axis=1), options, notes)
    text = files.read_text(source, notes)
    if re.match(r'([#/`].*\n)?[\s\[]*\{\s*".*":', text):
        return _json_lines(name, text, options)
    if batch.SWF_JOB.match(text):
        jobs = batch.swf_jobs(name, text, "size" if "size" in names else "service", notes)
        return Table(name, jobs, options, notes)
    layout = named_layout(text, [(options.columns or {}).get(name, name) for name in names])
    bare = len(names) == 1 and is_numeral(text.lstrip().partition("\n")[0].strip(' "'))
    if bare and not (layout or options.columns):  # A comma in a bare number separates nothing.
        layout, options = Layout("\t", places(1), 0), replace(options, columns={names[0]: 1})
    return delimited(name, text, layout or _unnamed_layout(text), options, notes)


def delimited(name: str, text: str, layout: Layout, options: Options, notes: list[str]) -> Table:
    """The table in a text whose cells lie between separators."""
    separator, header, skip = layout
    cells = files.grid(name, text, separator, skip, (width := len(header)) + 2, notes)
    table = _table(name, cells.iloc[:, :width].set_axis(header, axis=1), options, notes)
    table.separator = separator
    table.title = [cells_of(line, separator) for line in top_lines(text)[: skip - table.headed]]
    if any(map(any, table.title)):
        notes.append(f"What lies above row {len(table.title) + 1} is taken as a title.")
    further = cells.loc[table.cells.index].iloc[:, width:].to_numpy()
    table.overlong = (further != "").any(axis=1)
    return table


def _table(name: str, cells: pd.DataFrame, options: Options, notes: list[str]) -> Table:
    table = Table(name, batch.without_steps(name, cells, notes), options, notes)
    last = map(str, [*table.cells.index[-1:], *table.cells[-1:].to_numpy(object).flat])
    if total := next(filter(_TOTAL.fullmatch, last), ""):
        table.forbid("", np.arange(len(table.bad))[::-1] == 0, f"{total!r} marks a row of totals")
    return table


def _json_lines(name: str, text: str, options: Options) -> Table:
    files.check_rows(name, text)
    rows = {row: _record(line) for row, line in enumerate(text.split("\n"), 1) if line.strip()}
    nested = "." in "".join(map(str, (options.columns or {}).values()))
    cells = (pd.json_normalize if nested else pd.DataFrame)([*rows.values()])
    table = Table(name, cells.set_axis([*rows]).rename(columns=heading), options)
    table.forbid("", [not record for record in rows.values()], "it is no JSON object")
    return table


def _record(line: str) -> dict[str, Any]:
    try:
        return {**json.loads(line)}
    except (ValueError, TypeError, RecursionError):
        return {}


def _headings(line: str, separator: str) -> list[str]:
    """The names in a line, before which NumPy writes a #."""
    line = re.sub(r" (?=[(\[])", "", line) if separator == " " else line
    return [heading(cell) for cell in cells_of(line.lstrip("# "), separator)]


def named_layout(text: str, wanted: Sequence[object]) -> Layout | None:
    """The first line, and the separator, that show the most of these names."""
    names = [name for name in wanted if re.search(r"[^\d\s+-]", str(name))]

    def merit(line: Layout) -> tuple[int, bool]:
        found = sum(bool(source_of(name, line.header)) for name in names)
        return found, line.separator != " " and len(line.header) > 1

    layouts = [
        Layout(separator, _headings(line, separator), number)
        for number, line in enumerate(top_lines(text), 1)
        # Split at spaces, a title that mentions the columns would pass for the header.
        for separator in SEPARATORS[: -1 if re.search(r"[,;:|\t]", line) else None]
    ]
    return best if merit(best := max(layouts, key=merit))[0] else None


def _unnamed_layout(text: str) -> Layout:
    """The data starts at the first whole row with a value. A whole row above it is the header."""
    separator = separator_of(lines := top_lines(text))
    rows = [_headings(line, separator) for line in lines]
    width, named = median_high([len(row) for row in rows if any(row)] or [1]), None
    for place, cells in enumerate(rows):
        if 2 * len(cells) > width and any(map(_VALUE.match, cells)) and lines[place][0] != "#":
            return named or Layout(separator, places(width), place)
        if 2 * sum(map(bool, cells)) > width and any(cell[:1].isalpha() for cell in cells):
            named = Layout(separator, cells, place + 1)
    return Layout(separator, rows[0], 1)
