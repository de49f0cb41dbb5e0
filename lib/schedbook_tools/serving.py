"""Showing the built site on this machine alone, and its notebooks in JupyterLab."""

import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from schedbook._core.files import write_atomically
from schedbook_tools.book import Book
from schedbook_tools.downloads.site import LOCAL_PORT


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


def server(site: Path, port: int) -> ThreadingHTTPServer:
    """A server for `site` on the loopback address, not yet started."""
    if not (site / "index.html").is_file():
        raise ValueError(f"there is no site in {site}: run `schedbook build` first")
    return on_loopback(port, partial(Quiet, directory=str(site)))


def on_loopback(port: int, handler: Callable[..., Quiet] = Quiet) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise ValueError(f"port {port} is not free ({error.strerror})") from None


def copy_notebooks(site: Path, folder: Path) -> None:
    """Copy out the site's notebooks. One that is there may hold a reader's work, and stays."""
    downloads = site / "_sources" / "notebooks"
    for path in downloads.rglob("*.ipynb"):
        if not (copy := folder / path.relative_to(downloads)).exists():
            write_atomically(copy, path.read_bytes())


def lab(book: Book, options: tuple[str, ...]) -> int:
    """Run JupyterLab on copies of the notebooks, and serve the site that their links lead to."""
    if find_spec("jupyterlab") is None:
        raise ValueError("JupyterLab is missing: install it with `pip install jupyterlab`")
    site, folder = book.output / "html", book.root / "lab"
    copy_notebooks(site, folder)
    try:
        threading.Thread(target=server(site, LOCAL_PORT).serve_forever, daemon=True).start()
    except ValueError as error:
        if not folder.exists():
            raise
        print(f"Links to the site may not work: {error}", file=sys.stderr)
    return subprocess.run([sys.executable, "-m", "jupyterlab", str(folder), *options]).returncode
