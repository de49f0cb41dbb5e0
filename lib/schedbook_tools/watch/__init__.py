"""`schedbook serve --watch`: a draft of the site that follows the sources as they are saved."""

import logging
import os
import threading
from contextlib import suppress
from pathlib import Path

import watchfiles
from filelock import FileLock, Timeout

from schedbook_tools import serving
from schedbook_tools.book import PACKAGES, Book

logging.disable(logging.INFO)  # A theme would have the libraries log every step.


def watch(book: Book, port: int) -> None:
    """Serve the draft, and restart when the library, the contents or the settings change."""
    with serving.on_loopback(port) as trial:
        port = trial.server_port
    folders = {path.parent for package in PACKAGES for path in package.rglob("*.py")}

    def needs_restart(_: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        is_library = path.suffix == ".py" and path.parent in folders
        return is_library or path.name in ("_toc.yml", "_config.yml")

    os.environ["PYTHONUTF8"] = "1"
    try:
        with FileLock(book.output / "watch.lock", timeout=0):
            watchfiles.run_process(
                book.root,
                *folders,
                target=_follow,
                args=(book, port),
                watch_filter=needs_restart,
                recursive=False,
            )
    except Timeout:
        raise ValueError("another `schedbook serve --watch` is following this book") from None


def _follow(book: Book, port: int) -> None:
    from schedbook_tools.watch.draft import Draft
    from schedbook_tools.watch.handler import handler_of

    draft = Draft(book)
    server = serving.on_loopback(port, handler_of(draft))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"The draft is at http://127.0.0.1:{port}/ until you press Ctrl-C.", flush=True)
    folders = [book.root / name for name in ("book", "notebooks", "profiles")]
    # The first turn comes by a timeout, once the watcher would notice a save made during it.
    turns = watchfiles.watch(*filter(Path.is_dir, folders), rust_timeout=200, yield_on_timeout=True)
    with suppress(KeyboardInterrupt):
        for turn, changes in enumerate(turns):
            if changes or not turn:
                draft.update()
