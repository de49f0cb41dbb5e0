"""One notebook for each student, with numbers of their own, and the key."""

import hashlib
import hmac
import itertools
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.course.exercises import Exercise
from schedbook_tools.course.key import FILE, SET_UP, Key, Paper, digest_of, words_of
from schedbook_tools.course.questions import set_question
from schedbook_tools.course.roster import Roster, Student
from schedbook_tools.course.variants import Variants, hand_in_line
from schedbook_tools.course.wheel import WHEEL, missing_wheel
from schedbook_tools.downloads import Site, install_cell
from schedbook_tools.folders import beside, ignoring, refuse_to_overwrite, write_all

_OPENING = """# Homework

For {student}. The numbers in it are yours alone. This is homework {ticket}.

Use JupyterLab, VS Code or Colab, with Python 3.11 or later. The first cell installs what is \
missing{source}. Add as many cells as you like, and give numbers to at least three significant \
digits.

**Before you hand it in, run every cell and save.** What `hand_in` prints is what is marked."""
_LOCKED = {"deletable": False, "editable": False}


def key_of(folder: Path, secret: str | None) -> Key:
    """The key with which the homework in `folder` was set, or else an empty one."""
    key_folder = beside(folder, "key")
    secret = secret and _for_one_homework(secret, key_folder)
    if not (key_folder / FILE).exists():
        return Key(secret or secrets.token_hex(16), {})
    key = Key.read(key_folder)
    if not key.columns:  # Format 1 held the secret of all weeks, and none of the questions' texts.
        key.secret = _for_one_homework(key.secret, key_folder)
        for paper in key.papers:
            if not all(question.text for question in key.questions.values()):
                with suppress(OSError, ValueError):  # The notebook may be the lost one.
                    key.recall(
                        c.source for c in notebooks.read(folder / f"{paper.stem}.ipynb").cells
                    )
    if secret and secret != key.secret:
        raise ValueError(f"{key_folder} has another secret. Give none, or choose a new folder")
    return key


def write_homework(
    book: Book, exercises: Sequence[Exercise], roster: Roster, folder: Path, key: Key
) -> list[Path]:
    """Write the notebooks that `folder` lacks, and return them. No notebook is overwritten.

    The `key` keeps the students, questions, points and tolerances that it has.
    """
    site, key_folder = Site(book), beside(folder, "key")
    sources = {exercise.label: Variants(exercise) for exercise in exercises}
    if key.questions and set(key.questions) != set(sources):
        raise ValueError(f"{key_folder} sets {', '.join(key.questions)}. Choose a new folder")
    for variants in sources.values():
        set_question(key, variants, book, site)
    key.columns = roster.columns
    lost = [paper for paper in key.papers if not (folder / f"{paper.stem}.ipynb").exists()]
    newcomers = roster.newcomers([paper.student for paper in key.papers])
    files = {}
    for paper in lost + [_enrol(student, sources, key) for student in newcomers]:
        notebook = _notebook(paper, key, site.library or WHEEL)
        key.issued |= {digest_of(cell.source) for cell in notebook.cells}
        files[folder / f"{paper.stem}.ipynb"] = notebooks.as_bytes(notebook)
    refuse_to_overwrite(files)
    others = key.files(key_folder) | ignoring(folder, "/homework-*.ipynb")
    write_all(others | missing_wheel(folder, site) | files, key_folder)
    return list(files)


def _for_one_homework(secret: str, key_folder: Path) -> str:
    """The key holds only this, from which the instructor's own secret cannot be had."""
    return hashlib.pbkdf2_hmac("sha256", secret.encode(), key_folder.name.encode(), 10**5).hex()


def _enrol(student: Student, sources: dict[str, Variants], key: Key) -> Paper:
    ticket = _signed(key.secret, student.identity, *key.questions)[:12]
    stem = "-".join(["homework", *words_of(str(student))])[:60]
    stem += f"-{ticket}" * any(other.stem == stem for other in key.papers)
    paper = Paper(*student, stem, ticket, {}, {})
    for label, variants in sources.items():
        taken = [other.answers[label] for other in key.papers if label in other.answers]
        variant = variants.fresh(_seeds(key.secret, student, label), taken)
        if variant.numbers:
            paper.numbers[label] = variant.numbers
        if variant.tolerance:
            paper.answers[label] = variant.answer
    key.papers.append(paper)
    return paper


def _seeds(secret: str, student: Student, label: str) -> Iterator[int]:
    for attempt in itertools.count():
        yield int(_signed(secret, student.identity, label, str(attempt))[:8], 16)


def _signed(secret: str, *texts: str) -> str:
    return hmac.new(secret.encode(), "\n".join(texts).encode(), "sha256").hexdigest()


def _notebook(paper: Paper, key: Key, library: str) -> NotebookNode:
    # As code, no part of a name is taken for markup or math.
    student = f"`{re.sub('[`$<]', '_', str(paper.student))}`"
    source = f", from the file `{WHEEL}`, which must be beside this one" * (library == WHEEL)
    opening = _OPENING.format(student=student, ticket=paper.ticket, source=source)
    cells = [
        new_markdown_cell(opening, metadata=_LOCKED),
        install_cell(library),
        new_code_cell("from schedbook.evidence import hand_in", metadata=_LOCKED),
    ]
    for label, question in key.questions.items():
        mark, stub = f"exercise:{label}", {"tags": [f"exercise:{label}"], "deletable": False}
        hidden = f"<!-- {mark} homework {paper.ticket} -->"
        cells.append(new_markdown_cell(f"{hidden}\n\n{question.text}", metadata=_LOCKED))
        if question.background:
            cells.append(new_markdown_cell(question.background, metadata=_LOCKED))
        if question.set_up:
            cells.append(new_code_cell(f"{SET_UP}\n{question.set_up}"))
        if label in paper.numbers:
            cells.append(new_code_cell(f"# Your numbers\n{paper.numbers[label]}", metadata=_LOCKED))
        if label in paper.answers:
            line = hand_in_line(label, paper.answers[label])
            cells.append(new_code_cell(f"# YOUR CODE HERE\nanswer = None\n\n{line}", metadata=stub))
        elif question.set_up:
            cells.append(new_code_cell("# YOUR CODE HERE", metadata=stub))
        words = "YOUR ANSWER HERE" if label not in paper.answers else "YOUR REASONING HERE"
        cells.append(new_markdown_cell(f"<!-- {mark} -->\n\n{words}", metadata=stub))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel, "homework": paper.ticket})
