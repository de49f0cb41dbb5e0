"""What a worker is sent for one sweep, with the means to show that it computes as we do."""

from dataclasses import dataclass, field
from functools import cache
from importlib import metadata

from schedbook._core.source import PACKAGE, fingerprint
from schedbook.runs.pieces import Experiment, Piece, Row, agree

_LIBRARY_AS_IMPORTED = fingerprint(PACKAGE.rglob("[!.]*.py"))


class UnlikeWorker(ValueError):
    """A worker would give other numbers than the process that began the sweep."""


@cache
def numerical_code() -> str:
    """Describe the code on which two processes must agree to give the same numbers."""
    versions = (f"{name} {metadata.version(name)}" for name in ("numpy", "scipy", "numba"))
    return ", ".join([f"schedbook {_LIBRARY_AS_IMPORTED}", *versions])


@dataclass
class Work:
    experiment: Experiment
    pieces: dict[int, Piece]
    # By grid point, a replication that the worker must reproduce before it works there.
    samples: dict[int, tuple[Piece, list[Row]]]
    code: str = field(default_factory=numerical_code)

    def run(self, number: int) -> tuple[int, list[Row]]:
        if self.code != numerical_code():
            raise UnlikeWorker(
                f"runs different code: it has {numerical_code()}, and this run has {self.code}. "
                "Install the same code there and restart it"
            )
        piece = self.pieces[number]
        if piece.place in self.samples:
            sample, ours = self.samples[piece.place]
            if not agree(theirs := sample.run(self.experiment), ours):
                raise UnlikeWorker(
                    f"gives other numbers than this machine at {piece.point}: {theirs[:1]} "
                    f"against {ours[:1]}. Give it the same files, folder and environment, or read "
                    "them before the sweep. An experiment must draw only from its rng"
                )
            del self.samples[piece.place]
        return number, piece.run(self.experiment)
