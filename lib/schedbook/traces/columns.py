"""Columns of times, each as what its own cells and heading show it to be."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from schedbook._core.decimals import rescaled, ticks_per_unit
from schedbook._core.inputs import Floats
from schedbook._core.messages import option, setting
from schedbook._core.units import MICROSECONDS, microseconds, name_and_unit
from schedbook.traces.dates import DATE, stamps, timestamps
from schedbook.traces.numerals import TOO_LARGE, amounts, is_numeral
from schedbook.traces.tables import Table, is_text

_EPOCH = 8e14, 2.6e15  # The years 1995 to 2050, in microseconds since 1970.
_SERIAL_1970 = 25569 * 8.64e10  # Spreadsheets count days from the end of 1899.
_UNIT_ROWS = {("x", unit) for unit in MICROSECONDS if unit != "s"}
_OTHER_UNIT = re.compile(r"(?i)[\d.,]+\s?[dhmnuµμ][^:]*$")  # As in 250ms or 2h.


@dataclass
class Column:
    """Times in a `unit`, which is None while nothing shows it."""

    values: Floats
    unit: str | None = None
    kind: str = "numbers"  # or "epochs", "durations", "dates" with a zone, or "wall" with none
    in_seconds: bool = True  # Whether values that are no plain numbers were written so.

    def counted_in(self, unit: str | None) -> Floats:
        """The values in another unit."""
        return rescaled(self.values, MICROSECONDS[self.unit or "s"], MICROSECONDS[unit or "s"])


def read_times(table: Table, mark: str, sources: dict[str, list[str]]) -> dict[str, Column]:
    """Read every column that is a part of these sources."""
    kinds = {part: _holds(table.columns[part]) for s in sources.values() for part in s[::2]}
    dated = timestamps(table, [name for name, kind in kinds.items() if kind == "dates"])
    instants, told, columns = instants_in(sources), table.options.arrival_unit, {}
    for name, kind in kinds.items():
        cells = dated.get(name, table.columns[name])
        if is_text(cells) and name_and_unit(f"x {cells.iloc[0].lower()}") in _UNIT_ROWS:
            table.refuse(name, 0, "is a unit: move it to the header, as in 'service (ms)'")
        if cells.dtype.kind == "M":
            columns[name] = _from_dates(table, name, cells)
        elif cells.dtype.kind == "m":
            table.forbid(name, ~(cells >= pd.Timedelta(0)), "is negative")
            columns[name] = Column(cells.to_numpy() / np.timedelta64(1, "us"), "us", "durations")
        elif kind == "durations":
            columns[name] = _from_durations(table, name, sources["arrival"][1:] == ["+", name])
        else:
            column = Column(amounts(table, name, mark, most=np.inf), name_and_unit(name)[1])
            columns[name] = _recognised(table, name, column) if name in instants else column
    plain = [name for name in instants if kinds[name] == "numbers"]
    if told and not any(name_and_unit(name)[1] in (None, told) for name in plain):
        raise ValueError(f"{option('arrival_unit')} is given, but the arrivals show their own unit")
    return columns


def instants_in(sources: dict[str, list[str]]) -> set[str]:
    """The columns that hold times on a clock: those of the arrival, and of each end and start."""
    start = sources["arrival"]
    spans = [source for name, source in sources.items() if name != "arrival" and "-" in source]
    return {
        part for source in [start[:1] if "-" in start else start, *spans] for part in source[::2]
    }


def _holds(cells: pd.Series) -> str:
    """Most of the first cells decide what a column of text holds, so that a bad one cannot."""
    if not is_text(cells):
        return "typed times" if cells.dtype.kind in "mM" else "numbers"
    top = [cell for cell in cells.head(200) if cell not in ("0", "inf")]
    words = [cell for cell in top if not is_numeral(cell)]
    timed, numbers = sum(microseconds(cell, True) >= 0 for cell in words), len(top) - len(words)
    if sum(bool(DATE.search(cell)) for cell in words) >= max(timed, numbers, 1):
        return "dates"
    return "durations" if timed >= max(numbers, 1) else "numbers"


def _from_durations(table: Table, name: str, of_day: bool) -> Column:
    cells = table.columns[name].tolist()
    read = {cell: microseconds(cell, of_day) for cell in set(cells)}
    values = np.array([read[cell] for cell in cells])
    at = int(np.isnan(values).argmax())
    if re.fullmatch(r"\d\d?:\d\d", cells[at]) and not of_day:
        table.refuse(name, at, "may be hours or minutes: write hours:minutes:seconds")
    table.forbid(name, np.isnan(values), "is not a time like 250ms or 00:03:12")
    return Column(values, "us", "durations", not any(map(_OTHER_UNIT.match, read)))


def _from_dates(table: Table, name: str, times: pd.Series) -> Column:
    table.forbid(name, times.isna(), "is not a date like 2024-01-31 13:45:00")
    naive = pd.to_datetime(times, utc=True).dt.tz_localize(None).to_numpy("M8[us]")
    since = (naive - np.datetime64(0, "us")) / np.timedelta64(1, "us")
    return Column(since, "us", "wall" if times.dt.tz is None else "dates")


def _recognised(table: Table, name: str, column: Column) -> Column:
    """Recognise the numbers that stand for dates, and ask about those that may."""
    table.forbid(name, np.isinf(values := column.values), TOO_LARGE)
    low, high, told = (good := values[~table.bad]).min(), good.max(), table.options
    unit = column.unit or told.arrival_unit
    if told.dates == "serial":
        return Column(np.rint(values * 8.64e7) * 1e3 - _SERIAL_1970, "us", "wall")
    if told.dates == "numbers":
        return Column(values, unit)
    epochs = [n for n in ("s", "ms", "us", "ns") if _EPOCH[0] < low * MICROSECONDS[n] < _EPOCH[1]]
    rounded = len(good) > 1 and not (good % 10.0 ** (len(f"{high:.0f}") - 6)).any()
    if rounded and not told.arrival_unit and (epochs or 1.9e13 < low < 2.1e13):
        cause = "and the rest have only six digits, as if a spreadsheet had rounded them"
        exact = f", or if they are exact {setting('arrival_unit', epochs[0])}" if epochs else ""
        table.refuse(name, 0, f"{cause}. Export them in full{exact}")
    if (times := stamps(table, values)) is not None:
        return _from_dates(table, name, times)
    if unit == "d" and high <= 1:  # A spreadsheet's time of day.
        return Column(np.rint(values * 8.64e7), "ms", "durations")
    if epochs and not column.unit:
        return Column(values, unit or epochs[0], "epochs")
    if not unit and 36526 <= low <= high <= 55153 and (good % 1).any():  # The years 2000 to 2050.
        cause = "may be a spreadsheet's date, counted in days, or a plain number"
        table.refuse(name, 0, f"{cause}: {setting('dates', 'serial', 'numbers')}")
    whole_seconds = high < 1 and np.allclose(good * 86400, np.rint(good * 86400), 0, 0.05)
    if not unit and whole_seconds and (ticks_per_unit(good) or np.inf) > 10**4:
        advice = f"{setting('arrival_unit', 'd')} if so, and {option('dates', 'numbers')} if not"
        table.refuse(name, 0, f"may be a fraction of a day: {advice}")
    return Column(values, unit)
