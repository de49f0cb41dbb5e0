"""Which columns are wanted, and where a text holds them: under a header, or at a position."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import Any, NamedTuple
from zoneinfo import available_timezones

from schedbook._core.inputs import flag, one_of
from schedbook._core.messages import option, quoted, setting
from schedbook._core.units import MICROSECONDS, name_and_unit
from schedbook.traces.text import SEPARATORS, cells_of, separator_of, top_lines

DATES = ("dmy", "mdy", "ymd", "serial", "numbers")

_VALUE = re.compile(r"\[?[+-]?\.?\d+(?![^\W\d]{3})|.*\d:\d\d")  # A number, a date or a time.


@dataclass(frozen=True)
class Options:
    """The keywords that say how to read a table. Each is the command's option of that name.

    `columns` is ``{name: source}``, where a source is a header, a position that counts from 1,
    ``"date+time"`` or ``"end-start"``.
    """

    columns: Mapping[str, str | int] | None = None
    skip_bad_rows: bool = False
    decimal: str | None = None
    dates: str | None = None
    time_unit: str | None = None
    arrival_unit: str | None = None
    zone: str | None = None

    def __post_init__(self) -> None:
        flag("skip_bad_rows", self.skip_bad_rows)
        if not isinstance(self.columns, Mapping | None):
            raise ValueError(f"columns is {quoted(self.columns)}, but must be a dict of headers")
        for name in ("dates", "time_unit", "arrival_unit"):
            if getattr(self, name) is not None:
                one_of(name, getattr(self, name), DATES if name == "dates" else MICROSECONDS)
        if self.zone is not None and self.zone not in available_timezones():
            like = "a name such as Europe/Paris, America/New_York or UTC"
            raise ValueError(f"{option('zone')} is {quoted(self.zone)}, but must be {like}")


def options_of(given: dict[str, Any], known: Sequence[str] = Options.__match_args__) -> Options:
    """A reader's keywords, of which only the `known` ones apply to it."""
    if other := next((name for name in given if name not in known), None):
        usual = ", ".join(known)
        raise ValueError(f"{other} does not apply to this model. Its reader takes {usual}")
    return Options(**given)


class Layout(NamedTuple):
    """A text's separator, its columns, and how many lines precede the data.

    Unless it is `headed`, the text names no columns. If `spare`, rows may have further cells.
    """

    separator: str
    header: list[str]
    skip: int
    headed: bool = True
    spare: bool = False


class Wanted(NamedTuple):
    """The names of the columns to read, and how to read them."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    options: Options = Options()

    def written(self, name: str) -> str:
        """What the options give as the source of a name."""
        return heading((self.options.columns or {}).get(name, name))

    def source(self, name: str, header: list[str]) -> list[str]:
        """The heading that holds a name, or two headings around "+" or "-", or nothing."""

        def match(wanted: str) -> str | None:
            alike = [cell for cell in header if wanted in cell and name_and_unit(cell)[0] == wanted]
            if wanted.isdecimal() and 0 < int(wanted) <= len(header):
                alike = [header[int(wanted) - 1]]
            return wanted if wanted in header else alike[0] if len(alike) == 1 else None

        if whole := match(source := self.written(name)):
            return [whole]
        for sign in re.finditer(r"\s*([+-])\s*", source):
            if (left := match(source[: sign.start()])) and (right := match(source[sign.end() :])):
                return [left, sign[1], right]
        return []

    def sources(self, where: str, header: list[str], first: Any = None) -> dict[str, list[str]]:
        """The `source` of each name that has one. With no header, `first` is the first row."""
        mapped, names = self.options.columns or {}, [*self.required, *self.optional]
        if strange := [quoted(name) for name in mapped if name not in names]:
            known = ", ".join(names)
            raise ValueError(f"{option('columns')} names {strange[0]}, but only {known} are read")
        found = {name: source for name in names if (source := self.source(name, header))}
        missing = [name for name in {**dict.fromkeys(self.required), **mapped} if name not in found]
        if not missing:
            return found
        other = f", or give all one deadline with {option('deadline', '2s')}"
        other *= "deadline" in missing
        if first is not None:
            raise ValueError(f"{where}: it has no header. {by_position(missing, first)}{other}")
        absent = " or ".join(quoted(mapped[n]) if n in mapped else n for n in missing)
        advice = setting("columns", dict.fromkeys(missing, "HEADER"))
        raise ValueError(
            f"{where}: there is no column {absent} among {quoted(', '.join(header), 2000)}. "
            f"To say which header to use, {advice}{other}"
        )


def by_position(names: Sequence[str], row: Any) -> str:
    """Advice on choosing these columns among the cells of a row."""
    cells = ", ".join(f"{place} is {quoted(cell, 30)}" for place, cell in enumerate(row[:30], 1))
    advice = setting("columns", dict.fromkeys(names, "N"))
    return f"Cell {cells}. To choose by position, {advice}"


def heading(cell: object) -> str:
    """A column's name, whatever its case."""
    return str(cell).strip("# \t\xa0\ufeff").casefold()


def headings(line: str, separator: str) -> list[str]:
    """The names in a line, before which NumPy writes a #."""
    line = re.sub(r" (?=[(\[])", "", line) if separator == " " else line
    return [heading(cell) for cell in cells_of(line.lstrip("# "), separator)]


def named_layout(text: str, wanted: Wanted) -> Layout | None:
    """The first line, and the separator, that show the most wanted names."""
    names = [name for name in wanted.required if re.search(r"[^\d\s+-]", wanted.written(name))]

    def merit(line: Layout) -> tuple[int, bool]:
        found = sum(bool(wanted.source(name, line.header)) for name in names)
        return found, line.separator != " " and len(line.header) > 1

    layouts = [
        Layout(separator, headings(line, separator), number)
        for number, line in enumerate(top_lines(text), 1)
        # Split at spaces, a title that mentions the columns would pass for the header.
        for separator in SEPARATORS[: -1 if re.search(r"[,;:|\t]", line) else None]
    ]
    return best if merit(best := max(layouts, key=merit))[0] else None


def unnamed_layout(text: str) -> Layout:
    """The data starts at the first whole row with a value. A whole row above it is the header."""
    separator = separator_of(lines := top_lines(text))
    rows = {place: cells_of(line, separator) for place, line in enumerate(lines)}
    rows = {place: cells for place, cells in rows.items() if any(cells)} or {0: [""]}
    width, header = median_high(map(len, rows.values())), None
    for place, cells in rows.items():
        if 2 * len(cells) > width and any(map(_VALUE.match, cells)) and lines[place][0] != "#":
            return header or Layout(separator, [str(n + 1) for n in range(width)], place, False)
        if 2 * sum(map(bool, cells)) > width and any(cell[:1].isalpha() for cell in cells):
            header = Layout(separator, headings(lines[place], separator), place + 1)
    return Layout(separator, headings(lines[min(rows)], separator), min(rows) + 1)
