"""The student edition of the notebooks, and the answer key to a homework seed."""

import copy
import itertools
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from schedbook._core.files import PRIVATE, as_table, beside, refuse_to_overwrite, write_new_files
from schedbook.evidence.answers import seal
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.build import Refused
from schedbook_tools.course.exercises import SOLUTION_BOX, exercises_in
from schedbook_tools.course.variants import Disagreement, Variant, Variants
from schedbook_tools.downloads import Site, portable, quoted_in
from schedbook_tools.execution.changed_notebooks import Job, execute_changed
from schedbook_tools.execution.one_notebook import Resources

_EXERCISE_SEED = re.compile(r"^exercise_seed\b.*$", re.MULTILINE)


def write_handouts(
    book: Book, pages: Sequence[Path], folder: Path, seed: int | None, resources: Resources
) -> Path | None:
    """Write the student notebooks into `folder`. With a seed, return the answer key's folder."""
    names = [book.name_of(page) for page in pages] or book.notebooks()
    key = None if seed is None else beside(folder, "key")
    refuse_to_overwrite([*(folder / _within(name) for name in names), *filter(None, [key])])
    jobs = {}
    for name in names:
        source, home = notebooks.read(book.root / name), (book.root / name).parent
        jobs[name] = Job(source if seed is None else _reseeded(source, home, seed), {}, home)
    # The prose quotes numbers from a run. Without a seed, the build's own runs serve.
    quoting = {n: job for n, job in jobs.items() if key or "{glue" in str(job.source.cells)}
    runs = execute_changed(quoting, book.output, resources) if quoting else {}
    if errors := [f"{name}: {run.error}" for name, run in runs.items() if run.error]:
        raise Refused(errors)
    site, files = Site(book), {}
    for name, job in jobs.items():
        quoted = quoted_in(runs[name].notebook) if name in runs else {}
        handout = portable(student_edition(job.source, job.folder), name, site, quoted)
        files[folder / _within(name)] = notebooks.as_bytes(handout)
        if key:
            solved = portable(runs[name].notebook, name, site, solved=True)
            files[key / _within(name)] = notebooks.as_bytes(solved)
    if key:
        tables = PRIVATE | {"answers.csv": _answers(jobs)}
        files |= {key / name: content for name, content in tables.items()}
    write_new_files(files)
    return key


def student_edition(source: NotebookNode, folder: Path | None = None) -> NotebookNode:
    """Replace each solution by a place to answer, and seal each self-check. Outputs go."""
    sealed = (_sealed(Variants(e).public) for e in exercises_in(source, folder=folder) if e.check)
    cells = []
    for cell in copy.deepcopy(source.cells):
        # A box without its tag is dropped too: a forgotten tag must not publish a solution.
        if cell.cell_type == "markdown" and SOLUTION_BOX.search(cell.source):
            cells.append(new_markdown_cell("*Your answer:*", id=cell.id))
        elif not notebooks.has_tag(cell, "solution"):
            if notebooks.has_tag(cell, "self-check"):
                if cells and notebooks.has_tag(cells[-1], "stub"):
                    cells.pop()
                cells.append(notebooks.stub("answer = None", f"{cell.id}-stub"))
                cell.source = next(sealed)
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
            cells.append(cell)
        elif cell.cell_type == "code" and not (cells and notebooks.has_tag(cells[-1], "stub")):
            cells.append(notebooks.stub("", cell.id))
    return NotebookNode(source, cells=cells)


def _sealed(variant: Variant) -> str:
    seals = np.vectorize(seal, otypes=[object])(variant.answer, variant.tolerance).tolist()
    return f"self_check(answer, tolerance={variant.tolerance}, sealed={json.dumps(seals)})"


def _within(name: str) -> Path:
    return Path(name.removeprefix("notebooks/"))


def _reseeded(source: NotebookNode, folder: Path, seed: int) -> NotebookNode:
    """Use `seed`, or if some answer would then be the public one, the next that avoids that."""
    sources = [Variants(exercise) for exercise in exercises_in(source, folder=folder)]
    for candidate in itertools.islice(itertools.count(seed, 2**32), 100):
        with suppress(Disagreement):
            if all(variants.is_fresh(variants.at(candidate)) for variants in sources):
                seed = candidate
                break
    for cell in source.cells:
        if notebooks.has_tag(cell, "parameters"):
            cell.source = _EXERCISE_SEED.sub(f"exercise_seed = {seed}", cell.source)
    return source


def _answers(jobs: Mapping[str, Job]) -> bytes:
    rows = [
        [_within(name).as_posix(), exercise.title, Variants(exercise).public.answer]
        for name, job in jobs.items()
        for exercise in exercises_in(job.source, folder=job.folder)
        if exercise.check
    ]
    return as_table([["notebook", "exercise", "answer"], *rows])
