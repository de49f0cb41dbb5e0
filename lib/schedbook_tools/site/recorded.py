"""What the site shows of the record of long runs. None of it bears on the gate."""

from contextlib import suppress
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

from schedbook._core.display import Record
from schedbook.evidence.ladders import far_rungs
from schedbook_tools.execution import record
from schedbook_tools.site import doctree


def beyond(app: Sphinx, claim: Record, check: Record) -> Record | None:
    """The check's recorded ladder, if its code is unchanged and it goes further than this run."""
    run = _run_of(app, claim["notebook"])
    name = next(name for name, test in record.named_ladders(claim) if test is check)
    far = run["ladders"].get(name) if run and run["current"] else None
    return far if far and far_rungs(far["sizes"], check["ladder"]["sizes"]) else None


def left_out(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    """Name the claims whose recorded ladders are not drawn, since their code has changed."""
    try:
        record.read(Path(app.srcdir))
    except ValueError as error:
        return [doctree.small(f"The long runs are left out: {error}.")]
    names = [
        f"{doctree.part_of(app.env, claim)}, {claim['title']}"
        for claim in claims
        if (run := _run_of(app, claim["notebook"])) and not run["current"]
        if any(name.startswith(f"{claim['id']}: ") for name in run["ladders"])
    ]
    words = "The code of these claims has changed since their long runs, which are left out: "
    return [doctree.small(f"{words}{'; '.join(names)}.")] if names else []


def runs_table(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    """``{long-runs}``: what each recorded run cost, and where it came from."""
    rows, machines = [], set()
    for notebook in dict.fromkeys(claim["notebook"] for claim in claims):
        if run := _run_of(app, notebook):
            name = notebook.removesuffix(".ipynb")
            title = nodes.Text(name.removeprefix("notebooks/"))
            link = nodes.paragraph("", "", make_refnode(app.builder, page, name, None, title))
            commit = run["commit"] + ("" if run["current"] else " (changed since)")
            texts = [f"{run['cpu_seconds']:,}", str(run["seed"]), commit]
            rows.append([[link], *([doctree.paragraph(text)] for text in texts)])
            machines.add(run["machine"])
    if not rows:
        return [doctree.paragraph("No long run has been recorded.")]
    table = doctree.table(["Notebook", "CPU seconds", "Seed", "Commit"], rows)
    return [table, doctree.small(f"Recorded on: {'; '.join(sorted(machines))}.")]


def _run_of(app: Sphinx, notebook: str) -> Record | None:
    """The notebook's recorded run, and whether the same code would run today."""
    known = app.env.temp_data.setdefault("recorded", {})  # Sphinx empties it after each reading.
    if notebook not in known:
        with suppress(ValueError):
            if run := record.read(Path(app.srcdir)).get(notebook):
                current = run["code"] == record.code_of(Path(app.srcdir, notebook))
                known[notebook] = run | {"current": current}
    return known.setdefault(notebook, None)
