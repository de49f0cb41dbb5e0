"""Writing a command's files, all or none, and keeping those about students private."""

import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def write_all(contents: Mapping[Path, bytes], private: Path | None = None) -> None:
    """Write every file or, if one fails, none. Only the owner can read the folder `private`."""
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
