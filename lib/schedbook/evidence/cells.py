"""Whether a notebook's cells have run in order, while a reader edits them and runs any of them.

JupyterLab sends each cell's id with its code, and the ids of deleted cells with the next request.
The order of the cells is known only from the saved notebook. A build sends no ids, and needs none:
it runs every cell once.
"""

import json
import os
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from schedbook._core.display import request, shell


@dataclass
class Run:
    """One execution of a cell."""

    cell: str | None
    source: str = ""
    started: float = field(default_factory=time.time)
    stopped: bool = False


_NO_RUN = Run(None, started=0)
_runs: list[Run] = []
_deleted: set[str] = set()


def running() -> Run:
    """The run that is under way. From the first call on, every cell is followed."""
    if not (cell := request().get("metadata", {}).get("cellId")):
        return _NO_RUN
    _follow_cells()
    if not _runs:
        _runs.append(Run(cell, request()["content"]["code"]))
    return _runs[-1]


def is_latest(run: Run) -> bool:
    """Whether this is the last run of a cell that is still there."""
    return run.cell not in _deleted and _latest(run.cell) is run


def out_of_date(made: Run, testing: set[str | None]) -> set[str | None]:
    """The cells above the running card that stopped, or ran before an edit or a cell above them.

    The card's claim was `made` in some run, and has its tests in the cells `testing`.
    """
    if (card := running().cell) is None:
        return set()
    since = [run.cell for run in _runs if run.started >= made.started]
    first_card = since.index(card)
    sources, saved_at = _saved()
    if not {made.cell, card} <= sources.keys():  # Then go by the order in which they first ran.
        sources, saved_at = dict.fromkeys(since[: first_card + 1], ""), 0
    # A cell that has run since the card, and whose place is unknown, may be above all the rest.
    unplaced = set(since[first_card:]) - sources.keys() - testing
    newest, behind = max((_latest(cell).started for cell in unplaced), default=0), set()
    for cell in list(sources)[: list(sources).index(card)]:
        run = _latest(cell)
        edited = 0 < run.started < saved_at and run.source.strip() != sources[cell].strip()
        if edited or run.started < newest or (run.stopped and run.started >= made.started):
            behind.add(cell)
        newest = max(newest, run.started)
    return behind - _deleted


def _latest(cell: str | None) -> Run:
    return next((run for run in reversed(_runs) if run.cell == cell), _NO_RUN)


@cache
def _follow_cells() -> None:
    def before(info: Any) -> None:
        _deleted.update(request().get("metadata", {}).get("deletedCells", ()))
        if info.cell_id:
            _deleted.discard(info.cell_id)
            _runs.append(Run(info.cell_id, info.raw_cell))

    def after(result: Any) -> None:
        running().stopped = not (result and result.success)

    shell().events.register("pre_run_cell", before)
    shell().events.register("post_run_cell", after)


def _saved() -> tuple[dict[str | None, str], float]:
    """The code of each cell that has any in the notebook's file, and when that was written."""
    # The kernel starts in the notebook's folder, and the server may give a path from its own.
    path = Path(os.environ.get("JPY_SESSION_NAME", ""))
    path = path if path.is_absolute() else Path(path.name)
    try:
        cells = json.loads(path.read_bytes())["cells"]
        code = (
            cell
            for cell in cells
            if cell["cell_type"] == "code" and "".join(cell["source"]).strip()
        )
        return {cell["id"]: "".join(cell["source"]) for cell in code}, path.stat().st_mtime
    except (OSError, ValueError, KeyError):
        return {}, 0
