"""What a slide takes from the book, as HTML. A reference that fits nothing raises `ValueError`."""

import html
import inspect
import pkgutil
import posixpath
import re
from collections.abc import Callable, Mapping
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from schedbook._core.display import Record, as_html
from schedbook.evidence import cards
from schedbook.evidence.standards import PROOFS
from schedbook_tools import notebooks
from schedbook_tools.book import Book, read_yaml
from schedbook_tools.downloads import Site, quoted_in
from schedbook_tools.downloads.markdown import plain_markdown
from schedbook_tools.site.borrowed_plot import address_of

_DECK = "book/slides/deck.md"  # Where a slide's links start from.
_STATEMENT = re.compile(
    r"^(?P<fence>`{3,}|:{3,})\{prf:\w+\}.*\n(?::.*\n)*?:label: *(?P<label>\S+)(?s:.*?)^(?P=fence)$",
    re.MULTILINE,
)
_QUOTED = re.compile(r"\{glue:text\}`([^`:]+)")
_SIZE = re.compile(r'viewBox="0 0 ([\d.]+) ([\d.]+)"')


def _math(tex: str, options: dict[str, Any]) -> str:
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(html.escape(tex))


MARKDOWN = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
MARKDOWN.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_math)


class _SiteFromSlides(Site):
    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.address = ".."

    def link(self, target: str, page: str) -> tuple[str, str]:
        address, title = super().link(target, page)
        path = posixpath.splitext(address.removeprefix("../").partition("#")[0])[0]
        exists = any((self._book.root / f"{path}{kind}").is_file() for kind in (".md", ".ipynb"))
        if address.startswith("../") and not exists:
            raise ValueError(f"the link to {target} leads nowhere")
        return address, title


class Material:
    def __init__(self, book: Book, executed: Mapping[str, NotebookNode]) -> None:
        self._book, self._executed, self._site = book, executed, _SiteFromSlides(book)
        self._config = read_yaml(book.root / "_config.yml").get("sphinx", {}).get("config", {})
        self._quoted = {k: v for run in executed.values() for k, v in quoted_in(run).items()}
        self._statements = {
            box["label"]: (box[0], name)
            for name, run in executed.items()
            for cell in run.cells
            for box in _STATEMENT.finditer(cell.source)
        }
        records = (record for run in executed.values() for record in notebooks.records(run))
        self._claims = {r["claim"]["id"]: r["claim"] for r in records if r["kind"] == "claim"}
        self.examples: set[str] = set()  # The live ones that some slide shows.

    def take(self, kind: str, reference: str) -> str:
        takers = (self.statement, self.verdict, self.figure, self.check, self.source, self.live)
        kinds = {taker.__name__: taker for taker in takers}
        if kind not in kinds:
            raise ValueError(f"{{{kind}}} is not one of: {', '.join(kinds)}")
        return kinds[kind](reference)

    def prose(self, text: str, page: str = _DECK) -> str:
        for key in _QUOTED.findall(text):
            if key not in self._quoted:
                raise ValueError(f"no notebook quotes a number as {key}")
        return MARKDOWN.render(plain_markdown(text, page, self._site, self._quoted))

    def statement(self, label: str) -> str:
        if label not in self._statements:
            raise ValueError(f"no statement has the label {label}")
        return self.prose(*self._statements[label])

    def verdict(self, ids: str) -> str:
        """One claim with its parts, or several without."""
        rows, refuted = [], set()
        for id in ids.split():
            if not (claim := self._claims.get(id)):
                raise ValueError(f"no claim has the id {id}")
            rows.append(_judged(claim, f"<b>{as_html(claim['title'])}.</b> "))
            if id == ids:
                rows += [_judged(part, kind="part") for part in claim["parts"]]
                rows.append(f'<p class="part"><i>{PROOFS[claim["proof"]]}</i></p>')
            if grounds := cards.grounds_in_words(claim):
                rows.append(f'<p class="part grounds">{grounds}</p>')
            if claim["verdict"] == "false":
                refuted.add(id.partition("/")[0])
        caveats = self._config.get("schedbook_caveats", {}).items()
        rows += [f'<p class="caveat">{as_html(text)}</p>' for by, text in caveats if by in refuted]
        return f'<div class="verdict">{"".join(rows)}</div>'

    def figure(self, reference: str) -> str:
        record = self._record("figure", reference, lambda record: record["caption"])
        still = f'<img src="{address_of(record["svg"])}" alt="{html.escape(record["alt"])}">'
        width, height = map(float, _SIZE.findall(record["svg"])[0])
        return (
            f'<figure class="{"tall" if width < 1.6 * height else "wide"}">'
            f"{record.get('slider', still)}"
            f"<figcaption>{as_html(record['caption'])}</figcaption></figure>"
        )

    def check(self, reference: str) -> str:
        record = self._record("check", reference, lambda record: record["check"]["name"])
        return cards.check_html(record["check"])

    def source(self, names: str) -> str:
        try:
            found = [pkgutil.resolve_name(f"schedbook.{name}") for name in names.split()]
            code = "\n".join(map(inspect.getsource, found))
        except (AttributeError, ImportError, TypeError) as error:
            raise ValueError(f"the library has no source for {names}: {error}") from None
        return highlight(code, PythonLexer(), HtmlFormatter(noclasses=True, nobackground=True))

    def live(self, name: str) -> str:
        if not (self._book.root / "book" / "live" / f"{name}.py").is_file():
            raise ValueError(f"there is no live example book/live/{name}.py")
        self.examples.add(name)
        # In a frame of its own, since the editor loses its cursor on a scaled slide.
        return f'<iframe title="Live example" src="{example_page(name)}"></iframe>'

    def _record(self, kind: str, reference: str, text_of: Callable[[Record], str]) -> Record:
        page, _, words = (piece.strip() for piece in reference.partition(":"))
        if (run := self._executed.get(f"notebooks/{page}.ipynb")) is None:
            raise ValueError(f"the book has no page notebooks/{page}.ipynb")
        records = [record for record in notebooks.records(run) if record["kind"] == kind]
        matches = [record for record in records if words in text_of(record)]
        if len(matches) != 1:
            choices = " | ".join(text_of(record) for record in matches or records) or "none"
            raise ValueError(
                f'{len(matches)} {kind}s of {page} match "{words}", and just one must. '
                f"Choose from: {choices}"
            )
        return matches[0]


def example_page(name: str) -> str:
    return f"live-{name.replace('/', '-')}.html"


def _judged(claim: Record, lead: str = "", kind: str = "claim") -> str:
    badge = cards.verdict_badge(claim["verdict"])
    return f'<p class="{kind}">{badge} {lead}{as_html(claim["statement"])}</p>'
