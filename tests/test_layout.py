import subprocess
import sys
from pathlib import Path

import pytest

import schedbook
from schedbook_tools import notebooks
from schedbook_tools.book import Book

BOOK = Book(Path(__file__).parents[1])
MODELS = ["rewards", "deadlines", "balancing", "mapreduce"]


def modules_loaded_by(module):
    code = f"import sys, {module}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


@pytest.mark.parametrize("model", MODELS)
def test_a_model_stands_alone(model):
    others = {f"schedbook.{other}" for other in MODELS if other != model}
    unwanted = others | {"schedbook_tools", "matplotlib", "IPython", "dask"}
    assert modules_loaded_by(f"schedbook.{model}") & unwanted == set()


def test_the_command_loads_nothing_heavy_to_print_its_help():
    assert (
        modules_loaded_by("schedbook_tools.cli") & {"numpy", "pandas", "sphinx", "IPython"} == set()
    )


def test_every_notebook_is_in_the_contents():
    assert {BOOK.name_of(path) for path in BOOK.root.glob("notebooks/*/*.ipynb")} == set(
        BOOK.notebooks()
    )


@pytest.mark.parametrize("name", BOOK.notebooks())
def test_a_notebook_has_parameters_that_its_profile_knows_and_no_outputs(name):
    notebook = notebooks.read(BOOK.root / name)
    assert sum(notebooks.has_tag(cell, "parameters") for cell in notebook.cells) == 1
    assert {"seed", "exercise_seed"} <= notebooks.parameters(notebook).keys()
    assert not any(cell.outputs for cell in notebooks.code_cells(notebook))
    full = BOOK.profile("full", name)
    assert notebooks.checked_parameters(notebook, full) == full


def test_a_name_guessed_on_the_bare_package_is_told_what_to_import():
    with pytest.raises(AttributeError, match=r"from schedbook\.runs import sweep"):
        schedbook.sweep  # noqa: B018
