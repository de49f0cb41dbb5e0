"""Executing many notebooks in parallel, apart from those that cannot have changed."""

import hashlib
import json
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from itertools import groupby, zip_longest
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple

import joblib
from nbformat import NotebookNode

from schedbook._core.files import write_atomically
from schedbook._core.source import fingerprint
from schedbook.runs.sweeps import REUSED
from schedbook_tools import notebooks
from schedbook_tools.execution.kernels import CAN_FORK
from schedbook_tools.execution.one_notebook import Execution, Resources, execute
from schedbook_tools.execution.self_contained import way_out

_FORKS_THAT_PAY = 4  # The fork server imports more than any one notebook does.


class Job(NamedTuple):
    source: NotebookNode
    parameters: dict[str, Any]
    folder: Path | None = None


def execute_changed(
    jobs: Mapping[str, Job], output: Path, resources: Resources
) -> dict[str, Execution]:
    """Return every notebook executed. `output` keeps the runs of those that are self-contained."""
    versions = installed_versions()
    ways_out = {name: way_out(*job) for name, job in jobs.items()}
    paths = {
        name: output / "executed" / f"{_key(name, job, versions)}.json"
        for name, job in jobs.items()
        if not ways_out[name]
    }
    done = {name: kept for name, path in paths.items() if (kept := _kept(path))}
    stale = _parts_in_turn([name for name in jobs if name not in done])
    print(f"Notebooks: {len(stale)} to execute, {len(done)} unchanged", flush=True)

    # One more than the cores, since each kernel idles as it starts and stops.
    cores = resources.workers or joblib.cpu_count()
    at_once = max(1, min(resources.workers or cores + 1, len(stale)))
    store = resources.store or output / "sweeps"
    share = replace(resources, workers=max(1, cores // at_once), store=store)
    # The first starts afresh, on a core that would otherwise wait for the fork server.
    forkable = stale[1:] if CAN_FORK and len(stale) >= _FORKS_THAT_PAY else []

    def timed(name: str) -> tuple[str, Execution, float]:
        # Only a self-contained notebook cannot tell a forked kernel from a fresh one.
        forked = name in forkable and not ways_out[name]
        started, (source, parameters, folder) = time.monotonic(), jobs[name]
        run = execute(source, parameters, share, name=name, folder=folder, forked=forked)
        return name, run, time.monotonic() - started

    for number, (name, execution, seconds) in enumerate(_in_threads(timed, stale, at_once), 1):
        done[name] = execution
        # A warning may come from the machine or the cluster, and be gone the next time.
        if name in paths and not (execution.error or notebooks.warnings(execution.notebook)):
            write_atomically(paths[name], json.dumps(execution.notebook).encode())
        state = "stopped after" if execution.error else "ran in"
        print(f"[{number}/{len(stale)}] {name} {state} {seconds:.0f} s", flush=True)
        if ways_out[name]:
            print(f"    It runs every time, since it uses {ways_out[name]}.", flush=True)
        for cell in notebooks.code_cells(execution.notebook):
            for notice in re.findall(f"{REUSED}.*", notebooks.messages(cell)):
                print(f"    {notice}", flush=True)
    return {name: _with_current_prose(done[name], job.source) for name, job in jobs.items()}


def installed_versions() -> list[str]:
    packages = (item.metadata for item in metadata.distributions())
    return [sys.version, *sorted(f"{item['Name']} {item['Version']}" for item in packages)]


def _parts_in_turn(names: list[str]) -> list[str]:
    """Two pages of one part that started together would both compile its kernels."""
    parts = (list(pages) for _, pages in groupby(names, key=lambda name: Path(name).parent))
    return [name for turn in zip_longest(*parts) for name in turn if name]


def _key(name: str, job: Job, versions: list[str]) -> str:
    cells = notebooks.code_cells(job.source)
    code = [(cell.source, cell.metadata.get("tags", [])) for cell in cells]
    library = fingerprint(notebooks.library_behind(cell.source for cell in cells))
    key = (name, code, sorted(job.parameters.items()), library, versions)
    return hashlib.sha256(repr(key).encode()).hexdigest()


def _kept(path: Path) -> Execution | None:
    with suppress(FileNotFoundError, ValueError):
        return Execution(json.loads(path.read_bytes(), object_hook=NotebookNode), None)
    return None


def _in_threads(function: Callable[[str], Any], names: list[str], threads: int) -> Iterator[Any]:
    with ThreadPool(threads) as pool:
        yield from pool.imap_unordered(function, names)


def _with_current_prose(execution: Execution, source: NotebookNode) -> Execution:
    """Put the executed code cells among the source's text, so that editing prose runs nothing."""
    if execution.error:
        return execution
    executed = notebooks.code_cells(execution.notebook)
    cells = []
    for cell in source.cells:
        if cell.cell_type != "code":
            cells.append(cell)
            continue
        run = executed.pop(0)
        cells.append(NotebookNode(cell, outputs=run.outputs, execution_count=run.execution_count))
        if executed and notebooks.has_tag(executed[0], "injected-parameters"):
            cells.append(NotebookNode(executed.pop(0), id="injected-parameters"))
    language = execution.notebook.metadata.language_info
    merged = NotebookNode(source.metadata, language_info=language)
    return Execution(NotebookNode(source, cells=cells, metadata=merged), None)
