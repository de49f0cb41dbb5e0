"""A table of cells that are not yet interpreted, with the columns chosen and the rows found bad."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from schedbook._core.messages import WARNING, option, quoted, setting
from schedbook.traces.options import Options, source_of


@dataclass
class Table:
    """`cells` by heading and by each row's number or label. With no header, headings are places."""

    name: str
    cells: pd.DataFrame
    options: Options
    notes: list[str] = field(default_factory=list)
    separator: str = ","
    title: Sequence[list[str]] = ()  # The rows above the header.
    overlong: Any = False  # The rows that have more cells than there are columns.

    def __post_init__(self) -> None:
        self.bad, self._first_fault = np.zeros(len(self.cells), bool), ""
        self.sources: dict[str, list[str]] = {}  # The `source_of` each chosen name.
        self.columns: dict[str, pd.Series] = {}  # Their columns: text, numbers or times.
        self.assumed = False  # Whether plain numbers were taken as seconds.

    @property
    def headed(self) -> bool:
        """Whether the columns have names."""
        return [*self.cells] != places(self.cells.shape[1] or 1)

    def choose(self, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        """Find the columns of these names, or those that the options give in their place."""
        header, names, told = [*self.cells], [*required, *optional], self.options.columns or {}
        if strange := [quoted(name) for name in told if name not in names]:
            known = ", ".join(names)
            raise ValueError(f"{option('columns')} names {strange[0]}, but only {known} are read")
        found = {name: source_of(told.get(name, name), header) for name in names}
        if missing := [n for n in names if not found[n] and (n in required or n in told)]:
            absent = " or ".join(quoted(told[n]) if n in told else n for n in missing)
            cause = f"there is no column {absent} among {quoted(', '.join(header), 2000)}"
            cause = cause if self.headed else "it has no header"
            where = f"{self.name}, row {len(self.title) + 1}" if self.title else self.name
            raise ValueError(f"{where}: {cause}. {self.how_to_choose(missing)}")
        if self.cells.empty:
            raise ValueError(f"{self.name} has a header, but no rows below it")
        self.sources = {name: source for name, source in found.items() if source}
        for column in (part for source in self.sources.values() for part in source[::2]):
            if (copies := header.count(column)) > 1:
                raise ValueError(f"{self.name} has {copies} columns named {column}: keep one")
            cells = self.cells[column]
            cells = cells if isinstance(cells.iloc[0], str) else cells.infer_objects()
            typed = cells.dtype.kind in "iufmM"
            self.columns[column] = cells if typed else pd.Series(as_text(cells), dtype=object)
        for row, above in enumerate(self.title, 1):
            named = dict(zip(header, above, strict=False))
            if all(named.get(column, "")[:1].isdigit() for column in self.columns):
                later = f"the table starts in row {len(self.title) + 1}"
                raise ValueError(f"{self.name}, row {row}: it looks like data, but {later}")
        cause = f"it has more cells than the {len(header)} columns"
        self.forbid("", self.overlong, f"{cause}. Quote any cell that holds the separator")
        unused = ", ".join(column for column in header if column and column not in self.columns)
        if unused and self.headed:
            self.notes.append(f"Columns not used: {quoted(unused)}.")

    def how_to_choose(self, names: Sequence[str]) -> str:
        """Advice on naming the columns that hold these."""
        advice = f"To say which header to use, {setting('columns', dict.fromkeys(names, 'HEADER'))}"
        if not self.headed:
            first = enumerate(self.cells.iloc[:1, :30].to_numpy().flat, 1)
            shown = ", ".join(f"{place} is {quoted(cell, 30)}" for place, cell in first)
            choice = setting("columns", dict.fromkeys(names, "N"))
            advice = f"Cell {shown}. To choose by position, {choice}"
        if "deadline" in names:
            advice += f", or give all one deadline with {option('deadline', '2s')}"
        return advice

    def single(self, name: str) -> str:
        """The heading of a column that is not a time, and so cannot be made of two."""
        if len(self.sources[name]) > 1:
            raise ValueError(f"{name} must be one column: only times can be added or subtracted")
        return self.sources[name][0]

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
            advice = (
                f"To leave out such rows ({self.bad.sum():,}), {setting('skip_bad_rows', True)}"
            )
            raise ValueError(f"{self.name}, {self._first_fault}. {advice}")
        if self.bad.any():
            left_out = f"Bad rows left out: {self.bad.sum():,}, such as {self._first_fault}."
            self.notes.append(WARNING + left_out if self.bad.mean() > 0.05 else left_out)
        if (idle | self.bad).all():
            raise ValueError(f"{self.name} has only rows with zero {what}")
        self.notes += tally(f"Rows with zero {what}, left out", idle & ~self.bad)
        return ~(idle | self.bad)

    def _fault(self, column: str, place: int, cause: str) -> str:
        row = row if isinstance(row := self.cells.index[place], int | np.integer) else quoted(row)
        if not column:
            return f"row {row}: {cause}"
        cell = self.columns[column].iloc[place]
        what = "the cell is empty" if pd.isna(cell) or cell == "" else f"{quoted(cell)} {cause}"
        return f"row {row}, column {quoted(column)[1:-1]}: {what}"


def places(width: int) -> list[str]:
    """The headings of a table that has no header."""
    return [str(place + 1) for place in range(width)]


def tally(what: str, marked: Any) -> list[str]:
    """A note that says how many there are, unless there are none."""
    return [f"{what}: {np.sum(marked):,}."] if np.any(marked) else []


def is_text(cells: pd.Series) -> bool:
    """Whether a chosen column holds text, and not a DataFrame's numbers or times."""
    return cells.dtype.kind == "O"


def as_text(cells: pd.Series) -> list[str]:
    """Cells as text, with nothing in place of a missing value."""
    values = np.where(cells.isna(), "", cells.astype(object))
    return [*map(str.strip, map(str, values.tolist()))]
