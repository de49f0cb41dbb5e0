"""Where a notebook's cells stand on its page."""

import itertools
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx_exercise.nodes import solution_node


class FoldSolutionCode(SphinxTransform):
    """Move the code of each solution, and its self-check, into the solution box before it."""

    default_priority = 100

    def apply(self, **options: Any) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if _tagged(cell, "solution", "self-check"):
                if isinstance(box := cell.previous_sibling(), solution_node):
                    cell.parent.remove(cell)
                    box.children[-1].append(cell)
                elif _tagged(cell, "solution"):
                    message = "a cell tagged solution must come right after a solution box"
                    self.document.reporter.warning(message, base_node=cell)


class SetUpLast(SphinxTransform):
    """Move the parameters, and the folded cells that follow them, to the foot of the page."""

    default_priority = 101

    def apply(self, **options: Any) -> None:
        first = self.document.next_node(lambda node: _tagged(node, "parameters"))
        if first is None or not isinstance(page := self.document.children[-1], nodes.section):
            return
        cells = list(itertools.takewhile(_is_set_up, first.parent[first.parent.index(first) :]))
        for cell in cells:
            cell.parent.remove(cell)
        page += nodes.section("", nodes.title("", "Parameters and imports"), *cells, ids=["set-up"])


def _is_set_up(cell: nodes.Node) -> bool:
    shows = any("cell_output" in part["classes"] for part in cell.findall(nodes.container))
    return _tagged(cell, "parameters", "injected-parameters", "hide-input") and not shows


def _tagged(node: nodes.Node, *tags: str) -> bool:
    classes = node["classes"] if isinstance(node, nodes.container) else []
    return any(f"tag_{tag}" in classes for tag in tags)
