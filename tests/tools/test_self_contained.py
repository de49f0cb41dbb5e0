import pytest
from nbformat.v4 import new_code_cell, new_notebook

from schedbook_tools import notebooks
from schedbook_tools.book import Book
from schedbook_tools.execution.self_contained import digest, way_out
from tests.tools.tiny_book import ROOT

GUIDE = ROOT / "notebooks/guides/own-data.ipynb"


def of(code):
    return new_notebook(cells=[new_code_cell(code)])


@pytest.mark.parametrize("profile", ["quick", "full"])
def test_every_notebook_of_the_book_can_be_reused(profile):
    book, found = Book(ROOT), {}
    for name in book.notebooks():
        source = notebooks.read(ROOT / name)
        if way := way_out(source, book.profile(profile, name), (ROOT / name).parent):
            found[name] = f"uses {way}, and its hash is {digest(source)}"
    assert found == {}, "see self_contained.toml"


@pytest.mark.parametrize(
    "code",
    [
        "open('data')",
        "read = open",
        "import os",
        "import helper",
        "from . import helper",
        "def late():\n    import sqlite3",
        "from pathlib import Path",
        "import numpy as np\nnp.load('data')",
        "import numpy as np\nxp = np",
        "import numpy as np\ngetattr(np, 'load')",
        "import numpy.lib.npyio\nnumpy.lib.npyio.DataSource()",
        "from numpy import fromfile as sum",
        "from numpy import *",
        "import pandas as pd\npd.read_csv('data')",
        "import pandas as pd\npd.Timestamp.now()",
        "import networkx as nx\nnx.read_gml('data')",
        "from scipy import io",
        "from scipy import sparse\nsparse.load_npz('data')",
        "from schedbook import traces",
        "import schedbook\nschedbook.compare.compare_rewards('data')",
        "import random\nrandom._os",
        "__import__('os')",
        "eval('1')",
        "globals()",
        "get_ipython()",
        "%run helper.py",
        "files = !ls",
    ],
)
def test_a_way_out_is_found(code, tmp_path):
    assert way_out(of(code), {}, tmp_path)


def test_a_module_beside_the_notebook_is_not_taken_for_an_installed_one(tmp_path):
    source = of("import sympy\nsympy.exp(1)")
    assert way_out(source, {}, tmp_path) is None
    (tmp_path / "sympy.py").touch()
    assert way_out(source, {}, tmp_path) == "your own module sympy"


def test_an_exemption_ends_with_a_file_or_an_edit():
    guide = notebooks.read(GUIDE)
    assert way_out(guide, {"seed": 7}, GUIDE.parent) is None
    assert way_out(guide, {"file": "log.csv"}, GUIDE.parent)
    notebooks.code_cells(guide)[0].source += "\nfile = 'log.csv'"
    assert way_out(guide, {}, GUIDE.parent)
