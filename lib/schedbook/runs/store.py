"""The finished pieces of a run that has not finished, kept on disk so that it can resume.

A run is a notebook under the `schedbook` command, which names it and later discards its pieces.
Otherwise it is this process, and has finished if it exits with no error and no sweep cut short.
"""

import atexit
import hashlib
import json
import sys
from collections import Counter
from pathlib import Path

from schedbook.runs.pieces import Row

RUN = "SCHEDBOOK_RUN"

_finished: Counter[str] = Counter()
_sweeps_of_this_process: dict[tuple[Path, str], bool] = {}  # whether each has finished


class Store:
    """One sweep's pieces, each a file: a checksum, then JSON. Runs may share the folder."""

    def __init__(self, folder: Path, run: str | None, sweep: str) -> None:
        # A run that repeats a sweep must not take the second for the first one resumed.
        self._folder, self._sweep = folder.absolute(), sweep
        self._name = f"{run or 'process'}-{sweep[:32]}-{_finished[sweep]}"
        self._states = {} if run else _sweeps_of_this_process
        self._states[self._folder, self._name] = False

    def load(self, number: int) -> list[Row] | None:
        """Return a piece's rows, or None if they are missing, cut short or damaged."""
        path = self._path(number)
        try:
            checksum, _, body = path.read_bytes().partition(b"\n")
        except FileNotFoundError:
            return None
        return json.loads(body) if checksum == _checksum(path, body) else None

    def save(self, number: int, rows: list[Row]) -> None:
        path, body = self._path(number), json.dumps(rows).encode()
        self._folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_checksum(path, body) + b"\n" + body)

    def clear(self) -> None:
        discard(self._folder, self._name)

    def finish(self) -> None:
        _finished[self._sweep] += 1
        self._states[self._folder, self._name] = True

    def _path(self, number: int) -> Path:
        return self._folder / f"{self._name}-{number}.piece"


def discard(folder: Path, name: str) -> None:
    """Delete the pieces of one run, or of one of its sweeps."""
    for path in folder.glob(f"{name}-*.piece"):
        path.unlink(missing_ok=True)


@atexit.register
def _discard_if_finished() -> None:
    # Python sets last_value when an exception goes uncaught, as that of Ctrl-C does.
    if all(_sweeps_of_this_process.values()) and not hasattr(sys, "last_value"):
        for folder, name in _sweeps_of_this_process:
            discard(folder, name)


def _checksum(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).hexdigest().encode()
