"""A figure's numbers as a tidy CSV file, with the seed and the parameters that made them."""

import csv
import io
import json
from collections.abc import Mapping
from itertools import repeat
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from schedbook._core.display import Record
from schedbook._core.files import write_atomically
from schedbook_tools import notebooks

_ORDER = ["slider", "slider_value", "panel", "series", "x_label", "y_label"]
_ORDER += ["x", "x_low", "x_high", "y", "y_low", "y_high", "value"]


def as_csv(figure: Record, parameters: Mapping[str, Any]) -> bytes:
    """One row for each point. A parameter that is a list is written as JSON."""
    groups = figure["numbers"]
    header = [name for name in _ORDER if any(name in group for group in groups)]
    settings = [
        v if isinstance(v, str) else json.dumps(v, default=str) for v in parameters.values()
    ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*header, *(f"parameter_{n}" if n in _ORDER else n for n in parameters)])
    for group in groups:
        columns = (group.get(name) for name in header)
        rows = zip(*(c if isinstance(c, list) else repeat(c) for c in columns), strict=False)
        writer.writerows([*row, *settings] for row in rows)
    return text.getvalue().encode()


def write_figures(notebook: NotebookNode, name: str, folder: Path) -> None:
    """Write each figure of an executed notebook as NAME-1.svg, and its numbers as NAME-1.csv."""
    parameters = notebooks.parameters(notebook)
    figures = [record for record in notebooks.records(notebook) if record["kind"] == "figure"]
    for number, figure in enumerate(figures, start=1):
        write_atomically(folder / f"{name}-{number}.svg", figure["svg"].encode())
        if figure["numbers"]:
            write_atomically(folder / f"{name}-{number}.csv", as_csv(figure, parameters))
