"""An example's code, and a still of its output. In a browser, `live.js` brings them to life."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from schedbook.playground import screen
from schedbook_tools.site.doctree import latex


def code_of(path: Path) -> str:
    """The example as the reader gets it, with no two blank lines in a row."""
    return re.sub(r"\n{3,}", "\n\n", path.read_text("utf-8-sig")).strip()


class LiveDirective(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        path = Path(self.env.srcdir, "book", "live", f"{name}.py")
        if not path.is_file():
            raise self.error(f"there is no live example book/live/{name}.py")
        self.env.note_dependency(str(path))
        self.env.metadata[self.env.docname]["live"] = True
        code, blocks = code_of(path), list[screen.Block]()
        # The file itself, so that an error has its line. A hunt takes seconds, and waits for Run.
        screen.run(path.read_text("utf-8-sig"), blocks.append, hunt=False)
        for block in blocks:
            if block["kind"] == "error":
                raise self.error(f"book/live/{name}.py failed. {block['text']}")
        listing = nodes.literal_block(code, code, language="python")
        still = nodes.container("", *map(_paragraph, blocks), classes=["sb-live-output"])
        anchor = nodes.make_id(f"live-{name}")
        return [nodes.container("", listing, still, classes=["sb-live"], ids=[anchor])]


def _paragraph(block: screen.Block) -> nodes.paragraph:
    paragraph = nodes.paragraph(classes=[f"sb-live-{block['kind']}"], support_smartquotes=False)
    if "text" in block:
        paragraph += (nodes.strong if block["kind"] == "score" else nodes.inline)("", block["text"])
    for place, picture in enumerate(block.get("pictures", ())):
        if place:
            paragraph += latex(r"\hfill ")
        classes = ["sb-plot", "no-scaled-link"]
        paragraph += nodes.image(
            uri=picture["src"], alt=picture["alt"], classes=classes, width="47%"
        )
    return paragraph
