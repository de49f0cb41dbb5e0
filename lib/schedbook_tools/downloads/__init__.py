"""The edition of a notebook that reads well in any Jupyter: no MyST, and standard outputs."""

import copy
import inspect

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from schedbook._core.display import RECORD_TYPE
from schedbook_tools import notebooks
from schedbook_tools.downloads import first_cell
from schedbook_tools.downloads.folding import fold, present
from schedbook_tools.downloads.markdown import plain_markdown
from schedbook_tools.downloads.quotes import following, quoted_in, with_gaps
from schedbook_tools.downloads.site import Site

__all__ = ["Site", "install_cell", "portable", "quoted_in"]


def portable(
    notebook: NotebookNode,
    name: str,
    site: Site,
    quoted: dict[str, str] | None = None,
    *,
    solved: bool = False,
) -> NotebookNode:
    """Rewrite the notebook that the book calls `name`.

    `quoted` holds the numbers that its prose shows until it is run, by default its outputs'. The
    answers to its exercises are left in sight only if it is to be `solved`.
    """
    quoted = quoted_in(notebook) if quoted is None else quoted
    cells = copy.deepcopy(notebook.cells)
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = plain_markdown(with_gaps(cell.source), name, site, quoted)
        elif cell.cell_type == "code":
            if not (solved and notebooks.has_tag(cell, "solution", "self-check")):
                present(cell)
            cell.outputs = [output for output in map(_standard, cell.outputs) if output]
    cells = cells if solved else _attempt_first(cells)
    return NotebookNode(notebook, cells=[install_cell(site.library), *following(cells, quoted)])


def install_cell(library: str) -> NotebookNode:
    code = inspect.getsource(first_cell).replace('LIBRARY = ""', f"LIBRARY = {library!r}")
    cell = new_code_cell(code.strip(), id="install", metadata={"tags": ["install"]})
    return fold(cell, "Install the library, if it is missing")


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
