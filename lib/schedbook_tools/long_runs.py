"""Running the `full` profile, and keeping its ladders in the book."""

import math
import os
import platform
from collections.abc import Iterator, Sequence
from functools import partial

import joblib

from schedbook._core.display import Record
from schedbook.runs.workers import in_new_processes
from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.build import Refused, Settings, job_of
from schedbook_tools.execution import ledger, record
from schedbook_tools.execution.one_notebook import Resources, execute


def record_runs(book: Book, names: Sequence[str], workers: int | None) -> Iterator[str]:
    """Record the named notebooks, or else all with a profile whose record is missing or old.

    Each runs on one core, and is written as it ends. One whose checks object is not recorded.
    """
    profiled = [name for name in book.notebooks() if book.profile("full", name)]
    runs = {name: run for name, run in record.read(book.root).items() if name in profiled}
    for name in set(names) - set(profiled):
        if name not in book.notebooks():
            raise ValueError(f"{name} is not in _toc.yml")
        raise ValueError(f"{name} has no profile in {book.profile_file('full', name)}")
    names = names or [
        name
        for name in profiled
        if runs.get(name, {}).get("code") != record.code_of(book.root / name)
    ]
    origin, objections = {"commit": record.commit_of(book.root), "machine": _machine()}, []
    cores = workers or joblib.cpu_count()
    for name, run, problems in in_new_processes(partial(_long_run, book), names, cores):
        objections += problems
        if not problems:
            runs[name] = origin | run
            record.write(book.root, runs)
            yield f"{name}: {len(run['ladders'])} ladders, in {run['cpu_seconds']} s of CPU time"
    if objections:
        raise Refused(objections)


def _long_run(book: Book, name: str) -> tuple[str, Record, list[str]]:
    source, parameters, folder = job_of(book, name, Settings("full"))
    code, before = record.code_of(book.root / name), _cpu_of_children()
    # With no store nothing is resumed, so the CPU time is that of the whole run.
    run = execute(source, parameters, Resources(workers=1), name=name, folder=folder)
    ladders = {
        title: {field: _rounded(check["ladder"][field]) for field in record.KEPT}
        for claim in ledger.claims_in(notebooks.records(run.notebook), name)
        for title, check in record.named_ladders(claim)
        if check["role"] == "check"
    }
    facts = {
        "code": code,
        "seed": notebooks.parameters(run.notebook).get("seed"),
        "cpu_seconds": math.ceil(_cpu_of_children() - before),
        "ladders": ladders,
    }
    return name, facts, ledger.objections(name, run, book.listed_claims())


def _rounded(value: object) -> object:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.6g}") if isinstance(value, float) else value


def _cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def _machine() -> str:
    system = f"{platform.system()} on {platform.machine()}"
    return f"{system}, {joblib.cpu_count()} cores, Python {platform.python_version()}"
