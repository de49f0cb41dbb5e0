"""Prose that quotes the run, made into cells that follow it. A Markdown cell never changes."""

import itertools
import re
from collections.abc import Iterator, Mapping

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from schedbook._core.display import GAP, GLUE_PREFIX, filled
from schedbook_tools import notebooks
from schedbook_tools.downloads.folding import fold

_ROLE = re.compile(r"\{glue:text\}`([^`:]+)[^`]*`")
_BOX = re.compile("<details>|```|:::")


def quoted_in(executed: NotebookNode) -> dict[str, str]:
    """The numbers that a run computed for the prose."""
    return {
        output.metadata["scrapbook"]["name"]: output.data[f"{GLUE_PREFIX}text/plain"].strip("'")
        for cell in notebooks.code_cells(executed)
        for output in cell.outputs
        if f"{GLUE_PREFIX}text/plain" in output.get("data", {})
    }


def with_gaps(source: str) -> str:
    """Markdown with a gap, as `show_text` reads them, for each quoted number."""
    return _ROLE.sub(r"⟦\1⟧", source)


def following(cells: list[NotebookNode], quoted: Mapping[str, str]) -> list[NotebookNode]:
    """Give each paragraph that quotes a number a cell of its own, which shows `quoted` at first."""
    return [piece for cell in cells for piece in _pieces(cell, quoted)]


def _pieces(cell: NotebookNode, quoted: Mapping[str, str]) -> Iterator[NotebookNode]:
    if cell.cell_type != "markdown" or not GAP.search(source := with_gaps(cell.source)):
        yield cell
        return
    paragraphs = [source] if _BOX.search(source) else source.split("\n\n")  # A box stays whole.
    groups = itertools.groupby(paragraphs, lambda paragraph: bool(GAP.search(paragraph)))
    for index, (quotes, group) in enumerate(groups):
        text, id = "\n\n".join(group), f"{cell.id[:56]}-part{index}"
        if quotes:
            code = f"from schedbook.plots.quoting import show_text\n\nshow_text({text!r})"
            shown = new_output("display_data", filled(text, quoted))
            yield fold(
                new_code_cell(code, id=id, outputs=[shown]), "Put this run's numbers in the text"
            )
        else:
            yield NotebookNode(cell, source=text, id=id)
