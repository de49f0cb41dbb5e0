"""The fingerprint of the library's source, so that nothing cached outlives the code behind it."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from schedbook._core import IMPORTED_AT

PACKAGE = Path(__file__).parents[1]


def fingerprint(files: Iterable[Path]) -> str:
    """Hash the content of files, wherever they are installed."""
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:20]


def files_behind(names: Iterable[str]) -> set[Path]:
    """The library's files that define these dotted names, and all that those files import."""
    files: set[Path] = set()
    waiting = _files_of(names)
    while waiting:
        files.add(file := waiting.pop())
        waiting |= _files_of(names_imported_by(file.read_text("utf-8"))) - files
    return files


def edited_since_import(files: Iterable[Path]) -> bool:
    """If so, their fingerprint may not be that of the code which this process runs."""
    return any(file.stat().st_mtime > IMPORTED_AT for file in files)


@cache
def names_imported_by(code: str) -> frozenset[str]:
    """Every dotted name that `code` imports, from any package.

    >>> sorted(names_imported_by("import os.path; from schedbook import plots"))
    ['os', 'os.path', 'schedbook.plots']
    """
    names: set[str] = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):  # `import a.b` gives access to all of `a`.
            paths = [alias.name.split(".") for alias in node.names]
            names |= {".".join(path[: n + 1]) for path in paths for n in range(len(path))}
    return frozenset(names)


def _files_of(names: Iterable[str]) -> set[Path]:
    paths = (name.split(".") for name in names)
    return {_file_of(PACKAGE.joinpath(*path[1:])) for path in paths if path[0] == PACKAGE.name}


def _file_of(path: Path) -> Path:
    files = path / "__init__.py", path.with_suffix(".py")
    return next(filter(Path.is_file, files), None) or _file_of(path.parent)
