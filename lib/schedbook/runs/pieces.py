"""A piece of a sweep: some replications at one point of the grid."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from schedbook.runs.seeds import generator

Row = dict[str, Any]
Experiment = Callable[..., Mapping[str, Any] | Iterable[Mapping[str, Any]]]


@dataclass(frozen=True)
class Piece:
    point: dict[str, Any]
    place: int  # of the point in the grid
    replications: range
    seed: int
    stream: tuple[Any, ...]

    def run(self, experiment: Experiment) -> list[Row]:
        return [row for number in self.replications for row in self._rows(experiment, number)]

    def _rows(self, experiment: Experiment, replication: int) -> Iterator[Row]:
        result = experiment(generator(self.seed, *self.stream, replication), **self.point)
        for measures in [result] if isinstance(result, Mapping) else _listed(result):
            plain = {name: _plain(name, value) for name, value in measures.items()}
            for name, value in (self.point | {"replication": replication}).items():
                if name in plain and not np.array_equal(plain[name], value):
                    raise ValueError(f"measure {name!r} would overwrite that column: rename it")
            yield {"replication": replication, **plain}


def first_at_each_point(pieces: Iterable[Piece]) -> dict[int, Piece]:
    """One replication of each grid point that these pieces touch, by the point's place."""
    firsts = {piece.place: piece for piece in reversed(list(pieces))}
    return {
        at: replace(firsts[at], replications=firsts[at].replications[:1]) for at in sorted(firsts)
    }


def agree(these: list[Row], those: list[Row]) -> bool:
    """Whether rows are the same, but for the last digits that vary with cores and processors."""
    return list(map(list, these)) == list(map(list, those)) and all(
        _same(this[name], that[name])
        for this, that in zip(these, those, strict=True)
        for name in this
    )


def _same(this: Any, that: Any) -> bool:
    both_floats = isinstance(this, float) and isinstance(that, float)
    return repr(this) == repr(that) or (both_floats and math.isclose(this, that, rel_tol=1e-12))


def _listed(result: Any) -> list[Mapping[str, Any]]:
    rows = list(result) if isinstance(result, Iterable) else [result]
    if not all(isinstance(row, Mapping) for row in rows):
        raise ValueError("experiment must return a dict of measures, or a list of such dicts")
    return rows


def _plain(name: str, value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if not (value is None or isinstance(value, int | float | str)):
        raise ValueError(f"measure {name!r} is a {type(value).__name__}, not a number or text")
    return value
