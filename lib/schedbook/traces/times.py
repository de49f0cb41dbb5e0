"""A table's arrivals and durations, however they are written, as numbers in one unit."""

import re

import numpy as np
import pandas as pd

from schedbook._core.inputs import Floats
from schedbook._core.messages import option, quoted, setting
from schedbook._core.units import microseconds
from schedbook.traces import zones
from schedbook.traces.columns import Column, instants_in, read_times
from schedbook.traces.dates import DATE
from schedbook.traces.numerals import LARGEST, TOO_LARGE
from schedbook.traces.tables import Table, as_text

_INSTANTS = "epochs", "dates", "wall"
_PLAIN = re.compile(r"\d*\.?\d+(e[+-]?\d+)?")
# Headings are in lower case, where durationMs and items end alike. So this asks, and never reads.
_UNIT_HINT = re.compile(r"minute|hour|milli|micro|nano|([mu]s(ec)?|(?<!tio)ns|mins?|hrs|days)$")


def in_one_unit(
    table: Table, mark: str, names: list[str], deadline: object = None
) -> tuple[dict[str, Floats], str | None]:
    """Read the arrival and these durations. The unit is None if nothing says what it is."""
    sources = {name: table.sources[name] for name in ["arrival", *names]}
    columns, start, result = read_times(table, mark, sources), sources["arrival"], {}
    if start[1:]:
        _require_units(table, start, columns)
    elif columns[start[0]].kind in ("numbers", "durations"):
        _refuse_stacked_days(table, start[0], columns[start[0]])
    loading = [columns[part].unit for source in [*sources.values()][:2] for part in source[::2]]
    unit = _settle_units(table, columns, instants_in(sources), deadline)
    table.assumed = bool(unit and None in loading and not table.options.time_unit)
    for name, source in sources.items():
        times = columns[source[0]]
        if name != "arrival" and not source[1:] and _is_instant(times, columns[start[0]]):
            advice = setting("columns", {name: f"{source[0]}-{start[0]}"})
            advice = "name a column of durations" if start[1:] else advice
            table.refuse(source[0], 0, f"is a date, but {name} is a duration: {advice}")
        if source[1:] or (name == "arrival" and times.kind != "numbers"):
            exact = _microseconds(table, source, columns)
            times = Column(exact - exact[~table.bad].min() if name == "arrival" else exact, "us")
        result[name] = values = times.counted_in(unit)
        table.forbid(source[0], ~(values >= 0), f"is less than its {quoted(source[-1])}")
        endless = np.isinf(values) & (name == "deadline")
        table.forbid(source[0], (values > LARGEST) & ~endless, TOO_LARGE)
    if deadline is not None:
        result["deadline"] = np.full(len(table.cells), _one_deadline(str(deadline).strip(), unit))
    return result, unit


def _microseconds(table: Table, source: list[str], columns: dict[str, Column]) -> Floats:
    """One column, or a sum or a difference, in UTC. Floats hold microseconds since 1970 exactly."""

    def utc(name: str, later: Floats | int = 0, after: Floats | None = None) -> Floats:
        times = columns[name].counted_in("us") + later
        return zones.universal(table, name, times, after) if columns[name].kind == "wall" else times

    if not source[1:]:
        return utc(source[0])
    bare, other = sorted(source[::2], key=lambda name: columns[name].kind != "wall")
    if source[1] == "+":
        if (columns[bare].counted_in("d")[~table.bad] % 1).any():  # An instant and a duration.
            return utc(bare) + utc(other)
        return utc(bare, later=utc(other))
    zoned = columns[other].kind in ("epochs", "dates")
    if columns[bare].kind == "wall" and zoned and not table.options.zone:
        table.refuse(bare, 0, f"has no zone, but {quoted(other)} has. {zones.ask_for_zone()}")
    start = utc(source[2])
    return utc(source[0], after=start if columns[source[2]].kind in _INSTANTS else None) - start


def _is_instant(column: Column, arrival: Column) -> bool:
    """Whether it holds dates, or counts from 1970 as the arrivals do."""
    if arrival.kind == "epochs" and column.kind == "numbers":
        return bool(np.nanmedian(abs(column.values / np.nanmax(arrival.values) - 1)) < 0.01)
    return column.kind in ("dates", "wall")


def _one_deadline(text: str, unit: str | None) -> float:
    if _PLAIN.fullmatch(text) or text == "inf":
        value = float(text)
    else:
        value = float(Column(np.array([microseconds(text)]), "us").counted_in(unit)[0])
    if not (value <= LARGEST or value == np.inf):
        fault = TOO_LARGE if value > 0 else "must be like 2, 2s or 250ms"
        raise ValueError(f"{option('deadline')} is {quoted(text)}, but {fault}")
    return value


def _require_units(table: Table, start: list[str], columns: dict[str, Column]) -> None:
    """The two parts of a date and a time are seldom in the same unit."""
    if "+" in start and (bare := [name for name in start[::2] if not columns[name].unit]):
        advice = f"{setting('arrival_unit', 'd', 's')}, or for 240131 {option('dates', 'ymd')}"
        advice = "write both in the header, as in 'day (d)' and 'time (s)'" if bare[1:] else advice
        table.refuse(bare[0], 0, f"is a plain number, so its unit is needed: {advice}")


def _settle_units(
    table: Table, columns: dict[str, Column], instants: set[str], deadline: object
) -> str | None:
    """Give plain numbers their unit, note how they were read, and return the results' unit.

    Unless told, that is seconds if the file shows no other, and none if it shows none at all.
    """
    told, text = table.options, str(deadline).strip()
    counts = {name: c for name, c in columns.items() if c.kind in ("numbers", "epochs")}
    plain = [name for name, column in columns.items() if not column.unit]
    plain += [option("deadline")] * bool(_PLAIN.fullmatch(text) and float(text))
    known = {name: column for name, column in columns.items() if column.unit}
    others = [n for n, c in known.items() if not c.in_seconds or (n in counts and c.unit != "s")]
    others += filter(_UNIT_HINT.search, plain if known else ())
    needed = deadline is not None and 0 < microseconds(text) < np.inf
    unit = told.time_unit or ("s" if known else None)
    if plain and not told.time_unit and (others or (needed and not known)):
        cause = f"the deadline is {text}"
        cause = f"{quoted(others[0])} suggests a unit other than seconds" if others else cause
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


def _refuse_stacked_days(table: Table, name: str, arrival: Column) -> None:
    """Times of day alone would put every day of a log on top of the first."""
    values, clock = pd.Series(arrival.counted_in("d")).mask(table.bad), arrival.kind == "durations"
    if table.options.dates == "numbers":
        return
    otherwise = f"If the times count from the log's start, {setting('dates', 'numbers')}"
    unused = table.cells.drop(columns=[*table.columns]).items() if values.max() <= 1 else ()
    for other, cells in unused:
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
        table.refuse(name, back.argmax(), f"may be on the next day: add the dates. {otherwise}")
