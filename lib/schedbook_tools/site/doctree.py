"""Small pieces of a Sphinx document. Text stays text in all of them, apart from its math."""

from collections.abc import Sequence

from docutils import nodes
from sphinx.addnodes import only
from sphinx.config import Config

from schedbook._core.display import Record, split_math


def inline(text: str) -> list[nodes.Node]:
    return [
        nodes.math(piece, piece) if is_math else nodes.Text(piece)
        for piece, is_math in split_math(text)
    ]


def paragraph(text: str, *, lead: str = "", classes: Sequence[str] = ()) -> nodes.paragraph:
    opening = [nodes.strong("", "", *inline(lead)), nodes.Text(" ")] if lead else []
    return nodes.paragraph("", "", *opening, *inline(text), classes=list(classes))


def latex(source: str) -> nodes.raw:
    """Our own LaTeX, which the site leaves out."""
    return nodes.raw("", source, format="latex")


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[Sequence[nodes.Node]]],
    *,
    widths: Sequence[int] | None = None,
) -> nodes.table:
    """A table in which each cell is a list of paragraphs."""

    def row(cells: Sequence[Sequence[nodes.Node]]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", *cell) for cell in cells))

    columns = [nodes.colspec(colwidth=width) for width in widths or [1] * len(header)]
    head = nodes.thead("", row([[paragraph(name)] for name in header]))
    group = nodes.tgroup("", *columns, head, nodes.tbody("", *map(row, rows)), cols=len(header))
    sizing = ["colwidths-given", "longtable"] if widths else ["colwidths-auto"]
    return nodes.table("", group, classes=["sb-table", *sizing])


def plot(image: nodes.Element, record: Record) -> list[nodes.Element]:
    """A figure's image, or its slider with that image standing for it in print."""
    if "slider" not in record:
        return [image]
    still = only("", image, paragraph(record["still"]), expr="latex")
    return [nodes.raw("", record["slider"], format="html"), still]


def anchor(claim_id: str) -> str:
    return nodes.make_id(f"claim-{claim_id}")


def lasting_link(claim_id: str) -> str:
    """A path in the site that leads to a claim's card, whichever page holds it."""
    return f"claims/{anchor(claim_id).removeprefix('claim-')}.html"


def caveat(config: Config, claim: Record) -> list[nodes.paragraph]:
    """What `_config.yml` says beside every verdict of false on this claim's paper."""
    text = config.schedbook_caveats.get(claim["id"].partition("/")[0])
    return [paragraph(text, classes=["sb-small"])] if text and claim["verdict"] == "false" else []
