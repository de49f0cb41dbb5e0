"""Running the pieces of a sweep on a Dask cluster."""

import pickle
import sys
import threading
import uuid
from collections.abc import Iterator
from typing import Any

from schedbook.runs.parcels import own_modules, pack
from schedbook.runs.pieces import Experiment, Piece, Row, first_at_each_point
from schedbook.runs.work import UnlikeWorker, Work
from schedbook.runs.workers import run_locally

_CONNECT_SECONDS = 5
_FIRST_WORKER_SECONDS = 60


def connect(address: str) -> Any:
    """Return a Dask client, or say in one line why there is none."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a scheduler needs Dask: install schedbook[cluster]") from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def run_remotely(
    experiment: Experiment, pieces: dict[int, Piece], address: str, workers: int
) -> Iterator[tuple[int, list[Row]]]:
    """Yield each piece's number and rows, in any order. Dask repeats a dead worker's pieces."""
    with connect(address) as client:
        from distributed import WorkerPlugin, as_completed

        class Parcel(WorkerPlugin):
            """Sent once to each worker, late ones too. Scattered data would die with a worker."""

            def __init__(self, parcel: bytes) -> None:
                self.parcel = parcel
                self.unpacked: dict[int, Work] = {}

            def setup(self, worker: Any) -> None:
                self.modules = own_modules()

            def teardown(self, worker: Any) -> None:
                # The worker outlives the sweep, and the next one must import today's files.
                for module, file in own_modules().items() - self.modules.items():
                    if file.endswith(".py"):
                        del sys.modules[module]

        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise ValueError(f"the Dask scheduler at {address} has no workers") from None
        firsts = first_at_each_point(pieces.values())
        ours = run_locally(experiment, firsts, workers)
        work = Work(experiment, pieces, {place: (firsts[place], rows) for place, rows in ours})
        name = f"sweep-{uuid.uuid4().hex}"
        client.register_plugin(Parcel(pack(work)), name=name)
        try:
            futures = [client.submit(_run_piece, name, number, pure=False) for number in pieces]
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        finally:
            client.unregister_worker_plugin(name)


def _run_piece(name: str, number: int) -> tuple[int, list[Row]]:
    from distributed import get_worker

    worker, thread = get_worker(), threading.get_ident()
    plugin: Any = worker.plugins[name]
    if thread not in plugin.unpacked:
        plugin.unpacked[thread] = pickle.loads(plugin.parcel)
    try:
        return plugin.unpacked[thread].run(number)
    except UnlikeWorker as reason:
        raise ValueError(f"the Dask worker at {worker.address} {reason}") from None
