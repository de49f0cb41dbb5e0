import json

from bs4 import BeautifulSoup

from schedbook_tools import notebooks
from schedbook_tools.execution import record
from tests.tools.tiny_book import CHECK, CONTROL, PAGE, ROOT, command, write_page

LADDER = """from schedbook.evidence import Ladder
sizes = [1, 10, 100, 100 * size]
areas = Ladder("n", sizes, [n * n for n in sizes], quantity="Area")
claim.check("It is a square", areas.grows_as(2, share=0.1))
claim.control("It is a cube", areas.grows_as(3, share=0.1))"""
# The page names another part than the toy's, which must not go missing for that.
HOME = "# Home\n```{limits-overview}\n```\n```{limits} other\n```\n```{long-runs}\n```\n"


def built_home(book):
    run = command(book, "schedbook", "build")
    assert run.returncode == 0, run.stderr
    return BeautifulSoup((book / "_build/html/book/home.html").read_bytes(), "html.parser").article


def test_far_rungs_are_shown_until_their_code_changes(book):
    (book / "book/home.md").write_text(HOME)
    (book / "profiles/full/toy").mkdir(parents=True)
    (book / "profiles/full/toy/theorem-1.yaml").write_text("size: 5000\n")
    write_page(book, LADDER)
    assert command(book, "schedbook", "record").returncode == 0
    run = json.loads((book / "book/long-runs.json").read_text())["notebooks"][PAGE]
    assert [ladder["values"][-1] for ladder in run["ladders"].values()] == [500_000**2]
    assert run["seed"] == 1
    assert run["cpu_seconds"] > 0

    home = built_home(book)
    assert home.select(".sb-overview td")[-1].text == "500,000"
    assert "Recorded" in (book / "_build/html/book" / home.img["src"]).read_text("utf-8")

    write_page(book, LADDER.replace("n * n", "2 * n * n"))
    home = built_home(book)
    assert "500,000" not in home.text
    assert "left out: Toy, Theorem 1." in home.text

    (book / "book/long-runs.json").write_text('{"version": 1, "notebooks": {"a": {"ladders": {}}}}')
    assert "left out: book/long-runs.json is damaged" in built_home(book).text
    assert "is damaged" in command(book, "schedbook", "record").stderr


def test_the_code_behind_a_record_includes_own_modules_and_cells_with_magics(book):
    write_page(book, "from helper import area")
    (helper := (book / PAGE).with_name("helper.py")).write_text("area = 1")
    before = record.code_of(book / PAGE)
    helper.write_text("area = 2")
    assert record.code_of(book / PAGE) != before
    behind = notebooks.library_behind(["%%time\nfrom schedbook import balancing"])
    assert ROOT / "lib/schedbook/balancing/simulation.py" in behind


def test_a_long_run_that_fails_its_checks_is_not_recorded(book):
    (book / "profiles/full/toy").mkdir(parents=True)
    (book / "profiles/full/toy/theorem-1.yaml").write_text("size: 11\n")
    write_page(book, CHECK.replace("1 + 1 == 2", "size == 10"), CONTROL)
    run = command(book, "schedbook", "record")
    assert (run.returncode, "came out fail" in run.stderr) == (1, True)
    assert not (book / "book/long-runs.json").exists()
