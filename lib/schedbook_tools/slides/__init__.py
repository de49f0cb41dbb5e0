"""The decks in ``book/slides``, written as reveal.js pages of the site."""

import html
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Template

from nbformat import NotebookNode

from schedbook_tools.book import Book
from schedbook_tools.site.live.directive import code_of
from schedbook_tools.site.npm import Package
from schedbook_tools.slides import decks
from schedbook_tools.slides.material import MARKDOWN, Material, example_page

REVEAL = Package(
    "reveal.js",
    "5.2.1",
    "sha512-r7//6mIM5p34hFiDMvYfXgyjXqGRta+/psd9YtytsgRlrpRzFv4RbH76TXd2qD+7ZPZEbpBDhdRhJaFgfQ7zNQ==",
)

_REVEAL_FILES = ["dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js", "LICENSE"]
_REVEAL_LINKS = """<link rel="stylesheet" href="reveal/dist/reveal.css" media="screen">
<script src="reveal/dist/reveal.js"></script>
<script src="reveal/plugin/notes/notes.js"></script>"""
_HERE = Path(__file__).parent
_PAUSE = re.compile(r"^\. \. \. *$", re.MULTILINE)
_QUESTION = re.compile(r"<p>(?=.*\?</p>)")
_REFERENCE = re.compile(r"^\{(\w+)\} +(.*\S) *$", re.MULTILINE)


def write(
    book: Book, executed: Mapping[str, NotebookNode], site: Path, only: list[Path] | None = None
) -> list[str]:
    """Write each deck into ``site/slides``. Return what went wrong, one line each."""
    if not (paths := sorted(book.root.glob("book/slides/*.md")) if only is None else only):
        return []
    folder, material, problems = site / "slides", Material(book, executed), list[str]()
    shutil.copytree(_HERE / "static", folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    reveal = _REVEAL_LINKS if REVEAL.copy(_REVEAL_FILES, folder / "reveal") else ""
    for path in paths:
        try:
            slides = decks.read(path)
            title, sections = html.escape(slides[0].title), "\n".join(_sections(slides, material))
        except ValueError as error:
            problems.append(f"{book.name_of(path)}: {error}")
        else:
            _fill("deck", folder / f"{path.stem}.html", title=title, slides=sections, reveal=reveal)
    for name in material.examples:
        code = code_of(book.root / "book" / "live" / f"{name}.py")
        _fill("example", folder / example_page(name), code=html.escape(code))
    return problems


def notebooks_behind(book: Book, deck: Path) -> list[str]:
    """The pages of each part that a deck names, as every id, label and quoted number does."""
    text = " ".join(f"{slide.body} {slide.notes}" for slide in decks.read(deck))
    references = set(re.findall(r"\{[\w:]+\}[ `]+([\w/-]+)", text))
    parts = {name: Path(name).parent.name for name in book.notebooks()}
    return [name for name, part in parts.items() if any(r.startswith(part) for r in references)]


def _sections(slides: list[decks.Slide], material: Material) -> Iterator[str]:
    clock = 0
    for slide in slides:
        try:
            first, *later = (_step(text, material) for text in _PAUSE.split(slide.body))
            notes = material.prose(slide.notes)
        except ValueError as error:
            raise ValueError(f'"{slide.title}": {error}') from None
        steps = "".join(f'<div class="fragment">{step}</div>' for step in later)
        yield (
            f'<section data-timing="{60 * slide.minutes}"><div class="sheet">'
            f'<h2>{MARKDOWN.renderInline(slide.title)}</h2><div class="body">{first}{steps}</div>'
            f'</div><aside class="notes"><p><b>Minutes {clock} to {clock + slide.minutes}.</b></p>'
            f"{notes}</aside></section>"
        )
        clock += slide.minutes


def _step(text: str, material: Material) -> str:
    opening, *pieces = _REFERENCE.split(text)
    triples = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    step = material.prose(opening) + "".join(
        material.take(kind, reference) + material.prose(after) for kind, reference, after in triples
    )
    return _QUESTION.sub('<p class="question">', step)


def _fill(template: str, path: Path, **fields: str) -> None:
    page = Template((_HERE / f"{template}.html").read_text("utf-8"))
    path.write_text(page.substitute(fields), "utf-8")
