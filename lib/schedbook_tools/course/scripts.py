"""What a student wrote, read from a saved notebook. None of its code is run."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from schedbook_tools.course.key import Key, digest_of

_PRINTED = re.compile(r"^Your answer to (\S+): (.*)$", re.MULTILINE)
_MARK = re.compile(r"""exercise:([\w-]+)|hand_in\(.*["']([\w-]+)["']\)""")
_HIDDEN = re.compile(r"<!-- exercise:[^>]* -->\s*")
_PICTURES = ("image/png", "image/jpeg", "image/svg+xml")


class Cell(NamedTuple):
    """`pictures` holds pairs of a media type and its data."""

    is_code: bool
    source: str
    tags: str
    run: int
    printed: str
    pictures: list[tuple[str, str]]


@dataclass
class Script:
    """The `answers` and the other `work`, by exercise."""

    answers: dict[str, Any] = field(default_factory=dict)
    work: dict[str, list[Cell]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_script(content: bytes, key: Key) -> Script:
    """Raise ValueError if this is no notebook. Editors bend the format, so it is not validated."""
    try:
        cells = [_cell(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("it is not a notebook, or is damaged") from None
    script, issued = Script(), set(key.issued)
    label = next(iter(key.questions))
    for cell in cells:
        marks = ("".join(found) for found in _MARK.findall(f"{cell.tags} {cell.source}"))
        label = next((mark for mark in marks if mark in key.questions), label)
        if cell.source.strip() and digest_of(cell.source) not in issued:
            own = cell._replace(source=_HIDDEN.sub("", cell.source))
            script.work.setdefault(label, []).append(own)
    if not any(cell.run or cell.printed for cell in cells):
        script.notes.append("The notebook was not run, so only numbers typed in full were read.")
    for label, question in key.questions.items():
        if question.tolerance is not None:
            _read_answer(script, label, question.title, cells)
    return script


def _read_answer(script: Script, label: str, title: str, cells: list[Cell]) -> None:
    in_order = sorted(cells, key=lambda cell: cell.run)
    printed = [
        (cell, _numbers(text))
        for cell in in_order
        for name, text in _PRINTED.findall(cell.printed)
        if name == label
    ]
    if len({repr(answer) for _, answer in printed}) > 1:
        script.notes.append(f"{title}: it has several answers, and the one run last was read.")
    own = [cell for cell in script.work.get(label, []) if cell.is_code]
    typed = _typed([printed[-1][0]] if printed else own)
    answer = printed[-1][1] if printed else typed
    if typed is not None and typed != answer:
        script.notes.append(f"{title}: it was changed after its run, and the new one was read.")
        answer = typed
    if answer is not None:
        script.answers[label] = answer
    elif own:
        script.notes.append(f"{title}: it has code, but no saved answer.")


def _typed(cells: list[Cell]) -> Any:
    """The value of the last line ``answer = ...``, if that is a plain number, fraction or list."""
    lines = [line for cell in cells for line in cell.source.splitlines()]
    setting = [line for line in lines if re.search(r"\banswer\b", line) and "hand_in" not in line]
    found = re.fullmatch(r"answer *= *(.{1,2000})", setting[-1]) if setting else None
    try:
        return (
            np.array(_value(ast.parse(found[1], mode="eval").body), float).tolist()
            if found
            else None
        )
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return list(map(_value, items))
        case ast.BinOp(top, ast.Div(), bottom) | ast.Call(ast.Name("Fraction"), [top, bottom]):
            return _value(top) / _value(bottom)
    return float(ast.literal_eval(node))


def _numbers(text: str) -> Any:
    try:
        return np.array(json.loads(text), float).tolist()
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return None


def _cell(cell: dict[str, Any]) -> Cell:
    outputs = cell.get("outputs") or []
    bundles = [*(o.get("data", {}) for o in outputs), *(cell.get("attachments") or {}).values()]
    pictures = [(kind, "".join(b[kind])) for b in bundles for kind in _PICTURES if kind in b]
    return Cell(
        cell["cell_type"] == "code",
        "".join(cell["source"]).replace("\r", ""),
        " ".join(cell.get("metadata", {}).get("tags", [])),
        int(cell.get("execution_count") or 0),
        "\n".join(_texts(outputs)).replace("\r", ""),
        pictures,
    )


def _texts(outputs: list[dict[str, Any]]) -> Iterator[str]:
    for output in outputs:
        if "ename" in output:
            yield f"{output['ename']}: {output.get('evalue')}"
        else:
            yield "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
