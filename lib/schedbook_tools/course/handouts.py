"""The student edition of the notebooks, and the answer key to a homework seed."""

import itertools
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from schedbook.evidence.answers import seal
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.course.exercises import SOLUTION_BOX, Exercise, exercises_in
from schedbook_tools.course.variants import Disagreement, Variant, Variants, hand_in_line
from schedbook_tools.course.wheel import WHEEL, missing_wheel
from schedbook_tools.downloads import Site, portable, quoted_in
from schedbook_tools.execution.changed_notebooks import Job, execute_changed
from schedbook_tools.execution.one_notebook import Resources
from schedbook_tools.folders import as_table, beside, refuse_to_overwrite, write_all


def write_handouts(
    book: Book, pages: Sequence[Path], folder: Path, seed: int | None, resources: Resources
) -> Path | None:
    """Write the student notebooks into `folder`. With a seed, return the answer key's folder."""
    names = [book.name_of(page) for page in pages] or book.notebooks()
    key = None if seed is None else beside(folder, "key")
    refuse_to_overwrite([*(folder / _within(name) for name in names), *filter(None, [key])])
    jobs, answers = {}, [["notebook", "exercise", "answer"]]
    for name in names:
        source, home = notebooks.read(book.root / name), (book.root / name).parent
        if seed is not None:
            drawn = _drawn(source, home, seed)
            source = _with_numbers(source, drawn)
            page = _within(name).as_posix()
            answers += [[page, e.title, variant.answer] for e, variant in drawn if e.check]
        jobs[name] = Job(source, {}, home)
    # The prose quotes numbers from a run. Without a seed, the build's own runs serve.
    quoting = {n: job for n, job in jobs.items() if key or "{glue" in str(job.source.cells)}
    runs = execute_changed(quoting, book.output, resources) if quoting else {}
    if errors := [f"{name}: {run.error}" for name, run in runs.items() if run.error]:
        raise ValueError("\n".join(errors))
    site = Site(book)
    library, files = site.library, missing_wheel(folder, site)
    for name, job in jobs.items():
        site.library = library or "../" * (len(_within(name).parts) - 1) + WHEEL
        quoted = quoted_in(runs[name].notebook) if name in runs else {}
        edition = student_edition(job.source, job.folder, for_marks=bool(key))
        files[folder / _within(name)] = notebooks.as_bytes(portable(edition, name, site, quoted))
        if key:
            solved = portable(runs[name].notebook, name, site, solved=True)
            files[key / _within(name)] = notebooks.as_bytes(solved)
    if key:
        files[key / "answers.csv"] = as_table(answers, "utf-8")
    write_all(files, key)
    return key


def student_edition(
    source: NotebookNode, folder: Path | None = None, *, for_marks: bool = False
) -> NotebookNode:
    """Replace each solution by a place to answer. Outputs go.

    A self-check is sealed or, if the handout is `for_marks`, replaced by `hand_in`.
    """
    checked = (Variants(e) for e in exercises_in(source, folder=folder) if e.check)
    cells: list[NotebookNode] = []
    for cell in source.cells:
        after_stub = bool(cells) and notebooks.has_tag(cells[-1], "stub")
        # A box without its tag is dropped too: a forgotten tag must not publish a solution.
        if cell.cell_type == "markdown" and SOLUTION_BOX.search(cell.source):
            cells.append(new_markdown_cell("*Your answer:*", id=cell.id))
        elif notebooks.has_tag(cell, "solution"):
            if cell.cell_type == "code" and not after_stub:
                cells.append(notebooks.stub("", cell.id))
        elif notebooks.has_tag(cell, "self-check"):
            if after_stub:
                cells.pop()
            cells.append(notebooks.stub("answer = None", f"{cell.id}-stub"))
            cells.append(_closing_cell(next(checked), cell.id, for_marks))
        elif cell.cell_type == "code":
            cells.append(NotebookNode(cell, outputs=[], execution_count=None))
        else:
            cells.append(cell)
    return NotebookNode(source, cells=cells)


def _closing_cell(variants: Variants, id: str, for_marks: bool) -> NotebookNode:
    _, answer, tolerance = variants.public
    if for_marks:
        line = hand_in_line(variants.exercise.label, answer)
        return new_code_cell(f"from schedbook.evidence import hand_in\n\n{line}", id=id)
    seals = np.vectorize(seal, otypes=[object])(answer, tolerance).tolist()
    check = f"self_check(answer, tolerance={tolerance}, sealed={json.dumps(seals)})"
    return new_code_cell(check, id=id, metadata={"tags": ["self-check"]})


def _within(name: str) -> Path:
    return Path(name.removeprefix("notebooks/"))


def _drawn(source: NotebookNode, folder: Path, seed: int) -> list[tuple[Exercise, Variant]]:
    """Use `seed`, or if some answer would then be the public one, the next that avoids that."""
    sources = [Variants(exercise) for exercise in exercises_in(source, folder=folder)]
    for candidate in itertools.islice(itertools.count(seed, 2**32), 100):
        with suppress(Disagreement):
            drawn = [(variants, variants.at(candidate)) for variants in sources]
            if all(variants.is_fresh(variant) for variants, variant in drawn):
                return [(variants.exercise, variant) for variants, variant in drawn]
    return [(variants.exercise, variants.at(seed)) for variants in sources]


def _with_numbers(source: NotebookNode, drawn: list[tuple[Exercise, Variant]]) -> NotebookNode:
    """Write each exercise's numbers out in place of its draw, so that no cell holds the seed."""
    cells = [[cell] for cell in source.cells]
    for exercise, variant in drawn:
        statement, *draws = exercise.places
        for place in draws:
            cells[place] = []
        if variant.numbers:
            cells[statement].append(new_code_cell(variant.numbers, id=f"numbers-{statement}"))
    return NotebookNode(source, cells=list(itertools.chain(*cells)))
