"""The built site, served on loopback to real browsers that can reach nothing else.

Both show their scrollbars, as they do on Windows and Linux.
"""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.site import firefox
from tests.site.pages import DESKTOP, SITE


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")  # So that scripts are compiled once.
        super().end_headers()


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="package")
def site():
    require((SITE / "claims.json").exists(), "the site is not built: run `make book` first")
    return SITE


@pytest.fixture(scope="package")
def origin(site):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/"
    server.shutdown()


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "the browser tests need chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=[
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                *("--disable-gpu", "--disable-software-rasterizer"),  # Emulating one costs time.
            ],
            ignore_default_args=["--hide-scrollbars"],
        )


@pytest.fixture(scope="package")
def firefox_tab(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "the browser tests need firefox-esr on the PATH")
    with firefox.tab(program, tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


class Visitor:
    """One tab. An outside request, a failed one or an error in a script fails the test."""

    def __init__(self, browser, origin):
        self.origin, self.faults = origin, []
        self.context = browser.new_context()
        self.context.set_default_timeout(120_000)
        self.context.on("request", self.note_request)
        self.context.on("response", self.note_response)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(f"{self.page.url}: {error}"))

    def note_request(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.origin):
            self.faults.append(f"outside request: {request.url}")

    def note_response(self, response):
        if response.status >= 400 and not response.url.endswith("favicon.ico"):
            self.faults.append(f"{response.status}: {response.url}")

    def __call__(self, path, size=DESKTOP):
        """Open a page, and wait until its math is set."""
        self.page.evaluate("document.body.style.display = 'none'")  # Or it is laid out again.
        self.page.set_viewport_size(size)
        self.page.goto(self.origin + path)
        self.page.evaluate("() => window.MathJax.startup.promise")
        return self.page

    def check(self):
        faults, self.faults = self.faults, []
        assert faults == []


@pytest.fixture(scope="package")
def regular(browser, origin):
    return Visitor(browser, origin)


@pytest.fixture
def visit(regular):
    """The tests share a tab, since a new one costs more than most pages do."""
    yield regular
    regular.check()


@pytest.fixture
def first_visit(browser, origin):
    """A browser with no past, for a test that changes its storage, its clock or its network."""
    visitor = Visitor(browser, origin)
    yield visitor
    visitor.context.close()
    visitor.check()
