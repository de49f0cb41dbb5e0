"""``{plot} NOTEBOOK WORDS``: the plot of another page whose caption holds these words."""

import base64
from pathlib import Path

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from schedbook_tools import notebooks
from schedbook_tools.site import doctree


class BorrowedPlot(SphinxDirective):
    required_arguments = 2
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        name, words = self.arguments
        path = Path(self.env.srcdir, name)
        records = list(notebooks.records(notebooks.read(path))) if path.is_file() else []
        if not records:  # A preview and stock jupyter-book have no executed copy of the page.
            return []
        plots = [r for r in records if r["kind"] == "figure" and words in r["caption"]]
        if len(plots) != 1:
            raise self.error(f"{name} has {len(plots)} plots whose caption holds {words!r}")
        images = doctree.plot(plots[0], lambda svg: nodes.image(uri=address_of(svg)))
        caption = doctree.small(plots[0]["caption"])
        return [nodes.container("", *images, caption, classes=["sb-figure"])]


def address_of(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
