"""The students of a class, from a table as a spreadsheet or a course system saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from schedbook.traces.text import cells_of, read_text, top_lines

MOST_STUDENTS = 2_000

# Headings without their case, spaces and signs, the likeliest to last first.
_IDS = ["sisuserid", "studentid", "studentnumber", "studentno", "idnumber", "orgdefinedid", "sid"]
_IDS += ["id", "userid", "netid", "username", "sisloginid", "login", "emailaddress", "email"]
_NAMES = ["name", "fullname", "studentname", "student"]
_FIRST_NAMES = ["firstname", "givenname", "forename", "first", "studentfirst", "studentfirstmiddle"]
_LAST_NAMES = ["lastname", "surname", "familyname", "last", "studentlast"]
_STUDENTS_ROLE = re.compile(r"^$|student|learner|audit", re.IGNORECASE)
_NO_STUDENT = re.compile(
    r"points possible|student,? test|test student|((class|overall|group|grand) )?"
    r"(totals?|average|mean|median|count)\W*\d*\W*",
    re.IGNORECASE,
)


class Student(NamedTuple):
    id: str
    name: str

    @property
    def identity(self) -> str:
        """What the student's numbers follow from."""
        return unicodedata.normalize("NFC", self.id or self.name).casefold()

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


@dataclass
class Columns:
    """The headings of the id, if there is one, and of the parts of the name."""

    id: list[str]
    name: list[str]


class Roster(NamedTuple):
    """`notes` say how the table was understood."""

    students: list[Student]
    columns: Columns
    notes: list[str]

    def newcomers(self, known: Sequence[Student]) -> list[Student]:
        """The students who are not `known`. Refuse if one could be a known student, changed."""
        gone = {student.identity: student for student in known}
        pairs = [(gone.pop(student.identity, None), student) for student in self.students]
        new = [student for was, student in pairs if not was]
        changed = [(was, now) for was, now in pairs if was and _differ(was.name, now.name)]
        by_trait = {trait: was for was in gone.values() for trait in _traits(was)}
        changed += [(by_trait[t], now) for now in new for t in _traits(now) if t in by_trait]
        if not self.columns.id:  # Then a name that is spelt anew cannot be told from a new one.
            changed += zip(gone.values(), new, strict=False)
        elif len(new) == len(pairs):
            changed += zip(known, new, strict=False)
        if changed:
            how = "; ".join(f"{now} for {was}" for was, now in [*dict.fromkeys(changed)][:5])
            raise ValueError(
                f"the roster no longer agrees with the key, so nothing was written. It has {how}. "
                "Give the key's students their rows as they were, and newcomers rows of their own"
            )
        return new


def read_roster(
    path: Path, ids: Sequence[str] = (), names: Sequence[str] = (), known: Collection[str] = ()
) -> Roster:
    """Read the columns `ids` and `names`, or choose them. Ids that are `known` settle a choice."""
    notes: list[str] = []
    header, rows = _table(path, [*ids, *names], notes)
    headings = list(map(_plain, header))

    def places(wanted: Sequence[str]) -> list[int]:
        return [headings.index(_plain(name)) for name in wanted if _plain(name) in headings]

    def best(wanted: Sequence[str]) -> list[int]:
        columns = {place: [cells[place] for cells in rows.values()] for place in places(wanted)}
        rank = {p: (-len({*known} & {*cells}), cells.count("")) for p, cells in columns.items()}
        return sorted(rank, key=rank.__getitem__)[:1]

    def leave_out(row: int, cause: str) -> None:
        notes.append(f"Row {row}, {next(filter(None, rows.pop(row)))!r}, is left out: {cause}.")

    first, last = best(_FIRST_NAMES), best(_LAST_NAMES)
    name_places = places(names) or (first + last if first and last else first + best(_NAMES) + last)
    for row, cells in list(rows.items()):
        name = " ".join(filter(None, (cells[place] for place in name_places)))
        role = "".join(cells[place] for place in places(["role", "roles"]))
        if _NO_STUDENT.fullmatch(name) or (
            0 not in name_places and _NO_STUDENT.fullmatch(cells[0])
        ):
            leave_out(row, "it is not a student")
        elif not _STUDENTS_ROLE.search(role):
            leave_out(row, f"its role is {role!r}")
    id_places = places(ids) or best(_IDS)
    if (lacking := [c for c in [*ids, *names] if not places([c])]) or not id_places + name_places:
        raise ValueError(
            f"{path.name} has no column {repr(lacking[0]) if lacking else 'for a name or an id'} "
            f"among {', '.join(header)[:300]!r}. Put a header such as 'name' above the students, "
            "or choose one with --id-column or --name-column"
        )
    if twice := [header[p] for p in id_places + name_places if headings.count(headings[p]) > 1]:
        raise ValueError(f"{path.name} has two columns {twice[0]!r}. List the class in one block")

    students: dict[str, tuple[int, Student]] = {}
    for row, cells in list(rows.items()):
        id, parts = "".join(cells[p] for p in id_places), [cells[p] for p in name_places]
        student = Student(id, " ".join(filter(None, parts)))
        if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", id):
            raise ValueError(
                f"{path.name}, row {row}: a spreadsheet has rounded the id to {id}. "
                "Export the roster again, and do not save it from the spreadsheet"
            )
        if not _plain(student.identity) or (id_places and not id and not all(parts)):
            leave_out(row, "it has neither an id nor a whole name")
        elif (earlier := students.setdefault(student.identity, (row, student))[0]) != row:
            raise ValueError(
                f"{path.name}, rows {earlier} and {row}: both are {student.id or student.name!r}. "
                "Remove one, or give each student an id of their own"
            )
    if not students:
        raise ValueError(" ".join([f"{path.name} has a header, but no students.", *notes[:3]]))
    columns = Columns([header[p] for p in id_places], [header[p] for p in name_places])
    for what, chosen in (("id", columns.id), ("name", columns.name)):
        found = f"{what.title()}s are from {' and '.join(map(repr, chosen))}."
        notes.append(found if chosen else f"No {what}s were found: --{what}-column can give them.")
    return Roster([student for _, student in students.values()], columns, notes)


def _table(
    path: Path, chosen: Sequence[str], notes: list[str]
) -> tuple[list[str], dict[int, list[str]]]:
    """The header, which is the line with the most headings that we know, and the rows by number."""
    text = read_text(path, notes)
    if text.count("\n") > 10 * MOST_STUDENTS:
        raise ValueError(f"{path.name} is too long: the limit is {MOST_STUDENTS:,} students")
    known = {*_IDS, *_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *map(_plain, chosen)}
    layouts = [
        (sum(_plain(cell) in known for cell in cells_of(line, separator)), -skip, separator)
        for skip, line in enumerate(top_lines(text))
        for separator in "\t;,|"
    ]
    _, skip, separator = max(layouts, key=lambda layout: layout[:2])
    lines = io.StringIO(text.split("\n", -skip)[-1])
    try:
        table = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        header, *body = (list(map(_tidy, cells)) for cells in table)
    except csv.Error as error:
        raise ValueError(f"{path.name} cannot be read as a table: {error}") from None
    rows = {
        row: cells for row, cells in enumerate(body, 2 - skip) if any(cells) and cells != header
    }
    if len(rows) > MOST_STUDENTS:
        raise ValueError(f"{path.name} has {len(rows):,} rows, but the limit is {MOST_STUDENTS:,}")
    for row, cells in rows.items():
        if any(cells[len(header) :]):
            raise ValueError(f"{path.name}, row {row}: it has more cells than the header")
        cells += [""] * len(header)
    return header, rows


def _traits(student: Student) -> list[tuple[str, ...]]:
    """What stays when a student gets an id, or a spreadsheet drops its zeros."""
    traits = [("id", _plain(student.id).lstrip("0")), ("name", _plain(student.name))]
    return [trait for trait in traits if trait[1]]


def _differ(name: str, other: str) -> bool:
    return bool(name and other) and _plain(name) != _plain(other)


def _tidy(cell: str) -> str:
    """A spreadsheet may have written the id 1001 as 1001.0."""
    words = "".join(sign if sign.isprintable() else " " for sign in cell).split()
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(words))


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", heading).casefold())
