"""The few statements of a page that some later code depends on."""

import ast
import symtable
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

_IMPORTS = ast.Import, ast.ImportFrom
_DEFINITIONS = ast.FunctionDef, ast.ClassDef


class _Statement(NamedTuple):
    text: str
    node: ast.stmt
    binds: set[str]
    changes: set[str]
    uses: set[str]


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12, symtable lists a comprehension's variables among those around it."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.ListComp(item, loops) | ast.SetComp(item, loops):
                return ast.GeneratorExp(item, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value], ast.Load()), loops)
        return node


def needed(cells: Sequence[str], names: Iterable[str]) -> str:
    """The statements of the `cells` that give these `names` their last values, in order."""
    statements = [statement for cell in cells for statement in _statements(cell)]
    end = len(statements)
    imported = {name for s in statements if isinstance(s.node, _IMPORTS) for name in s.binds}
    pending, seen, kept = {(name, end) for name in names}, set(), set()
    while pending:
        seen.add(wanted := pending.pop())
        name, place = wanted
        for index in reversed(range(place)):
            _, node, binds, changes, uses = statements[index]
            if name in binds or name in changes - imported:
                kept.add(index)
                # A function reads a global when it is called, which may be much later.
                when = {index, end} if isinstance(node, _DEFINITIONS) else {index}
                pending |= {(used, moment) for used in uses for moment in when} - seen
            if name in binds:
                break
    chosen = [statements[index] for index in sorted(kept)]
    imports = dict.fromkeys(s.text for s in chosen if isinstance(s.node, _IMPORTS))
    rest = [s.text for s in chosen if not isinstance(s.node, _IMPORTS)]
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


def as_python(cell: str) -> str:
    return TransformerManager().transform_cell(cell)


def _statements(cell: str) -> Iterator[_Statement]:
    lines = as_python(cell).splitlines()
    for node in ast.parse("\n".join(lines)).body:
        if isinstance(node, _IMPORTS):
            for alias in node.names.copy():
                node.names = [alias]
                name = (alias.asname or alias.name).partition(".")[0]
                yield _Statement(ast.unparse(node), node, {name}, set(), set())
            continue
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : node.end_lineno])
        scoped = ast.unparse(_AsGenerators().visit(ast.parse(text)))
        table = symtable.symtable(scoped, "<cell>", "exec")
        binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
        uses = _globals_read(table)
        if not isinstance(node, _DEFINITIONS):
            # In a loop, a name that is set before it is read needs no earlier value.
            first_use = dict(reversed(list(_mentions(node))))
            uses = (uses - binds) | {name for name in binds if first_use.get(name) == "read"}
        yield _Statement(text, node, binds, set(_changed_in_place(node)), uses)


def _mentions(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that is read or set, in the order of execution."""
    parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
    match node:
        case ast.Name(name, context):
            yield name, "read" if isinstance(context, ast.Load) else "set"
        case ast.ExceptHandler(name=str(name)) | ast.alias(name) | ast.FunctionDef(name):
            yield name, "set"
        case ast.AugAssign(ast.Name(name)):
            yield name, "read"
        case ast.Assign(_, first) | ast.For(_, first) | ast.NamedExpr(_, first):
            parts = [first, *parts]
    for part in parts:
        yield from _mentions(part)


def _globals_read(table: symtable.SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(_globals_read, table.get_children()))


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """The x of each ``x[i] = ...``, ``x.a = ...`` and ``x.method(...)`` that stands alone."""
    for node in () if isinstance(statement, _DEFINITIONS) else ast.walk(statement):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update")))
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "add" | "add_edge" | "sort")))
                | ast.Subscript(ast.Name(name), _, ast.Store())
                | ast.Attribute(ast.Name(name), _, ast.Store())
            ):
                yield name
