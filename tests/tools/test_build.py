import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from schedbook_tools import build
from schedbook_tools.book import Book
from schedbook_tools.execution.one_notebook import Resources
from schedbook_tools.site import render, staging
from tests.tools.tiny_book import (
    BIN,
    CHECK,
    CONTROL,
    PAGE,
    command,
    files_in,
    unactivated,
    write_page,
)

HTML_PAGE = PAGE.replace(".ipynb", ".html")


def site(book):
    return book / "_build" / "html"


def article(book, page):
    return re.search(r"<article.*</article>", (site(book) / page).read_text("utf-8"), re.S)[0]


def test_the_ledger_and_the_summaries_come_from_the_run(built):
    [claim] = json.loads((site(built) / "claims.json").read_text())
    assert (claim["id"], claim["notebook"], claim["verdict"]) == (
        "toy/theorem-1",
        PAGE,
        "corrected",
    )
    assert [(c["role"], c["method"], c["outcome"], c["seed"]) for c in claim["checks"]] == [
        ("check", "exact", "pass", 1),
        ("control", "exact", "fail", 1),
    ]
    home = article(built, "book/home.html")
    assert "1 check passes" in home
    assert "They make two." in home
    assert f"{HTML_PAGE}#toy-slip" in home
    assert "the quick profile and seed 1" in article(built, HTML_PAGE)


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        ([CHECK, CONTROL, "1 / 0"], "raised ZeroDivisionError"),
        ([CHECK.replace("2", "5"), CONTROL], 'check "sums add up" came out fail'),
        (['claim.check("empty", exact([]))', CONTROL], 'check "empty" came out inconclusive'),
        ([CHECK, CONTROL.replace("3", "2")], 'control "with a wrong sum" came out pass'),
        ([CHECK], "toy/theorem-1: it has no control"),
        ([CONTROL], "toy/theorem-1: it has no check"),
        ([CHECK.replace("2", "5"), CHECK, CONTROL], '"sums add up" is on no verdict card'),
    ],
)
def test_a_bad_run_is_refused_twice_and_leaves_the_site_whole(built, cells, named):
    before = files_in(site(built))
    write_page(built, *cells)
    for _ in range(2):
        run = command(built, "schedbook", "build")
        assert run.returncode == 1
        assert PAGE in run.stderr
        assert named in run.stderr
        assert "Traceback" not in run.stderr
    assert files_in(site(built)) == before


def test_an_interrupted_build_leaves_the_site_whole(built):
    before, started = files_in(site(built)), built / "started"
    write_page(built, f"import time\nopen({str(started)!r}, 'w').close()\ntime.sleep(300)")
    process = subprocess.Popen(
        [BIN / "schedbook", "build"],
        cwd=built,
        env=unactivated(),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not started.exists() and process.poll() is None:
        time.sleep(0.1)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(timeout=120) == 130
    assert files_in(site(built)) == before


def test_a_failed_swap_puts_the_old_site_back(tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html" / "page").write_text("old")
    with pytest.raises(FileNotFoundError):
        render.replace_folder(tmp_path / "missing", tmp_path / "html")
    assert (tmp_path / "html" / "page").read_text() == "old"


def executed(book):
    """The toy page's objections, without the cost of rendering it."""
    return build.judged(Book(book), [PAGE], build.Settings(resources=Resources(workers=1)))[1][PAGE]


def test_a_notebook_that_reads_outside_itself_runs_every_time(book, monkeypatch, capsys):
    (book / PAGE).with_name("helper.py").write_text("import os\ntwo = int(os.environ['TWO'])")
    write_page(book, "from helper import two", CHECK.replace("2", "two"), CONTROL)
    monkeypatch.setenv("TWO", "2")
    assert executed(book) == []
    assert "It runs every time, since it uses your own module helper" in capsys.readouterr().out
    monkeypatch.setenv("TWO", "3")
    assert "came out fail" in executed(book)[0]


def test_a_killed_notebook_resumes_and_a_finished_one_leaves_no_pieces(book, monkeypatch, capsys):
    sweep = """from schedbook.runs import sweep
def toss(rng):
    return {"side": rng.random()}
table = sweep(toss, {}, replications=2, seed=seed)"""
    write_page(book, sweep, "import os\nif os.getenv('DIE'): os._exit(1)", CHECK, CONTROL)
    monkeypatch.setenv("DIE", "1")
    assert "the kernel died" in executed(book)[0]
    monkeypatch.delenv("DIE")
    assert executed(book) == []
    assert "Reused from the store: 2 of 2 pieces of toss" in capsys.readouterr().out
    assert files_in(book / "_build" / "sweeps") == {}


def test_a_run_that_warned_is_not_kept(book):
    write_page(book, "import numpy as np\nnp.log(0)", CHECK, CONTROL)
    assert "RuntimeWarning" in executed(book)[0]
    assert not (book / "_build" / "executed").exists()


def test_the_configuration_of_the_first_release_still_builds(book):
    released = Path(__file__).with_name("released_config.yml").read_bytes()
    assert b"schedbook.publish.extension" in released
    (book / "_config.yml").write_bytes(released)
    run = command(book, "schedbook", "build")
    assert run.returncode == 0, run.stderr
    assert "1 check passes" in article(book, "book/home.html")
    assert (book / "_config.yml").read_bytes() == released


def test_a_notice_leaves_no_trace_on_the_page():
    def staged(*streams):
        outputs = [new_output("stream", name=name, text=text) for name, text in streams]
        notebook = new_notebook(cells=[new_code_cell("", id="cell", outputs=outputs)])
        return staging.as_staged(notebook)

    with_notice = staged(("stdout", "a\n"), ("stderr", "Reused\n"), ("stdout", "b\n"))
    assert with_notice == staged(("stdout", "a\nb\n"))


def test_a_bad_table_of_contents_is_named(book):
    (book / "_toc.yml").write_text("chapters: []")
    with pytest.raises(ValueError, match=r"_toc\.yml is not a table of contents: 'root'"):
        Book(book).notebooks()


def test_a_change_in_a_kernels_callee_reaches_the_checks(book, library_copy, tmp_path):
    toy = library_copy / "schedbook" / "toy"
    toy.mkdir()
    header = "from schedbook._core.compiled import kernel\n"
    (toy / "__init__.py").write_text(
        f"{header}from schedbook.toy.callee import one\n@kernel\ndef two(): return one() + one()\n"
    )
    (toy / "callee.py").write_text(f"{header}@kernel\ndef one(): return 1\n")
    imports = "from schedbook.toy import two\nfrom schedbook._core.compiled import compiled"
    write_page(book, imports, CHECK.replace("1 + 1", "compiled(two)()"), CONTROL)
    environment = {"PYTHONPATH": library_copy, "XDG_CACHE_HOME": tmp_path / "cache"}
    assert command(book, "schedbook", "build", **environment).returncode == 0
    assert list((tmp_path / "cache").rglob("*two*.zip")), "the kernel was never cached"

    (toy / "callee.py").write_text(f"{header}@kernel\ndef one(): return 10\n")
    assert (
        '"sums add up" came out fail' in command(book, "schedbook", "build", **environment).stderr
    )


def test_notebooks_run_on_the_builds_python_whatever_kernel_is_installed(book, tmp_path):
    decoy = tmp_path / "jupyter" / "kernels" / "python3"
    decoy.mkdir(parents=True)
    spec = {"argv": ["false"], "display_name": "Decoy", "language": "python"}
    (decoy / "kernel.json").write_text(json.dumps(spec))
    run = command(book, "schedbook", "run", PAGE, JUPYTER_PATH=tmp_path / "jupyter")
    assert "[check passes] sums add up" in run.stdout


def test_stock_jupyter_book_gives_the_same_pages(built):
    def results():
        pages = [article(built, page) for page in ("book/home.html", HTML_PAGE)]
        return pages, (site(built) / "claims.json").read_text()

    ours = results()
    site(built).rename(built / "_build" / "ours")
    run = command(built, "jupyter-book", "build", "-W", ".")
    assert run.returncode == 0, run.stderr
    assert results() == ours


def test_stock_jupyter_book_refuses_a_failed_check_and_leaves_the_site_whole(built):
    before = files_in(site(built))
    write_page(built, CHECK.replace("2", "5"), CONTROL)
    for _ in range(2):
        run = command(built, "jupyter-book", "build", ".")
        assert run.returncode != 0
        assert 'check "sums add up" came out fail' in run.stderr
    assert files_in(site(built)) == before


def test_launch_buttons_wait_for_a_repository_address(built):
    assert "mybinder.org" not in (site(built) / HTML_PAGE).read_text("utf-8")
    config = built / "_config.yml"
    config.write_text(config.read_text().replace('url: ""', "url: https://github.com/OWNER/NAME"))
    assert command(built, "schedbook", "build").returncode == 0
    page = (site(built) / HTML_PAGE).read_text("utf-8")
    assert f"mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/{PAGE}" in page
    assert f"colab.research.google.com/github/OWNER/NAME/blob/main/{PAGE}" in page


def test_a_kernels_own_console_is_shown_only_if_it_dies(book):
    console = "import os, sys\nconsole = os.dup(getattr(sys.stderr, '_original_stdstream_copy', 2))"
    write_page(book, CHECK, CONTROL, f"{console}\nos.write(console, b'last words');")
    assert "last words" not in command(book, "schedbook", "run", PAGE).stderr
    write_page(book, "print(6 * 7)", f"{console}\nos.write(console, b'last words')\nos._exit(1)")
    for arguments in (["build"], ["run", PAGE, "-o", "out.ipynb"]):
        died = command(book, "schedbook", *arguments)
        assert died.returncode == 1
        assert "last words" in died.stderr
        assert f"{PAGE}: the kernel died" in died.stderr
    assert '"42\\n"' in (book / "out.failed.ipynb").read_text("utf-8")


def test_quoted_numbers_and_formulas_are_shown_as_they_were_written(book):
    quotes = "from schedbook import plots\nplots.quote('many', '5,600')\nplots.quote('few', '1.50')"
    prose = "From {glue:text}`few` to {glue:text}`many`.\n$$a_1 < b_1$$\nThen $c$."
    write_page(book, CHECK, CONTROL, quotes, prose=prose)
    assert command(book, "schedbook", "build").returncode == 0
    text = re.sub("<.*?>", "", article(book, PAGE.replace(".ipynb", ".html")))
    assert "From 1.50 to 5,600." in text
    assert r"\[a_1 &lt; b_1\]" in text
    assert "$" not in text


def test_a_warning_names_its_cell(tmp_path):
    log = f"{tmp_path}{os.sep}a.ipynb:120010: WARNING: Lost."
    assert render.warnings_in(log, tmp_path) == ["a.ipynb, cell 12, line 10: WARNING: Lost."]


def test_two_pages_may_list_one_shared_class_as_released_books_do(book):
    (book / "_toc.yml").write_text(
        "format: jb-book\nroot: book/rewards\nchapters: [file: book/deadlines]"
    )
    (book / "book/claims.csv").write_text("id,notebook\n")
    for model in ("rewards", "deadlines"):
        listing = f"```{{eval-rst}}\n.. autoclass:: schedbook.{model}.Segments\n```"
        (book / f"book/{model}.md").write_text(f"# {model}\n\n{listing}\n")
    run = command(book, "schedbook", "build")
    assert run.returncode == 0, run.stderr


def test_a_claim_whose_page_has_left_the_contents_is_refused_before_anything_runs(book):
    with (book / "book/claims.csv").open("a") as claims:
        claims.write("toy/gone,notebooks/toy/gone.ipynb\n")
    run = command(book, "schedbook", "build")
    assert (run.returncode, run.stdout) == (1, "")
    assert "toy/gone" in run.stderr
    assert "delete the claim's row" in run.stderr
