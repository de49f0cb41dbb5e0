"""A piece of a sweep: some replications at one point of the grid."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from schedbook.runs.seeds import generator

Row = dict[str, Any]
Experiment = Callable[..., Mapping[str, Any] | Iterable[Mapping[str, Any]]]


@dataclass(frozen=True)
class Piece:
    point: dict[str, Any]
    point_id: str
    replications: range
    seed: int
    stream: tuple[Any, ...]

    def run(self, experiment: Experiment) -> list[Row]:
        rows = []
        for replication in self.replications:
            result = experiment(generator(self.seed, *self.stream, replication), **self.point)
            for measures in [result] if isinstance(result, Mapping) else _listed(result):
                plain = {name: _plain(name, value) for name, value in measures.items()}
                rows.append({"replication": replication, **plain})
        return rows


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
