"""A table's arrivals and durations, however they are written, as numbers in one unit."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from schedbook._core.decimals import rescaled, ticks_per_unit
from schedbook._core.inputs import Floats
from schedbook._core.messages import option, quoted, setting
from schedbook._core.units import MICROSECONDS, microseconds, name_and_unit
from schedbook.traces import zones
from schedbook.traces.dates import DATE, stamps, timestamps
from schedbook.traces.numerals import LARGEST, TOO_LARGE, amounts, is_numeral
from schedbook.traces.tables import Table, as_text

_EPOCH = 8e14, 2.6e15  # The years 1995 to 2050, in microseconds since 1970.
_SERIAL_1970 = 25569 * 8.64e10  # Spreadsheets count days from the end of 1899.
_INSTANTS = "epochs", "dates", "wall"
_PLAIN = re.compile(r"\d*\.?\d+(e[+-]?\d+)?")
_OTHER_UNIT = re.compile(r"(?i)[\d.,]+\s?[dhmnuµμ][^:]*$")  # As in 250ms or 2h.


@dataclass
class _Column:
    values: Floats
    unit: str | None = None
    kind: str = "numbers"  # or "epochs", "durations", "dates" with a zone, or "wall" with none
    in_seconds: bool = True  # Whether values that are no plain numbers were written so.

    def counted_in(self, unit: str | None) -> Floats:
        return rescaled(self.values, MICROSECONDS[self.unit or "s"], MICROSECONDS[unit or "s"])


def in_one_unit(
    table: Table, mark: str, names: list[str], deadline: object = None
) -> tuple[dict[str, Floats], str | None]:
    """Read the arrival and these durations. The unit is None if nothing says what it is."""
    sources = {name: table.sources[name] for name in ["arrival", *names]}
    start, result = sources["arrival"], {}
    instants = {start[0], *(start[2:] if "+" in start else [])}
    instants |= {part for name in names if "-" in sources[name] for part in sources[name][::2]}
    parts = dict.fromkeys(part for source in sources.values() for part in source[::2])
    dated = timestamps(table, [part for part in parts if _holds(table.columns[part]) == "dates"])
    columns = {
        part: _read(table, part, dated.get(part), mark, start[1:] == ["+", part]) for part in parts
    }
    counts = [part for part in parts if part in instants and columns[part].kind == "numbers"]
    told = table.options.arrival_unit
    if told and not any(columns[part].unit in (None, told) for part in counts):
        raise ValueError(f"{option('arrival_unit')} is given, but the arrivals show their own unit")
    columns |= {part: _recognised(table, part, columns[part]) for part in counts}
    if start[1:]:
        _require_units(table, start, columns)
    elif columns[start[0]].kind in ("numbers", "durations"):
        _refuse_stacked_days(table, start[0], columns[start[0]])
    loading = [columns[part].unit for source in [*sources.values()][:2] for part in source[::2]]
    unit = _settle_units(table, columns, instants, deadline)
    table.assumed = bool(unit and None in loading and not table.options.time_unit)
    _settle_zone(table, columns, [*sources.values()])
    for name, source in sources.items():
        first, last = columns[source[0]], columns[source[-1]]
        if name != "arrival" and first.kind in ("dates", "wall") and not source[1:]:
            advice = setting("columns", {name: f"{source[0]}-{start[0]}"})
            advice = "name a column of durations" if start[1:] else advice
            table.refuse(source[0], 0, f"is a date, but {name} is a duration: {advice}")
        if source[1:]:  # Microseconds since 1970 are exact in floats.
            sign = -1 if "-" in source else 1
            first = _Column(first.counted_in("us") + sign * last.counted_in("us"), "us", "dates")
        if name == "arrival" and first.kind != "numbers":
            first = _Column((since := first.counted_in("us")) - since[~table.bad].min(), "us")
        result[name] = values = first.counted_in(unit)
        table.forbid(source[0], ~(values >= 0), f"is less than its {quoted(source[-1])}")
        table.forbid(
            source[0], (values > LARGEST) & ((values < np.inf) | (name != "deadline")), TOO_LARGE
        )
    if deadline is not None:
        result["deadline"] = np.full(len(table.rows), _one_deadline(str(deadline).strip(), unit))
    return result, unit


def _one_deadline(text: str, unit: str | None) -> float:
    if _PLAIN.fullmatch(text) or text == "inf":
        value = float(text)
    else:
        value = float(_Column(np.array([microseconds(text)]), "us").counted_in(unit)[0])
    if not (value <= LARGEST or value == np.inf):
        fault = TOO_LARGE if value > 0 else "must be like 2, 2s or 250ms"
        raise ValueError(f"{option('deadline')} is {quoted(text)}, but {fault}")
    return value


def _holds(cells: list[str] | pd.Series) -> str:
    """Most of the first cells decide what a column of text holds, so that a bad one cannot."""
    top = (
        [cell for cell in cells[:200] if cell not in ("0", "inf")]
        if isinstance(cells, list)
        else []
    )
    words = [cell for cell in top if not is_numeral(cell)]
    timed, numbers = sum(microseconds(cell, True) >= 0 for cell in words), len(top) - len(words)
    if sum(bool(DATE.search(cell)) for cell in words) >= max(timed, numbers, 1):
        return "dates"
    return "durations" if timed >= max(numbers, 1) else "numbers"


def _read(table: Table, name: str, times: pd.Series | None, mark: str, of_day: bool) -> _Column:
    cells = table.columns[name] if times is None else times
    if isinstance(cells, pd.Series) and cells.dtype.kind == "M":
        return _from_dates(table, name, cells)
    if isinstance(cells, pd.Series) and cells.dtype.kind == "m":
        table.forbid(name, ~(cells >= pd.Timedelta(0)), "is negative")
        return _Column(cells.to_numpy() / np.timedelta64(1, "us"), "us", "durations")
    if _holds(cells) == "numbers":
        return _Column(amounts(table, name, mark, most=np.inf), name_and_unit(name)[1])
    read = {cell: microseconds(cell, of_day) for cell in dict.fromkeys(cells)}
    values = np.array([read[cell] for cell in cells])
    at = int(np.isnan(values).argmax())
    if re.fullmatch(r"\d\d?:\d\d", cells[at]) and not of_day:
        table.refuse(name, at, "may be hours or minutes: write hours:minutes:seconds")
    table.forbid(name, np.isnan(values), "is not a time like 250ms or 00:03:12")
    return _Column(values, "us", "durations", not any(map(_OTHER_UNIT.match, read)))


def _from_dates(table: Table, name: str, times: pd.Series) -> _Column:
    table.forbid(name, times.isna(), "is not a date like 2024-01-31 13:45:00")
    naive = pd.to_datetime(times, utc=True).dt.tz_localize(None).to_numpy("M8[us]")
    since = (naive - np.datetime64(0, "us")) / np.timedelta64(1, "us")
    return _Column(since, "us", "wall" if times.dt.tz is None else "dates")


def _recognised(table: Table, name: str, column: _Column) -> _Column:
    """Recognise the numbers that stand for dates, and ask about those that may."""
    table.forbid(name, np.isinf(values := column.values), TOO_LARGE)
    low, high, told = (good := values[~table.bad]).min(), good.max(), table.options
    unit = column.unit or told.arrival_unit
    if told.dates == "serial":
        return _Column(np.rint(values * 8.64e7) * 1e3 - _SERIAL_1970, "us", "wall")
    if told.dates == "numbers":
        return _Column(values, unit)
    epochs = [n for n in ("s", "ms", "us", "ns") if _EPOCH[0] < low * MICROSECONDS[n] < _EPOCH[1]]
    rounded = len(good) > 1 and not (good % 10.0 ** (len(f"{high:.0f}") - 6)).any()
    if rounded and (epochs or 1.9e13 < low < 2.1e13):
        cause = "and the rest have only six digits, as if a spreadsheet had rounded them"
        table.refuse(
            name,
            0,
            f"{cause}. Export them in full, or if they are exact {setting('dates', 'numbers')}",
        )
    if (times := stamps(table, values)) is not None:
        return _from_dates(table, name, times)
    if unit == "d" and high <= 1:  # A spreadsheet's time of day.
        return _Column(np.rint(values * 8.64e7), "ms", "durations")
    if epochs and not column.unit:
        return _Column(values, unit or epochs[0], "epochs")
    if not unit and 36526 <= low <= high <= 55153 and (good % 1).any():  # The years 2000 to 2050.
        cause = "may be a spreadsheet's date, counted in days, or a plain number"
        table.refuse(name, 0, f"{cause}: {setting('dates', 'serial', 'numbers')}")
    whole_seconds = high < 1 and np.allclose(good * 86400, np.rint(good * 86400), 0, 0.05)
    if not unit and whole_seconds and (ticks_per_unit(good) or np.inf) > 10**4:
        advice = f"{setting('arrival_unit', 'd')} if so, and {option('dates', 'numbers')} if not"
        table.refuse(name, 0, f"may be a fraction of a day: {advice}")
    return _Column(values, unit)


def _require_units(table: Table, start: list[str], columns: dict[str, _Column]) -> None:
    """The two parts of a date and a time are seldom in the same unit."""
    if "+" in start and (bare := [name for name in start[::2] if not columns[name].unit]):
        advice = f"{setting('arrival_unit', 'd', 's')}, or for 240131 {option('dates', 'ymd')}"
        advice = "write both in the header, as in 'day (d)' and 'time (s)'" if bare[1:] else advice
        table.refuse(bare[0], 0, f"is a plain number, so its unit is needed: {advice}")


def _settle_units(
    table: Table, columns: dict[str, _Column], instants: set[str], deadline: object
) -> str | None:
    """Give plain numbers their unit, note how they were read, and return the results' unit.

    Unless told, that is seconds if the file shows no other, and none if it shows none at all.
    """
    told, text = table.options, str(deadline).strip()
    counts = {name: c for name, c in columns.items() if c.kind in ("numbers", "epochs")}
    plain = [name for name, column in columns.items() if not column.unit]
    plain += [option("deadline")] * bool(_PLAIN.fullmatch(text) and float(text))
    shown = {
        name: c.unit == "s" if name in counts else c.in_seconds
        for name, c in columns.items()
        if c.unit
    }
    needed = deadline is not None and 0 < microseconds(text) < np.inf
    unit = told.time_unit or ("s" if shown else None)
    if plain and not told.time_unit and not (all(shown.values()) and (shown or not needed)):
        other = next((quoted(name) for name in shown if not shown[name]), "")
        cause = f"{other} is not in seconds" if other else f"the deadline is {text}"
        name = "arrival_unit" if instants >= {*plain} else "time_unit"
        raise ValueError(
            f"{table.name}: {quoted(', '.join(plain))} has no unit, and {cause}. "
            f"Name its unit, as in {option(name, 's')} or {option(name, 'ms')}"
        )
    for column in columns.values():
        column.unit = column.unit or unit
    how = "".join(
        f" {quoted(name)} is read as {column.unit}{' since 1970' * (column.kind == 'epochs')}."
        for name, column in counts.items()
        if not name.endswith(")")
    )
    table.notes += [f"Times are reported in {unit}: see {option('time_unit')}.{how}"] * bool(unit)
    return unit


def _settle_zone(table: Table, columns: dict[str, _Column], sources: list[list[str]]) -> None:
    """Move the times that have no zone to UTC, or refuse them if the zone visibly matters."""
    walls = {name: c.counted_in("us") for name, c in columns.items() if c.kind == "wall"}
    starts = {s[0]: s[2] for s in sources if "-" in s and columns[s[2]].kind in _INSTANTS}
    for day, time in (pair for s in sources if "+" in s for pair in (s[::2], s[::-2])):
        if day in walls and not (walls[day][~table.bad] % MICROSECONDS["d"]).any():
            walls[day] = walls[day] + columns[time].counted_in("us")
    if table.options.zone:
        for name in sorted(walls, key=lambda name: name in starts):
            after = columns[starts[name]].counted_in("us") if name in starts else None
            shift = zones.universal(table, name, walls[name], after) - walls[name]
            columns[name].values = columns[name].values + shift
    elif walls:
        good = {name: wall[~table.bad] for name, wall in walls.items()}
        for end, start in starts.items():
            if (end in walls) != (start in walls):
                bare, other = (end, start) if end in walls else (start, end)
                table.refuse(
                    bare, 0, f"has no zone, but {quoted(other)} has. {zones.ask_for_zone()}"
                )
        pairs = [(good[start], good[end]) for end, start in starts.items() if end in walls]
        zones.refuse_a_change(table, [*good.values()], pairs)


def _refuse_stacked_days(table: Table, name: str, arrival: _Column) -> None:
    """Times of day alone would put every day of a log on top of the first."""
    values, clock = pd.Series(arrival.counted_in("d")).mask(table.bad), arrival.kind == "durations"
    if table.options.dates == "numbers":
        return
    otherwise = f"If the times count from the log's start, {setting('dates', 'numbers')}"
    for other, cells in table.unused.items() if values.max() <= 1 else ():
        if re.search(r"(\b|_)(date|day|datum)(\b|_)", other) or DATE.search(str(cells.iloc[0])):
            days = np.array([re.sub(r"[ T]\d\d?:\d\d.*", "", cell) for cell in as_text(cells)])
            spans = values.groupby(days).agg(["min", "max"]).drop("", errors="ignore").dropna()
            first, last = spans.sort_values("min").to_numpy().T
            if len(spans) > 1 and (clock or (first[1:] < last[:-1]).any()):
                advice = setting("columns", {"arrival": f"{other}+{name}"})
                cause = f"may be a time of day, and {quoted(other)} holds {len(spans):,} days"
                table.refuse(name, 0, f"{cause}: {advice}. {otherwise}")
    steps = values.diff().to_numpy()
    again = (steps < -np.ptp(values.dropna()) / 2) & ((steps < 0).mean() < 0.1)
    if clock and (back := again | (steps < -0.5)).any():
        table.refuse(
            name, int(back.argmax()), f"may be on the next day: add the dates. {otherwise}"
        )
