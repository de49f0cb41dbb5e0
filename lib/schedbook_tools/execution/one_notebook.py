"""Executing one notebook with papermill, on this Python."""

import hashlib
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from schedbook.runs.store import RUN, discard
from schedbook.runs.workers import thread_limits
from schedbook_tools import notebooks
from schedbook_tools.execution import kernels

# Imports make many objects, which Python would keep scanning, and scan again as the kernel exits.
_SPARE_THE_COLLECTOR = (
    "import atexit, gc; gc.set_threshold(100_000); _ = atexit.register(gc.freeze)"
)
# Half the time ipykernel closes the output before this thread has flushed it, and then hangs.
_END_IN_ORDER = "_ = atexit.register(get_ipython().kernel.control_thread.join, 1)"


@dataclass(frozen=True)
class Resources:
    """What a notebook's sweeps may use. None of it changes their numbers."""

    store: Path | None = None
    workers: int | None = None
    scheduler: str | None = None

    def environment(self) -> dict[str, str]:
        chosen = {
            f"SCHEDBOOK_{key.upper()}": str(value) for key, value in vars(self).items() if value
        }
        return os.environ | chosen | (thread_limits(self.workers) if self.workers else {})


@dataclass(frozen=True)
class Execution:
    notebook: NotebookNode
    error: str | None


def execute(
    source: NotebookNode,
    parameters: Mapping[str, Any],
    resources: Resources,
    *,
    name: str,
    folder: Path | None,
    progress: bool = False,
    forked: bool = False,
) -> Execution:
    """Run a notebook in `folder`. If a cell raises, the result holds the cells so far and says why.

    Until it ends well, its sweeps' pieces stay in the store for a run of the same `name` and
    parameters. With `progress`, messages are passed on, bars too if a terminal shows them, and
    each cell is saved as it ends, so that even a dead kernel leaves those.
    """
    run = hashlib.sha256(repr((name, sorted(parameters.items()))).encode()).hexdigest()[:20]
    bars = progress and sys.stderr.isatty()
    quiet = {} if bars else {"TQDM_DISABLE": "1"}
    environment = kernels.KEEP_MEMORY | resources.environment() | quiet | {RUN: run}
    error = None
    # Cells' output goes to the notebook. The kernel's own console matters only if it dies, and
    # otherwise holds noise.
    with TemporaryDirectory() as scratch:
        path, console = Path(scratch, "notebook.ipynb"), Path(scratch, "console")
        path.write_bytes(notebooks.as_bytes(source))
        try:
            papermill.execute_notebook(
                path,
                path,
                parameters=dict(parameters),
                kernel_name="python3",
                language="python",
                kernel_manager_class=kernels.manager(console, forked, env=environment, cwd=folder),
                extra_arguments=[
                    "--log-level=CRITICAL",
                    "--HistoryManager.enabled=False",
                    f"--IPKernelApp.exec_lines={_SPARE_THE_COLLECTOR}; {_END_IN_ORDER}",
                ],
                progress_bar=bars,
                stderr_file=sys.stderr if progress else None,
                request_save_on_cell_execute=progress,
                start_timeout=300,
            )
        except papermill.PapermillExecutionError as raised:
            first_line = raised.source.strip().partition("\n")[0]
            error = (
                f"cell {raised.exec_count} ({first_line}) raised {raised.ename}: {raised.evalue}"
            )
        except RuntimeError as raised:
            sys.stderr.write(console.read_text(errors="replace"))
            if not isinstance(raised, DeadKernelError):
                raise
            error = "the kernel died: it was interrupted, or ran out of memory"
        notebook = notebooks.read(path)
    if resources.store and not error:
        discard(resources.store, run)
    # Papermill's notes hold timings and local paths, which would make equal runs differ.
    for holder in (notebook, *notebook.cells):
        holder.metadata.pop("papermill", None)
        holder.metadata.pop("execution", None)
    return Execution(notebook, error)
