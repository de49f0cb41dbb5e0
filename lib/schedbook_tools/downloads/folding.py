"""Folding a downloaded notebook's code, under labels that say what it does."""

import textwrap

from nbformat import NotebookNode

from schedbook_tools import notebooks

# The first of these that a cell's code holds gives its label.
_LABELS = {
    "self_check(": "Run this to check your answer",
    "check_parameters(": "Import the library",
    "plots.source(": "Show the library's code",
    "plots.show(": "Draw the figure",
    "plots.slider(": "Draw the figure",
    "plots.table(": "Make the table",
    "Claim(": "State the claim",
    ".check(": "Run the checks",
    ".control(": "Run the control",
    ".refute(": "Test the counterexample",
    ".show()": "Show the verdict",
    "": "Compute what comes next",
}


def present(cell: NotebookNode) -> None:
    """Label and fold a code cell as its tags ask, and keep an exercise's answer out of sight."""
    if notebooks.has_tag(cell, "parameters"):
        cell.source = f"# Parameters. Change any, and run the notebook again.\n{cell.source}"
    elif notebooks.has_tag(cell, "solution"):
        # Running a cell unfolds its output, so Run All would give the answer away.
        body = textwrap.indent(cell.source, "    ")
        cell.source = f"if False:  # Change this to True to run the solution.\n{body}"
        fold(cell, "The solution's code")
    elif notebooks.has_tag(cell, "hide-input", "remove-input", "self-check"):
        fold(cell, next(label for code, label in _LABELS.items() if code in cell.source))
    if notebooks.has_tag(cell, "solution", "self-check"):
        cell.update(outputs=[], execution_count=None)


def fold(cell: NotebookNode, label: str) -> NotebookNode:
    # JupyterLab and VS Code read the first mark and show the first line. Colab reads the others.
    cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    if not cell.source.startswith("%%"):
        cell.source = f"# {label}\n# @title {label}\n{cell.source}"
    return cell
