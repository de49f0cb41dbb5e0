"""Starting a notebook's kernel on this Python: afresh, or forked with its imports already made."""

import multiprocessing
import os
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

from schedbook.runs.workers import thread_limits

CAN_FORK = sys.platform == "linux"  # Apple's libraries do not survive it, and Windows has none.
# Otherwise glibc hands each large array back to the system, and the next run pays for fresh pages.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}
_LONGEST_SOCKET_FOLDER = 90  # A socket's whole path must fit in 103 bytes.


def manager(console: Path, forked: bool, **launch: Any) -> type[AsyncKernelManager]:
    """`console` gets the kernel's standard error, in a scratch folder. `launch` is env and cwd."""

    class OwnPython(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # Kernels that start together can pick the same TCP port. A socket file is their own.
            if os.name == "posix" and len(os.fsencode(console.parent)) <= _LONGEST_SOCKET_FOLDER:
                options |= {"transport": "ipc", "ip": str(console.with_name("kernel"))}
            # With no folders to search, "python3" can only mean this interpreter.
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            if forked:
                self.provisioner = _Forking(kernel_spec=self.kernel_spec, parent=self)
            with console.open("wb") as stderr:
                await super().start_kernel(**options | launch | {"stderr": stderr})

    return OwnPython


class _Forking(LocalProvisioner):
    """Forks the kernel from a server that lasts as long as this process, and runs no notebook."""

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        os.environ.update(KEEP_MEMORY | thread_limits(1))  # The server reads these as it starts.
        context: Any = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["schedbook_tools.execution.preloaded"])
        start = cmd[cmd.index("-f") :], options["env"], options["cwd"], options["stderr"].name
        child = context.Process(target=_be_the_kernel, args=start)
        child.start()
        # What jupyter_client asks of a subprocess.
        child.poll, child.wait = lambda: child.exitcode, child.join
        child.send_signal = lambda number: os.kill(child.pid, number)
        child.stdin = child.stdout = child.stderr = None
        self.process = child
        return self.connection_info


def _be_the_kernel(
    arguments: list[str], environment: dict[str, str], folder: Path | None, console: str
) -> None:
    from ipykernel.kernelapp import IPKernelApp

    os.environ.update(environment)
    os.chdir(folder or ".")
    os.dup2(os.open(console, os.O_WRONLY), 2)
    tempfile.tempdir = os.path.dirname(console)  # A fork ends without clearing up.
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()
    IPKernelApp.launch_instance(arguments)


def _end_with(parent: multiprocessing.Process) -> None:
    parent.join()
    os._exit(1)
