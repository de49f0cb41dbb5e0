"""`schedbook serve --watch`, followed in a browser as an author would."""

import os
import re
import signal
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.tools.tiny_book import (
    BIN,
    CHECK,
    CONTROL,
    PAGE,
    ROOT,
    files_in,
    make_book,
    unactivated,
    write_page,
)

LONG = "# Long\n\n" + "A line with $x^2$.\n\n$$\\frac{a}{b}$$\n\n" * 60 + "```{live} toy\n```\n"
DECK = "# A deck\n\nNotes: 1 min.\n\n## Second\n\nAn old word.\n\nNotes: 1 min.\n"
PATIENCE = {"timeout": 180_000}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("watched") / "a book")
    example = (ROOT / "book/live/mapreduce/playground.py").read_text("utf-8")
    files = {"book/long.md": LONG, "book/slides/talk.md": DECK, "book/live/toy.py": example}
    for name, text in (files | {"_build/html/index.html": "Approved"}).items():
        (book / name).parent.mkdir(parents=True, exist_ok=True)
        (book / name).write_text(text, "utf-8")
    append(book / "_toc.yml", "- file: book/long\n")
    return book


@pytest.fixture(scope="module")
def address(book):
    approved = files_in(book / "_build/html")
    with (book / "log").open("w") as log:
        watch = subprocess.Popen(
            [BIN / "schedbook", "serve", "--watch", "--port", "0"],
            cwd=book,
            env=unactivated(),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", watch.stdout.readline())[0]
        finally:
            os.killpg(watch.pid, signal.SIGINT)
            watch.communicate(timeout=60)
    assert files_in(book / "_build/html") == approved
    assert "Traceback" not in (book / "log").read_text()


@pytest.fixture
def page(browser, address):
    with browser.new_context() as context:
        yield context.new_page()


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def shows(page, selector, text):
    expect(page.locator(selector).first).to_contain_text(text, **PATIENCE)


def settle(page):
    page.wait_for_load_state(**PATIENCE)
    page.evaluate("() => MathJax.startup.promise")


def is_clear(page):
    page.wait_for_selector("#sb-notices[hidden]", state="attached", **PATIENCE)


def test_prose_and_a_live_example_arrive_where_the_reader_was(book, address, page):
    page.goto(f"{address}book/long.html", **PATIENCE)
    shows(page, "article", "A line with")
    settle(page)
    page.evaluate("scrollTo({top: 3000, behavior: 'instant'})")
    append(book / "book/long.md", "\n## A new heading\n")
    shows(page, "article", "A new heading")
    append(book / "book/live/toy.py", "print('A new output')\n")
    shows(page, ".sb-live-output", "A new output")
    settle(page)
    page.wait_for_function("scrollY === 3000")
    is_clear(page)


def test_a_slide_stays_on_screen(book, address, page):
    page.goto(f"{address}slides/talk.html#/1", **PATIENCE)
    shows(page, "body", "An old word")
    (book / "book/slides/talk.md").write_text(DECK.replace("An old", "A new"))
    shows(page, "body", "A new word")
    assert page.url.endswith("#/1")


def test_trouble_appears_in_the_page_as_text_and_the_watch_goes_on(book, address, page):
    page.goto(address + PAGE.replace(".ipynb", ".html"), **PATIENCE)
    write_page(book, CHECK.replace("2", "5"), CONTROL, prose="See [](nowhere.md).")
    shows(page, "#sb-notices", 'check "sums add up" came out fail')
    shows(page, "#sb-notices", "nowhere")
    write_page(book, "raise ValueError('<b>bold</b>')")
    shows(page, "#sb-notices", "raised ValueError: <b>bold</b>")
    shows(page, "article", "Traceback")
    assert "papermill" not in page.inner_text("article")
    (book / PAGE).write_text("{half a file")
    shows(page, "#sb-notices", "is not a Jupyter notebook")
    write_page(book, CHECK, CONTROL, prose="Mended.")
    shows(page, "article", "Mended.")
    is_clear(page)


def test_a_new_box_takes_its_number_and_the_download_follows(book, address, page):
    page.goto(f"{address}book/long.html", **PATIENCE)
    write_page(book, CHECK, CONTROL, prose="```{exercise}\n:label: toy-first\nThink.\n```")
    append(book / "book/long.md", "\n```{exercise} The last\n:label: toy-last\nRest.\n```\n")
    shows(page, "#toy-last", "Exercise 3")
    page.goto(address + PAGE.replace(".ipynb", ".html"), **PATIENCE)
    assert "> **Exercise 1**" in page.request.get(f"{address}_sources/{PAGE}").text()


def test_a_page_joins_the_contents_and_leaves_them(book, address, page):
    page.goto(f"{address}book/home.html", **PATIENCE)
    (book / "book/more.md").write_text("# One more page\n")
    append(book / "_toc.yml", "- file: book/more\n")
    shows(page, ".bd-docs-nav", "One more page")
    page.goto(f"{address}book/more.html", **PATIENCE)
    contents = book / "_toc.yml"
    contents.write_text(contents.read_text().replace("- file: book/more\n", ""))
    shows(page, "body", "This page is not ready")


def test_only_the_loopback_address_answers(address):
    """A server on every address would hold this port on a second loopback address too."""
    with socket.socket() as other:
        other.bind(("127.0.0.2", int(address.strip("/").rpartition(":")[2])))
