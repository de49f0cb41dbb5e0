"""Numbering the plots loads every page, so it waits until one gains or loses a plot or a box."""

from typing import Any

from docutils import nodes
from sphinx.addnodes import toctree
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

_standing: dict[str, Any] = {}  # The numbers from before this reading, so long as they hold.


def _remember(app: Sphinx, environment: BuildEnvironment, pages: list[str]) -> None:
    _standing.clear()
    if app.config.schedbook_judged and app.config.numfig and not environment.numbered_toctrees:
        _standing.update(environment.toc_fignumbers)


def _compare(app: Sphinx, document: nodes.document) -> None:
    named = (n for n in document.findall(nodes.Element) if n["ids"] or isinstance(n, toctree))
    marks = [node.starttag() for node in named if not isinstance(node, nodes.section)]
    before = vars(app.env).setdefault("schedbook_marks", {})
    if before.get(app.env.docname) != marks:
        _standing.clear()
    before[app.env.docname] = marks


def _suspend(app: Sphinx, environment: BuildEnvironment) -> list[str]:
    if _standing:
        app.config.numfig = False
    return []


def _restore(app: Sphinx, environment: BuildEnvironment) -> list[str]:
    if _standing:
        app.config.numfig, environment.toc_fignumbers = True, dict(_standing)
    return []


def connect(app: Sphinx) -> None:
    app.connect("env-before-read-docs", _remember)
    app.connect("doctree-read", _compare)
    app.connect("env-get-updated", _suspend, priority=0)
    app.connect("env-get-updated", _restore, priority=900)
