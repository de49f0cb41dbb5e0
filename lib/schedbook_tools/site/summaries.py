"""Verdicts, Errata and Every limit, made from the ledger once every page has been read."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

from schedbook import __version__
from schedbook._core.display import Record
from schedbook.evidence import cards
from schedbook_tools.execution import record
from schedbook_tools.execution.ledger import claims_in
from schedbook_tools.site import doctree, limits, recorded

logger = logging.getLogger(__name__)


class Summary(nodes.General, nodes.Element):
    """Holds the place of a table until the ledger is complete."""


class SummaryDirective(SphinxDirective):
    """One of `MAKERS`, such as ``{verdicts} PART``. With no PART, it covers the whole book."""

    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname].setdefault("summaries", []).append(self.name)
        return [Summary(kind=self.name, part="".join(self.arguments))]


def ledger_of(environment: BuildEnvironment) -> list[Record]:
    """Every claim, in reading order."""
    return [
        claim
        for page in dict.fromkeys(_reading_order(environment, environment.config.root_doc))
        for claim in claims_in(environment.metadata[page].get("claims", []), f"{page}.ipynb")
    ]


def pages_with_summaries(app: Sphinx, environment: BuildEnvironment) -> list[str]:
    """The pages to write again though unedited. `schedbook build` sees to changed claims itself."""
    state, commit = vars(environment), record.commit_of(Path(app.srcdir))
    cited, state["schedbook_commit"] = state.get("schedbook_commit"), commit
    if app.config.schedbook_judged and cited == commit:
        return []
    kinds = {"citation"} if app.config.schedbook_judged else set(MAKERS)
    pages = environment.metadata.items()
    return [page for page, metadata in pages if kinds.intersection(metadata.get("summaries", []))]


def fill_summaries(app: Sphinx, document: nodes.document, page: str) -> None:
    """A page that lists parts one by one gets any that it forgets, after the last."""
    summaries = list(document.findall(Summary))
    ledger = ledger_of(app.env) if summaries else []
    parts: dict[str, list[Record]] = {}
    for claim in ledger:
        parts.setdefault(claim["id"].partition("/")[0], []).append(claim)
    for summary in summaries:
        make = MAKERS[summary["kind"]]
        alike = [other for other in summaries if other["kind"] == summary["kind"]]
        claims = parts.get(summary["part"], []) if summary["part"] else ledger
        blocks = make(app, page, claims)
        if summary["part"] and summary is alike[-1]:
            for part in (part for part in parts if all(part != other["part"] for other in alike)):
                if more := make(app, page, parts[part]):
                    title = doctree.part_of(app.env, parts[part][0])
                    blocks += [nodes.rubric("", title, classes=["sb-part"]), *more]
        summary.replace_self(blocks)


def _reading_order(environment: BuildEnvironment, page: str) -> Iterator[str]:
    yield page
    for child in environment.toctree_includes.get(page, []):
        yield from _reading_order(environment, child)


def _verdicts(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    rows = [
        [
            [_link_to_card(app, page, claim), _badged(app, claim["verdict"])],
            [
                doctree.paragraph(claim["statement"]),
                *(_badged(app, part["verdict"], part["statement"]) for part in claim["parts"]),
                doctree.paragraph(cards.evidence_in_words(claim), classes=["sb-small"]),
                *doctree.caveat(app.config, claim),
            ],
        ]
        for claim in claims
    ]
    header = ["Claim", "What it says, and the evidence"]
    return [doctree.table(header, rows, widths=[22, 78])] if rows else []


def _errata(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    rows = [
        [
            [
                _link_to_card(app, page, claim),
                _badged(app, "corrected" if erratum.get("slip") else claim["verdict"]),
            ],
            [
                doctree.paragraph(erratum["printed"], lead="Printed:"),
                doctree.paragraph(erratum["true"], lead="True:"),
                _link_to_section(app, page, claim, erratum["where"]),
            ],
        ]
        for claim in claims
        for erratum in claim["errata"]
    ]
    return [doctree.table(["Claim", "Erratum"], rows, widths=[22, 78])] if rows else []


def _limits(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    blocks: list[nodes.Node] = []
    first_shown: dict[str, limits.Limit] = {}
    for claim in claims:
        rows: list[nodes.Element] = []
        for limit in limits.limits_of(app, claim):
            first = first_shown.setdefault(repr(limit.ladder), limit)
            if first.claim is claim:
                rows.append(limits.row(app, page, limit))
            else:
                words = doctree.inline(f"The ladder of {first.claim['title']} serves here too.")
                link = make_refnode(app.builder, page, page, first.anchor, words)
                rows.append(nodes.paragraph("", "", link))
                rows[-1]["ids"].append(limit.anchor)
        if rows:
            heading = _link_to_card(app, page, claim)
            heading += [nodes.Text(" "), *_badged(app, claim["verdict"], claim["statement"])]
            room = doctree.latex(r"\bigskip\Needspace{6cm}")  # It keeps the heading with its plot.
            blocks.append(nodes.container("", room, heading, *rows, classes=["sb-limits"]))
    return blocks


def _overview(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    return [*limits.overview(app, page, claims), *recorded.left_out(app, page, claims)]


def _score(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    tally = Counter(claim["verdict"] for claim in claims)
    verdicts = list(filter(tally.get, ("holds", "corrected", "open", "false")))
    if app.builder.format != "html":
        counts = ", ".join(f"{verdict} {tally[verdict]}" for verdict in verdicts)
        return [doctree.paragraph(f"{counts}.", lead=f"The verdicts on {len(claims)} claims:")]
    score = nodes.container(classes=["sb-score"])
    for verdict in verdicts:
        count = nodes.strong("", str(tally[verdict]))
        score += nodes.paragraph("", "", count, nodes.Text(" "), *_badged(app, verdict))
    return [score]


def _citation(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    title, commit = app.env.titles[page].astext(), vars(app.env)["schedbook_commit"]
    edition = f"version {__version__}" + ("" if commit == "none" else f", commit {commit}")
    text = f"{app.config.author}. “{title}”. In {app.config.html_title}, {edition}."
    return [nodes.block_quote("", doctree.paragraph(text, lead="Cite as:"))]


def _badged(app: Sphinx, verdict: str, text: str = "") -> nodes.paragraph:
    if app.builder.format != "html":
        return doctree.paragraph(text, lead=f"[{verdict}]")
    badge = nodes.raw("", cards.verdict_badge(verdict), format="html")
    return nodes.paragraph("", "", badge, *doctree.inline(f" {text}"))


def _link_to_card(app: Sphinx, page: str, claim: Record) -> nodes.paragraph:
    target, title = claim["notebook"].removesuffix(".ipynb"), doctree.inline(claim["title"])
    link = make_refnode(app.builder, page, target, doctree.anchor(claim["id"]), title)
    return nodes.paragraph("", "", link)


def _link_to_section(app: Sphinx, page: str, claim: Record, label: str) -> nodes.paragraph:
    labels = app.env.domaindata["std"]["labels"]
    if label not in labels:
        logger.warning("%s: an erratum names the unknown section label %r", claim["id"], label)
        return nodes.paragraph()
    target, anchor, title = labels[label]
    link = make_refnode(app.builder, page, target, anchor, nodes.Text(title))
    return nodes.paragraph("", "", nodes.Text("Shown in: "), link, classes=["sb-small"])


MAKERS = {
    "verdicts": _verdicts,
    "errata": _errata,
    "limits": _limits,
    "limits-overview": _overview,
    "long-runs": recorded.runs_table,
    "score": _score,
    "citation": _citation,
}
