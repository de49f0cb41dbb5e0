"""Running a reader's code, and passing on what it shows. Everything shown is a `Block`."""

import contextlib
import io
import re
import traceback
from collections.abc import Callable
from typing import Any

from schedbook.playground.canvas import Canvas

# A `kind`, with a `text` or with `pictures`. An error also has its `line`, if one is to blame.
Block = dict[str, Any]

FILE = "<your code>"
_NOT_HERE = (
    "This page has only Python's standard library, schedbook.playground, and each model's plain "
    "and optimum. Try math, random or statistics, or download a notebook to use other packages."
)
_MOST_PRINTED = 4_000


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


def _print(block: Block) -> None:
    if block["kind"] != "progress" and "text" in block:
        print(block["text"])


_send: Callable[[Block], object] = _print
hunting = True


def say(kind: str, text: str) -> None:
    _send({"kind": kind, "text": text})


def show(*pictures: Canvas) -> None:
    _send({"kind": "pictures", "pictures": [{"src": p.address(), "alt": p.alt} for p in pictures]})


def run(code: str, send: Callable[[Block], object], hunt: bool = True) -> None:
    """Run `code`, and `send` each block as soon as it is ready."""
    global _send, hunting
    _send, hunting, printed = send, hunt, _Printed()
    names: dict[str, Any] = {"__name__": "__main__"}
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            exec(compile(code, FILE, "exec"), names)
    except (Exception, SystemExit) as error:
        send(_blame(error, names))
    finally:
        _send, hunting = _print, True
    if text := printed.getvalue():
        cut = "\n(The rest is left out.)" if len(text) == _MOST_PRINTED else ""
        send({"kind": "printed", "text": text.rstrip() + cut})


def _blame(error: BaseException, names: dict[str, Any]) -> Block:
    """The solvers wrap an error of the rule in their own, so look for the first cause."""
    lines: list[int | None] = [None]
    while True:
        frames = traceback.extract_tb(error.__traceback__)
        lines += [frame.lineno for frame in frames if frame.filename == FILE]
        if error.__cause__ is None:
            break
        error = error.__cause__
    line, text = lines[-1], f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, text = error.lineno, f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ImportError):
        text += f". {_NOT_HERE}"
    elif named := re.match(r"ValueError: (?:policy|protocol) (\w+) ", text):
        # A bad answer comes to light after the rule has returned, so no frame is the rule's.
        code = getattr(names.get(named[1]), "__code__", None)
        line = code.co_firstlineno if code and code.co_filename == FILE else line
    where = f"Line {line}. " if line else ""
    return {"kind": "error", "line": line, "text": where + text[:_MOST_PRINTED]}
