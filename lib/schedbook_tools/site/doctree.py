"""Small pieces of a Sphinx document. Text stays text in all of them, apart from its math."""

from collections.abc import Callable, Sequence

from docutils import nodes
from sphinx.addnodes import only, toctree
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from schedbook._core.display import Record, split_math


def inline(text: str) -> list[nodes.Node]:
    return [
        nodes.math(piece, piece) if is_math else nodes.Text(piece)
        for piece, is_math in split_math(text)
    ]


def paragraph(text: str, *, lead: str = "", classes: Sequence[str] = ()) -> nodes.paragraph:
    opening = [nodes.strong("", "", *inline(lead)), nodes.Text(" ")] if lead else []
    return nodes.paragraph("", "", *opening, *inline(text), classes=list(classes))


def small(text: str) -> nodes.paragraph:
    return paragraph(text, classes=["sb-small"])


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


def plot(record: Record, image_of: Callable[[str], nodes.Element]) -> list[nodes.Element]:
    """A figure's images for wide screens and for phones, or its slider and a still for print."""

    def image(svg: str, *classes: str) -> nodes.Element:
        node = image_of(svg)
        node.attributes |= {"alt": record["alt"], "classes": ["sb-plot", *classes]}
        return node

    # The theme's own classes choose between them, whatever styles a book has.
    wide = image(record["svg"], "sb-wide", "d-none", "d-sm-block", "d-print-block")
    if "slider" not in record:
        narrow = image(record["narrow"], "sb-narrow", "d-sm-none", "d-print-none")
        narrow["loading"] = "lazy"  # So that only a phone fetches it.
        return [wide, only("", narrow, expr="html")]
    still = only("", wide, paragraph(record["still"]), expr="latex")
    return [nodes.raw("", record["slider"], format="html"), still]


def part_of(environment: BuildEnvironment, claim: Record) -> str:
    """The caption in the contents above a claim's page, or failing that the name in its id."""
    page = claim["notebook"].removesuffix(".ipynb")
    parts = environment.tocs[environment.config.root_doc].findall(toctree)
    captions = (part.get("caption") for part in parts if page in part["includefiles"])
    return next(captions, None) or claim["id"].partition("/")[0].capitalize()


def anchor(claim_id: str) -> str:
    return nodes.make_id(f"claim-{claim_id}")


def lasting_link(claim_id: str) -> str:
    """A path in the site that leads to a claim's card, whichever page holds it."""
    return f"claims/{anchor(claim_id).removeprefix('claim-')}.html"


def caveat(config: Config, claim: Record) -> list[nodes.paragraph]:
    """What `_config.yml` says beside every verdict of false on this claim's paper."""
    text = config.schedbook_caveats.get(claim["id"].partition("/")[0])
    return [paragraph(text, classes=["sb-small"])] if text and claim["verdict"] == "false" else []
