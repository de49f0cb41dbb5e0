"""Rendering executed notebooks with jupyter-book, away from the published site."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import yaml
from nbformat import NotebookNode

from schedbook._core.source import PACKAGE, fingerprint
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.execution.changed_notebooks import installed_versions
from schedbook_tools.execution.record import commit_of

STAMP = ".sources"


def stage(book: Book, executed: Mapping[str, NotebookNode], folder: Path) -> None:
    """Fill `folder` with a copy of the book in which the notebooks have already run."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(book.root / "book", folder / "book", copy_function=shutil.copyfile)
    shutil.copyfile(book.root / "_toc.yml", folder / "_toc.yml")
    config = book.config()
    config.setdefault("execute", {})["execute_notebooks"] = "off"
    config.setdefault("sphinx", {}).setdefault("config", {})["schedbook_judged"] = True
    (folder / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    for name, notebook in executed.items():
        for cell in notebooks.code_cells(notebook):
            cell.outputs = _without_messages(cell.outputs)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(notebooks.as_bytes(notebook))


def _without_messages(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop progress bars and notices, and join what they split. Warnings are judged by now."""
    kept: list[NotebookNode] = []
    for output in outputs:
        if kept and output.get("name") == kept[-1].get("name") == "stdout":
            kept[-1] = NotebookNode(output, text=kept[-1].text + output.text)
        elif output.get("name") != "stderr":
            kept.append(output)
    return kept


def digest(staged: Path) -> str:
    """A hash of all that shapes the site: the staged files, the code and the commit it cites."""
    packages = (PACKAGE, Path(__file__).parents[1])
    files = (path for package in packages for path in package.rglob("[!.]*.*"))
    code = fingerprint(path for path in files if path.is_file() and path.suffix != ".pyc")
    places = [
        os.environ.get(f"SCHEDBOOK_{name}") for name in ("SITE", "REPOSITORY", "LAUNCH_BRANCH")
    ]
    npm = bool(shutil.which("npm"))
    total = hashlib.sha256(
        repr((code, installed_versions(), places, npm, commit_of(staged))).encode()
    )
    for path in sorted(path for path in staged.rglob("*") if path.is_file()):
        total.update(path.relative_to(staged).as_posix().encode() + path.read_bytes())
    return total.hexdigest()


def render(staged: Path, builder: str = "html") -> list[str]:
    """Render into ``staged/_build``, with warnings as errors. Return what went wrong."""
    command = [sys.executable, "-X", "utf8", "-c", "from jupyter_book.cli.main import main; main()"]
    options = ["--builder", "custom", "--custom-builder", builder, "-W", "--keep-going", "-q"]
    run = subprocess.run(
        [*command, "build", str(staged), *options],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NO_COLOR": "1"},
    )
    if run.returncode == 0:
        return []
    log = run.stderr.replace(f"{staged}{os.sep}", "")
    warnings = [line for line in log.splitlines() if "WARNING" in line or "ERROR" in line]
    return warnings or [f"jupyter-book failed:\n{log}"]


def replace_folder(new: Path, site: Path) -> None:
    """Put `new` in the place of `site`. An interruption leaves one of them there, whole."""
    previous = site.with_name(f"{site.name}.previous")
    if site.exists():
        shutil.rmtree(previous, ignore_errors=True)
    try:
        if site.exists():
            site.rename(previous)
        new.rename(site)
    finally:
        if not site.exists() and previous.exists():
            previous.rename(site)
    shutil.rmtree(previous, ignore_errors=True)
