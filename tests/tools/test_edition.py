import ast
import re
import subprocess
import sys
import urllib.request
from threading import Thread

import nbformat
import pytest

from schedbook._core.source import PACKAGE
from schedbook_tools import notebooks, serving
from schedbook_tools.book import Book
from schedbook_tools.downloads import Site, first_cell, portable
from schedbook_tools.downloads.markdown import plain_markdown
from tests.tools.tiny_book import PAGE, ROOT

BOOK = Book(ROOT)
MYST = re.compile(r"```\{|:::|\{[a-z:]+\}`|^:|^\(\S+\)=|\]\((?!http)", re.MULTILINE)


@pytest.fixture(scope="module")
def site():
    return Site(BOOK)


@pytest.mark.parametrize("name", BOOK.notebooks())
def test_a_notebook_needs_neither_myst_nor_sphinx(site, name):
    edition = portable(notebooks.read(ROOT / name), name, site)
    nbformat.validate(edition)
    for cell in edition.cells:
        assert MYST.findall(cell.source) == [] or cell.cell_type == "code"
        assert not re.search(r"(import|from) (myst|sphinx|docutils)", cell.source)
        assert "glue:" not in cell.source
        if folded := cell.metadata.get("jupyter", {}).get("source_hidden"):
            assert re.fullmatch(r"# [\w ,']+", cell.source.partition("\n")[0])
        if notebooks.has_tag(cell, "parameters"):
            assert cell.source.startswith("# Parameters")
            assert not folded


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        (
            "{cite:t}`dalal-jordan`",
            "[Dalal and Jordan (2005)](https://a.example/book/references.html)",
        ),
        ("On {glue:text}`share` of lists", "On 12% of lists"),
        ("[](#toy-slip)", "[The slip](https://a.example/notebooks/toy/theorem-1.html#toy-slip)"),
        ("[](../../book/home.md)", "[Home](https://a.example/book/home.html)"),
        (
            "```{live} toy/theorem-1\n```",
            "> **Try it live.** [Edit and run this example on the site]"
            "(https://a.example/notebooks/toy/theorem-1.html#live-toy-theorem-1).",
        ),
        ("$[a](b)$ and `[a](b)`", "$[a](b)$ and `[a](b)`"),
        ("```python\n: x[0](y)\n```", "```python\n: x[0](y)\n```"),
        ("(here)=\nTerm\n: Its meaning.", "**Term**\n\nIts meaning."),
        (
            "````{prf:lemma} 2 (Ours)\n:label: x\n\nSo\n\n$$\na\n> b\n$$\n````",
            "> **Lemma 2 (Ours)**\n>\n> So\n>\n> $$a > b$$",
        ),
        ("```{exercise} It\n:label: toy-triple\nDo.\n```", "> **Exercise 1: It**\n>\n> Do."),
        (
            "```{solution} toy-triple\n:class: dropdown\n\nDone.\n```",
            "<details>\n<summary><b>Solution</b> (click to open)</summary>\n\nDone.\n\n</details>",
        ),
    ],
)
def test_myst_becomes_plain_markdown(book, monkeypatch, source, plain):
    monkeypatch.setenv("SCHEDBOOK_SITE", "https://a.example/")
    assert plain_markdown(source, PAGE, Site(Book(book)), {"share": "12%"}) == plain


def test_the_first_cell_asks_for_all_that_a_notebook_can_import():
    sources = PACKAGE.rglob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    outside = {name.split(".")[0] for name in names} - sys.stdlib_module_names
    come_with_others = {"IPython", "cycler", "pygments", "schedbook"}
    optional, asked = {"distributed", "openpyxl"}, first_cell.NEEDS.replace("z3-solver", "z3")
    assert outside - come_with_others - optional <= set(asked.split())


def test_the_first_cell_says_what_to_do_when_the_book_has_no_address():
    run = subprocess.run([sys.executable, "-I", "-S", first_cell.__file__], capture_output=True)
    assert b"Set LIBRARY in this cell" in run.stderr


def test_the_site_is_served_and_a_readers_copy_is_kept(tmp_path):
    site, lab = tmp_path / "html", tmp_path / "lab"
    with pytest.raises(ValueError, match="schedbook build"):
        serving.server(site, 0)
    (site / "_sources/notebooks").mkdir(parents=True)
    for name in ("index.html", "_sources/notebooks/a.ipynb", "_sources/notebooks/b.ipynb"):
        (site / name).write_text("built")
    with serving.server(site, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        with urllib.request.urlopen(f"http://127.0.0.1:{server.server_port}/") as page:
            assert page.read() == b"built"
        server.shutdown()
    lab.mkdir()
    (lab / "a.ipynb").write_text("mine")
    serving.copy_notebooks(site, lab)
    assert [path.read_text() for path in sorted(lab.iterdir())] == ["mine", "built"]
