"""The files that a class sends back, from a folder or a zip. Nothing is unpacked to disk."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

MOST_BYTES = 50 * 10**6  # of one file
MOST_FILES = 20_000
_MOST_DEPTH = 3
_DAMAGE = OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error


class File(NamedTuple):
    """`saved` is a date and a time as text that sorts. A file with a `fault` has no `content`."""

    path: str
    saved: str
    content: bytes = b""
    fault: str = ""


def files_in(place: Path) -> Iterator[File]:
    files = _in_zip("", place, 1) if zipfile.is_zipfile(place) else _on_disk(place)
    for count, file in enumerate(files):
        if count == MOST_FILES:
            raise ValueError(f"{place} holds more than the limit of {MOST_FILES:,} files")
        yield file


def _on_disk(place: Path) -> Iterator[File]:
    for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
        name = path.relative_to(place if place.is_dir() else place.parent).as_posix()
        if path.is_file() and not _is_litter(name):
            saved = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M:%S")
            yield from _opened(name, saved, partial(path.open, "rb"), 0)


def _in_zip(prefix: str, source: Path | IO[bytes], depth: int) -> Iterator[File]:
    with zipfile.ZipFile(source) as archive:
        for item in archive.infolist():
            if not (item.is_dir() or _is_litter(item.filename)):
                saved = "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*item.date_time)
                name = prefix + item.filename
                yield from _opened(name, saved, partial(archive.open, item), depth)


def _opened(name: str, saved: str, open: Callable[[], IO[Any]], depth: int) -> Iterator[File]:
    try:
        with open() as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            yield File(name, saved, fault=f"it is larger than {MOST_BYTES // 10**6} MB")
        elif name.lower().endswith(".zip") and depth < _MOST_DEPTH:
            inner = _in_zip(f"{name}/", io.BytesIO(content), depth + 1)
            yield next(inner, File(name, saved, fault="it is an empty zip"))
            yield from inner
        else:
            yield File(name, saved, content)
    except _DAMAGE as error:
        yield File(name, saved, fault=f"it cannot be opened ({error})")


def _is_litter(name: str) -> bool:
    """What a system adds unasked."""
    litter = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}
    return not litter.isdisjoint(name.replace("\\", "/").split("/"))
