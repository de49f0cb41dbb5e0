"""`make bench-build`: what an author waits for, by the clock, beside the first release.

Each commit is cloned and installed afresh, and gets an empty cache. It takes about half an hour.
"""

import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

RELEASE = "6e20006"
ROOT = Path(__file__).parents[1]
NOTEBOOK = "notebooks/deadlines/theorem-2.ipynb"

Edit = Callable[[str, str], str]


def in_notebook(text: str, word: str) -> str:
    notebook = json.loads(text)
    notebook["cells"][0]["source"] = "".join(notebook["cells"][0]["source"]) + f"\n\n{word}"
    return json.dumps(notebook)


# The file that is saved, how it is edited, and the page that is open.
WATCHED: dict[str, tuple[str, Edit, str]] = {
    "a page": ("book/method.md", "{}\n## {}\n".format, "book/method.html"),
    "a notebook's prose": (NOTEBOOK, in_notebook, NOTEBOOK.replace(".ipynb", ".html")),
    "a slide": ("book/slides/lecture-01.md", "{}{}\n".format, "slides/lecture-01.html"),
    "a live example": (
        "book/live/deadlines/theorem-3.py",
        "{}print('{}')\n".format,
        "notebooks/deadlines/theorem-3.html",
    ),
}


class Clone:
    def __init__(self, commit: str, folder: Path) -> None:
        self.root, self.schedbook = folder / "book", folder / "book/.venv/bin/schedbook"
        self.environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "CI": "true"}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        subprocess.run(["git", "clone", "--quiet", ROOT, self.root], check=True)
        uv = Path(sys.executable).with_name("uv")
        install = [uv, "pip", "install", "-q", "--compile-bytecode", "--python", ".venv"]
        for command in (
            ["git", "checkout", "--quiet", commit],
            [uv, "venv", "-q", "--python", sys.executable],
            [*install, "-r", "requirements.txt", "-e", "."],
            ["touch", ".venv/.installed"],
        ):
            subprocess.run(list(map(str, command)), cwd=self.root, check=True)

    def seconds(self, *command: str | Path) -> float:
        """A command that fails is reported with its output, and has no time."""
        started = time.monotonic()
        run = subprocess.run(command, cwd=self.root, env=self.environment, stdout=sys.stderr)
        return float("nan") if run.returncode else time.monotonic() - started

    def edit(self, name: str, edit: Edit, word: str) -> None:
        path = self.root / name
        path.write_text(edit(path.read_text("utf-8"), word), "utf-8")


def builds(clone: Clone) -> Iterator[tuple[str, float]]:
    yield "`schedbook build`, from nothing", clone.seconds(clone.schedbook, "build")
    yield "`make test`", clone.seconds("make", "test")
    waits = []
    for number in range(3):  # The tests have pushed the book's files out of memory.
        clone.edit(NOTEBOOK, in_notebook, f"Edit{number}")
        waits.append(clone.seconds(clone.schedbook, "build"))
    print("After each edit of one word:", waits, file=sys.stderr)
    yield "`schedbook build`, after an edit of one word", statistics.median(waits)
    for name in ("html", "stage"):
        shutil.rmtree(clone.root / "_build" / name)
    yield "`schedbook build`, rendering every page", clone.seconds(clone.schedbook, "build")


def watching(clone: Clone) -> Iterator[tuple[str, float]]:
    """From saving a file until the browser shows the new word: the median of five."""
    command = [str(clone.schedbook), "serve", "--watch", "--port", "0"]
    with (
        subprocess.Popen(
            command,
            cwd=clone.root,
            env=clone.environment,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as watch,
        sync_playwright() as playwright,
    ):
        try:
            assert watch.stdout
            address = re.findall(r"http://\S+", watch.stdout.readline())[0]
            next(line for line in watch.stdout if "up to date" in line)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            for what, (name, edit, path) in WATCHED.items():
                page.goto(address + path)
                waits = [_wait(clone, page, name, edit, f"Word{n}") for n in range(5)]
                yield f"`serve --watch`, after an edit to {what}", statistics.median(waits)
        finally:
            os.killpg(watch.pid, signal.SIGKILL)


def _wait(clone: Clone, page: Page, name: str, edit: Edit, word: str) -> float:
    page.wait_for_load_state()
    page.evaluate("() => MathJax.startup.promise")
    started = time.monotonic()
    clone.edit(name, edit, word)
    page.wait_for_function("word => document.body?.textContent.includes(word)", arg=word)
    return time.monotonic() - started


def main() -> None:
    head = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, text=True)
    with TemporaryDirectory() as folder:
        ours = Clone(head.strip(), Path(folder, "ours"))
        theirs = Clone(RELEASE, Path(folder, "release"))
        print(f"| Seconds for | {head.strip()} | {RELEASE} |\n|---|---|---|", flush=True)
        # They take turns, so that a busy spell slows both.
        for (name, now), (_, before) in zip(builds(ours), builds(theirs), strict=True):
            print(f"| {name} | {now:.1f} | {before:.1f} |", flush=True)
        for name, now in watching(ours):
            print(f"| {name} | {now:.1f} | |", flush=True)


if __name__ == "__main__":
    main()
