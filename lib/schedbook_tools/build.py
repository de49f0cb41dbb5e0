"""The build: execute, judge, render, and only then publish."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock
from nbformat import NotebookNode

from schedbook_tools import notebooks, slides
from schedbook_tools.book import Book
from schedbook_tools.execution import ledger
from schedbook_tools.execution.changed_notebooks import Job, execute_changed
from schedbook_tools.execution.one_notebook import Execution, Resources
from schedbook_tools.execution.record import commit_of
from schedbook_tools.site import render, staging


class Refused(ValueError):
    """The book may not be published, for the reasons given one to a line."""

    def __init__(self, reasons: Sequence[str]) -> None:
        super().__init__("\n".join(reasons))


@dataclass(frozen=True)
class Settings:
    profile: str = "quick"
    seed: int | None = None
    resources: Resources = field(default_factory=Resources)


def build(book: Book, settings: Settings) -> Path:
    """Publish the site in ``_build/html``, or raise `Refused` and leave the last one there."""
    site, staged, new = (book.output / name for name in ("html", "stage", "html.new"))
    with FileLock(book.output / "build.lock"):
        executed = approved(book, settings)
        files = staging.files_of(book, executed)
        digest = render.digest(files, commit_of(book.root)).encode()
        if staging.content_of(site / render.STAMP) != digest:
            shutil.rmtree(new, ignore_errors=True)
            if problems := slides.write(book, executed, new) or render.render_changes(
                files, staged
            ):
                raise Refused(problems)
            new.mkdir(exist_ok=True)
            (staged / "_build/html/_static").rename(new / "_static")  # Each render makes it anew.
            shutil.copytree(staged / "_build/html", new, dirs_exist_ok=True)
            (new / render.STAMP).write_bytes(digest)
            render.replace_folder(new, site)
    return site


def preview(book: Book, pages: Sequence[Path], settings: Settings) -> tuple[Path, list[str]]:
    """Render a few pages or decks, whatever their checks say. Return the first, and objections."""
    names = [book.name_of(page) for page in pages]
    decks = [name for name in names if name.startswith("book/slides/")]
    needed = [name for name in names if name.endswith(".ipynb")]
    needed += [name for deck in decks for name in slides.notebooks_behind(book, book.root / deck)]
    executions, objections = judged(book, list(dict.fromkeys(needed)), settings)
    executed = {name: run.notebook for name, run in executions.items()}
    staged = book.output / "preview" / Path(names[0]).with_suffix("").as_posix().replace("/", "-")
    # The other pages are absent.
    files = staging.files_of(book, executed, suppress_warnings=["myst.xref_missing"])
    shown = [name for name in [*names, "book/references.md"] if name not in decks]
    chapters = [{"file": name} for name in dict.fromkeys(shown) if name in files]
    contents = {"format": "jb-book", "root": "index"} | ({"chapters": chapters} if chapters else {})
    files |= {"index.md": b"# Preview\n", "_toc.yml": yaml.safe_dump(contents).encode()}
    site = staged / "_build" / "html"
    problems = [*chain(*objections.values()), *render.render(files, staged)]
    problems += slides.write(book, executed, site, [book.root / deck for deck in decks])
    first = f"slides/{Path(names[0]).stem}.html" if names[0] in decks else "index.html"
    return site / first, problems


def approved(book: Book, settings: Settings) -> dict[str, NotebookNode]:
    """Every notebook of the book, executed. Raise `Refused` if any may not be published."""
    if problems := book.unplaced_claims():
        raise Refused(problems)
    executions, objections = judged(book, book.notebooks(), settings)
    if problems := list(chain(*objections.values())):
        raise Refused(problems)
    return {name: execution.notebook for name, execution in executions.items()}


def judged(
    book: Book, names: Sequence[str], settings: Settings
) -> tuple[dict[str, Execution], dict[str, list[str]]]:
    """Execute the named notebooks, and list the objections to each."""
    jobs = {name: job_of(book, name, settings) for name in names}
    executions = execute_changed(jobs, book.output, settings.resources)
    for execution in executions.values():
        execution.notebook.metadata["schedbook"] = {"profile": settings.profile}
    listed = book.listed_claims()
    return executions, {name: ledger.objections(name, executions[name], listed) for name in names}


def job_of(book: Book, name: str, settings: Settings) -> Job:
    source = notebooks.read(book.root / name)
    given: dict[str, Any] = book.profile(settings.profile, name)
    if settings.seed is not None:
        given["seed"] = settings.seed
    try:
        return Job(source, notebooks.checked_parameters(source, given), (book.root / name).parent)
    except ValueError as error:
        origin = book.profile_file(settings.profile, name)
        raise ValueError(f"{name}{f', with {origin}' * origin.is_file()}: {error}") from None
