"""Finding the wanted columns in a file or a DataFrame. The cells are not yet interpreted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from schedbook.traces.text import (
    MOST_ROWS,
    SEPARATORS,
    Source,
    cells_of,
    name_of,
    quoted,
    read_text,
    rows_of,
    top_lines,
)

# Text, or a DataFrame's column that already holds numbers or times.
Cells: TypeAlias = list[str] | pd.Series

_TOTAL = re.compile(r"\s*(grand |sub)?(totals?|sum|average|mean):?\s*", re.IGNORECASE)


@dataclass
class Table:
    """Named columns of cells. `rows` holds the number or label by which the user knows each row."""

    name: str
    columns: dict[str, Cells]
    rows: Sequence[Any]
    separator: str = ","
    notes: list[str] = field(default_factory=list)

    def refuse(self, column: str, place: int, cause: str) -> NoReturn:
        """Raise the error for one cell. `cause` continues a sentence that starts with the cell."""
        cells, row = self.columns[column], self.rows[place]
        cell = cells[place] if isinstance(cells, list) else cells.iloc[place]
        row = row if isinstance(row, int | np.integer) else quoted(row)
        what = "the cell is empty" if pd.isna(cell) or cell == "" else f"{quoted(cell)} {cause}"
        raise ValueError(f"{self.name}, row {row}, column {column}: {what}")

    def forbid(self, column: str, bad: NDArray[np.bool_], cause: str) -> None:
        """Refuse the first cell that is `bad`, if any is."""
        if bad.any():
            self.refuse(column, int(np.argmax(bad)), cause)


@dataclass(frozen=True)
class Layout:
    """How a file is laid out: its separator, its columns, and the lines that precede the data."""

    separator: str
    header: list[str]
    skip: int


def read_table(source: Source, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """Read the named columns of a source that has a header."""
    name = name_of(source)
    if isinstance(source, pd.DataFrame):
        return from_frame(source, required, optional)
    text = read_text(source)
    return from_text(name, text, find_header(name, text, required), [*required, *optional])


def heading(cell: object) -> str:
    """A column's name, whatever its case."""
    return str(cell).strip("# \t\xa0\ufeff").casefold()


def headings(line: str, separator: str) -> list[str]:
    """The names in a line, before which NumPy writes a #."""
    return [heading(cell) for cell in cells_of(line.lstrip("# "), separator)]


def header_of(text: str, required: Sequence[str]) -> Layout:
    """The first line, and the separator, that show the most of the required names."""
    layouts = (
        Layout(separator, headings(line, separator), number)
        for number, line in enumerate(top_lines(text), 1)
        for separator in SEPARATORS
        # Split at spaces, a title that mentions the columns would pass for the header.
        if separator != " " or not re.search(r"[,;:\t]", line)
    )
    return max(
        layouts,
        key=lambda found: (len(set(required) & set(found.header)), found.separator != " "),
    )


def find_header(name: str, text: str, required: Sequence[str]) -> Layout:
    """Do as `header_of`, but insist on every required name."""
    layout = header_of(text, required)
    if not set(required) & set(layout.header):
        raise ValueError(
            f"{name} has no header that names the columns {', '.join(required)}: "
            f"its first row is {quoted(text.lstrip()[:100].splitlines()[0])}"
        )
    _require(f"{name}, row {layout.skip}", layout.header, required)
    return layout


def from_text(name: str, text: str, layout: Layout, wanted: Sequence[str]) -> Table:
    """Collect those of the wanted columns that the layout has."""
    places, width = _places(name, layout.header, wanted), len(layout.header)
    columns: dict[str, list[str]] = {column: [] for column in places}
    collectors = [(columns[column].append, place) for column, place in places.items()]
    notes = _title_notes(name, text, layout, list(places.values()))
    notes += _unused_notes(layout.header, wanted) if layout.skip else []
    rows, cells, any_quotes, spanning = [], [""], '"' in text, []
    for row, cells in rows_of(name, text, layout.separator, layout.skip):
        if len(cells) != width:
            if len(cells) == 1 and max(places.values()) > 0:
                raise ValueError(
                    f"{name}, row {row}: it holds only {quoted(cells[0])}, but there are {width} "
                    "columns. Complete the row or delete it"
                )
            if "".join(cells[width:]).strip():
                raise ValueError(
                    f"{name}, row {row}: it has {len(cells)} cells, but there are {width} columns. "
                    "Put quotes around a cell that holds the separator, as a decimal comma may"
                )
            cells += [""] * (width - len(cells))
        if any_quotes and "\n" in "".join(cells):
            spanning.append(row)
        rows.append(row)
        for collect, place in collectors:
            collect(cells[place].strip())
    if not rows:
        raise ValueError(f"{name} has a header, but no rows below it")
    _refuse_totals(f"{name}, row {rows[-1]}", cells)
    if spanning:
        notes.append(
            f"Rows with a quoted cell that runs over several lines: {len(spanning):,}, the first "
            f"at row {spanning[0]}. Each counts as one row."
        )
    return Table(name, dict(columns), rows, layout.separator, notes)


def from_frame(frame: pd.DataFrame, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """Collect the named columns. Rows are known by their labels in the index."""
    name, wanted = name_of(frame), [*required, *optional]
    if len(frame) > MOST_ROWS:
        raise ValueError(f"{name} has {len(frame):,} rows, but the limit is {MOST_ROWS:,}")
    if heading(frame.index.name) in set(wanted) - set(map(heading, frame.columns)):
        frame = frame.reset_index()
    header = [heading(column) for column in frame.columns]
    _require(name, header, required)
    frame = frame.dropna(how="all")
    if frame.empty:
        raise ValueError(f"{name} has no rows")
    _refuse_totals(f"{name}, last row", [frame.index[-1], *frame.iloc[-1]])
    columns: dict[str, Cells] = {}
    for column, place in _places(name, header, wanted).items():
        cells = frame.iloc[:, place].infer_objects()
        columns[column] = cells if cells.dtype.kind in "iufmM" else as_text(cells)
    return Table(name, columns, frame.index, notes=_unused_notes(header, wanted))


def as_text(cells: Cells) -> list[str]:
    """Cells as text, with nothing in place of a missing value."""
    if isinstance(cells, list):
        return cells
    pairs = zip(cells.tolist(), cells.isna().tolist(), strict=True)
    return ["" if missing else str(cell).strip() for cell, missing in pairs]


def _require(where: str, header: list[str], required: Sequence[str]) -> None:
    for column in required:
        if column not in header:
            raise ValueError(
                f"{where}: there is no column {column} among {quoted(', '.join(header))}. "
                f"The columns needed are {', '.join(required)}"
            )


def _places(name: str, header: list[str], wanted: Sequence[str]) -> dict[str, int]:
    for column in wanted:
        if header.count(column) > 1:
            raise ValueError(f"{name} has {header.count(column)} columns named {column}: keep one")
    return {column: header.index(column) for column in wanted if column in header}


def _title_notes(name: str, text: str, layout: Layout, places: list[int]) -> list[str]:
    above = top_lines(text)[: max(layout.skip - 1, 0)]
    for row, line in enumerate(above, 1):
        cells = cells_of(line, layout.separator)
        if len(cells) > max(places) and all(cells[place][:1].isdigit() for place in places):
            raise ValueError(
                f"{name}, row {row}: it looks like data, but the header is in row {layout.skip}. "
                "Move the header above it"
            )
    if not "".join(above).strip():
        return []
    return [f"The header is in row {layout.skip}, and what lies above it is taken as a title."]


def _unused_notes(header: list[str], wanted: Sequence[str]) -> list[str]:
    unused = [column for column in header if column and column not in wanted]
    return [f"Columns not used: {quoted(', '.join(unused))}."] if unused else []


def _refuse_totals(where: str, cells: list[Any]) -> None:
    for cell in cells:
        if _TOTAL.fullmatch(str(cell)):
            raise ValueError(f"{where}: {quoted(cell)} marks a row of totals. Delete that row")
