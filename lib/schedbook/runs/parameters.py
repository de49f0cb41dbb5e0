"""A notebook's parameters, which a command line can give only as text and numbers."""

import ast
import difflib
from collections.abc import Collection, Iterator
from typing import Any

_INJECTED = "# Parameters\n"  # how papermill heads the cell that it adds
_PAPERMILLS_OWN = {"PAPERMILL_INPUT_PATH", "PAPERMILL_OUTPUT_PATH"}


def check_parameters(namespace: dict[str, Any]) -> None:
    """Give each value that papermill injected the type of its default, or refuse it.

    A notebook calls ``check_parameters(globals())`` before it uses its parameters. Then
    ``-p exact false`` means False, and ``-p sizes [16,32]`` is a list, and ``-p sead 7`` is an
    error. A value that was set in any other way is left alone.
    """
    defaults: dict[str, ast.expr] = {}
    injected: set[str] = set()
    for cell in namespace.get("_ih", ()):  # IPython's list of the cells that have run
        assigned = dict(_assignments(cell))
        if cell.startswith(_INJECTED) and defaults:  # An author may head the defaults so too.
            injected.update(assigned)
        else:
            defaults |= assigned
            injected.difference_update(assigned)
    for name in sorted(injected - _PAPERMILLS_OWN):
        refuse_unknown(name, defaults)
        is_constant = not any(isinstance(node, ast.Name) for node in ast.walk(defaults[name]))
        if name in namespace and is_constant:
            # Evaluated rather than read, since a default may be written as 10**6.
            namespace[name] = like(eval(ast.unparse(defaults[name]), {}), namespace[name], name)


def refuse_unknown(name: str, known: Collection[str]) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        names = ", ".join(known) or "none"
        raise ValueError(f"there is no parameter {name!r}.{hint} The parameters are: {names}")


def _assignments(cell: str) -> Iterator[tuple[str, ast.expr]]:
    """Each name that a cell assigns, with its value or, where that is not plain, itself."""
    try:
        statements = ast.parse(cell).body
    except SyntaxError:
        return
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                yield name, value
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                yield name, value
            case ast.Assign(targets):  # such as `low, high = 1, 2`
                nodes = (node for target in targets for node in ast.walk(target))
                yield from ((node.id, node) for node in nodes if isinstance(node, ast.Name))


def like(default: Any, value: Any, name: str) -> Any:
    """Give a parameter's value the type of its default, or say why it cannot have it."""
    if isinstance(default, str):
        return str(value)
    if isinstance(value, str):
        value = _literal(value)
    if isinstance(default, list | tuple):
        if isinstance(value, str):
            value = [item.strip(" '\"") for item in value.strip("[]()").split(",")]
        items = value if isinstance(value, list | tuple) else [value]
        # In a list such as [1, 0.5], the float shows that fractions are welcome.
        floats = [item for item in default if isinstance(item, float)]
        example = next(iter(floats or default), None)
        return [like(example, item, name) for item in items]
    if isinstance(default, bool):
        if value not in (True, False):
            raise ValueError(f"parameter {name} is {value!r}, but must be true or false")
        return bool(value)
    if isinstance(default, int | float):
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise ValueError(f"parameter {name} is {value!r}, but must be a number")
        if isinstance(default, int) and value % 1 != 0:
            raise ValueError(f"parameter {name} is {value!r}, but must be a whole number")
        return type(default)(value)
    return value


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text.lower(), text))
    except (ValueError, SyntaxError):
        return text
