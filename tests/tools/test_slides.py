import re
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from schedbook._core.display import RECORD_TYPE
from schedbook_tools import build, slides
from schedbook_tools.book import Book
from schedbook_tools.site.npm import Package
from schedbook_tools.slides import decks
from tests.tools.tiny_book import PAGE, ROOT, files_in

DECKS = sorted(ROOT.glob("book/slides/*.md"))
STATEMENT = "````{prf:theorem} 1 (A toy)\n:nonumber:\n:label: toy-sums\nAlways $a<b$.\n````"


def figure(caption):
    svg = f'<svg viewBox="0 0 400 200"><!-- {caption} --></svg>'
    return {"kind": "figure", "svg": svg, "caption": caption, "alt": "A line."}


def executed():
    claim = {"id": "toy/theorem-1", "title": "Theorem 1", "statement": "Sums add up."}
    claim |= {"verdict": "corrected", "proof": "gap", "parts": [], "rests_on": ["our proof"]}
    records = [figure("Sums, small"), figure("Sums, large"), {"kind": "claim", "claim": claim}]
    outputs = [new_output("display_data", {RECORD_TYPE: record}) for record in records]
    cells = [new_markdown_cell(STATEMENT), new_code_cell(outputs=outputs)]
    return {PAGE: new_notebook(cells=cells)}


def write_deck(book, body, notes="Notes: 5 min. Ask."):
    (book / "book/slides").mkdir(exist_ok=True)
    text = f"# A talk\n\nNotes: 2 min.\n\n## Sums\n\n{body}\n\n{notes}\n"
    (book / "book/slides/talk.md").write_text(text, "utf-8")


def problems(book):
    return slides.write(Book(book), executed(), book / "site")


def page(book, name="talk"):
    assert problems(book) == []
    return BeautifulSoup((book / f"site/slides/{name}.html").read_bytes(), "html.parser")


@pytest.fixture(autouse=True)
def without_npm(monkeypatch):
    monkeypatch.setattr(Package, "copy", lambda *_: False)


@pytest.mark.parametrize("path", DECKS, ids=lambda path: path.stem)
def test_a_decks_notes_fill_its_lecture(path):
    deck = decks.read(path)
    assert sum(slide.minutes for slide in deck) == 90
    assert all(slide.notes and slide.minutes > 0 for slide in deck)
    assert [slide.title for slide in deck if "$" in slide.notes] == []  # No MathJax for speakers.


def test_a_slide_takes_its_material_from_the_book(book):
    write_deck(
        book,
        "{statement} toy-sums\n\n. . .\n\n{figure} toy/theorem-1: large\n\n"
        "{verdict} toy/theorem-1\n\n{source} deadlines.plain.ste\n\nDo [](#toy-triple). <b>",
    )
    slide = page(book).select("section")[1]
    assert slide.blockquote.text.split() == ["Theorem", "1", "(A", "toy)", "Always", r"\(a<b\)."]
    later = slide.select_one(".fragment")
    assert b"Sums, large" in urlopen(later.img["src"]).read()
    assert "corrected Theorem 1. Sums add up." in later.select_one(".verdict").text
    assert "rests on our own proof" in later.select_one(".verdict .grounds").text
    assert later.pre.text.startswith("def ste(")
    assert later.a["href"] == "../notebooks/toy/theorem-1.html#toy-triple"
    assert "Do Triple it. <b>" in later.text
    assert slide["data-timing"] == "300"
    assert slide.aside.get_text(" ", strip=True) == "Minutes 2 to 7. Ask."


def test_a_borrowed_slide_has_its_own_timing(book):
    write_deck(book, "```python\n# One and one.\n```")
    short = "# Short\nNotes: 1 min.\n## Sums\n{slide} talk\nNotes: 3 min. Hurry."
    (book / "book/slides/short.md").write_text(short)
    slide = page(book, "short").select("section")[1]
    assert slide.pre.text == "# One and one.\n"
    assert slide.aside.get_text(" ", strip=True) == "Minutes 1 to 4. Ask. Hurry."


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{figure} toy/theorem-1: Sums", "2 figures of .* Sums, small . Sums, large"),
        ("{figure} toy/theorem-1: Products", '0 figures of toy/theorem-1 match "Products"'),
        ("{figure} toy/theorem-2: Sums", "no page notebooks/toy/theorem-2.ipynb"),
        ("{check} toy/theorem-1: Sums", "0 checks"),
        ("{statement} toy-products", "no statement has the label toy-products"),
        ("{verdict} toy/theorem-1 toy/theorem-2", "no claim has the id toy/theorem-2"),
        ("{source} deadlines.plain.best", "no source for deadlines.plain.best"),
        ("{live} toy/sums", "no live example book/live/toy/sums.py"),
        ("{slide} other", "other.md has no single slide"),
        ("{picture} toy/theorem-1: Sums", "not one of: statement"),
        ("It is {glue:text}`toy-sum`.", "no notebook quotes a number as toy-sum"),
        ("[](#toy-double)", "#toy-double leads nowhere"),
        ("[](../away.md)", "away.md leads nowhere"),
    ],
)
def test_a_bad_reference_is_refused(book, body, cause):
    write_deck(book, body)
    [problem] = problems(book)
    assert re.match(f'book/slides/talk.md: "Sums": .*{cause}', problem)


@pytest.mark.parametrize("notes", ["", "Notes: Ask.", "Notes: 1 min.\nNotes: 2 min."])
def test_a_slide_needs_one_timing(book, notes):
    write_deck(book, "One and one.", notes)
    [problem] = problems(book)
    assert '"Sums": a slide needs one timed note' in problem


def test_a_bad_deck_stops_the_build(book, monkeypatch):
    monkeypatch.setattr(build, "approved", lambda *_: executed())
    write_deck(book, "{statement} toy-products")
    with pytest.raises(build.Refused, match="toy-products"):
        build.build(Book(book), build.Settings())
    assert not (book / "_build/html").exists()


def test_without_npm_a_deck_asks_for_no_missing_file(book):
    write_deck(book, "One and one.")
    links = {tag.get("src") or tag["href"] for tag in page(book).select("script, link")}
    assert links == {"slides.css", "slides.js", "../_static/mathjax/tex-chtml.js"}


def test_a_book_without_decks_gets_no_slides(book):
    before = files_in(book)
    assert problems(book) == []
    assert files_in(book) == before
