"""The exercises in a notebook, and those that the teaching page sets for a lecture."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from schedbook_tools import notebooks
from schedbook_tools.book import Book

_BOX = re.compile(r"[`:]{3,}\{exercise\} *(.*)\n(?::.*\n)*?:label: *(\S+)")
SOLUTION_BOX = re.compile(r"[`:]{3,}\{solution")
_LECTURE = re.compile(r"^### (?:Lecture )?(\w+)[.:] .*\n((?:(?!#).*\n?)*)", re.MULTILINE)


@dataclass
class Exercise:
    """The texts of an exercise's cells. `before` holds the page's code up to there.

    `places` says which of the notebook's cells are its statement and its numbers.
    """

    title: str
    label: str
    statement: str
    before: list[str]
    page: str
    folder: Path | None
    places: list[int]
    numbers: str = ""
    solution: str = ""
    check: str = ""


def exercises_in(
    notebook: NotebookNode, page: str = "", folder: Path | None = None
) -> list[Exercise]:
    found: list[Exercise] = []
    code: list[str] = []
    stating = False
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            if box := _BOX.search(cell.source):
                texts = box[1], box[2], cell.source, code.copy()
                found.append(Exercise(*texts, page, folder, [place]))
            stating = bool(box)
        elif found and notebooks.has_tag(cell, "solution"):
            found[-1].solution += f"{cell.source}\n"
        elif found and notebooks.has_tag(cell, "self-check"):
            found[-1].check += f"{cell.source}\n"
        else:
            code.append(cell.source)
            if stating:
                found[-1].numbers += f"{cell.source}\n"
                found[-1].places.append(place)
    return found


def exercises_of(book: Book) -> dict[str, Exercise]:
    paths = {name: book.root / name for name in book.notebooks()}
    pages = (exercises_in(notebooks.read(path), name, path.parent) for name, path in paths.items())
    return {exercise.label: exercise for page in pages for exercise in page}


def lectures_of(book: Book) -> dict[str, list[str]]:
    """The labels that each lecture's line of exercises links to."""
    path = book.root / "book" / "teaching.md"
    plans = _LECTURE.findall(path.read_text("utf-8")) if path.is_file() else []
    lines = {name: "".join(re.findall(r"\*\*Exercises\.\*\*.*", plan)) for name, plan in plans}
    return {name: re.findall(r"\]\(#?([\w-]+)\)", line) for name, line in lines.items() if line}


def assigned(book: Book, lectures: Sequence[str], names: Sequence[str]) -> list[Exercise]:
    """The exercises of the `lectures`, then those `names`: labels, or numbers on the site."""
    known, plans, labels = exercises_of(book), lectures_of(book), []
    for lecture in lectures:
        if (name := lecture.upper().lstrip("0")) not in plans:
            raise ValueError(f"there is no lecture {lecture!r}. There are: {', '.join(plans)}")
        labels += plans[name]
    by_number = {str(number): label for number, label in enumerate(known, start=1)}
    labels += [by_number.get(name, name) for name in names]
    if not labels:
        raise ValueError("say what to set, with --lecture or --exercise")
    for label in labels:
        if label not in known:
            hint = "".join(
                f" Did you mean {n}?" for n in difflib.get_close_matches(label, known, 1)
            )
            raise ValueError(f"there is no exercise {label!r}.{hint}")
    return [known[label] for label in dict.fromkeys(labels)]
