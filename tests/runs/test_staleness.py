"""A sweep gives today's numbers, whether it resumes or shares out its pieces."""

import importlib
import os
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from schedbook.runs import store, sweep, workers


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder from which modules can be imported."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(workers, "_SECONDS_ALONE", 0)
    yield tmp_path
    sys.modules.pop("helper", None)


@pytest.fixture
def resumed(folder, monkeypatch):
    """Sweep as a new run does that finds the pieces of a killed one."""

    def run(experiment, grid=None, **options):
        monkeypatch.setattr(store, "_finished", Counter())
        options = {"replications": 4, "seed": 1, "store": "store", "workers": 1} | options
        return list(sweep(experiment, grid or {}, **options).x)

    return run


def defined(setup, answer):
    importlib.invalidate_caches()
    scope = {"__name__": "__main__"}
    exec(f"{setup}\ndef experiment(rng): return {{'x': {answer}}}", scope)
    return scope["experiment"]


@pytest.mark.parametrize(
    ("setup", "answer"),
    [
        ("def callee(): return VALUE", "callee()"),
        ("scale = VALUE", "globals()['scale']"),
        ("import functools\nx = VALUE\n@functools.cache\ndef f(): return x\nf()\nx = 0", "f()"),
        ("import dataclasses as d\n@d.dataclass\nclass Job: size: int = VALUE", "Job().size"),
        ("import pandas\ntable = pandas.DataFrame({'a': [VALUE], 'b': 'text'})", "table.a[0]"),
        ("from scipy import stats\nlaw = stats.Normal() + VALUE", "law.mean()"),
    ],
)
def test_a_changed_value_is_noticed_and_an_equal_one_resumes(resumed, capsys, setup, answer):
    for value, reused in [(1, False), (2, False), (2, True)]:
        assert resumed(defined(setup.replace("VALUE", str(value)), answer)) == [value] * 4
        assert ("Reused" in capsys.readouterr().err) == reused


def test_what_cannot_be_compared_is_not_stored(resumed, capsys):
    assert resumed(defined("source = (n for n in range(4))", "next(source)")) == [0, 1, 2, 3]
    assert "Not stored" in capsys.readouterr().err


def in_a_database(_, value):
    with closing(sqlite3.connect("data.db")) as database:
        database.execute(f"pragma user_version = {value}")


@pytest.mark.parametrize(
    ("change", "answer"),
    [
        (lambda _, value: Path("data").write_text(str(value)), "int(Path('data').read_text())"),
        (lambda _, value: Path(f"{value}.log").touch(), "len(list(Path().glob('*.log')))"),
        (lambda patch, value: patch.setenv("RATE", str(value)), "int(os.environ['RATE'])"),
        (in_a_database, "read_database()"),
    ],
)
def test_a_change_outside_is_noticed(resumed, monkeypatch, capsys, change, answer):
    setup = """import os, sqlite3, contextlib
from pathlib import Path
def read_database():
    with contextlib.closing(sqlite3.connect('data.db')) as database:
        return database.execute('pragma user_version').fetchone()[0]"""
    for value, reused in [(1, False), (1, True), (2, False)]:
        change(monkeypatch, value)
        assert resumed(defined(setup, answer)) == [value] * 4
        assert ("Reused" in capsys.readouterr().err) == reused


def late_in_the_grid(rng, point):
    return {"x": int(os.environ["RATE"]) * (point == 2)}


def test_a_change_at_one_point_is_noticed(resumed, monkeypatch):
    for rate in (1, 2):
        monkeypatch.setenv("RATE", str(rate))
        assert resumed(late_in_the_grid, {"point": [0, 1, 2]})[-4:] == [rate] * 4


def test_pieces_found_stale_do_not_wait_for_a_third_run(resumed, monkeypatch):
    def experiment(rng):
        draw = rng.random()
        if draw == float(os.getenv("STOP_AT", "nan")):
            raise KeyboardInterrupt
        return {"x": draw * int(os.environ["RATE"])}

    monkeypatch.setenv("RATE", "1")
    draws = resumed(experiment)
    monkeypatch.setenv("RATE", "2")
    monkeypatch.setenv("STOP_AT", repr(draws[1]))
    with pytest.raises(KeyboardInterrupt):
        resumed(experiment)
    monkeypatch.delenv("STOP_AT")
    assert resumed(experiment) == [2 * draw for draw in draws]


def test_a_run_that_repeats_a_sweep_computes_it_again(folder, capsys):
    for _ in range(2):
        sweep(defined("", "1"), {}, replications=2, seed=1, store="store", workers=1)
    assert "Reused" not in capsys.readouterr().err


on_workers = partial(sweep, grid={}, replications=4, seed=1, workers=2)


def test_workers_have_todays_environment_and_folder(folder, monkeypatch):
    def experiment(rng):
        return {"x": os.environ["RATE"] + os.path.basename(os.getcwd()), "pid": os.getpid()}

    for name in "ab":
        (folder / name).mkdir()
        monkeypatch.chdir(folder / name)
        monkeypatch.setenv("RATE", name)
        monkeypatch.setattr(workers, "own_modules", dict)  # whatever is edited during the tests
        table = on_workers(experiment)
        assert list(table.x) == [2 * name] * 4
        assert os.getpid() not in set(table.pid)


def test_a_module_counts_as_this_process_has_it(folder):
    late = "def late():\n import helper\n return helper.rate"
    (folder / "helper.py").write_text("rate = 1")
    importlib.invalidate_caches()
    importlib.import_module("helper")
    (folder / "helper.py").write_text("rate = 20")
    assert set(on_workers(defined(late, "late()")).x) == {1}
    del sys.modules["helper"]
    assert set(on_workers(defined(late, "late()")).x) == {20}
