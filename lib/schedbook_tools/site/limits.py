"""The page of every limit: a small plot and a row for each ladder in the ledger."""

import html
from concurrent.futures import Future
from pathlib import Path

from docutils import nodes
from joblib.externals.loky import get_reusable_executor
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from schedbook._core.display import Record
from schedbook.evidence.ladders import reach
from schedbook.evidence.standards import rivals_of
from schedbook_tools.site import doctree

_being_drawn: list[Future[None]] = []


def ladders_of(claim: Record) -> list[Record]:
    """The claim's checks of a rate or a limit. A refutation counts as a rival of one of them."""
    tests = [check for check in claim["checks"] if "ladder" in check and check["role"] == "check"]
    return [
        check
        for check in tests
        if not check["refutation"]
        or not any(check in rivals_of(other, claim) for other in tests if not other["refutation"])
    ]


def row(app: Sphinx, page: str, claim: Record, check: Record) -> nodes.container:
    ladder = check["ladder"]
    sizes = ladder["sizes"]
    rivals = [rival for rival in rivals_of(check, claim) if rival is not check]
    followed = reach(ladder["variable"], sizes)
    how = "simulated" if check["method"] in ("simulation", "pathwise") else "computed"
    facts = [
        doctree.paragraph(check["name"], classes=["sb-limit-name"]),
        doctree.paragraph(f"{followed}, {how} at {len(sizes)} sizes", lead="Followed"),
        doctree.paragraph(ladder["rate"], lead="Refuted" if check["refutation"] else "Predicted"),
        doctree.paragraph(ladder["measured"], lead="Measured"),
        *(doctree.paragraph(_verdict_on(rival, ladder), lead="Ruled out") for rival in rivals),
    ]
    name = f"{doctree.anchor(claim['id'])}-{claim['checks'].index(check) + 1}"
    drawn, broken = ladder, [rival["ladder"] for rival in rivals]
    if check["refutation"]:  # Only a rate that stands gets the solid line.
        drawn, broken = ladder | {"curve": []}, [ladder, *broken]
    plot = _plot(app, page, name, drawn, broken)
    if app.builder.format == "latex":
        opening = (
            rf"\medskip\begin{{minipage}}{{0.4\linewidth}}{plot.astext()}\end{{minipage}}"
            r"\hfill\begin{minipage}{0.56\linewidth}\small\raggedright "
        )
        return nodes.container("", doctree.latex(opening), *facts, doctree.latex(r"\end{minipage}"))
    return nodes.container("", plot, nodes.container("", *facts), classes=["sb-limit"])


def _verdict_on(rival: Record, ladder: Record) -> str:
    tested = rival["ladder"]
    printed = ", as printed" if rival["refutation"] else ""
    found = tested["measured"].replace(f" of {tested['rate']}:", ":")
    measured = "" if tested["measured"] == ladder["measured"] else f" ({found})"
    return f"{tested['rate']}{printed}{measured}"


def _plot(app: Sphinx, page: str, name: str, ladder: Record, rivals: list[Record]) -> nodes.raw:
    from schedbook.plots.ladders import thumbnail

    # Sphinx has collected its images by now, so this one goes straight to the output.
    on_paper = app.builder.format == "latex"
    place = f"{name}.pdf" if on_paper else f"_images/{name}.svg"
    painter = get_reusable_executor(1)  # It draws while Sphinx goes on to the other pages.
    _being_drawn.append(painter.submit(thumbnail, ladder, rivals, Path(app.outdir, place)))
    if on_paper:
        return doctree.latex(rf"\includegraphics[width=\linewidth]{{{place}}}")
    source = relative_uri(app.builder.get_target_uri(page), place)
    alt = f"{ladder['quantity']} against {ladder['variable']}, with the rate and its rivals."
    markup = f'<img class="sb-plot" src="{source}" alt="{html.escape(alt.replace("$", ""))}">'
    return nodes.raw("", markup, format="html")


def await_plots(app: Sphinx, error: Exception | None) -> None:
    while _being_drawn:
        _being_drawn.pop().result()
