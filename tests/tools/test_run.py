import pandas as pd
import pytest

from schedbook_tools import notebooks
from tests.tools.tiny_book import CHECK, CONTROL, PAGE, ROOT, command, write_page


def test_run_takes_lists_and_exponents_over_the_profile(book):
    (book / "profiles/full/toy").mkdir(parents=True)
    (book / "profiles/full/toy/theorem-1.yaml").write_text("seed: 5\nsize: 20\n")
    options = ["--profile", "full", "-p", "size", "1e5", "-p", "loads", "0.5,1", "-o", "out.ipynb"]
    assert command(book, "schedbook", "run", PAGE, *options).returncode == 0
    used = notebooks.parameters(notebooks.read(book / "out.ipynb"))
    assert repr((used["seed"], used["size"], used["loads"])) == "(5, 100000, [0.5, 1.0])"


def test_a_misspelt_parameter_is_refused_in_one_line(book):
    run = command(book, "schedbook", "run", PAGE, "-p", "sede", "7")
    assert run.returncode == 1
    assert run.stderr == (
        "Error: there is no parameter 'sede'. Did you mean seed? "
        "The parameters are: seed, exercise_seed, size, loads\n"
    )


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("loads", "[0.1, 0.2]", [0.1, 0.2]), ("loads", "0.3", [0.3]), ("size", "1_000", 1000)],
)
def test_values_take_the_type_of_the_default(book, name, text, value):
    assert notebooks.checked_parameters(notebooks.read(book / PAGE), {name: text}) == {name: value}


@pytest.mark.parametrize(("name", "text"), [("size", "2.5"), ("size", "many"), ("loads", "1,x")])
def test_a_value_of_the_wrong_kind_is_refused(book, name, text):
    with pytest.raises(ValueError, match=f"parameter {name} is"):
        notebooks.checked_parameters(notebooks.read(book / PAGE), {name: text})


def test_a_redirected_run_gives_checks_and_a_verdict_from_the_notebooks_folder(book):
    (book / PAGE).with_name("data.txt").write_text("beside")
    (book / "data.txt").write_text("in the shell's folder")
    (book / "log.csv").write_text("named")
    reads = "assert open('data.txt').read() == 'beside' and open(file).read() == 'named'"
    slow = """import time
from schedbook.runs import sweep
sweep(lambda rng: {"x": time.sleep(0.6)}, {}, replications=2, seed=1, workers=1);"""
    write_page(book, reads, slow, CHECK, CONTROL.replace("3", "2"))
    page = book / PAGE
    page.write_text(page.read_text().replace("size = 10", "file = ''"))
    run = command(book, "schedbook", "run", PAGE, "-p", "file", "log.csv")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith("[check passes] sums add up")
    assert 'Theorem 1: this run does not support the verdict "corrected": 1 of 2' in run.stdout


def test_stock_papermill_refuses_a_misspelt_parameter(book):
    write_page(book, "from schedbook.runs import check_parameters\ncheck_parameters(globals())")
    run = command(book, "papermill", PAGE, "out.ipynb", "-p", "sead", "7")
    assert run.returncode == 1
    assert "there is no parameter 'sead'. Did you mean seed?" in run.stderr


def test_the_source_is_never_overwritten(book):
    before = (book / PAGE).read_bytes()
    assert "would overwrite" in command(book, "schedbook", "run", PAGE, "-o", PAGE).stderr
    assert (book / PAGE).read_bytes() == before


def test_stock_papermill_runs_a_real_page_from_another_folder(tmp_path):
    page = ROOT / "notebooks/rewards/theorem-3-6.ipynb"
    small = ["-p", "replications", "3", "-p", "paths", "3", "-p", "jobs_per_run", "100"]
    run = command(tmp_path, "papermill", page, "out.ipynb", "-p", "seed", "7", *small)
    assert run.returncode == 0, run.stderr
    records = notebooks.records(notebooks.read(tmp_path / "out.ipynb"))
    [claim] = (record["claim"] for record in records if record["kind"] == "claim")
    assert claim["seed"] == 7
    outcomes = {check["outcome"] for check in claim["checks"] if check["method"] == "simulation"}
    assert outcomes == {"inconclusive"}


def test_run_writes_each_plot_beside_its_numbers(book):
    plot = """from schedbook import plots
def draw(factor):
    figure, axes = plots.figure()
    plots.curve(axes, "Product", [size], [factor * seed])
    axes.set(xlabel="Size", ylabel="Value")
    return figure
plots.slider(draw, [2, 3], label="Factor", caption="Products.", alt="A dot.")"""
    write_page(book, CHECK, CONTROL, plot)
    command(book, "schedbook", "run", PAGE, "-p", "seed", "7", "--figures", "my plots")
    assert "<svg" in (book / "my plots/theorem-1-1.svg").read_text("utf-8")
    table = pd.read_csv(book / "my plots/theorem-1-1.csv")
    rows = table[["slider_value", "x", "y", "seed", "size"]].values.tolist()
    assert rows == [[2, 10, 14, 7, 10], [3, 10, 21, 7, 10]]
