"""Running one notebook with parameters of the user's choice."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from schedbook._core.display import Record
from schedbook._core.files import write_atomically
from schedbook.evidence.cards import check_line
from schedbook.evidence.standards import as_required, shortfalls
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.downloads.quotes import following, quoted_in
from schedbook_tools.execution.figure_data import write_figures
from schedbook_tools.execution.one_notebook import Resources, execute


def run(
    path: Path,
    given: Mapping[str, str],
    profile: str,
    output: Path,
    resources: Resources,
    figures: Path | None = None,
) -> list[str]:
    """Execute a notebook into `output`, and return a line for each check and each verdict.

    Each plot and its numbers go into the folder `figures`, if there is one.
    """
    if output.resolve() == path.resolve():
        raise ValueError(f"the output would overwrite {path}: choose another with -o")
    source = notebooks.read(path)
    chosen = {name: _from_the_shell(value) for name, value in given.items()}
    if profile != "quick":
        book = Book.around(path)
        chosen = book.profile(profile, book.name_of(path)) | chosen
    parameters = notebooks.checked_parameters(source, chosen)
    for folder in filter(None, (output.parent, figures)):
        folder.mkdir(parents=True, exist_ok=True)
    store = resources.store or user_cache_path("schedbook") / "sweeps"
    execution = execute(
        source,
        parameters,
        replace(resources, store=store),
        name=str(path.resolve()),
        folder=path.resolve().parent,
        progress=True,
    )
    execution.notebook.cells = following(execution.notebook.cells, quoted_in(execution.notebook))
    execution.notebook.metadata["schedbook"] = {"profile": profile}
    if execution.error:
        # Kept apart, so that a failed run does not replace an earlier good one.
        partial = output.with_suffix(".failed.ipynb")
        write_atomically(partial, notebooks.as_bytes(execution.notebook))
        raise ValueError(f"{path}: {execution.error} (the cells so far are in {partial})")
    write_atomically(output, notebooks.as_bytes(execution.notebook))
    if figures:
        write_figures(execution.notebook, output.stem, figures)
    records = list(notebooks.records(execution.notebook))
    checks = [check_line(record["check"]) for record in records if record["kind"] == "check"]
    return checks + [_verdict(record["claim"]) for record in records if record["kind"] == "claim"]


def _from_the_shell(value: str) -> str:
    """A file named on the command line, such as log.csv, is not in the notebook's folder."""
    is_file = not {".", "/", os.sep}.isdisjoint(value) and os.path.isfile(value)
    return os.path.abspath(value) if is_file else value


def _verdict(claim: Record) -> str:
    as_wanted = sum(map(as_required, claim["checks"]))
    tally = f"{as_wanted} of {len(claim['checks'])} tests came out as they must"
    if problems := shortfalls(claim):
        verdict = f'does not support the verdict "{claim["verdict"]}"'
        return "\n    ".join([f"{claim['title']}: this run {verdict}: {tally}.", *problems])
    return f'{claim["title"]}: this run supports the verdict "{claim["verdict"]}": {tally}.'
