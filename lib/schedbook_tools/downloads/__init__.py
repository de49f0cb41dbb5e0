"""The edition of a notebook that reads well in any Jupyter: no MyST, and standard outputs."""

import copy
import inspect

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from schedbook._core.display import RECORD_TYPE
from schedbook.plots.quoting import GLUE_PREFIX
from schedbook_tools import notebooks
from schedbook_tools.downloads import first_cell
from schedbook_tools.downloads.markdown import plain_markdown
from schedbook_tools.downloads.site import Site

__all__ = ["Site", "install_cell", "portable", "quoted_in"]

_TO_SEE = "# To see what this shows, delete its first line and run it."
_FOLDED = {
    "install": "Install",
    "hide-input": "Supporting code",
    "remove-input": "Show the source",
    "solution": "The solution's code",
    "self-check": "Run this to check your answer",
}


def portable(
    notebook: NotebookNode,
    name: str,
    site: Site,
    quoted: dict[str, str] | None = None,
    *,
    solved: bool = False,
) -> NotebookNode:
    """Rewrite the notebook that the book calls `name`.

    `quoted` holds the numbers for its prose. By default they come from its own outputs. The
    answers to its exercises are left in sight only if it is to be `solved`.
    """
    quoted = quoted_in(notebook) if quoted is None else quoted
    cells = copy.deepcopy(notebook.cells)
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = plain_markdown(cell.source, name, site, quoted)
        elif cell.cell_type == "code":
            if not (solved and notebooks.has_tag(cell, "solution", "self-check")):
                _fold(cell)
            cell.outputs = [output for output in map(_standard, cell.outputs) if output]
    cells = cells if solved else _attempt_first(cells)
    return NotebookNode(notebook, cells=[install_cell(site), *cells])


def install_cell(site: Site) -> NotebookNode:
    code = inspect.getsource(first_cell).replace('LIBRARY = ""', f"LIBRARY = {site.library!r}")
    cell = new_code_cell(code.strip(), id="install", metadata={"tags": ["install"]})
    _fold(cell)
    return cell


def quoted_in(executed: NotebookNode) -> dict[str, str]:
    """The numbers that a run computed for the prose."""
    return {
        output.metadata["scrapbook"]["name"]: output.data[f"{GLUE_PREFIX}text/plain"].strip("'")
        for cell in notebooks.code_cells(executed)
        for output in cell.outputs
        if f"{GLUE_PREFIX}text/plain" in output.get("data", {})
    }


def _fold(cell: NotebookNode) -> None:
    if title := next((t for tag, t in _FOLDED.items() if notebooks.has_tag(cell, tag)), None):
        # JupyterLab and VS Code read the first mark, and Colab the second with its title line.
        cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
        if not cell.source.startswith("%%"):
            cell.source = f"# @title {title}\n{cell.source}"
    if notebooks.has_tag(cell, "solution"):
        # Running a cell unfolds its output, so Run All would give the answer away.
        cell.source = f"%%capture solution\n{cell.source}\n{_TO_SEE}"
    if notebooks.has_tag(cell, "solution", "self-check"):
        cell.update(outputs=[], execution_count=None)


def _attempt_first(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Put a place to answer, and the self-check, before the solution."""
    ordered: list[NotebookNode] = []
    for cell in cells:
        place = len(ordered)
        if notebooks.has_tag(cell, "self-check"):
            while place and notebooks.has_tag(ordered[place - 1], "solution"):
                place -= 1
        stub = [notebooks.stub("answer = None", f"{cell.id}-stub")] * (place < len(ordered))
        ordered[place:place] = [*stub, cell]
    return ordered


def _standard(output: NotebookNode) -> NotebookNode | None:
    if output.get("name") == "stderr" or "scrapbook" in output.get("metadata", {}):
        return None
    output.get("data", {}).pop(RECORD_TYPE, None)
    return output
