import io
import json

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from schedbook_tools.site import npm
from schedbook_tools.site.live import assets
from tests.tools.tiny_book import ROOT

EXAMPLE = (ROOT / "book/live/mapreduce/playground.py").read_text("utf-8")
CONFIG = """
from schedbook_tools.site.live import connect as setup
extensions = ["myst_parser"]
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Build a page with one example, on a machine with no npm. Return the warnings."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(npm, "user_cache_path", lambda _: tmp_path / "cache")

    def run(code=EXAMPLE, builder="html", page="```{live} toy\n```", **settings):
        if code:
            (tmp_path / "book/live").mkdir(parents=True)
            (tmp_path / "book/live/toy.py").write_text(code)
        (tmp_path / "conf.py").write_text(CONFIG)
        (tmp_path / "index.md").write_text(f"# Toy\n\n{page}\n")
        folders, warnings = (
            (tmp_path, tmp_path, tmp_path / "out", tmp_path / "trees"),
            io.StringIO(),
        )
        with docutils_namespace():
            Sphinx(*folders, builder, settings, status=None, warning=warnings).build()
        return warnings.getvalue()

    return run


@pytest.mark.parametrize("chosen", [{}, {"live_pyodide_url": "https://a.example/pyodide"}])
def test_without_npm_the_page_takes_python_from_the_setting(build, tmp_path, chosen):
    assert build(**chosen) == ""
    written = (tmp_path / "out/_static/live/settings.js").read_text()
    address = "https://a.example/pyodide/" if chosen else assets.PYODIDE_URL
    assert json.loads(written.partition("=")[2].strip(";\n")) == {"pyodide": address, "editor": []}
    page = (tmp_path / "out/index.html").read_text("utf-8")
    assert 'id="live-toy"' in page and "live/live.js" in page and page.count("image/svg+xml") == 2


def test_a_book_with_no_example_gets_none_of_the_files(build, tmp_path):
    assert build(None, page="Only prose.") == ""
    assert not (tmp_path / "out/_static/live").exists()


def test_print_has_the_code_and_the_still(build, tmp_path):
    build(builder="latex")
    text = next(tmp_path.glob("out/*.tex")).read_text("utf-8")
    assert "The oldest job goes first" in text and "and the least is 11" in text
    assert text.count(r"\sphinxincludegraphics[width=0.470\linewidth]") == 2


def test_a_broken_example_is_reported_with_its_line(build):
    assert "book/live/toy.py failed. Line 4. NameError" in build("x = 1\n\n\ny")


def test_a_missing_example_is_reported(build):
    assert "no live example book/live/other.py" in build(page="```{live} other\n```")
