"""Running the pieces of a sweep on this machine's cores."""

import os
import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import joblib
from joblib.externals import loky

from schedbook._core.source import edited_since_import
from schedbook.runs.parcels import own_modules, pack
from schedbook.runs.pieces import Experiment, Piece, Row, first_at_each_point
from schedbook.runs.work import UnlikeWorker, Work

Result = TypeVar("Result")

# Starting workers costs about this long, so a shorter sweep is quicker without them.
_SECONDS_ALONE = 2.0
_IDLE_SECONDS = 60  # after which the worker of a killed run ends itself

_work: Work  # in a worker, the one sweep that it serves


def run_locally(
    experiment: Experiment, pieces: dict[int, Piece], workers: int
) -> Iterator[tuple[int, list[Row]]]:
    """Yield each piece's number and rows, in any order."""
    waiting, started = dict(pieces), time.monotonic()
    for number in pieces:
        if min(workers, len(waiting)) > 1 and time.monotonic() - started >= _SECONDS_ALONE:
            break
        yield number, waiting.pop(number).run(experiment)
    if not waiting:
        return
    # A worker imports from the disk, and this process may hold a module as it was before an edit.
    edited = edited_since_import(filter(Path.exists, map(Path, own_modules().values())))
    firsts = first_at_each_point(waiting.values()) if edited else {}
    samples = {place: (piece, piece.run(experiment)) for place, piece in firsts.items()}
    start = {"initializer": _receive, "initargs": (pack(Work(experiment, waiting, samples)),)}
    with suppress(UnlikeWorker):
        for number, rows in in_new_processes(_run, list(waiting), workers, **start):
            del waiting[number]
            yield number, rows
    for number, piece in waiting.items():
        yield number, piece.run(experiment)


def in_new_processes(
    function: Callable[[Any], Result], items: Iterable[Any], workers: int, **start: Any
) -> Iterator[Result]:
    """Yield the results as they come, from processes that begin and end with this call.

    So each has the environment, the working folder and the modules of this moment.
    """
    limits = thread_limits(max(1, joblib.cpu_count() // workers))
    pool = loky.ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, env=limits, **start)
    try:
        for future in loky.as_completed([pool.submit(function, item) for item in items]):
            yield future.result()
    finally:
        pool.shutdown(kill_workers=True)


def thread_limits(cores: int) -> dict[str, str]:
    """The environment that keeps numerical libraries to so many cores, unless the user has one."""
    names = (f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"))
    return {name: os.environ.get(name, str(cores)) for name in names}


def _receive(parcel: bytes) -> None:
    global _work
    _work = pickle.loads(parcel)


def _run(number: int) -> tuple[int, list[Row]]:
    return _work.run(number)
