"""What a student wrote, read from a saved notebook. None of its code is run."""

import ast
import json
import operator
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from schedbook_tools.course.key import Key, digest_of
from schedbook_tools.course.submissions import File

_PRINTED = re.compile(r"Your answer to (\S+): (.*)")
_MARK = re.compile(r"""exercise:([\w-]+)|hand_in\(.{0,500}["']([\w-]+)["'][,)]""")
_HIDDEN = re.compile(r"<!-- exercise:[^>]{0,500} -->\s*")
_PICTURES = ("image/png", "image/jpeg", "image/svg+xml")
_ARITHMETIC: dict[type, Any] = {ast.Add: operator.add, ast.Sub: operator.sub}
_ARITHMETIC |= {ast.Mult: operator.mul, ast.Div: operator.truediv}
_UNREADABLE = SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError


class Cell(NamedTuple):
    """It names the exercises in `labels`. `pictures` holds pairs of a media type and its data."""

    is_code: bool
    source: str
    labels: list[str]
    printed: str
    pictures: list[tuple[str, str]]


@dataclass
class Script:
    """By exercise: all the `work`, and the `answers`, each "printed" or "typed"."""

    origin: str
    work: dict[str, list[Cell]] = field(default_factory=dict)
    answers: dict[str, dict[str, str]] = field(default_factory=dict)


def read_script(file: File, key: Key) -> Script:
    """Raise ValueError if this is no notebook. Editors bend the format, so it is not validated."""
    try:
        cells = [_cell(cell) for cell in json.loads(file.content)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError(file.fault or "it is not a notebook, or is damaged") from None
    key.recall(cell.source for cell in cells)
    script, label = Script(f"{file.path} of {file.saved}"), next(iter(key.questions))
    for cell in cells:
        label = next((mark for mark in cell.labels if mark in key.questions), label)
        if cell.source.strip() and digest_of(cell.source) not in key.issued:
            own = cell._replace(source=_HIDDEN.sub("", cell.source))
            script.work.setdefault(label, []).append(own)
        for name, text in _PRINTED.findall(cell.printed):
            script.answers.setdefault(name, {})[text] = "printed"
    for label, work in script.work.items():
        with suppress(*_UNREADABLE):
            text = json.dumps(_typed([cell.source for cell in work if cell.is_code]))
            script.answers.setdefault(label, {}).setdefault(text, "typed")
    return script


def _typed(sources: list[str]) -> Any:
    """What the code gives `hand_in`. Raise ValueError unless that is a number typed in full."""
    given: ast.expr = ast.Name("answer")
    values: dict[str, ast.expr] = {}
    for statement in ast.parse(re.sub(r"(?m)^[%!].*", "", "\n".join(sources))).body:
        match statement:
            case ast.Expr(ast.Call(ast.Name("hand_in"), [argument, *_])):
                given = argument
            case ast.Assign([ast.Name(name)], value):
                values[name] = value
            case _:  # It may change whatever it assigns to, or calls a method of.
                for node in ast.walk(statement):
                    match node:
                        case (
                            ast.Name(name, ast.Store())
                            | ast.Attribute(ast.Name(name))
                            | ast.Subscript(ast.Name(name))
                        ):
                            values.pop(name, None)
    return _value(values.get(given.id, given) if isinstance(given, ast.Name) else given)


def _value(node: ast.expr) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items) if items:
            return list(map(_value, items))
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return _ARITHMETIC[type(sign)](float(_value(left)), float(_value(right)))
        case ast.Call(ast.Name("Fraction"), [top, bottom]):
            return _value(top) / _value(bottom)
    return float(ast.literal_eval(node))


def _cell(cell: dict[str, Any]) -> Cell:
    source, outputs = "".join(cell["source"]).replace("\r", ""), cell.get("outputs") or []
    marks = _MARK.findall(" ".join([*cell.get("metadata", {}).get("tags", []), source]))
    printed = "".join(map(_text, outputs)).replace("\r", "")
    bundles = [*(o.get("data", {}) for o in outputs), *(cell.get("attachments") or {}).values()]
    pictures = [(kind, "".join(b[kind])) for b in bundles for kind in _PICTURES if kind in b]
    return Cell(cell["cell_type"] == "code", source, list(map("".join, marks)), printed, pictures)


def _text(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue')}\n"
    if "text" in output:  # A line may be split between two of these.
        return "".join(output["text"])
    return "".join(output.get("data", {}).get("text/plain", "")) + "\n"
