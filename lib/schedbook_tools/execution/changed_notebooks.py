"""Executing many notebooks in parallel, and only those that have changed."""

import hashlib
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.util import decode_source
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import joblib
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from schedbook._core.files import write_atomically
from schedbook._core.source import files_behind, fingerprint, names_imported_by
from schedbook.runs import user_files
from schedbook.runs.keys import installed_versions
from schedbook.runs.sweeps import REUSED
from schedbook_tools import notebooks
from schedbook_tools.execution.one_notebook import Execution, Resources, execute


class Job(NamedTuple):
    source: NotebookNode
    parameters: dict[str, Any]
    folder: Path | None = None


def execute_changed(
    jobs: Mapping[str, Job], output: Path, resources: Resources
) -> dict[str, Execution]:
    """Return every notebook executed, reusing what `output` holds from runs of the same code."""
    paths = {name: output / "executed" / f"{_key(name, job)}.ipynb" for name, job in jobs.items()}
    done = {name: kept for name, path in paths.items() if (kept := _if_current(path))}
    stale = _parts_in_turn([name for name in jobs if name not in done])
    print(f"Notebooks: {len(stale)} to execute, {len(done)} unchanged", flush=True)

    cores = resources.workers or joblib.cpu_count()
    at_once = max(1, min(cores, len(stale)))
    share = replace(resources, workers=cores // at_once, store=resources.store or output / "sweeps")
    finished = joblib.Parallel(at_once, return_as="generator_unordered", batch_size=1)(
        joblib.delayed(_execute_and_keep)(name, jobs[name], paths[name], share) for name in stale
    )
    for number, (name, execution, seconds) in enumerate(finished, start=1):
        done[name] = execution
        state = "stopped after" if execution.error else "ran in"
        print(f"[{number}/{len(stale)}] {name} {state} {seconds:.0f} s", flush=True)
        for cell in notebooks.code_cells(execution.notebook):
            for notice in re.findall(f"{REUSED}.*", notebooks.messages(cell)):
                print(f"    {notice}", flush=True)
    return {name: _with_current_prose(done[name], job.source) for name, job in jobs.items()}


def _parts_in_turn(names: list[str]) -> list[str]:
    """Two pages of one part that started together would both compile its kernels."""
    parts = (list(pages) for _, pages in groupby(names, key=lambda name: Path(name).parent))
    return [name for turn in zip_longest(*parts) for name in turn if name]


def _key(name: str, job: Job) -> str:
    cells = notebooks.code_cells(job.source)
    code = [(cell.source, cell.metadata.get("tags", [])) for cell in cells]
    library = _library_behind(cell.source for cell in cells)
    key = (name, code, sorted(job.parameters.items()), library, installed_versions())
    return hashlib.sha256(repr(key).encode()).hexdigest()


def _library_behind(sources: Iterable[str]) -> str:
    units: set[str] = set()
    for source in sources:
        # Execution will report a syntax error, with its place.
        with suppress(SyntaxError):
            units |= names_imported_by(TransformerManager().transform_cell(source))
    return fingerprint(files_behind(units))


def _inputs(files: Iterable[str]) -> dict[str, Any]:
    """The state of the files that a run read, and of the library code that they import."""
    digests = {file: user_files.digest(file) for file in files}
    modules = (file for file, digest in digests.items() if digest and file.endswith(".py"))
    texts = (decode_source(Path(file).read_bytes()) for file in modules)
    return {"files": digests, "library": _library_behind(texts)}


def _if_current(path: Path) -> Execution | None:
    with suppress(FileNotFoundError, ValueError, KeyError):
        notebook = notebooks.read(path)
        inputs = notebook.metadata.pop("inputs")
        if inputs == _inputs(inputs["files"]):
            return Execution(notebook, None, inputs["files"])
    return None


def _execute_and_keep(
    name: str, job: Job, path: Path, resources: Resources
) -> tuple[str, Execution, float]:
    started = time.monotonic()
    execution = execute(job.source, job.parameters, resources, progress=False, folder=job.folder)
    notebook, files = execution.notebook, execution.files_read
    # A warning may come from the machine or the cluster, and be gone the next time.
    if files is not None and not notebooks.warnings(notebook):
        notebook.metadata["inputs"] = _inputs(files) | {"files": files}
        write_atomically(path, notebooks.as_bytes(notebook))
    return name, execution, time.monotonic() - started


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
