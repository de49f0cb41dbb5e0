"""One experiment, repeated over a grid, as a tidy table."""

import itertools
import math
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import joblib
from tqdm import tqdm

from schedbook._core import inputs
from schedbook._core.display import request
from schedbook.runs.cluster import run_remotely
from schedbook.runs.pieces import Experiment, Piece, Row, agree, first_at_each_point
from schedbook.runs.seeds import label_of, name_of, whole_seed
from schedbook.runs.store import RUN, Store
from schedbook.runs.values import Unknowable, digest_of
from schedbook.runs.work import numerical_code
from schedbook.runs.workers import run_locally

if TYPE_CHECKING:
    import pandas as pd

Grid = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]

# Enough pieces to share out and to lose little in a crash, and few enough to store cheaply.
_PIECES_WANTED = 64

REUSED = "Reused from the store: "


def sweep(
    experiment: Experiment,
    grid: Grid,
    *,
    replications: int,
    seed: inputs.Seed,
    common: Collection[str] = ("policy",),
    workers: int | None = None,
    store: str | Path | None = None,
    scheduler: str | None = None,
) -> "pd.DataFrame":
    """Call ``experiment(rng, **point)`` `replications` times at every point of `grid`.

    Parameters
    ----------
    experiment
        Any callable that returns a dict of measures, or a list of them. Its result must depend
        only on its arguments and on the variables and files that it reads. Its name enters the
        seed (for a lambda, its code), so two experiments with different names are independent.
    grid
        A dict of axes, whose product is taken, or a list of points. ``{}`` is a single point.
    common
        The axes that do not enter the seed. Along them a replication sees common random numbers.
    workers, store, scheduler
        How many local processes to use, a folder from which a run that was cut short resumes, and
        the address of a Dask scheduler. None of them changes the numbers. They default to the
        environment's ``SCHEDBOOK_WORKERS``, ``SCHEDBOOK_STORE`` and ``SCHEDBOOK_SCHEDULER``, and
        then to every core, no store and no cluster. A sweep says so whenever it resumes.

    Returns
    -------
    A table with the point, ``replication`` and the measures as columns, in the grid's order.

    Examples
    --------
    >>> def throw(rng, dice):
    ...     return {"total": rng.integers(1, 7, dice).sum()}
    >>> sweep(throw, {"dice": [1, 10]}, replications=3, seed=0).shape
    (6, 3)
    """
    import pandas as pd  # Workers and the tools do without it.

    replications = inputs.count("replications", replications, least=1)
    workers = workers or int(os.environ.get("SCHEDBOOK_WORKERS") or joblib.cpu_count())
    workers = inputs.count("workers", workers, least=1)
    run = None if store else os.environ.get(RUN)
    store = store or os.environ.get("SCHEDBOOK_STORE")
    scheduler = scheduler or os.environ.get("SCHEDBOOK_SCHEDULER")
    name, seed, points = name_of(experiment), whole_seed(seed), _points(grid)

    pieces = []
    for place, point in enumerate(points):
        labels = ((axis, label_of(point[axis])) for axis in sorted(point) if axis not in common)
        stream = (name, *labels)
        for block in _blocks(replications, math.ceil(_PIECES_WANTED / len(points))):
            pieces.append(Piece(point, place, block, seed, stream))

    kept, streams = None, [(piece.seed, piece.stream, piece.replications) for piece in pieces]
    if store:
        try:
            key = digest_of((numerical_code(), experiment, points, repr(streams)))
            kept = Store(Path(store), run, key)
        except Unknowable as reason:
            print(f"Not stored, as a change could go unseen: {name} ({reason})", file=sys.stderr)
    results = _resumed(kept, experiment, pieces, workers) if kept else {}
    if results:
        print(f"{REUSED}{len(results)} of {len(pieces)} pieces of {name}", file=sys.stderr)
    missing = {number: piece for number, piece in enumerate(pieces) if number not in results}
    running = (
        run_remotely(experiment, missing, scheduler, workers)
        if scheduler and missing
        else run_locally(experiment, missing, workers)
    )
    # For a reader at the keyboard, Jupyter would paint stderr red, even after the bar has gone.
    out = sys.stdout if request().get("content", {}).get("allow_stdin") else sys.stderr
    bar = partial(tqdm, file=out, unit="piece", leave=False, delay=1)
    for number, rows in bar(running, name, len(pieces), initial=len(results)):
        results[number] = rows
        if kept:
            kept.save(number, rows)
    if kept:
        kept.finish()
    return pd.DataFrame(
        piece.point | row for number, piece in enumerate(pieces) for row in results[number]
    )


def _resumed(
    kept: Store, experiment: Experiment, pieces: list[Piece], workers: int
) -> dict[int, list[Row]]:
    """The stored pieces, if a replication of each of their points comes out today as it did."""
    loaded = {number: kept.load(number) for number in range(len(pieces))}
    stored = {number: rows for number, rows in loaded.items() if rows is not None}
    firsts = first_at_each_point(pieces[number] for number in stored)
    then: dict[int, list[Row]] = {place: [] for place in firsts}
    for number, rows in stored.items():
        place = pieces[number].place
        then[place] += [row for row in rows if row["replication"] in firsts[place].replications]
    if all(agree(rows, then[place]) for place, rows in run_locally(experiment, firsts, workers)):
        return stored
    kept.clear()
    return {}


def _points(grid: Grid) -> list[dict[str, Any]]:
    if isinstance(grid, Mapping):
        for axis, values in grid.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise ValueError(f"grid[{axis!r}] is {values!r}, but must be a list of values")
        grid = [
            dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())
        ]
    if not grid:
        raise ValueError("grid has no points")
    if any("replication" in point for point in grid):
        raise ValueError("the table already has a column 'replication': rename the axis")
    return [dict(point) for point in grid]


def _blocks(replications: int, most: int) -> Iterator[range]:
    size = math.ceil(replications / most)
    for start in range(0, replications, size):
        yield range(start, min(start + size, replications))
