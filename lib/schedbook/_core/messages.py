"""Pieces of messages: users' text, and options as the reader of the message would type them."""

import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

WARNING = "Warning: "  # A note that starts so casts doubt on the result.

on_command_line = ContextVar("on_command_line", default=False)


def quoted(cell: object, longest: int = 60) -> str:
    """A user's text on one short line, with control characters spelt out."""
    text = str(cell)
    return repr(text if len(text) <= longest else text[: longest - 3] + "...")


def option(name: str, value: object = None) -> str:
    """An option in Python's spelling, or in the command's while that runs.

    >>> option("time_unit", "ms"), option("columns", {"arrival": "day+time"})
    ("time_unit='ms'", "columns={'arrival': 'day+time'}")
    """
    if not on_command_line.get():
        return name if value is None else f"{name}={value!r}"
    flag = "--column" if name == "columns" else "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{flag[2:]}" if value is False else flag
    words = map("=".join, value.items()) if isinstance(value, dict) else [str(value)]
    return " ".join(f"{flag} {shlex.quote(w) if w.isprintable() else repr(w)}" for w in words)


def setting(name: str, *values: object) -> str:
    """Advice to give an option one of these values."""
    return "pass " + " or ".join(option(name, value) for value in values)


def within(name: str, size: int, most: int, what: str) -> None:
    """Refuse a size that is past its limit."""
    if size > most:
        raise ValueError(f"{name} has {size:,} {what}, but the limit is {most:,} {what}")


@contextmanager
def parsing(name: str, fault: str = "cannot be read") -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one line."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and attributes.
            yield
    except Exception as error:
        raise ValueError(f"{name} {fault}: {quoted(error, 160)}") from None
