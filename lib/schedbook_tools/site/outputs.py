"""The MyST-NB plugin that turns the library's cell outputs into parts of a page."""

import re

from docutils import nodes
from myst_nb.core.render import MimeData, MimeRenderPlugin, NbElementRenderer
from sphinx.addnodes import download_reference, only

from schedbook._core.display import RECORD_TYPE, Record
from schedbook.evidence import cards
from schedbook_tools import notebooks
from schedbook_tools.execution.figure_data import as_csv
from schedbook_tools.site import doctree

_LEAD = re.compile(r"\[(.*?)\] ")


class OutputRenderer(MimeRenderPlugin):
    mime_priority_overrides = (("*", RECORD_TYPE, 1),)

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        if data.mime_type != RECORD_TYPE:
            return None
        record: Record = data.content  # type: ignore[assignment]
        if record["kind"] == "figure":
            return [_figure(renderer, record)]
        if record["kind"] == "caption":
            return [nodes.comment()]  # The figure has it. With [], MyST-NB would show its text.
        if record["kind"] == "source":
            code = record["code"]
            return [nodes.literal_block(code, code, language="python", classes=["sb-source"])]
        if record["kind"] == "table":
            rows = [[[doctree.paragraph(cell)] for cell in row] for row in record["rows"]]
            return [doctree.table(record["header"], rows)]
        if record["kind"] == "check":
            return _card(cards.check_html(record["check"]), [cards.check_line(record["check"])])
        claim = record["claim"]
        rule = doctree.latex(r"\par\medskip\Needspace{3\baselineskip}\hrule\nobreak ")
        card = [rule, *_card(cards.claim_html(claim), cards.claim_lines(claim))]
        if environment := renderer.renderer.sphinx_env:
            address = "../" * environment.docname.count("/") + doctree.lasting_link(claim["id"])
            link = f'<p class="sb-small"><a href="{address}">A lasting link to this claim</a></p>'
            card += [*doctree.caveat(environment.config, claim), nodes.raw("", link, format="html")]
            # Sphinx forgets a page's metadata when it reads the page again, as the ledger must.
            environment.metadata[environment.docname].setdefault("claims", []).append(record)
        target = nodes.target(ids=[doctree.anchor(claim["id"])])
        return [target, nodes.container("", *card)]


def _card(markup: str, lines: list[str]) -> list[nodes.Element]:
    printed = []
    for line in lines:
        lead = _LEAD.match(line)
        text = line[lead.end() :] if lead else line
        printed.append(doctree.paragraph(text, lead=f"[{lead[1]}]" if lead else ""))
    on_paper = only("", nodes.block_quote("", *printed), expr="latex")
    return [nodes.raw("", markup, format="html"), on_paper]


def _figure(renderer: NbElementRenderer, record: Record) -> nodes.figure:
    def image(svg: str) -> nodes.Element:
        [node] = renderer.render_image(MimeData("image/svg+xml", svg))
        return node

    caption = nodes.caption("", "", *doctree.inline(record["caption"]))
    body = doctree.plot(record, image)
    return nodes.figure(
        "", *body, caption, *_link_to_numbers(renderer, record), classes=["sb-figure"]
    )


def _link_to_numbers(renderer: NbElementRenderer, record: Record) -> list[nodes.Element]:
    environment = renderer.renderer.sphinx_env
    if not (environment and record.get("numbers")):
        return []
    page = environment.docname.removeprefix("notebooks/").replace("/", "-")
    name = f"{page}-{environment.new_serialno('numbers') + 1}.csv"
    parameters = notebooks.parameters(renderer.renderer.nb_client.notebook)
    target = renderer.write_file([name], as_csv(record, parameters), overwrite=True)
    link = download_reference("", "Numbers (CSV)", reftarget=target, refdoc=environment.docname)
    return [
        only("", nodes.legend("", nodes.paragraph("", "", link, classes=["sb-small"])), expr="html")
    ]
