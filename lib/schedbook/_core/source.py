"""The fingerprint of the library's source, so that nothing cached outlives the code behind it."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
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
    modules = {_module_of(file): file for file in PACKAGE.rglob("*.py")}

    def files_of(names: Iterable[str]) -> Iterator[Path]:
        for name in names:
            while name and name not in modules:
                name = name.rpartition(".")[0]
            if name:
                yield modules[name]

    files: set[Path] = set()
    waiting = set(files_of(names))
    while waiting:
        files.add(file := waiting.pop())
        waiting |= set(files_of(names_imported_by(file.read_text("utf-8")))) - files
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
    for node in _statements(ast.parse(code)):
        if isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):  # `import a.b` gives access to all of `a`.
            paths = [alias.name.split(".") for alias in node.names]
            names |= {".".join(path[: n + 1]) for path in paths for n in range(len(path))}
    return frozenset(names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, but for expressions, which are most of the tree and hold no import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


@cache
def _module_of(file: Path) -> str:
    parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")
