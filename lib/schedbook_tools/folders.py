"""Writing a command's files, all or none, and keeping those about students private."""

import csv
import io
import os
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path


def write_all(contents: Mapping[Path, bytes], private: Path | None = None) -> None:
    """Write every file or, if one fails, none. Git ignores `private`, and others cannot read it."""
    if private:
        contents = {private / ".gitignore": b"*\n", **contents}
    folders = sorted({folder for path in contents for folder in path.parents})
    new_folders = [folder for folder in folders if not folder.exists()]
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.partial") for path in contents}
    path = private
    try:
        for path in new_folders:
            path.mkdir()
        if private:
            private.chmod(0o700)
        for path, draft in drafts.items():
            draft.touch(0o600 if private in path.parents else 0o666)
            draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise OSError(f"{path} could not be written: {error.strerror}") from None
    finally:
        for remove in [*(d.unlink for d in drafts.values()), *(f.rmdir for f in new_folders[::-1])]:
            with suppress(OSError):  # After a success the drafts are gone, and the folders full.
                remove()


def ignoring(folder: Path, pattern: str) -> dict[Path, bytes]:
    """The folder's .gitignore with `pattern` added, unless it is there already."""
    path = folder / ".gitignore"
    lines = path.read_bytes().splitlines() if path.is_file() else []
    return {} if pattern.encode() in lines else {path: b"\n".join([*lines, pattern.encode(), b""])}


def refuse_to_overwrite(paths: Iterable[Path]) -> None:
    for path in paths:
        blocking = [folder for folder in path.parents if folder.is_file()]
        if blocking or os.path.lexists(path):
            taken = blocking[0] if blocking else path
            raise ValueError(f"{taken} already exists, so nothing was written. Choose a new folder")


def as_table(rows: Iterable[Iterable[object]], encoding: str = "utf-8-sig") -> bytes:
    """CSV in which no text can act as a spreadsheet's formula."""
    table = io.StringIO()
    csv.writer(table).writerows(map(_inert, row) for row in rows)
    return table.getvalue().encode(encoding, "replace")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in [*"=+-@"] else cell


def beside(folder: Path, suffix: str) -> Path:
    """The folder next to this one, such as week-1-key for week-1."""
    return folder.resolve().with_name(f"{folder.resolve().name}-{suffix}")
