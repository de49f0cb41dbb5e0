"""Checks and verdict cards, as HTML and as plain lines.

Styles are inline and take their text colour from the page, so that one card serves the site and
JupyterLab, light and dark.
"""

from collections import Counter

from schedbook._core.display import Record, as_html
from schedbook.evidence.standards import GROUNDS, PROOFS, as_required, shortfalls

_GREEN, _BLUE, _AMBER, _PURPLE, _RED, _GREY = (
    "#1a7048",
    "#1c62a8",
    "#8a5a00",
    "#7d3690",
    "#b3261e",
    "#5b6470",
)
_VERDICT_COLOURS = {"holds": _GREEN, "corrected": _BLUE, "open": _AMBER, "false": _PURPLE}
_PLURALS = {
    "check passes": "checks pass",
    "control fails, as it must": "controls fail, as they must",
    "counterexample confirmed": "counterexamples confirmed",
}
_RULE = "1px solid rgba(128,128,128,0.35)"
_TEXT = "text-align:left;line-height:1.45;overflow-wrap:anywhere"
_DECIDING = '<div style="font-size:0.8em;font-weight:600;margin:0.2em 0">WHAT DECIDES IT</div>'


def status(check: Record) -> tuple[str, str]:
    """The words and the colour that report a check's outcome."""
    good = as_required(check)
    if check["outcome"] == "inconclusive":
        return f"{check['role']} inconclusive", _AMBER
    if check["refutation"]:
        return ("counterexample confirmed", _PURPLE) if good else ("no counterexample", _RED)
    if check["role"] == "control":
        return ("control fails, as it must", _GREY) if good else ("control did not fail", _RED)
    return ("check passes", _GREEN) if good else ("check FAILS", _RED)


def evidence_in_words(claim: Record) -> str:
    """Say how the paper's proof fares, and count the outcomes of this run."""
    run = f"{_tally(claim['checks'])} (seed {claim['seed']})." if claim["checks"] else ""
    steps = sum(check["method"] == "solver" for check in claim["checks"])
    solved = f"Of these, {steps} put a step of a proof to a solver." if steps else ""
    logic = "This is pure logic, with nothing to compute." if claim["pure_logic"] else ""
    alarm = "This run does not support the verdict." if shortfalls(claim) else ""
    return " ".join(
        filter(None, [grounds_in_words(claim), PROOFS[claim["proof"]], logic, run, solved, alarm])
    )


def verdict_badge(verdict: str) -> str:
    return _badge(verdict, _VERDICT_COLOURS[verdict])


def check_html(check: Record) -> str:
    words, colour = status(check)
    name, method = as_html(check["name"]), check["method"].capitalize()
    body = (
        f'<div style="font-size:0.85em;margin-top:0.2em"><em>{method}.</em> '
        f"{as_html(check['summary'])}</div>"
    )
    look, inner = f"border-left:4px solid {colour}", f"{_badge(words, colour)} {name}{body}"
    if check.get("decides"):
        look = f"border:2px solid {colour};border-radius:6px;background-color:{colour}14"
        inner = f"{_DECIDING}{_badge(words, colour)} <strong>{name}</strong>{body}"
    elif check.get("routine") and as_required(check):
        look, inner = "font-size:0.9em", _folded(f"{name}: {words}", body)
    return (
        f'<div class="sb-check" style="{look};padding:0.3em 0.8em;margin:0.4em 0;{_TEXT}">'
        f"{inner}</div>"
    )


def claim_html(claim: Record) -> str:
    problems = shortfalls(claim)

    def badge(verdict: str) -> str:
        return _badge(verdict, _GREY) if problems else verdict_badge(verdict)

    blocks = [
        f'<strong style="font-size:1.1em">{as_html(claim["title"])}</strong> '
        f"{badge(claim['verdict'])}"
        f'<div style="margin-top:0.3em">{as_html(claim["statement"])}</div>'
        f'<div style="margin-top:0.3em;font-size:0.9em"><em>{grounds_in_words(claim)}</em></div>'
    ]
    if problems:
        alarm = "is incomplete" if "not_run" in claim else "does not support the verdict"
        listed = "".join(f"<div>{as_html(problem)}</div>" for problem in problems)
        blocks.append(_badge(f"this run {alarm}", _RED) + listed)
    if parts := claim["parts"]:
        blocks.append("".join(_row(badge(part["verdict"]), part["statement"]) for part in parts))
    logic = "This is pure logic, with nothing to compute. " if claim["pure_logic"] else ""
    blocks.append(
        f'<div style="font-size:0.9em">{_tests(claim["checks"])}<div style="margin-top:0.4em"><em>'
        f"{as_html(PROOFS[claim['proof']])} {logic}Run with seed {claim['seed']}.</em></div></div>"
    )
    inner = "".join(
        f'<div style="padding:0.6em 0.9em;border-top:{_RULE if index else 0}">{block}</div>'
        for index, block in enumerate(blocks)
    )
    colour = _RED if problems else _VERDICT_COLOURS[claim["verdict"]]
    return (
        f'<div class="sb-card" style="border:{_RULE};border-top:4px solid {colour};'
        f'border-radius:6px;margin:0.6em 0;{_TEXT}">{inner}</div>'
    )


def check_line(check: Record) -> str:
    kind = check["method"] + ", deciding" * check.get("decides", False)
    return f"[{status(check)[0]}] {check['name']} ({kind}). {check['summary']}"


def claim_lines(claim: Record) -> list[str]:
    return [
        f"[{claim['title']}: {claim['verdict']}] {claim['statement']}",
        *(f"[{part['verdict']}] {part['statement']}" for part in claim["parts"]),
        evidence_in_words(claim),
        *claim.get("not_run", []),
    ]


def grounds_in_words(claim: Record) -> str:
    """Say what the verdict rests on, if the claim does."""
    grounds = "; and on ".join(GROUNDS[ground] for ground in claim.get("rests_on", []))
    return grounds and f"This verdict rests on {grounds}."


def _tally(checks: list[Record]) -> str:
    tally = Counter(status(check)[0] for check in checks)
    return "; ".join(
        f"{times} {_PLURALS.get(words, words) if times > 1 else words}"
        for words, times in sorted(tally.items())
    )


def _tests(checks: list[Record]) -> str:
    """List the weightiest tests and any that went wrong, and fold the rest."""

    def rows(some: list[Record]) -> str:
        return "".join(_row(_badge(*status(check)), check["name"]) for check in some)

    decided = any(check.get("decides") for check in checks)
    minor = (c for c in checks if c.get("routine") or (decided and not c.get("decides")))
    rest = list(filter(as_required, minor))
    shown = _DECIDING * decided + rows([check for check in checks if check not in rest])
    return shown + (_folded(f"The rest: {_tally(rest)}", rows(rest)) if rest else "")


def _folded(heading: str, body: str) -> str:
    look = "cursor:pointer;display:list-item"
    return f'<details><summary style="{look}">{heading}</summary>{body}</details>'


def _row(badge: str, text: str) -> str:
    return f'<div style="margin:0.3em 0">{badge} {as_html(text)}</div>'


def _badge(words: str, colour: str) -> str:
    return (
        f'<span style="background-color:{colour};color:#fff;border-radius:4px;'
        f'padding:0.1em 0.5em;font-size:0.8em;font-weight:600;white-space:nowrap">{words}</span>'
    )
