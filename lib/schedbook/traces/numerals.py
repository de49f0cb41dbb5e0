"""Cells as numbers, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from schedbook._core.inputs import Floats
from schedbook._core.messages import setting
from schedbook.traces.tables import Table, is_text

LARGEST = 1e15  # Up to here, floats hold every whole number.
TOO_LARGE = "is past the limit of 10^15: use a larger unit"

_SPACES = " \xa0\u202f\u2009'’"
_WHOLE = rf"(?:\d+|[1-9]\d{{0,2}}(?:[,{_SPACES}]\d{{3}})+)"
_POINT = rf"[+-]?(?:(?:{_WHOLE}(?:[.]\d*)?|[.]\d+)(?:[eE][+-]?\d+)?|(?i:inf(?:inity)?))"
_COMMA = _POINT.replace("[,", "[\\.").replace("[.]", ",")
_NUMERALS = {"point": _POINT, "comma": _COMMA}
_ONLY_ONE = f"(?m)^(?:(?P<point>(?!{_COMMA}$){_POINT})|(?P<comma>(?!{_POINT}$){_COMMA}))$"
_ANY = re.compile(f"{_POINT}|{_COMMA}")


def is_numeral(cell: str) -> bool:
    """Whether the cell is a number under either convention."""
    return _ANY.fullmatch(cell) is not None


def decimal_mark(table: Table, columns: Iterable[str]) -> str:
    """Return "point" or "comma". One cell that fits only one of them settles the whole table."""
    if table.options.decimal:
        return table.options.decimal
    texts = {n: "\n".join(table.columns[n].tolist()) for n in columns if is_text(table.columns[n])}
    marked = {column: text for column, text in texts.items() if "." in text or "," in text}
    for text in marked.values():
        if found := re.search(_ONLY_ONE, text):
            return str(found.lastgroup)
    for column, text in marked.items():
        if found := re.search(r"(?m)^[+-]?[1-9]\d{0,2}([.,])\d{3}$", text):
            cause = f"may be {found[0].replace(found[1], '')} or have three decimals"
            # Semicolons are the sign of a locale in which a point may separate thousands.
            if table.separator == ";" or re.search(r"(?m)^[+-]?\d+,\d+$", text):
                advice = setting("decimal", "point", "comma")
                table.refuse(column, text.count("\n", 0, found.start()), f"{cause}: {advice}")
            advice = f"For the first, {setting('decimal', 'comma')}"
            table.notes += [f"{found[0]} {cause}. {advice}."] * (table.separator == "\t")
    return "point"


def amounts(
    table: Table, column: str, mark: str, positive: bool = False, most: float = LARGEST
) -> Floats:
    """Read a column of numbers from 0 to `most`."""
    if is_text(cells := table.columns[column]):
        values = _parsed(table, column, cells.tolist(), mark)
    elif cells.dtype.kind in "mM":
        table.refuse(column, 0, "is a time, but must be a number")
    else:
        values = cells.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    table.forbid(column, np.isnan(values), "is not a number")
    table.forbid(column, values < 0, "is negative")
    table.forbid(column, positive & (values == 0), "must be more than 0")
    table.forbid(column, values > most, TOO_LARGE)
    return values


def _parsed(table: Table, column: str, cells: list[str], mark: str) -> Floats:
    if mark == "point":
        with suppress(ValueError):  # Then there are thousands separators, or a bad cell to name.
            return np.array(cells, dtype=np.float64)
    fits, other = re.compile(_NUMERALS[mark]).fullmatch, "comma" if mark == "point" else "point"
    if not all(map(fits, cells)):
        cause = f"has a decimal {other}, but this table is read with a decimal {mark}"
        table.forbid(column, [not fits(cell) and is_numeral(cell) for cell in cells], cause)
        cells = [cell if fits(cell) else "nan" for cell in cells]
    text = re.sub(f"[{_SPACES}{',' if mark == 'point' else '.'}]", "", "\n".join(cells))
    return np.array(text.replace(",", ".").split("\n"), dtype=np.float64)
