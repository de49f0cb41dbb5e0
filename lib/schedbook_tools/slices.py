"""The few statements of a page that some later code depends on."""

import ast
import dis
from collections.abc import Iterator, Sequence
from functools import cache
from types import CodeType
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

_IMPORTS = ast.Import, ast.ImportFrom
_DEFINITIONS = ast.FunctionDef, ast.ClassDef
_CHANGING = {"append", "extend", "update", "add", "add_edge", "sort"}


class _Statement(NamedTuple):
    text: str
    node: ast.stmt
    uses: set[str]
    binds: set[str]
    changes: set[str]


def needed(cells: Sequence[str], names: set[str]) -> str:
    """The statements of the `cells` that give these `names` their last values, in order."""
    statements = [statement for cell in cells for statement in _statements(cell)]
    imported = {name for s in statements if isinstance(s.node, _IMPORTS) for name in s.binds}
    wanted, kept = names, list[_Statement]()
    for statement in reversed(statements):
        if wanted & (statement.binds | (statement.changes - imported)):
            kept.insert(0, statement)
            wanted = (wanted - statement.binds) | statement.uses
    # A function reads a global when it is called, which may be after the last cell.
    later = {name for s in kept if isinstance(s.node, _DEFINITIONS) for name in s.uses}
    if later - names:
        return needed(cells, names | later)
    imports = dict.fromkeys(s.text for s in kept if isinstance(s.node, _IMPORTS))
    rest = [s.text for s in kept if not isinstance(s.node, _IMPORTS)]
    return "\n\n".join(filter(None, ["\n".join(imports), *rest]))


def free_names(code: str) -> set[str]:
    """The names that code reads without having set them."""
    free, later, bound = set[str](), set[str](), set[str]()
    for statement in _statements(code):
        unset = later if isinstance(statement.node, _DEFINITIONS) else free
        unset |= statement.uses - bound
        bound |= statement.binds
    return free | (later - bound)


def bound_names(code: str) -> list[str]:
    """The variables that code assigns, in order."""
    assignments = (s.node for s in _statements(code) if isinstance(s.node, ast.Assign))
    targets = (node for a in assignments for target in a.targets for node in ast.walk(target))
    return list(dict.fromkeys(node.id for node in targets if isinstance(node, ast.Name)))


@cache  # A draw runs the same code again and again.
def as_python(cell: str) -> str:
    return TransformerManager().transform_cell(cell)


@cache  # The exercises of a page all follow the same cells.
def _statements(cell: str) -> list[_Statement]:
    lines, statements = as_python(cell).splitlines(), []
    for node in ast.parse("\n".join(lines)).body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        texts = ["\n".join(lines[first - 1 : node.end_lineno])]
        if isinstance(node, ast.Import):
            texts = [ast.unparse(ast.Import([name])) for name in node.names]
        elif isinstance(node, ast.ImportFrom):
            texts = [ast.unparse(ast.ImportFrom(node.module, [n], node.level)) for n in node.names]
        for text in texts:
            uses, binds = _globals(compile(text, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT))
            statements.append(_Statement(text, node, uses, binds, set(_changed_in_place(node))))
    return statements


def _globals(code: CodeType) -> tuple[set[str], set[str]]:
    """The globals that code reads before it sets them, and those that it sets.

    The compiler has already told them from locals, and put them in the order of execution.
    """
    uses, binds = set[str](), set[str]()
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            binds.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            uses |= {step.argval} - binds
        elif isinstance(step.argval, CodeType):  # A function, a class or a comprehension.
            uses |= _globals(step.argval)[0] - binds
    return uses - {"__name__", "__annotations__"}, binds


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """The x of each ``x[i] = ...``, ``x.a = ...`` and ``x.method(...)`` that stands alone."""
    for node in () if isinstance(statement, _DEFINITIONS) else ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in _CHANGING:
                yield name
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                yield name
            case ast.Attribute(ast.Name(name), _, ast.Store()):
                yield name
