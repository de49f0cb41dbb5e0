"""Cells as dates, with or without a time of day."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from schedbook._core.inputs import Floats
from schedbook._core.messages import option, setting
from schedbook.traces.tables import Table

DATE = re.compile(r"\d+([/.-])\d+\1\d|\d{8}T\d|[A-Za-z]{3}.{0,40}\d{4}|\d-[A-Za-z]{3}-\d\d")

_ORDERS = "dmy", "mdy", "ymd"
_STAMPS = {6: "%y%m%d", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_YEAR_LAST = re.compile(r"^\d{1,2}([/.-])\d{1,2}\1(\d{4}|\d\d)(?!\d)")
_ZONE = re.compile(r":\d\d(?:[.,]\d+)?(?: ?[AP]M)? ?(?:Z$|[A-Z]{3,4}\b|[+-]\d\d)")
_TWELVE_HOURS = re.compile(r"(?i)\b\d\d?(:[\d:.]+ ?)[AP]M\b")
_WEB_SERVER = re.compile(r"\[?(\d\d)/([A-Za-z]{3})/(\d{4}):([^\]]*)\]?")


def stamps(table: Table, values: Floats) -> pd.Series | None:
    """Read numbers such as 20240131090000 as dates, if nearly all of them are."""
    good, told = values[~table.bad], table.options.dates == "ymd"
    digits = len(f"{good.max():.0f}") if re.match(r"(19[7-9]|20[0-4])\d{5}", str(good.min())) else 0
    if (digits := digits or 6 * told) not in _STAMPS or (good % 1).any():
        return None
    texts = pd.Series([f"{value:0{digits}.0f}" for value in values.tolist()])
    times = pd.to_datetime(texts, format=_STAMPS[digits], errors="coerce")
    return times if told or times[~table.bad].notna().mean() > 0.9 else None


def timestamps(table: Table, columns: list[str]) -> dict[str, pd.Series]:
    """Read these columns of dates, all with one order of day and month. What is none is NaT."""
    iso = _iso_days(table, columns)

    def year_first(cell: str) -> str:
        return _YEAR_LAST.sub(lambda day: iso.get(day[0], "?"), cell) if iso else cell

    return {n: _parsed(table, n, [*map(year_first, table.columns[n])]) for n in columns}


def _parsed(table: Table, column: str, cells: list[str]) -> pd.Series:
    if any(map(_WEB_SERVER.fullmatch, cells[:50])):
        cells = [_WEB_SERVER.sub(r"\1 \2 \3 \4", cell) for cell in cells]
    table.forbid(column, [not DATE.search(cell) for cell in cells], "is not a date")
    zoned = np.array([_ZONE.search(cell) is not None for cell in cells])
    usual = bool(zoned[~table.bad].mean() >= 0.5)
    table.forbid(column, zoned != usual, "and the other rows must all have a zone, or none")
    texts = pd.Series(cells, dtype=object)
    if any("," in cell for cell in cells):
        texts = texts.str.replace(r"(?<=:\d\d),(?=\d)", ".", regex=True)
    times = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
    # One column may need a few formats, as when a spreadsheet leaves out the time at midnight.
    for tried in range(8):
        if len(left := texts[times.isna() & ~table.bad]):
            cell = left.iloc[tried % len(left)]
            with warnings.catch_warnings(action="ignore"):  # It knows AM and PM only by a morning.
                form = guess_datetime_format(_TWELVE_HOURS.sub(r"11\1AM", cell))
            if form and not re.search("%d.*%m", form):  # It would swap a 13th month with the day.
                found = pd.to_datetime(left, format=form, utc=True, errors="coerce")
                times = times.fillna(found.dt.as_unit("us"))
    return times if usual else times.dt.tz_localize(None)


def _iso_days(table: Table, columns: list[str]) -> dict[str, str]:
    """What days such as 31/01/2024 mean, in the order of day and month that fits most of them."""
    days, told = dict[str, tuple[str, int]](), table.options.dates
    for column in columns:
        for place, found in enumerate(map(_YEAR_LAST.match, table.columns[column].tolist())):
            days.setdefault(found[0] if found else "", (column, place))
    readings = {order: _in_order(filter(None, days), order, told == order) for order in _ORDERS}
    if told in readings:
        if len(readings[told]) < len(readings[other := "mdy" if told == "dmy" else "dmy"]):
            wrong = f"{table.name} has dates that do not exist with {option('dates', told)}"
            raise ValueError(f"{wrong}, but do with {option('dates', other)}")
        return readings[told]
    best = max(readings.values(), key=len)
    fitting = {order: iso for order, iso in readings.items() if len(iso) == len(best)}
    for day in best if len(days) > 1 or table.options.zone else ():  # One day has the same gaps.
        if any(iso.get(day, best[day]) != best[day] for iso in fitting.values()):
            advice = setting("dates", *fitting)
            table.refuse(*days[day], f"may have the day or the month first: {advice}")
    return best


def _in_order(days: Iterable[str], order: str, told: bool) -> dict[str, str]:
    """The days that exist if they are read in this order. Dots mean that the day is first."""
    iso = {}
    for text in days:
        parts = dict(zip(order, map(int, re.split("[/.-]", text)), strict=True))
        if told or order == "dmy" or not re.fullmatch(r"\d+\.\d+\.\d{4}", text):
            year = parts["y"] + 2000 if parts["y"] < 100 else parts["y"]
            with suppress(ValueError):
                iso[text] = str(date(year, parts["m"], parts["d"]))
    return iso
