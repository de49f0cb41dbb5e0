"""How the user asks for a table to be read, and which headings that means."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from schedbook._core.inputs import flag, one_of
from schedbook._core.messages import option, quoted
from schedbook._core.units import MICROSECONDS, name_and_unit

zone_names = cache(available_timezones)  # It searches the disk.

_CHOICES = {
    "decimal": ["point", "comma"],
    "dates": ["dmy", "mdy", "ymd", "serial", "numbers"],
    "time_unit": [*MICROSECONDS],
    "arrival_unit": [*MICROSECONDS],
}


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
        for name, choices in _CHOICES.items():
            if getattr(self, name) is not None:
                one_of(name, getattr(self, name), choices)
        if self.zone is not None and self.zone not in zone_names():
            like = "a name such as Europe/Paris, America/New_York or UTC"
            raise ValueError(f"{option('zone')} is {quoted(self.zone)}, but must be {like}")


def options_of(given: dict[str, Any], known: Sequence[str] = Options.__match_args__) -> Options:
    """A reader's keywords, of which only the `known` ones apply to it."""
    if other := next((name for name in given if name not in known), None):
        usual = ", ".join(known)
        raise ValueError(f"{other} does not apply to this model. Its reader takes {usual}")
    return Options(**given)


def heading(cell: object) -> str:
    """A column's name, whatever its case."""
    return str(cell).strip("# \t\xa0\ufeff").casefold()


def source_of(written: object, header: Sequence[str]) -> list[str]:
    """The heading that is meant, or two headings around "+" or "-", or nothing.

    >>> source_of("End - 1", ["start", "end (s)"])
    ['end (s)', '-', 'start']
    """

    def match(wanted: str) -> str | None:
        alike = [cell for cell in header if wanted in cell and name_and_unit(cell)[0] == wanted]
        if wanted.isdecimal() and 0 < int(wanted) <= len(header):
            alike = [header[int(wanted) - 1]]
        return wanted if wanted in header else alike[0] if len(alike) == 1 else None

    if whole := match(source := heading(written)):
        return [whole]
    for sign in re.finditer(r"\s*([+-])\s*", source):
        if (left := match(source[: sign.start()])) and (right := match(source[sign.end() :])):
            return [left, sign[1], right]
    return []
