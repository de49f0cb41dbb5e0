"""Every limit: one table of the rates that were tested, and a small plot for each ladder."""

import hashlib
import html
import json
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from docutils import nodes
from joblib.externals.loky import get_reusable_executor
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode
from sphinx.util.osutil import relative_uri

from schedbook._core.display import Record
from schedbook.evidence.ladders import reach, written
from schedbook.evidence.standards import rivals_of
from schedbook_tools.site import doctree, recorded

_being_drawn: list[Future[None]] = []


@dataclass
class Limit:
    """A claim's check of a ladder, with the tests of its rivals and its long run, if any."""

    claim: Record
    check: Record
    rivals: list[Record]
    far: Record | None

    @property
    def ladder(self) -> Record:
        return self.check["ladder"]

    @property
    def anchor(self) -> str:
        return f"{doctree.anchor(self.claim['id'])}-{self.claim['checks'].index(self.check) + 1}"

    def predicted(self) -> str:
        return self.ladder["rate"] + (" (refuted)" if self.check["refutation"] else "")


def ladders_of(claim: Record) -> list[Record]:
    """The claim's checks of a rate or a limit. A refutation counts as a rival of one of them."""
    tests = [check for check in claim["checks"] if "ladder" in check and check["role"] == "check"]
    return [
        check
        for check in tests
        if not check["refutation"]
        or not any(check in rivals_of(other, claim) for other in tests if not other["refutation"])
    ]


def limits_of(app: Sphinx, claim: Record) -> list[Limit]:
    """Those that decide the verdict come first."""
    return [
        Limit(
            claim,
            check,
            [rival for rival in rivals_of(check, claim) if rival is not check],
            recorded.beyond(app, claim, check),
        )
        for check in sorted(ladders_of(claim), key=lambda check: not check.get("decides"))
    ]


def overview(app: Sphinx, page: str, claims: list[Record]) -> list[nodes.Node]:
    """A row for each claim's first ladder, under the name of its part."""
    rows: list[list[list[nodes.paragraph]]] = []
    firsts = [limit for claim in claims for limit in limits_of(app, claim)[:1]]
    for part, limits in groupby(firsts, lambda limit: doctree.part_of(app.env, limit.claim)):
        rows.append([[doctree.paragraph("", lead=part)], [], [], [], [], []])
        rows += [_overview_row(app, page, limit) for limit in limits]
    header = ["Claim", "Predicted", "Measured", "Ruled out", "Followed", "Recorded"]
    table = doctree.table(header, rows, widths=[27, 16, 18, 17, 13, 9])
    table["classes"].append("sb-overview")
    return [table] if rows else []


def _overview_row(app: Sphinx, page: str, limit: Limit) -> list[list[nodes.paragraph]]:
    ladder, title = limit.ladder, doctree.inline(limit.claim["title"])
    link = nodes.paragraph("", "", make_refnode(app.builder, page, page, limit.anchor, title))
    texts = [
        limit.predicted(),
        ladder["measured"].partition(" [")[0],  # Its interval is beside the plot.
        "; ".join(map(_name_of, limit.rivals)),
        f"${ladder['variable']}$ to {written(ladder['sizes'][-1])}",
        written(limit.far["sizes"][-1]) if limit.far else "",
    ]
    return [[link, doctree.small(ladder["quantity"])], *([doctree.paragraph(t)] for t in texts)]


def row(app: Sphinx, page: str, limit: Limit) -> nodes.container:
    check, ladder, far = limit.check, limit.ladder, limit.far
    followed = reach(ladder["variable"], ladder["sizes"])
    how = "simulated" if check["method"] in ("simulation", "pathwise") else "computed"
    facts = [
        doctree.paragraph(check["name"], classes=["sb-limit-name"]),
        doctree.paragraph(ladder["quantity"], lead="Quantity"),
        doctree.paragraph(f"{followed}, {how} at {len(ladder['sizes'])} sizes", lead="Followed"),
        doctree.paragraph(limit.predicted(), lead="Predicted"),
        doctree.paragraph(ladder["measured"] + _allowed(check), lead="Measured"),
        *(doctree.paragraph(_verdict_on(test, ladder), lead="Ruled out") for test in limit.rivals),
    ]
    if far:
        words = f"to {written(far['sizes'][-1])}, with {far['measured']}"
        facts.append(doctree.paragraph(words, lead="Recorded"))
    place = _plot(app, limit)
    if app.builder.format == "latex":
        opening = (
            rf"\medskip\begin{{minipage}}{{0.4\linewidth}}\includegraphics[width=\linewidth]"
            rf"{{{place}}}\end{{minipage}}"
            r"\hfill\begin{minipage}{0.56\linewidth}\small\raggedright "
        )
        parts = [doctree.latex(opening), *facts, doctree.latex(r"\end{minipage}")]
        return nodes.container("", nodes.target(ids=[limit.anchor]), *parts)
    source = relative_uri(app.builder.get_target_uri(page), place)
    alt = f"{ladder['quantity']} against {ladder['variable']}, with the rate and its rivals."
    markup = (
        f'<img class="sb-plot" src="{source}" width="350" height="235" loading="lazy" '
        f'alt="{html.escape(alt.replace("$", ""))}">'
    )
    parts = [nodes.raw("", markup, format="html"), nodes.container("", *facts)]
    return nodes.container("", *parts, classes=["sb-limit"], ids=[limit.anchor])


def _allowed(check: Record) -> str:
    low, high = check.get("band") or (None, None)
    if check["refutation"] or low is None or high is None:
        return ""
    return f", in a band from {low:.4g} to {high:.4g}"


def _name_of(rival: Record) -> str:
    return rival["ladder"]["rate"] + (" (as the paper has it)" if rival["refutation"] else "")


def _verdict_on(rival: Record, ladder: Record) -> str:
    tested = rival["ladder"]
    found = tested["measured"].replace(f" of {tested['rate']}:", ":")
    return _name_of(rival) + ("" if tested["measured"] == ladder["measured"] else f", by {found}")


def _plot(app: Sphinx, limit: Limit) -> str:
    """Have the plot drawn straight into the output, since Sphinx has collected its images."""
    drawn, broken = limit.ladder, [rival["ladder"] for rival in limit.rivals]
    if limit.check["refutation"]:  # Only a rate that stands gets the solid line.
        drawn, broken = drawn | {"curve": []}, [drawn, *broken]
    data = json.dumps([drawn, broken, limit.far], sort_keys=True).encode()
    name = f"{limit.anchor}-{hashlib.sha256(data).hexdigest()[:12]}"
    place = f"{name}.pdf" if app.builder.format == "latex" else f"_images/{name}.svg"
    if not (path := Path(app.outdir, place)).is_file():
        from schedbook.plots.ladders import thumbnail

        painter = get_reusable_executor(1)  # It draws while Sphinx goes on to the other pages.
        _being_drawn.append(painter.submit(thumbnail, *json.loads(data), path))
    return place


def await_plots(app: Sphinx, error: Exception | None) -> None:
    if _being_drawn:
        get_reusable_executor(1).shutdown()
    while _being_drawn:
        _being_drawn.pop().result()
