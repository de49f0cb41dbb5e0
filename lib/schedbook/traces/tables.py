"""The wanted columns of a file or a DataFrame, and its bad rows. No cell is yet interpreted."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

import numpy as np
import pandas as pd

from schedbook._core.messages import WARNING, quoted, setting, within
from schedbook.traces import batch
from schedbook.traces import text as files
from schedbook.traces.layouts import Layout, Options, Wanted, heading, named_layout, unnamed_layout
from schedbook.traces.text import Source, cells_of, name_of, top_lines

Cells: TypeAlias = list[str] | pd.Series  # Text, or a DataFrame's numbers or times.

_TOTAL = re.compile(r"\s*(grand |sub)?(totals?|sum|average|mean):?\s*", re.IGNORECASE)


@dataclass
class Table:
    """Columns of cells by heading. `rows` holds each row's number or label."""

    name: str
    columns: dict[str, Cells]
    rows: Sequence[Any]
    separator: str = ","
    notes: list[str] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    sources: dict[str, list[str]] = field(default_factory=dict)
    unused: dict[str, pd.Series] = field(default_factory=dict)
    assumed: bool = False  # Whether plain numbers were taken as seconds.

    def __post_init__(self) -> None:
        self.bad, self._first_fault = np.zeros(len(self.rows), bool), ""

    def refuse(self, column: str, place: int, cause: str) -> NoReturn:
        """Raise the error for one cell. `cause` continues a sentence that starts with the cell."""
        raise ValueError(f"{self.name}, {self._fault(column, place, cause)}")

    def forbid(self, column: str, bad: Any, cause: str) -> None:
        """Mark these cells, or rows if `column` is empty, as `bad`. `kept` decides their fate."""
        if (bad := np.asarray(bad) & ~self.bad).any():
            fault = self._fault(column, int(bad.argmax()), cause)
            self._first_fault, self.bad = self._first_fault or fault, self.bad | bad
            if self.bad.mean() > 0.5:
                most = f"Most rows cannot be read: {self.bad.sum():,} of {len(bad):,}"
                raise ValueError(f"{self.name}, {fault}. {most}")

    def kept(self, idle: Any = False, what: str = "") -> np.ndarray:
        """The rows that are neither bad nor `idle`. Bad ones are refused, unless told to skip."""
        if self.bad.any() and not self.options.skip_bad_rows:
            skip = setting("skip_bad_rows", True)
            advice = f"To leave out such rows ({self.bad.sum():,}), {skip}"
            raise ValueError(f"{self.name}, {self._first_fault}. {advice}")
        if self.bad.any():
            left_out = f"Bad rows left out: {self.bad.sum():,}, such as {self._first_fault}."
            self.notes.append(WARNING * bool(self.bad.mean() > 0.05) + left_out)
        if ((idle := idle & ~self.bad) | self.bad).all():
            raise ValueError(f"{self.name} has only rows with zero {what}")
        self.notes += [f"Rows with zero {what}, left out: {idle.sum():,}."] * bool(idle.any())
        return ~(idle | self.bad)

    def single(self, name: str) -> str:
        """The heading of a column that is not a time, and so cannot be made of two."""
        if len(self.sources[name]) > 1:
            raise ValueError(f"{name} must be one column: only times can be added or subtracted")
        return self.sources[name][0]

    def _fault(self, column: str, place: int, cause: str) -> str:
        row = row if isinstance(row := self.rows[place], int | np.integer) else quoted(row)
        if not column:
            return f"row {row}: {cause}"
        cells = self.columns[column]
        cell = cells[place] if isinstance(cells, list) else cells.iloc[place]
        what = "the cell is empty" if pd.isna(cell) or cell == "" else f"{quoted(cell)} {cause}"
        return f"row {row}, column {quoted(column)[1:-1]}: {what}"


def table_of(source: Source, wanted: Wanted, headless: Callable | None = None) -> Table:
    """Read the wanted columns. `headless` gives the `Layout` of a text that has no header."""
    name, notes = name_of(source), list[str]()
    if isinstance(source, pd.DataFrame):
        within(name, len(frame := source.dropna(how="all")), files.MOST_ROWS, "rows")
        if frame.index.name is not None and heading(frame.index.name) not in map(heading, frame):
            frame = frame.reset_index().set_axis(frame.index)
        return collect(Table(name, {}, frame.index), frame, wanted, name)
    text = files.read_text(source, notes)
    if re.match(r'([#/`].*\n)?[\s\[]*\{\s*".*":', text):
        files.check_rows(name, text)
        rows = {row: _record(line) for row, line in enumerate(text.split("\n"), 1) if line.strip()}
        table = Table(name, {}, [*rows], options=wanted.options)
        table.forbid("", [not record for record in rows.values()], "it is no JSON object")
        nested = "." in "".join(map(str, (wanted.options.columns or {}).values()))
        frame = (pd.json_normalize if nested else pd.DataFrame)([*rows.values()])
        return collect(table, frame.set_axis([*rows]), wanted, name)
    if batch.SWF_JOB.match(text):
        jobs = batch.swf_jobs(name, text, "size" if "size" in wanted.required else "service", notes)
        return collect(Table(name, {}, jobs.index, " ", notes), jobs, wanted, name)
    layout = named_layout(text, wanted) or (headless and headless(text)) or unnamed_layout(text)
    return from_lines(name, text, layout, wanted, notes)


def _record(line: str) -> dict[str, Any]:
    try:
        return {**json.loads(line)}
    except (ValueError, TypeError, RecursionError):
        return {}


def from_lines(name: str, text: str, layout: Layout, wanted: Wanted, notes: list[str]) -> Table:
    """Collect the wanted columns."""
    separator, header, skip, headed, spare = layout
    cells = files.grid(name, text, separator, skip, (width := len(header)) + 2 * (not spare), notes)
    table, top = Table(name, {}, cells.index, separator, notes), skip + (not headed)
    first = None if headed or cells.empty else [*cells.iloc[0, :width]]
    frame = cells.iloc[:, :width].set_axis(header, axis=1)
    collect(table, frame, wanted, f"{name}, row {top}", first)
    for row, line in enumerate(above := top_lines(text)[: top - 1], 1):
        named = dict(zip(header, cells_of(line, separator), strict=False))
        if {named.get(column, "")[:1].isdigit() for column in table.columns} == {True}:
            later = f"the {'header' if headed else 'first whole row'} is in row {top}"
            raise ValueError(f"{name}, row {row}: it looks like data, but {later}")
    notes += [f"What lies above row {top} is taken as a title."] * bool("".join(above).strip())
    cause = f"it has more cells than the {width} columns. Quote any cell that holds the separator"
    table.forbid("", (cells.iloc[:, width:].loc[table.rows].to_numpy() != "").any(axis=1), cause)
    return table


def as_text(cells: Cells) -> list[str]:
    """Cells as text, with nothing in place of a missing value."""
    if not isinstance(cells, list) and cells.hasnans:
        cells = cells.astype(object).fillna("")
    return cells if isinstance(cells, list) else list(map(str.strip, map(str, cells.tolist())))


def collect(
    table: Table, frame: pd.DataFrame, wanted: Wanted, where: str, first: Any = None
) -> Table:
    """Fill the table from the frame. With no header, `first` is the first row, for messages."""
    header = [heading(column) for column in frame.columns]
    table.options, table.sources = wanted.options, wanted.sources(where, header, first)
    if frame.empty:
        raise ValueError(f"{table.name} has a header, but no rows below it")
    if "arrival" in table.sources:
        jobs = ~batch.job_steps(frame, header, table.notes)
        if not jobs.any():
            raise ValueError(f"{table.name} has only Slurm's job steps, and no jobs")
        frame, table.rows, table.bad = frame[jobs], frame.index[jobs], table.bad[jobs]
    table.unused = {column: frame.iloc[:, place] for place, column in enumerate(header) if column}
    for column in dict.fromkeys(part for source in table.sources.values() for part in source[::2]):
        if (copies := header.count(column)) > 1:
            raise ValueError(f"{table.name} has {copies} columns named {column}: keep one")
        cells = table.unused.pop(column)
        cells = cells if isinstance(cells.iloc[0], str) else cells.infer_objects()
        table.columns[column] = cells if cells.dtype.kind in "iufmM" else as_text(cells)
    table.notes += [f"Columns not used: {quoted(', '.join(table.unused))}."] * bool(
        table.unused and first is None
    )
    last = map(str, [frame.index[-1], *frame.iloc[-1]])
    if total := next(filter(_TOTAL.fullmatch, last), ""):
        table.forbid("", np.arange(len(frame))[::-1] == 0, f"{quoted(total)} marks a row of totals")
    return table
