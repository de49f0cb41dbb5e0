"""Running one notebook with parameters of the user's choice."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from schedbook._core.files import write_atomically
from schedbook.evidence.cards import check_line
from schedbook_tools import notebooks
from schedbook_tools.book import Book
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
    """Execute a notebook into `output`, and return a line for each of its checks.

    Each plot and its numbers go into the folder `figures`, if there is one.
    """
    if output.resolve() == path.resolve():
        raise ValueError(f"the output would overwrite {path}: choose another with -o")
    source = notebooks.read(path)
    chosen = dict(given)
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
        progress=True,
        folder=path.resolve().parent,
    )
    execution.notebook.metadata["schedbook"] = {"profile": profile}
    if execution.error:
        # Kept apart, so that a failed run does not replace an earlier good one.
        partial = output.with_suffix(".failed.ipynb")
        write_atomically(partial, notebooks.as_bytes(execution.notebook))
        raise ValueError(f"{path}: {execution.error} (the cells so far are in {partial})")
    write_atomically(output, notebooks.as_bytes(execution.notebook))
    if figures:
        write_figures(execution.notebook, output.stem, figures)
    records = notebooks.records(execution.notebook)
    return [check_line(record["check"]) for record in records if record["kind"] == "check"]
