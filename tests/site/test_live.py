"""Live examples in a real browser. Python is slow to start, so one test does all that needs it."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.conftest import require
from tests.site.pages import PARTS, PHONE, ROOT

PAGE = "book/playgrounds/deadlines.html"
SLOW = 180_000
STALE = re.compile("sb-live-stale")


class Example:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".sb-live").first
        self.status = self.root.get_by_role("status")
        self.output = self.root.locator(".sb-live-output")
        self.status.wait_for()

    def button(self, name):
        return self.root.get_by_role("button", name=name)

    def enter(self, code):
        self.root.get_by_label("Python code").focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def run(self, code=None, status="Done."):
        if code:
            self.enter(code)
        self.button("Run").click()
        expect(self.status).to_contain_text(status, timeout=SLOW)

    def code(self):
        return self.root.locator(".CodeMirror").evaluate("box => box.CodeMirror.getValue()")

    def pictures(self):
        return self.output.locator("img").evaluate_all("images => images.map(i => i.src)")


@pytest.fixture
def with_npm(site):
    require((site / "_static/live/pyodide").is_dir(), "the site was built without npm")


def test_a_reader_runs_breaks_stops_and_resets(with_npm, first_visit):
    page = first_visit(PAGE)
    page.clock.install()
    example, workers = Example(page), page.workers
    assert workers == [] and not page.evaluate(
        "performance.getEntriesByType('resource').some(r => r.name.includes('pyodide'))"
    )
    still, score = example.pictures(), example.output.locator(".sb-live-score").inner_text()

    example.enter("def rule():\n    while True:\n        pass\nrule()")
    page.keyboard.press("Shift+Enter")
    expect(example.status).to_have_text("Running…", timeout=SLOW)
    example.button("Stop").click()
    expect(example.status).to_have_text("Stopped.")
    expect(example.button("Run")).to_be_focused()

    example.button("Reset").click()
    example.run()
    assert example.output.locator(".sb-live-score").first.inner_text() == score
    assert example.pictures()[:2] == still
    expect(example.output.locator(".sb-live-defeat")).to_contain_text("[(0, 0), (0, 2), (2, 1)]")

    example.run("print('<img src=x>')\nx = 1\nraise ValueError('<b>no</b>')", "at an error")
    expect(example.output).to_contain_text("Line 3. ValueError: <b>no</b>")
    expect(example.output).to_contain_text("<img src=x>")
    expect(example.output.locator("img, b")).to_have_count(0)
    expect(example.root.locator("div:has(> .sb-live-blamed)")).to_contain_text("raise")

    example.run("import numpy", "at an error")
    expect(example.output).to_contain_text("only Python's standard library")

    # A Run in the middle of a run takes its turn in the same Python.
    example.run("import math, time\nmath.mark = 1\ntime.sleep(2)\nprint('first')", "Running…")
    example.run("import math\nprint('second', math.mark)")
    expect(example.output).to_have_text("second 1")

    for part in PARTS:
        example.run((ROOT / f"book/live/{part}/playground.py").read_text("utf-8"))
        expect(example.output.locator(".sb-live-error")).to_have_count(0)
        assert len(example.pictures()) >= 2

    example.run("while True: pass", "Running…")
    expect(example.output).to_have_class(STALE)
    page.clock.fast_forward(11_000)
    expect(example.status).to_contain_text("press Stop")
    page.clock.fast_forward(60_000)
    expect(example.status).to_contain_text("Look for a loop that never ends")
    expect(example.output).to_have_class(STALE)

    example.button("Reset").click()
    assert example.pictures() == still


def test_an_edit_outlives_the_page_until_it_is_reset(with_npm, first_visit, origin):
    page = first_visit(PAGE)
    example = Example(page)
    original, editor = example.code(), example.root.locator(".CodeMirror")
    example.enter("mine = 1")
    expect(example.output).to_have_class(STALE)
    page.reload()
    expect(editor).to_contain_text("mine = 1", timeout=SLOW)
    page.goto(origin + "_static/live/live.css")
    page.go_back()
    expect(editor).to_contain_text("mine = 1", timeout=SLOW)
    expect(example.output).to_have_class(STALE)
    expect(page.locator(".sb-live").nth(1)).not_to_contain_text("mine = 1")

    example.button("Reset").click()
    expect(example.output).not_to_have_class(STALE)
    page.reload()
    assert Example(page).code() == original


def test_a_failed_download_says_what_to_do(with_npm, first_visit):
    page = first_visit(PAGE)
    example = Example(page)
    for file in ["pyodide.asm.wasm", "python_stdlib.zip", "schedbook.zip"]:
        page.context.route(f"**/{file}", lambda route: route.abort())
        example.run(status="Check your connection, and press Run again")
        page.context.unroute(f"**/{file}")
        example.button("Reset").click()


def test_tab_leads_out_of_the_editor_and_a_phone_holds_it_all(with_npm, visit):
    page = visit(PAGE, PHONE)
    example = Example(page)
    example.root.get_by_label("Python code").focus()
    page.keyboard.press("Tab")
    expect(example.button("Run")).to_be_focused()
    above, below = (image.bounding_box() for image in example.output.locator("img").all())
    assert below["y"] >= above["y"] + above["height"] and 280 < above["width"] < 375


def test_a_page_from_disk_says_how_to_serve_it(site, browser):
    with browser.new_page() as page:
        page.goto((site / PAGE).as_uri(), timeout=SLOW)
        example = Example(page)
        example.button("Run").click()
        expect(example.status).to_contain_text("schedbook serve")
        assert len(example.pictures()) == 2


def test_without_npm_the_editor_is_plain_and_a_dead_address_is_named(origin, browser):
    settings = f"window.schedbookLive = {{pyodide: '{origin}nowhere/', editor: []}}"
    with browser.new_page() as page:
        page.route("**/live/settings.js*", lambda route: route.fulfill(body=settings))
        page.goto(origin + PAGE, timeout=SLOW)
        example = Example(page)
        assert "def rule" in example.root.locator(".sb-live-editor > textarea").input_value()
        example.button("Run").click()
        expect(example.status).to_contain_text(f"loaded from {origin}nowhere/", timeout=SLOW)
