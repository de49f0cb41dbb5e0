"""Files as text and as rows of cells, and users' text as it appears in messages."""

import csv
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import pandas as pd

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

MOST_BYTES = 500 * 10**6
MOST_ROWS = 5 * 10**6
# The comma comes late, since a file with another separator may use it in numbers.
SEPARATORS = ("\t", ";", ",", " ")
_TOP_ROWS = 100


def name_of(source: Source) -> str:
    """What messages call a source."""
    if isinstance(source, pd.DataFrame):
        return "the DataFrame"
    if not isinstance(source, str | os.PathLike):
        raise ValueError(f"source is a {type(source).__name__}, but must be a path or a DataFrame")
    name = Path(source).name
    return name if name.isprintable() else repr(name)


def quoted(cell: object, longest: int = 60) -> str:
    """A user's text on one short line, with control characters spelt out."""
    text = str(cell)
    return repr(text if len(text) <= longest else text[: longest - 3] + "...")


def setting(name: str, *values: str) -> str:
    """The option that settles an ambiguity, as both the command and Python spell it."""
    flags = " or ".join(f"--{name} {value}" for value in values)
    return f"pass {flags} (in Python, {name}={values[0]!r})"


def checked_path(source: str | os.PathLike[str]) -> Path:
    """The path, unless the file is past the limit."""
    if (size := Path(source).stat().st_size) > MOST_BYTES:
        raise ValueError(f"{name_of(source)} has {size:,} bytes, but the limit is {MOST_BYTES:,}")
    return Path(source)


def read_text(source: str | os.PathLike[str]) -> str:
    """The file's text, with any kind of line end as a newline."""
    name = name_of(source)
    try:
        text = checked_path(source).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(
            f'{name} is not UTF-8 text: save it again as UTF-8 (in Excel, "CSV UTF-8")'
        ) from None
    if not text or text.isspace():
        raise ValueError(f"{name} is empty")
    if (lines := text.count("\n")) > MOST_ROWS + _TOP_ROWS:
        raise ValueError(f"{name} has {lines:,} lines, but the limit is {MOST_ROWS:,} rows")
    return text


def top_lines(text: str) -> list[str]:
    """The lines among which a header is looked for."""
    return [line[:100_000] for line in text.split("\n", _TOP_ROWS)[:_TOP_ROWS]]


def cells_of(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def rows_of(name: str, text: str, separator: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not empty, after `skip` lines, each with the line it starts on."""
    lines = io.StringIO(text.split("\n", skip)[skip] if text.count("\n") >= skip else "")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    row = skip + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield row, cells
            row = skip + reader.line_num + 1
    except csv.Error as error:
        cause = "its quotes do not pair up" if '"' in text else "a cell is too long"
        raise ValueError(f"{name}, row {row}: {cause} ({error})") from None
