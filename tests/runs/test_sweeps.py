import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from schedbook.runs import generator, sweep, workers

GRID = {"size": [1, 2], "policy": ["a", "b"]}


def draw(rng, size, policy):
    return {"value": rng.random()}


def run(experiment=draw, grid=GRID, **options):
    return sweep(experiment, grid, **{"replications": 5, "seed": 1, "workers": 1} | options)


@pytest.fixture
def computed(monkeypatch):
    """The numbers of the pieces that were really run."""
    numbers, original = [], workers._run_numbered

    def counting(experiment, number, piece):
        numbers.append(number)
        return original(experiment, number, piece)

    monkeypatch.setattr(workers, "_run_numbered", counting)
    return numbers


def pieces_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def test_the_table_is_tidy():
    table = run()
    assert list(table.columns) == ["size", "policy", "replication", "value"]
    assert len(table) == 20


def test_policies_share_random_numbers_and_nothing_else_does():
    values = run().pivot(index=["size", "replication"], columns="policy", values="value")
    assert (values.a == values.b).all()
    assert values.a.nunique() == 10
    assert set(run(seed=2).value).isdisjoint(values.a)


def test_a_larger_sweep_keeps_the_numbers_of_a_smaller_one():
    larger = run(grid=GRID | {"size": [3, 2, 1]}, replications=70)
    assert set(run().value) <= set(larger.value)


def test_streams_differ_by_label_and_not_by_how_a_number_is_spelt():
    assert generator(1, 1000).random() == generator(1, 1e3).random()
    assert generator(1, "1").random() != generator(1, 1).random()


def test_any_count_of_workers_gives_the_same_numbers(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_ALONE", 0)
    assert_frame_equal(
        run(lambda rng, **_: {"x": rng.random()}, workers=2),
        run(lambda rng, **_: {"x": rng.random()}),
        check_exact=True,
    )


def test_stored_pieces_are_not_computed_again(tmp_path, computed):
    first = run(store=tmp_path)
    computed.clear()
    assert_frame_equal(run(store=tmp_path), first, check_exact=True)
    assert computed == []


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-3], lambda b: b.replace(b'": 0.', b'": 1.')]
)
def test_a_damaged_piece_is_computed_again(tmp_path, computed, damage):
    first = run(store=tmp_path)
    victim = pieces_in(tmp_path)[0]
    victim.write_bytes(damage(victim.read_bytes()))
    computed.clear()
    assert_frame_equal(run(store=tmp_path), first, check_exact=True)
    assert len(computed) == 1


def test_the_store_notices_a_changed_callee_or_variable(tmp_path):
    def total(source):
        scope = {"__name__": "__main__"}
        exec(f"{source}\ndef experiment(rng): return {{'x': helper()}}", scope)
        return run(scope["experiment"], {}, store=tmp_path).x[0]

    assert total("scale = 1\ndef helper(): return scale + 1") == 2
    assert total("scale = 1\ndef helper(): return scale + 2") == 3
    assert total("scale = 5\ndef helper(): return scale + 2") == 7


def test_a_full_disk_loses_only_the_unwritten_pieces(tmp_path, monkeypatch, computed):
    write = Path.write_bytes

    def fills_up(path, content):
        if len(computed) > 7:
            write(path, content[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fills_up)
        with pytest.raises(OSError, match="No space"):
            run(store=tmp_path)
    assert len(pieces_in(tmp_path)) == 7
    computed.clear()
    resumed = run(store=tmp_path)
    assert len(computed) == 13
    assert_frame_equal(resumed, run(), check_exact=True)


SCRIPT = """
import os, sys
from schedbook.runs import sweep

def draw(rng, step):
    os.write(2, b"ran\\n")
    if step == 12 and os.getenv("SIGNAL"):
        os.kill(os.getpid(), int(os.getenv("SIGNAL")))
    return {"value": rng.random()}

table = sweep(draw, {"step": range(20)}, replications=1, seed=1, workers=1, store=sys.argv[1])
print(table.to_csv())
"""


def start(folder, stop_with=""):
    return subprocess.Popen(
        [sys.executable, "-c", SCRIPT, folder],
        env=os.environ | {"SIGNAL": str(stop_with)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test runner in the background passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("stop_with", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_numbers(tmp_path, stop_with):
    assert start(tmp_path / "store", int(stop_with)).communicate()[0] == ""
    table, log = start(tmp_path / "store").communicate()
    assert log.count("ran\n") == 8
    assert table == start(tmp_path / "fresh").communicate()[0]


def test_two_runs_share_a_store(tmp_path):
    first, second = (run.communicate()[0] for run in [start(tmp_path), start(tmp_path)])
    assert first == second != ""
    assert len(pieces_in(tmp_path)) == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replications": 0}, "replications is 0"),
        ({"grid": {"size": 3}}, "must be a list of values"),
        ({"grid": {"size": []}}, "no points"),
        ({"seed": -1}, "seed is -1"),
        ({"experiment": lambda rng, **_: 3}, "must return a dict"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        run(**options)
