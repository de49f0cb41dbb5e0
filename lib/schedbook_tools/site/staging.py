"""A copy of the book in which the notebooks have already run, for Sphinx to read."""

import glob
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from nbformat import NotebookNode

from schedbook._core.files import write_atomically
from schedbook_tools.book import Book


def files_of(book: Book, executed: Mapping[str, NotebookNode], **sphinx: Any) -> dict[str, bytes]:
    """The content of each file of the copy. Any keyword is one more setting for Sphinx."""
    config = book.config()
    config.setdefault("execute", {})["execute_notebooks"] = "off"
    settings = config.setdefault("sphinx", {}).setdefault("config", {})
    settings.update(sphinx, schedbook_judged=True)
    settings.setdefault("templates_path", [])  # Or the theme adds to Sphinx's default, each time.
    names = ["_toc.yml", *glob.glob("book/**", root_dir=book.root, recursive=True)]
    paths = [*(book.root / name for name in names), *book.root.glob("notebooks/**/*.py")]
    files = {p.relative_to(book.root).as_posix(): p.read_bytes() for p in paths if p.is_file()}
    files["_config.yml"] = yaml.safe_dump(config).encode()
    return files | {name: as_staged(notebook) for name, notebook in executed.items()}


def as_staged(notebook: NotebookNode) -> bytes:
    """JSON with a line for each cell, so that `without_text` need not parse it."""
    cells = [
        cell | {"outputs": _without_messages(cell.outputs)} if "outputs" in cell else cell
        for cell in notebook.cells
    ]
    lines = "\n,".join(json.dumps(cell, sort_keys=True) for cell in cells)
    rest = json.dumps({key: notebook[key] for key in notebook if key != "cells"}, sort_keys=True)
    return f'{{"cells": [\n {lines}\n], {rest[1:]}'.encode()


def without_text(name: str, content: bytes) -> bytes:
    """A staged file less its Markdown."""
    if name.endswith(".ipynb"):
        lines = (line[1:] for line in content.split(b"\n"))
        return b"".join(line for line in lines if not line.startswith(b'{"cell_type": "markdown"'))
    return b"" if name.endswith(".md") else content


def write(files: Mapping[str, bytes], folder: Path) -> list[str]:
    """Bring `folder` up to date, and name what changed. Sphinx goes by the files' dates."""
    present = (path for path in folder.glob("book/**/*") if path.is_file())
    gone = [name for path in present if (name := path.relative_to(folder).as_posix()) not in files]
    new = [name for name, content in files.items() if content_of(folder / name) != content]
    for name in gone:
        (folder / name).unlink()
    for name in new:
        write_atomically(folder / name, files[name])
    return gone + new


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _without_messages(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop progress bars and notices, and join what they split. Warnings are judged by now."""
    kept: list[NotebookNode] = []
    for output in outputs:
        if kept and output.get("name") == kept[-1].get("name") == "stdout":
            kept[-1] = NotebookNode(output, text=kept[-1].text + output.text)
        elif output.get("name") != "stderr":
            kept.append(output)
    return kept
