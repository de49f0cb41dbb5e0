"""The book as it stands on disk, whatever its checks say. A page is rendered when asked for."""

import threading
import time
from pathlib import Path

from nbformat import NotebookNode

from schedbook_tools import build, notebooks, slides
from schedbook_tools.book import Book
from schedbook_tools.site import staging
from schedbook_tools.watch.renderer import Renderer

_READY = "The draft is up to date. The links of a page or a deck are checked when you open it."


class Draft:
    """`version` changes when open pages should reload, and `notices` are shown on all of them."""

    def __init__(self, book: Book) -> None:
        self.book, self.site = book, book.output / "watch" / "_build" / "html"
        self.version, self.notices = time.time(), ["Starting, which can take minutes at first."]
        self.renderer: Renderer | None = None
        self._lock = threading.Lock()
        self._inputs: dict[str, list[bytes]] = {}
        self._executed: dict[str, NotebookNode] = {}
        self._staged: dict[str, bytes] = {}
        self._objections: dict[str, list[str]] = {}

    def update(self) -> None:
        """Catch up with the sources. Nothing that an author saves may end the watch."""
        try:
            self._execute()
            with self._lock:
                files = staging.files_of(self.book, {}) | self._staged
                if self.renderer:
                    changed = staging.write(files, self.renderer.staged)
                else:
                    self.renderer, changed = Renderer(files, self.book.output / "watch"), [*files]
            problems = self.book.unplaced_claims()
        except Exception as error:
            changed, problems = [], [str(error)]
        notices = problems + [line for lines in self._objections.values() for line in lines]
        if changed or notices != self.notices:
            print("\n".join(notices) or _READY, flush=True)
        self.version, self.notices = time.time() if changed else self.version, notices

    def render(self, page: str) -> list[str]:
        """Write a page or a deck afresh, such as ``book/method``. Return what is wrong with it."""
        with self._lock:
            try:
                if (deck := self.book.root / "book" / f"{page}.md").match("book/slides/*.md"):
                    decks = [deck] if deck.is_file() else []
                    return slides.write(self.book, self._executed, self.site, decks)
                return self.renderer.write(page) if self.renderer else []
            except Exception as error:
                return [str(error)]

    def write_downloads(self) -> None:
        with self._lock:
            if self.renderer:
                self.renderer.write_downloads()

    def _execute(self) -> None:
        inputs = {name: self._inputs_of(name) for name in self.book.notebooks()}
        names = [name for name in inputs if inputs[name] != self._inputs.get(name)]
        if not names:
            return
        if self.renderer:
            self.notices = [f"Updating {', '.join(names)}"]
        executions, objections = build.judged(self.book, names, build.Settings())
        self._objections |= objections
        for name, run in executions.items():
            # The notice says what papermill's banners would.
            cells = run.notebook.cells
            cells[:] = [c for c in cells if not notebooks.has_tag(c, "papermill-error-cell-tag")]
            self._inputs[name], self._staged[name] = inputs[name], staging.as_staged(run.notebook)
            self._executed = self._executed | {name: run.notebook}

    def _inputs_of(self, name: str) -> list[bytes]:
        notebook = self.book.root / name
        paths = [notebook, *sorted(notebook.parent.rglob("*.py")), self.book.claims_file]
        return [*map(Path.read_bytes, paths), repr(self.book.profile("quick", name)).encode()]
