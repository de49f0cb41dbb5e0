"""Whether a notebook's results follow from its code alone, so that a run of it may be reused.

Code reaches a file, a database or the environment only through a name that it did not define: a
built-in, or something imported. So every such name must be on a list of those that only compute.
"""

import ast
import builtins
import hashlib
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from schedbook_tools import notebooks

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_ALLOWED = {
    *_LISTS["whole"].split(),
    *(f"{module}.{name}" for module, names in _LISTS["only"].items() for name in names.split()),
}
_GIVEN = {*vars(builtins), "get_ipython", "display", "In", "Out", "__builtins__"}


def way_out(source: NotebookNode, parameters: Mapping[str, Any], folder: Path | None) -> str | None:
    """Something by which a notebook might read outside itself, or None if there is nothing."""
    cells = (cell.source for cell in notebooks.code_cells(source))
    try:
        trees = [ast.parse(cell.replace("check_parameters(globals())", "pass")) for cell in cells]
    except SyntaxError:
        return "a magic, or other code that is not Python"
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imported = defaultdict(list)
    for name, meaning in _imports(nodes):
        imported[name].append(meaning)
        # Python looks in the notebook's folder first.
        own = (folder or Path()) / meaning.partition(".")[0]
        if own.with_name(f"{own.name}.py").exists() or (own / "__init__.py").exists():
            return f"your own module {own.name}"
    only_numbers = all(isinstance(value, int | float) for value in parameters.values())
    if only_numbers and digest(source) in _LISTS["exempt"].values():
        return None
    return next((name for name in _names_used(nodes, imported) if not _is_allowed(name)), None)


def digest(source: NotebookNode) -> str:
    """The hash of its code under which a notebook is exempt."""
    code = [cell.source for cell in notebooks.code_cells(source)]
    return hashlib.sha256(repr(code).encode()).hexdigest()[:20]


def _imports(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, and the dotted name of what it is bound to."""
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)


def _names_used(nodes: list[ast.AST], imported: Mapping[str, list[str]]) -> Iterator[str]:
    """In full, every name from outside: `np.linalg.solve` is "numpy.linalg.solve"."""
    # An import runs code, even if its name is never used.
    opened = (name for names in imported.values() for name in names)
    yield from (name for name in opened if name not in _LISTS["only"])
    attribute_of = {node.value: node for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            yield f"object.{node.attr}"
        elif isinstance(node, ast.Name):
            path, whole = "", attribute_of.get(node)
            while whole:
                path, whole = f"{path}.{whole.attr}", attribute_of.get(whole)
            yield from (meaning + path for meaning in imported.get(node.id, []))
            if node.id in _GIVEN:
                yield f"builtins.{node.id}"


def _is_allowed(name: str) -> bool:
    parts = name.split(".")
    return any(".".join(parts[:length]) in _ALLOWED for length in range(1, len(parts) + 1))
