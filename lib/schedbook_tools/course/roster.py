"""The students of a class, from a table as a spreadsheet or a course system saves it."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from schedbook.traces.text import cells_of, read_text, top_lines

MOST_STUDENTS = 2_000

# Headings without their case, spaces and signs, the likeliest to last first.
_IDS = ["sisuserid", "studentid", "studentnumber", "studentno", "idnumber", "orgdefinedid", "sid"]
_IDS += ["id", "userid", "netid", "username", "sisloginid", "login", "emailaddress", "email"]
_NAMES = ["name", "fullname", "studentname", "student"]
_FIRST_NAMES = ["firstname", "givenname", "forename", "first"]
_LAST_NAMES = ["lastname", "surname", "familyname", "last"]
_NO_STUDENT = re.compile(r"points possible|student, test|test student|totals?:?", re.IGNORECASE)


class Student(NamedTuple):
    id: str
    name: str

    @property
    def identity(self) -> str:
        """What the student's numbers follow from."""
        return unicodedata.normalize("NFC", self.id or self.name).casefold()

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


def read_roster(
    path: Path, id_column: str | None = None, name_column: str | None = None
) -> tuple[list[Student], list[str]]:
    """The students, and notes on how the table was understood."""
    notes: list[str] = []
    text = read_text(path, notes)
    if text.count("\n") > 10 * MOST_STUDENTS:
        raise ValueError(f"{path.name} is too long: the limit is {MOST_STUDENTS:,} students")
    chosen = [_plain(column) for column in (id_column, name_column) if column]
    known = {*_IDS, *_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *chosen}
    layouts = [
        (sum(_plain(cell) in known for cell in cells_of(line, separator)), -skip, separator)
        for skip, line in enumerate(top_lines(text))
        for separator in "\t;,|"
    ]
    _, skip, separator = max(layouts, key=lambda layout: layout[:2])
    lines = io.StringIO(text.split("\n", -skip)[-1])
    try:
        header, *body = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    except csv.Error as error:
        raise ValueError(f"{path.name} cannot be read as a table: {error}") from None
    rows = {row: list(map(_tidy, cells)) for row, cells in enumerate(body, 2 - skip)}
    rows = {row: cells for row, cells in rows.items() if any(cells)}
    if len(rows) > MOST_STUDENTS:
        raise ValueError(f"{path.name} has {len(rows):,} rows, but the limit is {MOST_STUDENTS:,}")
    for row, cells in list(rows.items()):
        if any(cells[len(header) :]):
            raise ValueError(f"{path.name}, row {row}: it has more cells than the header")
        cells += [""] * len(header)
        if _NO_STUDENT.fullmatch(cells[0]):
            notes.append(f"Row {row}, {rows.pop(row)[0]!r}, is not taken for a student.")
    ids, names = _columns(path, header, list(rows.values()), id_column, name_column)
    for what, places in (("Ids", ids), ("Names", names)):
        notes += [f"{what} are from {' and '.join(repr(header[p]) for p in places)}."] * bool(
            places
        )
    students: dict[str, tuple[int, Student]] = {}
    for row, cells in rows.items():
        student = Student(*(" ".join(cells[p] for p in part).strip() for part in (ids, names)))
        if not _plain(student.identity):
            notes.append(f"Row {row} has neither a name nor an id, and is left out.")
        elif (earlier := students.setdefault(student.identity, (row, student))[0]) != row:
            raise ValueError(
                f"{path.name}, rows {earlier} and {row}: both are {student.id or student.name!r}. "
                "Remove one, or give each student an id of their own"
            )
    if not students:
        raise ValueError(f"{path.name} has a header, but no students below it")
    return [student for _, student in students.values()], notes


def _columns(
    path: Path, header: list[str], rows: list[list[str]], id: str | None, name: str | None
) -> tuple[list[int], list[int]]:
    """The places of the id and of the name, which may be in two parts."""
    headings = list(map(_plain, header))

    def fullest(wanted: list[str]) -> list[int]:
        places = [headings.index(heading) for heading in wanted if heading in headings]
        return sorted(places, key=lambda place: sum(not cells[place] for cells in rows))[:1]

    ids = fullest([_plain(id)] if id else _IDS)
    first, last = fullest(_FIRST_NAMES), fullest(_LAST_NAMES)
    usual = first + last if first and last else first + fullest(_NAMES) + last
    names = fullest([_plain(name)]) if name else usual
    if (id and not ids) or (name and not names) or not ids + names:
        raise ValueError(
            f"{path.name} has no column for {'the id' if id and not ids else 'a name or an id'} "
            f"among {', '.join(header)[:300]!r}. Put a header such as 'name' above the students, "
            "or choose one with --id-column or --name-column"
        )
    return ids, names


def _tidy(cell: str) -> str:
    """A spreadsheet may have written the id 1001 as 1001.0."""
    words = "".join(sign if sign.isprintable() else " " for sign in cell).split()
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(words))


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())
