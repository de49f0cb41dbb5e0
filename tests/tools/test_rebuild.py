"""A build that keeps Sphinx's state gives, byte for byte, the site of a build from nothing."""

import shutil
import subprocess

import pytest
import yaml

from tests.tools.tiny_book import CHECK, CONTROL, PAGE, command, files_in, make_book, write_page

CONTENTS = f"format: jb-book\nroot: book/home\nchapters:\n- file: {PAGE}\n- file: book/one\n"
ONE = "# One\n\nApples grow. See [](spot) and {cite}`panwar`.\n\n(spot)=\n## The spot\n\nPears.\n"
TWO = "# Two\n\nSee [](spot) and [](one.md).\n\n## Works\n\n```{bibliography}\n```\n"
WHOLE, EDITED = "Rendering the whole site", "Rendering the edited pages"


def built(book):
    run = command(book, "schedbook", "build")
    assert run.returncode == 0, run.stderr
    return run.stdout


def site_of(book):
    return files_in(book / "_build" / "html")


def assert_same_as_cold(book):
    kept = site_of(book)
    for name in ("html", "stage"):
        shutil.rmtree(book / "_build" / name)
    assert WHOLE in built(book)
    cold = site_of(book)
    assert kept.keys() == cold.keys()
    assert [name for name in cold if cold[name] != kept[name]] == []


@pytest.fixture(scope="module")
def _first_build(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("rebuilt") / "a book")
    (book / "_toc.yml").write_text(CONTENTS + "- file: book/two\n")
    (book / "book/references.bib").write_text(
        "@misc{panwar, author={Panwar}, year=1988, title={A}}"
    )
    (book / "book/one.md").write_text(ONE)
    (book / "book/two.md").write_text(TWO)
    built(book)
    return book, shutil.copytree(book, book.with_name("as built"))


@pytest.fixture
def book(_first_build):
    """Always in the same folder, since Sphinx's state is good for no other."""
    book, as_built = _first_build
    shutil.rmtree(book)
    return shutil.copytree(as_built, book)


def test_an_unchanged_book_is_left_alone(book):
    printed = built(book)
    assert "0 to execute" in printed
    assert "Rendering" not in printed


def test_edits_to_running_text_run_nothing_and_render_little(book):
    (book / "book/one.md").write_text(ONE.replace("Apples grow.", "Quinces *fall*.\n\n- Far"))
    write_page(book, CHECK, CONTROL, prose="Better prose, and $x^2$.")
    printed = built(book)
    assert "0 to execute" in printed
    assert EDITED in printed
    assert WHOLE not in printed
    assert b"Better prose" in (book / "_build/html/_sources" / PAGE).read_bytes()
    assert_same_as_cold(book)


def test_the_pages_of_source_code_survive_an_edit_and_follow_a_new_entry(book):
    config = yaml.safe_load((book / "_config.yml").read_text())
    config["sphinx"]["extra_extensions"] += ["sphinx.ext.autodoc", "sphinx.ext.viewcode"]
    (book / "_config.yml").write_text(yaml.safe_dump(config))
    entry = "\n```{{eval-rst}}\n.. autofunction:: schedbook.runs.{}\n```\n".format
    (book / "book/one.md").write_text(ONE + entry("seeds.whole_seed"))
    built(book)
    (book / "book/one.md").write_text(ONE.replace("Apples", "Figs") + entry("seeds.whole_seed"))
    assert WHOLE not in built(book)
    assert_same_as_cold(book)
    (book / "book/one.md").write_text(ONE + entry("workers.thread_limits"))
    built(book)
    pages = (book / "_build/html/_modules/schedbook/runs").iterdir()
    assert [page.name for page in pages] == ["workers.html"]


def test_a_book_long_enough_to_be_written_in_parallel(book):
    """Each page has a numbered box, whose number an edit elsewhere must leave as it is."""
    text = "# Page {0}\n\nWords.\n\n```{{exercise}}\n:label: task-{0}\nSee {{ref}}`task-0`.\n```\n"
    for number in range(20):
        (book / f"book/page-{number}.md").write_text(text.format(number))
    with (book / "_toc.yml").open("a") as contents:
        contents.writelines(f"- file: book/page-{number}\n" for number in range(20))
    built(book)
    (book / "book/page-7.md").write_text(text.format(7).replace("Words", "Other words"))
    assert WHOLE not in built(book)
    assert b"Exercise 9" in (book / "_build/html/book/page-7.html").read_bytes()
    assert_same_as_cold(book)


def test_a_citation_follows_the_commit_on_a_page_that_was_not_edited(book):
    def git(*words):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", *who, *words], cwd=book, text=True).strip()

    def cited():
        return (book / "_build/html/book/two.html").read_text("utf-8")

    (book / "book/two.md").write_text(TWO + "\n```{citation}\n```\n")
    (book / ".gitignore").write_text("_build\n")
    for words in (["init"], ["add", "."], ["commit", "-m", "Begin"]):
        git(*words)
    built(book)
    commit = git("rev-parse", "--short", "HEAD")
    assert f"commit {commit}." in cited()
    (book / "book/one.md").write_text(ONE.replace("Apples", "Figs"))
    assert WHOLE not in built(book)
    assert f"commit {commit}, edited." in cited()


def move_a_label(book):
    (book / "book/one.md").write_text(ONE.replace("(spot)=\n", ""))
    (book / "book/two.md").write_text(TWO.replace("## Works", "(spot)=\n## Works"))


def retitle_a_page(book):
    (book / "book/one.md").write_text(ONE.replace("# One", "# First"))


def drop_a_citation(book):
    (book / "book/one.md").write_text(ONE.replace(" and {cite}`panwar`", ""))


def rename_a_page(book):
    (book / "book/two.md").rename(book / "book/second.md")
    (book / "_toc.yml").write_text(CONTENTS + "- file: book/second\n")


def remove_a_page(book):
    (book / "book/two.md").unlink()
    (book / "_toc.yml").write_text(CONTENTS)
    drop_a_citation(book)


@pytest.mark.parametrize(
    "edit", [move_a_label, retitle_a_page, drop_a_citation, rename_a_page, remove_a_page]
)
def test_an_edit_that_reaches_other_pages(book, edit):
    before = site_of(book)
    edit(book)
    built(book)
    assert site_of(book) != before
    assert_same_as_cold(book)


def test_a_broken_link_is_refused_until_it_is_mended(book):
    before = site_of(book)
    (book / "book/one.md").write_text(ONE + "\nSee [](nowhere.md).\n")
    for more in ("", "\nAn edit to another page.\n"):
        (book / "book/two.md").write_text(TWO + more)
        run = command(book, "schedbook", "build")
        assert (run.returncode, "nowhere" in run.stderr) == (1, True)
    assert site_of(book) == before
    (book / "book/one.md").write_text(ONE)
    built(book)
    assert_same_as_cold(book)
