"""One notebook for each student, with numbers of their own, and the key."""

import hmac
import itertools
import re
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from platformdirs import user_config_path

from schedbook._core.files import beside, refuse_to_overwrite, write_atomically
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.course.exercises import Exercise
from schedbook_tools.course.key import Key, Paper, Question, digest_of, words_of
from schedbook_tools.course.roster import Student
from schedbook_tools.course.variants import Variants
from schedbook_tools.downloads import Site, install_cell
from schedbook_tools.downloads.markdown import plain_markdown

_OPENING = """# Homework

For {student}. The numbers in it are yours alone. This is homework {ticket}.

Use JupyterLab, VS Code or Colab, with Python 3.11 or later. The first cell installs what is \
missing. Add as many cells as you like, and give numbers to at least three significant digits.

**Before you hand it in, run every cell and save.** The answers are read from the saved notebook."""
_NUMERICAL = """# YOUR CODE HERE
answer = None

hand_in(answer, "{label}")"""
_LOCKED = {"deletable": False, "editable": False}


def secret_file() -> Path:
    return user_config_path("schedbook") / "secret"


def write_homework(
    book: Book,
    exercises: Sequence[Exercise],
    students: Sequence[Student],
    folder: Path,
    secret: str | None,
) -> list[Path]:
    """Write the notebooks that `folder` lacks, and return them. No notebook is overwritten.

    A key that is there already keeps its students, points and tolerances.
    """
    site, key_folder = Site(book), beside(folder, "key")
    earlier = Key.read(key_folder) if key_folder.exists() else None
    secret = secret or (earlier.secret if earlier else _own_secret())
    labels = [exercise.label for exercise in exercises]
    if earlier and (earlier.secret, list(earlier.questions)) != (secret, labels):
        raise ValueError(f"{key_folder} has other exercises or another secret. Choose a new folder")
    sources = [Variants(exercise) for exercise in exercises]
    key = earlier or Key(secret, {v.exercise.label: _question(v, site) for v in sources})
    known = {paper.student.identity for paper in key.papers}
    key.papers += _papers([s for s in students if s.identity not in known], sources, key)

    shared = {v.exercise.label: _shared_cells(v, site) for v in sources}
    issued = {folder / f"{p.stem}.ipynb": _notebook(p, key, shared, site) for p in key.papers}
    digests = (digest_of(cell.source) for notebook in issued.values() for cell in notebook.cells)
    key.issued = sorted({*key.issued, *digests})
    ours = {folder / f"{p.stem}.ipynb" for p in key.papers if p.student.identity in known}
    missing = [path for path in issued if not (path in ours and path.exists())]
    refuse_to_overwrite(missing)
    for name, content in key.files().items():
        write_atomically(key_folder / name, content)
    for path in missing:
        write_atomically(path, notebooks.as_bytes(issued[path]))
    return missing


def _own_secret() -> str:
    if not (path := secret_file()).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    if not path.read_text("utf-8").strip():
        path.write_text(secrets.token_hex(16), "utf-8")
    return path.read_text("utf-8").strip()


def _question(variants: Variants, site: Site) -> Question:
    exercise = variants.exercise
    address, _ = site.link(f"#{exercise.label}", exercise.page)
    return Question(exercise.title, address, 1, variants.public.tolerance)


def _papers(students: Sequence[Student], sources: Sequence[Variants], key: Key) -> list[Paper]:
    papers, stems = [], {paper.stem for paper in key.papers}
    for student in students:
        ticket = _signed(key.secret, student.identity, *key.questions)[:12]
        stem = "-".join(["homework", *words_of(str(student))])[:60]
        stem += f"-{ticket}" * (stem in stems)
        stems.add(stem)
        drawn = {
            v.exercise.label: v.fresh(_seeds(key.secret, student, v.exercise.label))
            for v in sources
        }
        numbers = {label: variant.numbers for label, variant in drawn.items() if variant.numbers}
        answers = {label: variant.answer for label, variant in drawn.items() if variant.tolerance}
        papers.append(Paper(*student, stem, ticket, numbers, answers))
    return papers


def _seeds(secret: str, student: Student, label: str) -> Iterator[int]:
    for attempt in itertools.count():
        yield int(_signed(secret, student.identity, label, str(attempt))[:8], 16)


def _signed(secret: str, *texts: str) -> str:
    return hmac.new(secret.encode(), "\n".join(texts).encode(), "sha256").hexdigest()


def _shared_cells(variants: Variants, site: Site) -> tuple[str, str]:
    """An exercise's statement, and the code that it needs from its page."""
    exercise = variants.exercise
    address, title = site.link(Path(exercise.page).name, exercise.page)
    statement = plain_markdown(exercise.statement, exercise.page, site, {})
    return f"## {exercise.title}\n\nFrom [{title}]({address}).\n\n{statement}", variants.set_up()


def _notebook(
    paper: Paper, key: Key, shared: dict[str, tuple[str, str]], site: Site
) -> NotebookNode:
    # As code, no part of a name is taken for markup or math.
    student = f"`{re.sub('[`$<]', '_', str(paper.student))}`"
    cells = [
        new_markdown_cell(_OPENING.format(student=student, ticket=paper.ticket), metadata=_LOCKED),
        install_cell(site),
        new_code_cell("from schedbook.evidence import hand_in", metadata=_LOCKED),
    ]
    for label, (statement, set_up) in shared.items():
        mark, stub = f"exercise:{label}", {"tags": [f"exercise:{label}"], "deletable": False}
        hidden = f"<!-- {mark} homework {paper.ticket} -->"
        cells.append(new_markdown_cell(f"{hidden}\n\n{statement}", metadata=_LOCKED))
        cells += [new_code_cell(f"# From the book's page\n{set_up}")] * bool(set_up)
        if label in paper.numbers:
            cells.append(new_code_cell(f"# Your numbers\n{paper.numbers[label]}", metadata=_LOCKED))
        if key.questions[label].tolerance is not None:
            cells.append(new_code_cell(_NUMERICAL.format(label=label), metadata=stub))
        elif set_up:
            cells.append(new_code_cell("# YOUR CODE HERE", metadata=stub))
        words = "YOUR ANSWER HERE" if label not in paper.answers else "YOUR REASONING HERE"
        cells.append(new_markdown_cell(f"<!-- {mark} -->\n\n{words}", metadata=stub))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel, "homework": paper.ticket})
