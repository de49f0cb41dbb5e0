"""The built site, served on loopback to a real Chromium that can reach nothing else."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.site.pages import SITE


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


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
            executable_path=chromium, ignore_default_args=["--hide-scrollbars"]
        )


@pytest.fixture
def visit(origin, browser):
    """Open a page once its math is set. Any outside or failed request fails the test."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(120_000)

    def intercept(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def note_failure(response):
        if response.status >= 400 and not response.url.endswith("favicon.ico"):
            faults.append(f"{response.status}: {response.url}")

    context.route(lambda url: not url.startswith(origin), intercept)
    context.on("response", note_failure)

    def open_page(path, width=1400):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(origin + path)
        page.evaluate("() => window.MathJax.startup.promise")
        return page

    yield open_page
    context.close()
    assert faults == []
