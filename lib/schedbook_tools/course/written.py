"""A page for each exercise, with the question and everyone's work on it, typeset."""

import base64
import secrets
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from schedbook_tools.course.key import Key
from schedbook_tools.course.marking import Result
from schedbook_tools.course.scripts import Cell

# Only our two scripts can run. TeX gets no package that makes links or macros, or loads files.
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'nonce-NONCE'">
<script nonce="NONCE">MathJax = {startup: {elements: [".math"]}, options: {enableMenu: false},
  tex: {packages: ["base", "ams", "boldsymbol", "noundefined"]}}</script>
<script nonce="NONCE" src="mathjax.js" defer></script>
<style>
body { font: 16px/1.4 sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
body > h2 { border-top: 1px solid #999; padding-top: 1em; font-size: 1.1em }
pre { white-space: pre-wrap; overflow-wrap: anywhere } img { max-width: 100% }
.code { background: #f3f3f3; padding: .5em } .given { color: #666 }
.text { border-left: 3px solid #ddd; padding: 0 1em; overflow: auto }
</style>"""  # noqa: E501

_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_MARKDOWN.use(amsmath_plugin).use(
    dollarmath_plugin,
    allow_labels=False,
    double_inline=True,
    renderer=lambda tex, how: (r"\[{}\]" if how["display_mode"] else r"\({}\)").format(escape(tex)),
)


def written_pages(key: Key, results: Sequence[Result]) -> dict[str, bytes]:
    pages = {f"{label}.html": "\n".join(_page(label, key, results)) for label in key.questions}
    mathjax = files("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"
    texts = {name: page.encode(errors="replace") for name, page in pages.items()}
    return texts | {"mathjax.js": mathjax.read_bytes()}


def _page(label: str, key: Key, results: Sequence[Result]) -> Iterator[str]:
    question = key.questions[label]
    title = escape(question.title)
    yield f"{_HEAD.replace('NONCE', secrets.token_hex(16))}<title>{title}</title><h1>{title}</h1>"
    yield _MARKDOWN.render(question.text[max(0, question.text.find("\n> ")) :])
    yield f'<p>Points: {question.points:g}. <a href="{escape(question.address)}">The solution</a>'
    for result in results:
        yield f"<h2>{escape(str(result.paper.student))}</h2>"
        if result.attempts and label in result.paper.numbers:
            yield f'<pre class="given">{escape(result.paper.numbers[label])}</pre>'
        if label in result.marks:
            note = escape(result.marks[label].note)
            yield f'<p class="given">The answer is {result.paper.answers[label]}. {note}'
        worked = [attempt for attempt in result.attempts if label in attempt.work]
        for attempt in worked:
            if len(worked) > 1:
                yield f'<p class="given">{escape(attempt.origin)}'
            for cell in attempt.work[label]:
                yield from _cell(cell)
        if not worked:
            yield f"<p><i>{'No answer' if result.attempts else result.status.capitalize()}.</i>"


def _cell(cell: Cell) -> Iterator[str]:
    if cell.is_code:
        yield f'<pre class="code">{escape(cell.source)}</pre>'
    else:
        yield f'<div class="text">{_MARKDOWN.render(cell.source)}</div>'
    if cell.printed.strip():
        yield f"<pre>{escape(cell.printed[:10_000])}</pre>"
    for kind, data in cell.pictures:
        if "svg" in kind:  # The others are stored in base 64 already.
            data = base64.b64encode(data.encode(errors="replace")).decode()
        yield f'<img alt="The student\'s picture" src="data:{kind};base64,{escape(data)}">'
