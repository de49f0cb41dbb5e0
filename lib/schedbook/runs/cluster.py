"""Running the pieces of a sweep on a Dask cluster."""

from collections.abc import Iterator
from typing import Any

from schedbook.runs.identity import environment
from schedbook.runs.pieces import Experiment, Piece, Row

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


def run_on_cluster(
    experiment: Experiment, pieces: dict[int, Piece], address: str, units: set[str]
) -> Iterator[tuple[int, list[Row]]]:
    """Yield each piece's number and rows, in any order. Dask repeats a dead worker's pieces."""
    with connect(address) as client:
        from distributed import as_completed

        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise ValueError(f"the Dask scheduler at {address} has no workers") from None
        ours = environment(units)
        numbers = {
            client.submit(_run_if_same_code, experiment, piece, units, ours, pure=False): number
            for number, piece in pieces.items()
        }
        for future in as_completed(list(numbers), loop=client.loop):
            yield numbers.pop(future), future.result()


def _run_if_same_code(
    experiment: Experiment, piece: Piece, units: set[str], clients: str
) -> list[Row]:
    # Checked with every piece, because a worker may join at any time.
    if (workers := environment(units)) != clients:
        from distributed import get_worker

        raise ValueError(
            f"the Dask worker at {get_worker().address} runs different code: it has {workers}, "
            f"and this run has {clients}. Install the same code there and restart it"
        )
    return piece.run(experiment)
