"""A forked kernel gives what a fresh one gives, and only a self-contained notebook gets one."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from multiprocessing import forkserver
from unittest.mock import patch

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from schedbook_tools import notebooks
from schedbook_tools.execution.changed_notebooks import Job, execute_changed
from schedbook_tools.execution.kernels import CAN_FORK
from schedbook_tools.execution.one_notebook import Resources, execute
from schedbook_tools.site import staging
from tests.tools.tiny_book import BIN, unactivated

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="kernels are forked on Linux alone")

# Each shows something that a library settles on import, or that the fork server has touched.
TELLING = [
    "import numpy as np, pandas as pd\npd.DataFrame(np.eye(25))",
    "pd.Series([1, 2]).plot();",
    "import sympy\nsympy.Symbol('x') ** 2",
    """from schedbook import plots
figure, axes = plots.figure()
axes.set(xscale="log", xlabel="$n$", ylabel="Height")
plots.show(figure, caption="Bare axes.", alt="Nothing.")""",
    """from schedbook import deadlines
from schedbook.runs import sweep
def served(rng):
    customers = deadlines.poisson_workload(2, deadline=1).customers(100, seed=rng)
    run = deadlines.replay(*customers, servers=1, policy="ste", system="end")
    return {"served": run.served.sum()}
sweep(served, {}, replications=3, seed=1).served.tolist()""",
]


def of(*cells):
    return new_notebook(cells=[new_code_cell(code, id=f"c{n}") for n, code in enumerate(cells)])


def run(source, folder, forked):
    return execute(source, {}, Resources(workers=1), name="toy", folder=folder, forked=forked)


@pytest.fixture(scope="module", autouse=True)
def _own_fork_server():
    """A process has one, and the tiny book's commands start theirs with other imports."""
    forkserver._forkserver._stop()
    yield
    forkserver._forkserver._stop()


@pytest.fixture(autouse=True)
def _own_environment():
    with patch.dict(os.environ):
        yield


def test_the_two_kinds_of_kernel_give_the_same_notebook(tmp_path):
    fresh, forked = (run(of(*TELLING), tmp_path, forked) for forked in (False, True))
    assert fresh.error is forked.error is None
    assert all(cell.outputs for cell in fresh.notebook.cells)
    assert staging.as_staged(forked.notebook) == staging.as_staged(fresh.notebook)


def test_one_notebook_leaves_nothing_for_the_next(tmp_path):
    spoil = of("import math, tempfile\nmath.pi = 3\nprint(tempfile.mkdtemp(), end='')")
    left = run(spoil, tmp_path, True).notebook.cells[0].outputs[0].text
    assert not os.path.exists(left)
    later = run(of("import math, os\nprint(math.pi > 3, os.getcwd(), end='')"), tmp_path, True)
    assert "".join(o.text for o in later.notebook.cells[0].outputs) == f"True {tmp_path}"


def test_a_forked_kernel_that_dies_is_reported(tmp_path):
    assert "the kernel died" in run(of("import os\nos._exit(1)"), tmp_path, True).error


def test_only_a_self_contained_notebook_is_forked(tmp_path, monkeypatch):
    forked = {}

    def noting(source, *arguments, name, **options):
        forked[name] = options["forked"]
        return execute(source, *arguments, name=name, **options)

    monkeypatch.setattr("schedbook_tools.execution.changed_notebooks.execute", noting)
    sources = {"a": "1", "b": "2", "c": "3", "curious": "import sys\n'sympy' in sys.modules"}
    jobs = {name: Job(of(code), {}, tmp_path) for name, code in sources.items()}
    runs = execute_changed(jobs, tmp_path / "_build", Resources())
    assert forked == {"a": False, "b": True, "c": True, "curious": False}
    shown = [run.notebook.cells[0].outputs[0].data["text/plain"] for run in runs.values()]
    assert shown == ["1", "2", "3", "False"]


def test_kernels_end_with_a_build_that_is_killed(book):
    endless = of("from schedbook import plots", "while True: pass")
    names = [f"notebooks/toy/endless-{number}.ipynb" for number in range(4)]
    for name in names:
        (book / name).write_bytes(notebooks.as_bytes(endless))
    with (book / "_toc.yml").open("w") as contents:
        contents.write("format: jb-book\nroot: book/home\nchapters:\n")
        contents.writelines(f"- file: {name}\n" for name in names)
    (book / "book/claims.csv").write_text("id,notebook\n")
    build = subprocess.Popen(
        [BIN / "schedbook", "build", "--workers", "2"],
        cwd=book,
        env=unactivated(),
        start_new_session=True,
    )

    def kernels():
        folders = [process.info["cwd"] for process in psutil.process_iter(["cwd"])]
        return folders.count(str(book / "notebooks" / "toy"))

    try:
        assert soon(lambda: kernels() == 2)  # One is fresh, and one is forked.
        build.kill()
        build.wait()
        assert soon(lambda: kernels() == 0)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(build.pid, signal.SIGKILL)


def soon(holds):
    return any(holds() or time.sleep(0.1) for _ in range(1200))
