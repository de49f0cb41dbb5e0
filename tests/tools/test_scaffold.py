from pathlib import Path

import pytest

from schedbook_tools import scaffold
from schedbook_tools.book import Book
from tests.tools.tiny_book import PAGE, ROOT, command, files_in


def test_init_writes_the_whole_book(tmp_path):
    scaffold.init(tmp_path)
    assert Book(tmp_path).notebooks() == Book(ROOT).notebooks()
    # Editors and other tools leave hidden files in a checkout.
    sources = files_in(ROOT / "book").items()
    shown = {path: text for path, text in sources if "/." not in f"/{path.as_posix()}"}
    assert files_in(tmp_path / "book") == shown
    for name in (".github/workflows/pages.yml", "environment.yml", "lib/schedbook/py.typed"):
        assert (tmp_path / name).read_bytes() == (ROOT / name).read_bytes()


def test_init_leaves_a_repositorys_own_readme(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    scaffold.init(tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.parametrize("taken", ["notebooks/rewards/lemmas.ipynb", "profiles"])
def test_init_writes_nothing_if_anything_is_in_the_way(tmp_path, taken):
    (tmp_path / taken).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / taken).write_text("mine")
    with pytest.raises(ValueError, match="already exists"):
        scaffold.init(tmp_path)
    assert list(files_in(tmp_path).values()) == [b"mine"]


def test_a_new_page_has_a_check_that_passes_and_a_control_that_fails(book):
    assert command(book, "schedbook", "new", "urgency").returncode == 0
    assert "already exists" in command(book, "schedbook", "new", "mine/urgency").stderr
    assert "small letters" in command(book, "schedbook", "new", "../up").stderr
    run = command(book, "schedbook", "run", "notebooks/mine/urgency.ipynb")
    assert "[check passes]" in run.stdout
    assert "[control fails, as it must]" in run.stdout


def test_a_new_part_builds_and_reaches_the_summaries_and_its_deck_previews(book):
    contents = book / "_toc.yml"
    contents.write_text(
        "format: jb-book\nroot: book/home\n# Mine.\nparts:\n"
        f"- caption: Toys\n  chapters:\n  - file: {PAGE}"
    )
    new = ["schedbook", "new", "choices/theorem-1", "--part", "Two choices"]
    assert command(book, *new).returncode == 0
    before = files_in(book)
    assert "already exists" in command(book, *new).stderr
    assert files_in(book) == before
    assert "# Mine." in contents.read_text()
    assert Book(book).listed_claims()["choices/theorem-1"] in Book(book).notebooks()

    run = command(book, "schedbook", "build")
    assert run.returncode == 0, run.stderr
    home = (book / "_build/html/book/home.html").read_text("utf-8")
    assert "saves more customers than FCFS" in home
    assert (book / "_build/html/slides/choices.html").is_file()

    run = command(book, "schedbook", "preview", "book/slides/choices.md")
    assert run.returncode == 0, run.stderr
    deck = Path(run.stdout.splitlines()[-1].removeprefix("The preview is at "))
    assert deck.read_text("utf-8").count("<section") == 4
