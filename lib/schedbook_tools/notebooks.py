"""Reading a notebook: its parameters, and the records in its outputs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from schedbook._core.display import RECORD_TYPE, Record
from schedbook._core.source import PACKAGE, files_behind, names_imported_by
from schedbook.runs.parameters import like, refuse_unknown

_WARNING = re.compile(r"\w*Warning: .*")


def read(path: Path) -> NotebookNode:
    try:
        # Unlike `nbformat.reads`, this spends no time on a validation that only logs.
        return nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a Jupyter notebook") from error


def as_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def library_behind(sources: Iterable[str]) -> set[Path]:
    """The library's files that this code imports. Code with a magic in it might import any."""
    try:
        return files_behind(name for source in sources for name in names_imported_by(source))
    except SyntaxError:
        return set(PACKAGE.rglob("*.py"))


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    return not set(tags).isdisjoint(cell.metadata.get("tags", ()))


def stub(code: str, id: str) -> NotebookNode:
    return new_code_cell(f"# Your code here.\n{code}".strip(), id=id, metadata={"tags": ["stub"]})


def records(notebook: NotebookNode) -> Iterator[Record]:
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if record := output.get("data", {}).get(RECORD_TYPE):
                yield record


def messages(cell: NotebookNode) -> str:
    """What an executed cell wrote to standard error."""
    return "".join(output.text for output in cell.outputs if output.get("name") == "stderr")


def warnings(notebook: NotebookNode) -> list[str]:
    return [
        f"cell {cell.execution_count} printed {warning}"
        for cell in code_cells(notebook)
        for warning in _WARNING.findall(messages(cell))
    ]


def parameters(notebook: NotebookNode) -> dict[str, Any]:
    """The notebook's parameters and their values, after any that papermill injected."""
    values: dict[str, Any] = {}
    for cell in code_cells(notebook):
        if has_tag(cell, "parameters", "injected-parameters"):
            try:
                # Run rather than parsed, since a default may be written as 10**6.
                exec(cell.source, {}, values)
            except Exception as error:
                raise ValueError(f"the parameters cell raised {error!r}") from None
    return values


def checked_parameters(notebook: NotebookNode, given: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse unknown names, and give each value the type of the default that it replaces."""
    defaults = parameters(notebook)
    for name in given:
        refuse_unknown(name, defaults)
    return {name: like(defaults[name], value, name) for name, value in given.items()}
