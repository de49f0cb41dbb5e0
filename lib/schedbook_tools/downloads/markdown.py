"""MyST rewritten as the Markdown that every notebook viewer knows."""

import re
from collections.abc import Mapping

from docutils.nodes import make_id

from schedbook_tools.downloads.site import Site

_FENCE = re.compile(
    r"^(?P<fence>`{3,}|:{3,})(?:\{(?P<kind>[\w:-]+)\})? *(?P<title>.*)\n"
    r"(?P<body>(?s:.*?))^(?P=fence) *$",
    re.MULTILINE,
)
_OPTIONS = re.compile(r"\A(?::[\w-]+:.*\n)*")
# Code and math come first, so that nothing inside them is taken for a role or a link.
_INLINE = re.compile(
    r"\{(?P<role>[a-z:]+)\}`(?P<content>[^`]+)`|`[^`]+`|\$\$(?P<display>(?s:.+?))\$\$|\$[^$\n]+\$"
    r"|(?<!!)\[(?P<text>(?:[^\[\]$]|\$[^$]+\$)*)\]\((?P<target>[^()\s]+)\)"
)
_TARGET = re.compile(r"^\(\S+\)=\n?", re.MULTILINE)
_DEFINITION = re.compile(r"^(\S.*)\n: +", re.MULTILINE)


def plain_markdown(source: str, page: str, site: Site, quoted: Mapping[str, str]) -> str:
    """Set boxes off, fold solutions, and spell out links, citations and quoted numbers."""

    def inline(found: re.Match[str]) -> str:
        if found["display"]:
            # On one line, or the marks of a surrounding quotation would end up in the formula.
            return f"$${' '.join(found['display'].split())}$$"
        if found["target"]:
            address, title = site.link(found["target"], page)
            return f"[{found['text'] or title}]({address})"
        if found["role"]:
            return _role(found["role"], found["content"], page, site, quoted)
        return found[0]

    def prose(text: str) -> str:
        return _INLINE.sub(inline, _DEFINITION.sub(r"**\1**\n\n", _TARGET.sub("", text)))

    pieces, end = [], 0
    for box in _FENCE.finditer(source):
        pieces.append(prose(source[end : box.start()]))
        if box["kind"] == "live":
            address = f"{site.link('', page)[0]}#{make_id('live-' + box['title'])}"
            pieces.append(f"> **Try it live.** [Edit and run this example on the site]({address}).")
        elif box["kind"]:
            label = re.search(r"^:label: *(\S+)", box["body"], re.MULTILINE)
            body = plain_markdown(_OPTIONS.sub("", box["body"]).strip(), page, site, quoted)
            number = site.exercise_number(label[1]) if label else None
            pieces.append(_box(box["kind"], prose(box["title"]), body, number))
        else:
            pieces.append(box[0])
        end = box.end()
    return "".join(pieces) + prose(source[end:])


def _box(kind: str, title: str, body: str, number: int | None) -> str:
    if kind == "solution":
        return (
            f"<details>\n<summary><b>Solution</b> (click to open)</summary>\n\n{body}\n\n</details>"
        )
    name = kind.removeprefix("prf:").title()
    if kind == "exercise":
        heading = f"{name} {number or ''}".strip() + (f": {title}" if title else "")
    else:
        heading = title if kind in ("admonition", "dropdown") else f"{name} {title}".strip()
    return "\n".join(f"> {line}".rstrip() for line in [f"**{heading}**", "", *body.splitlines()])


def _role(role: str, content: str, page: str, site: Site, quoted: Mapping[str, str]) -> str:
    if role.startswith("glue"):
        return quoted.get(content.partition(":")[0], "(a number that this notebook computes)")
    if role.startswith("cite"):
        works = "; ".join(site.citation(key.strip()) for key in content.split(","))
        cited = f"[{works}]({site.address}/book/references.html)"
        return cited if role.startswith("cite:t") else f"({cited})"
    text, _, target = content.rstrip(">").rpartition("<")
    if role in ("ref", "doc", "prf:ref", "numref"):
        address, title = site.link(target, page)
        return f"[{text.strip() or title}]({address})"
    return f"`{text.strip() or (target.rpartition('.')[2] if target[0] == '~' else target)}`"
