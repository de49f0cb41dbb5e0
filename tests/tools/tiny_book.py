"""A book of one notebook, with the real configuration, and commands run as a user runs them."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from schedbook_tools.cli import main

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
PAGE = "notebooks/toy/theorem-1.ipynb"
_IMPORTED_ONCE = [
    *("schedbook_tools.build", "schedbook_tools.site.extension", "schedbook_tools.site.outputs"),
    *("schedbook.plots", "myst_nb.sphinx_ext", "sphinx_book_theme", "sphinx.builders.latex"),
    *("sphinx.domains.c", "sphinx.domains.cpp", "sphinxcontrib.bibtex", "pydata_sphinx_theme"),
    *("pytest", __name__),
]

CHECK = 'claim.check("sums add up", exact(1 + 1 == 2))'
CONTROL = 'claim.control("with a wrong sum", exact(1 + 1 == 3))'
CLAIM = """from schedbook.evidence import Claim, Erratum, exact, self_check
slip = Erratum("One and one make three.", "They make two.", where="toy-slip")
claim = Claim("toy/theorem-1", "Theorem 1", "Sums add up.", verdict="corrected", proof="gap",
              seed=seed, errata=[slip])"""


def tagged(make, source, tag):
    return make(source, metadata={"tags": [tag]})


def write_page(book, *tests, prose="Some prose."):
    cells = [
        new_markdown_cell(f"# A toy\n\n{prose}\n\n(toy-slip)=\n## The slip"),
        tagged(
            new_code_cell, "seed = 1\nexercise_seed = 1\nsize = 10\nloads = [0.5]", "parameters"
        ),
        *map(new_code_cell, [CLAIM, *tests, "claim.show()"]),
        new_markdown_cell("```{exercise} Triple it\n:label: toy-triple\nTriple the seed.\n```"),
        tagged(new_markdown_cell, "```{solution} toy-triple\nA secret hint.\n```", "solution"),
        tagged(new_code_cell, "answer = 3 * exercise_seed", "solution"),
        tagged(new_code_cell, "self_check(answer, sum([exercise_seed] * 3))", "self-check"),
    ]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (book / PAGE).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), book / PAGE)


def make_book(book):
    shutil.copytree(ROOT / "book" / "_static", book / "book" / "_static")
    shutil.copy(ROOT / "book" / "references.bib", book / "book")
    shutil.copy(ROOT / "_config.yml", book)
    (book / "_toc.yml").write_text(f"format: jb-book\nroot: book/home\nchapters:\n- file: {PAGE}\n")
    (book / "book" / "home.md").write_text("# Home\n```{verdicts} toy\n```\n```{errata} toy\n```\n")
    (book / "book" / "claims.csv").write_text(f"id,notebook\ntoy/theorem-1,{PAGE}\n")
    write_page(book, CHECK, CONTROL)
    return book


def unactivated(**extra):
    """An environment in which `python` is not the interpreter that runs the tests."""
    kept = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    return kept | {"PATH": os.defpath} | {name: str(value) for name, value in extra.items()}


def command(folder, program, *arguments, **environment):
    """Run a program. Unless the environment is special, `schedbook` is spared its imports."""
    if program == "schedbook" and not environment and sys.platform == "linux":
        return _forked(folder, [program, *map(str, arguments)])
    return subprocess.run(
        [BIN / program, *arguments],
        cwd=folder,
        env=unactivated(**environment),
        capture_output=True,
        encoding="utf-8",
    )


def _forked(folder, words):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_IMPORTED_ONCE)
    with tempfile.TemporaryDirectory() as scratch:
        logs = [Path(scratch, name) for name in ("out", "err")]
        process = context.Process(target=_main, args=(folder, words, unactivated(), logs))
        process.start()
        process.join()
        texts = (log.read_text("utf-8") for log in logs)
        return subprocess.CompletedProcess(words, process.exitcode, *texts)


def _main(folder, words, environment, logs):
    for number, log in enumerate(logs, start=1):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = words
    main()


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}
