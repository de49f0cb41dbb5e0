"""The book's Sphinx extension, which `_config.yml` loads."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

import joblib
from docutils import nodes
from pybtex.backends import plaintext
from pybtex.plugin import register_plugin
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from schedbook._core.files import write_atomically
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.downloads import Site, portable
from schedbook_tools.site import (
    doctree,
    gate,
    limits,
    live,
    notes,
    numbering,
    outline,
    reference,
    search,
    summaries,
)
from schedbook_tools.site.borrowed_plot import BorrowedPlot
from schedbook_tools.site.page_layout import FoldSolutionCode, SetUpLast
from schedbook_tools.site.print_layout import PrintLayout

_PAGES_THAT_PAY = 20


def state_profile_and_seed(app: Sphinx, document: nodes.document) -> None:
    source = Path(app.env.doc2path(app.env.docname))
    if source.suffix == ".ipynb":
        notebook = notebooks.read(source)
        profile = notebook.metadata.get("schedbook", {}).get("profile", "quick")
        seed = notebooks.parameters(notebook).get("seed")
        text = f"This page was computed with the {profile} profile and seed {seed}."
        repository = app.config.html_theme_options.get("repository_url")
        if repository and not os.environ.get("SCHEDBOOK_LAUNCH_BRANCH"):
            text += f" On Colab, first run: %pip install --no-deps git+{repository}"
        document.append(doctree.paragraph(text, classes=["sb-small", "sb-provenance"]))


def detach_exercises(app: Sphinx, document: nodes.document) -> None:
    """Through its copies of the boxes, sphinx-exercise would have Sphinx save every page twice."""
    for entry in getattr(app.env, "sphinx_exercise_registry", {}).values():
        if entry["docname"] == app.env.docname:
            entry["node"] = entry["node"].deepcopy()
            for node in entry["node"].findall():
                node.document = None


def write_on_every_core(app: Sphinx, environment: BuildEnvironment) -> None:
    """Reading stays in one process, since that is where the ledger and the outlines are kept."""
    if app.config.schedbook_own_build and len(environment.found_docs) >= _PAGES_THAT_PAY:
        app.parallel = joblib.cpu_count() + 1  # One of them only hands out the pages.


def read_math_as_jupyter_does(app: Sphinx, config: Config) -> None:
    """Otherwise $$ needs blank lines around it, and without them is garbled in silence."""
    config.myst_dmath_double_inline = True


def offer_launch_buttons(app: Sphinx, config: Config) -> None:
    """Binder and Colab open a public repository, so their buttons wait for its address."""
    options = config.html_theme_options
    if branch := os.environ.get("SCHEDBOOK_LAUNCH_BRANCH"):  # It holds the downloads.
        options.update(repository_url=os.environ["SCHEDBOOK_REPOSITORY"], repository_branch=branch)
    if options.get("repository_url"):
        options["use_repository_button"] = True
    else:
        options["launch_buttons"] = {}


def write_ledger(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        claims = summaries.ledger_of(app.env)
        ledger = json.dumps(claims, indent=1, sort_keys=True, allow_nan=False)
        Path(app.outdir, "claims.json").write_text(ledger + "\n")
        for claim in claims:
            page = quote(claim["notebook"].removesuffix(".ipynb"))
            card = f"../{page}.html#{doctree.anchor(claim['id'])}"
            forward = f'<meta http-equiv="refresh" content="0; url={card}"><a href="{card}">Go</a>'
            write_atomically(Path(app.outdir, doctree.lasting_link(claim["id"])), forward.encode())


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    """Replace each notebook that a page offers by the edition that reads well anywhere."""
    if error is None and app.builder.format == "html":
        site, downloads = Site(Book(Path(app.srcdir))), Path(app.outdir, "_sources")
        for path in downloads.rglob("*.ipynb"):
            name = path.relative_to(downloads).as_posix()
            executed = Path(app.env.mystnb_config.output_folder, name)  # type: ignore[attr-defined]
            # Sphinx copies a page's source when it writes the page. The others are done already.
            if executed.is_file() and path.read_bytes() == Path(app.srcdir, name).read_bytes():
                edition = portable(notebooks.read(executed), name, site, _quoted_beside(executed))
                path.write_bytes(notebooks.as_bytes(edition))


def _quoted_beside(executed: Path) -> dict[str, str]:
    """MyST-NB moves the numbers for the prose out of a notebook, into a file of their own."""
    moved = executed.with_suffix(".glue.json")
    outputs = json.loads(moved.read_bytes()) if moved.is_file() else {}
    return {key: output["data"].get("text/plain", "").strip("'") for key, output in outputs.items()}


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: Any) -> None:
    """Jupyter Book adds Thebe's scripts twice, which is an error on every page. We use none."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}".lower()
    ]


def setup(app: Sphinx) -> dict[str, Any]:
    for name in summaries.MAKERS:
        app.add_directive(name, summaries.SummaryDirective)
    app.add_directive("plot", BorrowedPlot)
    app.add_config_value("schedbook_caveats", {}, "env")
    app.add_config_value("schedbook_own_build", False, "")  # Not in the watch, or jupyter-book.
    gate.connect(app)
    live.connect(app)
    notes.connect(app)
    numbering.connect(app)
    outline.connect(app)
    reference.connect(app)
    search.connect(app)
    app.add_transform(FoldSolutionCode)
    app.add_transform(SetUpLast)
    app.add_post_transform(PrintLayout)
    app.connect("config-inited", read_math_as_jupyter_does)
    app.connect("config-inited", offer_launch_buttons)
    app.connect("doctree-read", state_profile_and_seed)
    app.connect("doctree-read", detach_exercises, priority=900)
    app.connect("env-updated", write_on_every_core)
    app.connect("env-updated", summaries.pages_with_summaries)
    app.connect("doctree-resolved", summaries.fill_summaries, priority=100)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("build-finished", write_ledger)
    app.connect("build-finished", write_downloads)
    app.connect("build-finished", limits.await_plots, priority=900)
    # Cards and summaries hold math that Sphinx has not seen when it chooses a page's scripts.
    app.set_html_assets_policy("always")
    # Otherwise each citation searches every installed package for it.
    register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
