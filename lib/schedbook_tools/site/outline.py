"""A page's outline: all of it but the running text, which no other page can show.

Sphinx rewrites only the pages that were edited. That gives the site of a whole render so long as
their outlines stay the same, since titles, labels, numbers and citations then do.
"""

import hashlib

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

CHANGED = "More than the running text has changed"

_RUNNING = (
    *(nodes.paragraph, nodes.block_quote, nodes.literal_block, nodes.math_block),
    *(nodes.inline, nodes.emphasis, nodes.strong, nodes.literal, nodes.math),
    *(nodes.bullet_list, nodes.enumerated_list, nodes.list_item, nodes.row, nodes.entry),
    *(nodes.reference, addnodes.pending_xref),
)
_SHOWN_ELSEWHERE = (nodes.Titular, nodes.caption, nodes.term, nodes.field_list, nodes.docinfo)


def of(document: nodes.document) -> str:
    """A hash of the outline."""
    outline = "\n".join(
        node.pformat() if isinstance(node, _SHOWN_ELSEWHERE) else node.starttag()
        for node in document.findall(nodes.Element)
        if node["ids"] or type(node) not in _RUNNING
    )
    return hashlib.sha256(outline.encode()).hexdigest()


def _compare(app: Sphinx, document: nodes.document) -> None:
    page, outline = app.env.docname, of(document)
    before = vars(app.env).setdefault("schedbook_outlines", {})
    if before.get(page, outline) != outline and app.config.schedbook_judged:
        logging.getLogger(__name__).warning(CHANGED, location=page)
    before[page] = outline


def connect(app: Sphinx) -> None:
    app.connect("doctree-read", _compare, priority=0)  # While the front matter is still there.
