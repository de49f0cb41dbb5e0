"""The ``{live}`` directive: an example from ``book/live`` that a reader can edit and run."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from schedbook_tools.site.live import assets
from schedbook_tools.site.live.directive import LiveDirective


def _link_assets(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: nodes.document | None
) -> None:
    if app.env.metadata.get(page, {}).get("live"):
        app.add_css_file("live/live.css")
        app.add_js_file("live/settings.js", loading_method="defer")
        app.add_js_file("live/live.js", loading_method="defer")


def _write_assets(app: Sphinx) -> None:
    # Before the pages are written, so that their links carry the files' checksums.
    if app.builder.format == "html" and Path(app.srcdir, "book", "live").is_dir():
        assets.write(Path(app.outdir, "_static", "live"), app.config.live_pyodide_url)


def connect(app: Sphinx) -> None:
    app.add_config_value("live_pyodide_url", assets.PYODIDE_URL, "html")
    app.add_directive("live", LiveDirective)
    app.connect("builder-inited", _write_assets)
    app.connect("html-page-context", _link_assets)
