"""Running the pieces of a sweep on this machine's cores."""

import time
from collections.abc import Iterator

import joblib

from schedbook.runs.pieces import Experiment, Piece, Row

# Starting workers costs about this long, so a shorter sweep is quicker without them.
_SECONDS_ALONE = 2.0


def run_locally(
    experiment: Experiment, pieces: dict[int, Piece], workers: int
) -> Iterator[tuple[int, list[Row]]]:
    """Yield each piece's number and rows, in any order."""
    waiting = list(pieces.items())[::-1]
    started = time.monotonic()
    while waiting and (workers == 1 or time.monotonic() - started < _SECONDS_ALONE):
        yield _run_numbered(experiment, *waiting.pop())
    if waiting:
        parallel = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
        yield from parallel(joblib.delayed(_run_numbered)(experiment, *item) for item in waiting)


def _run_numbered(experiment: Experiment, number: int, piece: Piece) -> tuple[int, list[Row]]:
    return number, piece.run(experiment)
