"""Files as text and as cells, within the limits on size."""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
import zipfile
from pathlib import Path
from typing import IO, Any, TypeAlias

import pandas as pd

from schedbook._core.messages import WARNING, parsing, quoted, within

File: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = File | pd.DataFrame

MOST_BYTES, MOST_ROWS = 500 * 10**6, 5 * 10**6
SEPARATORS = ("\t", ";", "|", ",", " ")  # The comma comes late, since numbers may hold one.


def name_of(source: Source) -> str:
    """What messages call a source."""
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise ValueError(f"source is a {type(source).__name__}, but must be a path or a DataFrame")
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name
    return name if name.isprintable() else repr(name)


def _only_member(source: File, mode: str) -> IO[bytes]:
    with zipfile.ZipFile(source) as archive:
        names = [name for name in archive.namelist() if not re.search("^__MACOSX/|/$", name)]
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files: unpack it, and name the one to read")
        return archive.open(names[0])


_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_OPENERS[".zip"] = _only_member


def read_bytes(source: File, most: int) -> bytes:
    """What the file holds, or what it expands to."""
    within(name := name_of(source), Path(source).stat().st_size, most, "bytes")
    if ".tar" in Path(source).suffixes or name.endswith(".tgz"):
        raise ValueError(f"{name} is a tar archive: unpack it, and name the file to read")
    opener = _OPENERS.get(Path(source).suffix.lower(), open)
    with parsing(name), opener(source, "rb") as file:
        if len(data := file.read(most + 1)) > most:
            raise ValueError(f"it expands to more than the limit of {most:,} bytes")
        return data


def read_text(source: File, notes: list[str] | None = None) -> str:
    """The file's text, with any kind of line end as a newline. A workbook comes as CSV."""
    name, data = name_of(source), read_bytes(source, MOST_BYTES)
    if ".xlsx" in name.lower() and data.startswith(b"PK"):
        with parsing(name):
            data = _first_sheet(io.BytesIO(data), [] if notes is None else notes)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        advice = 'save it again as UTF-8 (in Excel, "CSV UTF-8")'
        raise ValueError(f"{name} is not UTF-8 text: {advice}") from None
    if not text or text.isspace():
        raise ValueError(f"{name} is empty")
    return text.replace("\0", "\x1a")  # pandas would cut a cell short at a NUL.


def _first_sheet(file: io.BytesIO, notes: list[str]) -> bytes:
    within("it", sum(p.file_size for p in zipfile.ZipFile(file).infolist()), MOST_BYTES, "bytes")
    sheet, *others = pd.ExcelFile(file, "openpyxl").book
    if others:
        notes.append(f"{WARNING}Only the first sheet, {quoted(sheet.title)}, is read.")
    sheet.reset_dimensions()  # Some programs declare the wrong ones.
    writer = csv.writer(text := io.StringIO())
    for row in sheet.iter_rows():
        writer.writerow(map(_as_shown, row))
        within("as text, it", text.tell(), MOST_BYTES, "bytes")
    return text.getvalue().encode()


def _as_shown(cell: Any) -> object:
    """A format such as 00000 keeps the leading zeros of an id."""
    padded = type(cell.value) is int and set(cell.number_format) == {"0"}
    return str(cell.value).zfill(len(cell.number_format)) if padded else cell.value


def top_lines(text: str) -> list[str]:
    """The lines among which a header is looked for."""
    return [line[:100_000] for line in text.split("\n", 100)[:100]]


def cells_of(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def separator_of(lines: list[str]) -> str:
    """The separator that splits most lines. A space counts half, since cells may hold one."""

    def merit(mark: str) -> float:
        return sum(len(cells_of(line, mark)) > 1 for line in lines) / (1 + (mark == " "))

    return max(SEPARATORS, key=merit)


def check_rows(name: str, text: str) -> None:
    """Refuse too many rows before any is parsed. Empty lines count only if they abound."""
    if MOST_ROWS < (rows := text.count("\n") + 1) < 3 * MOST_ROWS:
        rows -= re.subn(r"\n[ \t,;|]*(?=\n)", "", f"\n{text}\n")[1]
    within(name, rows, MOST_ROWS, "rows")


def grid(name: str, text: str, sep: str, skip: int, width: int, notes: list[str]) -> pd.DataFrame:
    """The first `width` cells of each row that is not empty, after `skip` lines, by line number."""
    check_rows(name, body := "".join(text.split("\n", skip)[skip:]))
    # Given a header, pandas pads the short rows. Given the columns to use, it cuts the long ones.
    file = io.BytesIO(f"{sep.join(map(str, range(width)))}\n{body}".encode())
    as_is = dict(index_col=False, na_filter=False, skip_blank_lines=False, skipinitialspace=True)
    try:
        cells = pd.read_csv(file, sep=sep, usecols=range(width), dtype=object, **as_is)
    except pd.errors.ParserError as error:
        row = re.search(r"starting at row (\d+)", str(error))
        cause = f"row {skip + int(row[1])}: its quotes do not pair up" if row else quoted(error)
        raise ValueError(f"{name}, {cause}") from None
    cells.index += skip + 1
    if len(cells) < body.count("\n") + (body[-1:] not in "\n"):
        breaks = cells.sum(axis=1).str.count("\n")
        cells.index += (breaks.cumsum() - breaks).to_numpy()
        where = f"{(breaks > 0).sum():,}, the first at row {(breaks > 0).idxmax()}"
        notes.append(f"{WARNING}Rows with a quoted cell that runs over several lines: {where}.")
    empty = cells  # Few rows start with an empty cell, so this is quick.
    for column in cells:
        empty = empty[empty[column].str.strip() == ""]
    return cells.drop(empty.index)
