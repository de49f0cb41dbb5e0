"""Executing one notebook with papermill, on this Python."""

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from schedbook.runs.user_files import Digests
from schedbook_tools import notebooks
from schedbook_tools.execution import watcher

_LONGEST_SOCKET_FOLDER = 90  # A socket's whole path must fit in 103 bytes.
# Otherwise glibc hands each large array back to the system, and the next run pays for fresh pages.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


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
        return {**os.environ, **chosen}


@dataclass(frozen=True)
class Execution:
    notebook: NotebookNode
    error: str | None
    files_read: Digests | None = None


def execute(
    source: NotebookNode,
    parameters: Mapping[str, Any],
    resources: Resources,
    *,
    progress: bool,
    folder: Path | None = None,
) -> Execution:
    """Run a notebook. If a cell raises, the result holds the cells so far and says why.

    With `progress`, each cell is saved as it ends, so that even a dead kernel leaves those.
    The notebook may import modules from `folder`.
    """

    class OwnPython(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # Kernels that start together can pick the same TCP port. A socket file is their own.
            if os.name == "posix" and len(os.fsencode(scratch)) <= _LONGEST_SOCKET_FOLDER:
                options |= {"transport": "ipc", "ip": str(Path(scratch, "kernel"))}
            super().__init__(**options)

        def _kernel_spec_manager_default(self) -> KernelSpecManager:
            # With no folders to search, "python3" can only mean this interpreter.
            return KernelSpecManager(kernel_dirs=[])

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            watching = {watcher.REPORT: str(report), watcher.FOLDER: str(folder or "")}
            environment = _KEEP_MEMORY | resources.environment() | watching
            await super().start_kernel(**options, env=environment, stderr=console)

    error = None
    # Cells' output goes to the notebook. The kernel's own console matters only if it dies, and
    # otherwise holds noise, such as a traceback from a race in ipykernel's shutdown.
    with TemporaryDirectory() as scratch, TemporaryFile("w+", errors="replace") as console:
        path, report = Path(scratch, "notebook.ipynb"), Path(scratch, "files.json")
        path.write_bytes(notebooks.as_bytes(source))
        try:
            papermill.execute_notebook(
                path,
                path,
                parameters=dict(parameters),
                kernel_name="python3",
                language="python",
                kernel_manager_class=OwnPython,
                extra_arguments=[
                    "--log-level=CRITICAL",
                    "--HistoryManager.enabled=False",
                    f"--ext={watcher.__name__}",
                ],
                progress_bar=progress,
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
            console.seek(0)
            sys.stderr.write(console.read())
            if not isinstance(raised, DeadKernelError):
                raise
            error = "the kernel died: it was interrupted, or ran out of memory"
        notebook = notebooks.read(path)
        files = json.loads(report.read_text()) if not error and report.exists() else None
    # Papermill's notes hold timings and local paths, which would make equal runs differ.
    for holder in (notebook, *notebook.cells):
        holder.metadata.pop("papermill", None)
        holder.metadata.pop("execution", None)
    return Execution(notebook, error, files)
