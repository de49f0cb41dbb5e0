"""What the site shows of the record of long runs. None of it bears on the gate."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from schedbook._core.display import Record
from schedbook_tools import notebooks
from schedbook_tools.execution import record
from schedbook_tools.site import doctree


def load(app: Sphinx, environment: BuildEnvironment) -> None:
    """Give each page its recorded run, and say whether the same code would run today."""
    runs = record.read(Path(app.srcdir))
    for page, metadata in environment.metadata.items():
        metadata.pop("recorded", None)
        if run := runs.get(f"{page}.ipynb"):
            code = record.code_of(notebooks.read(Path(environment.doc2path(page))))
            metadata["recorded"] = run | {"current": run["code"] == code}


def beyond(environment: BuildEnvironment, claim: Record, check: Record) -> Record | None:
    """The check's recorded ladder, if its code is unchanged and it goes further than this run."""
    run = environment.metadata[claim["notebook"].removesuffix(".ipynb")].get("recorded")
    name = next(name for name, test in record.named_ladders(claim) if test is check)
    far = run["ladders"].get(name) if run and run["current"] else None
    return far if far and far["sizes"][-1] > 1.001 * check["ladder"]["sizes"][-1] else None


def left_out(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    """Name the claims whose recorded ladders are not drawn, since their code has changed."""
    names = []
    for claim in claims:
        run = app.env.metadata[claim["notebook"].removesuffix(".ipynb")].get("recorded")
        if (
            run
            and not run["current"]
            and any(n.startswith(f"{claim['id']}: ") for n in run["ladders"])
        ):
            names.append(f"{doctree.part_of(app.env, claim)}, {claim['title']}")
    words = "The code of these claims has changed since their long runs, which are left out: "
    return [doctree.small(f"{words}{'; '.join(names)}.")] if names else []


def runs_table(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    """``{long-runs}``: what each recorded run cost, and where it came from."""
    rows, machines = [], set()
    for name in dict.fromkeys(claim["notebook"].removesuffix(".ipynb") for claim in claims):
        if run := app.env.metadata[name].get("recorded"):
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
