"""The instructor's commands, in this process, and notebooks as students save them."""

import contextlib
import csv
import io

import nbformat
from nbformat.v4 import new_output

from schedbook_tools.cli import schedbook


def run(folder, *arguments):
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as said:
        schedbook.main(list(map(str, arguments)), standalone_mode=False)
    return said.getvalue()


def table(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def saved(path, code, words="YOUR ANSWER HERE", run=True):
    """The notebook as a student saves it after typing `code` and `words`."""
    notebook = nbformat.read(path, 4)
    edit(notebook, "answer = None", code)
    edit(notebook, "YOUR ANSWER HERE", words)
    return executed(notebook) if run else notebook


def edit(notebook, old, new):
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    return notebook


def executed(notebook):
    namespace = {}
    for count, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "code":
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(cell.source, namespace)
            cell.execution_count = count
            cell.outputs = [new_output("stream", name="stdout", text=printed.getvalue())]
    return notebook
