"""The gate for stock ``jupyter-book build``, which executes the notebooks as it reads them."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.execution import ledger
from schedbook_tools.execution.one_notebook import Execution
from schedbook_tools.site.render import STAMP


class NotPublished(SphinxError):
    category = "The book is not published"


def judge(app: Sphinx, environment: BuildEnvironment) -> None:
    """Stop before a page is written, and before Sphinx remembers having read any."""
    if app.config.schedbook_judged:
        return
    book, executed = Book(Path(app.srcdir)), Path(environment.mystnb_config.output_folder)  # type: ignore[attr-defined]
    listed = book.listed_claims()
    problems = book.unplaced_claims()
    for name in book.notebooks():
        run = Execution(notebooks.read(executed / name), error=None)
        problems += ledger.objections(name, run, listed)
    if problems:
        raise NotPublished("\n".join(problems))
    # The site that `schedbook build` made is about to be written over, and so is out of date.
    Path(app.outdir, STAMP).unlink(missing_ok=True)


def connect(app: Sphinx) -> None:
    app.add_config_value("schedbook_judged", False, "")  # `schedbook build` judges beforehand.
    app.connect("env-updated", judge, priority=0)
