import errno
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from schedbook.runs import generator, store, sweep, workers
from schedbook.runs.pieces import Piece

GRID = {"size": [1, 2], "policy": ["a", "b"]}


def draw(rng, size, policy):
    return {"value": rng.random()}


def run(experiment=draw, grid=GRID, **options):
    store._finished.clear()  # Each call stands for a new run, after one that was killed.
    return sweep(experiment, grid, **{"replications": 5, "seed": 1, "workers": 1} | options)


@pytest.fixture
def computed(monkeypatch):
    """The pieces that were really run."""
    pieces, original = [], Piece.run

    def counting(piece, experiment):
        pieces.append(piece)
        return original(piece, experiment)

    monkeypatch.setattr(Piece, "run", counting)
    return pieces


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


def test_a_named_experiment_keeps_its_released_stream():
    assert run().value[0] == generator(1, "draw", ("size", 1), 0).random() == 0.06562582352981727


SCALE = 3


def named(x, k=1):
    return SCALE * x * k


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a function's hash is of its bytecode")
def test_functions_keep_their_released_streams():
    def times(f):
        return lambda x: f * x

    def apply(rng, rule):
        return {"x": rng.random()}

    released = {
        named: 0.45477582869018884,
        (lambda x: -x): 0.8372985680310966,
        times(3): 0.16814831672390884,
        times(named): 0.2943543077257992,
        partial(pow, 3): 0.5881878132937379,
        partial(named, k=2): 0.44915121555387594,
    }
    assert list(run(apply, {"rule": released}, replications=1).x) == list(released.values())
    assert run(lambda rng: {"x": rng.random()}, {}).x[0] == 0.1886891296497083


def test_two_lambdas_have_two_streams():
    first, second = (
        run(lambda rng, **_: {"x": rng.random()}),
        run(lambda rng, **_: {"y": rng.random()}),
    )
    assert set(first.x).isdisjoint(second.y)


def test_an_experiment_is_any_callable(tmp_path):
    class Scaled:
        def __init__(self, scale):
            self.scale = scale

        def __call__(self, rng):
            return {"value": self.scale * rng.random()}

    once, twice = (run(Scaled(scale), {}, store=tmp_path).value for scale in (1, 2))
    assert list(2 * once) == list(twice)
    assert len(run(partial(draw, policy="a"), {"size": [1]}, store=tmp_path)) == 5


@pytest.mark.parametrize(("axis", "streams"), [("policy", 1), ("rule", 6)])
def test_a_grid_may_hold_functions(tmp_path, axis, streams):
    def apply(rng, **point):
        return {"answer": point[axis](2), "noise": rng.random()}

    def times(factor):
        return lambda x: factor * x

    rules = [lambda x: x, lambda x: -x, times(3), times(4), partial(pow, 3), partial(pow, 4)]
    for step in (1, -1):
        table = run(apply, {axis: rules[::step]}, replications=1, store=tmp_path)
        assert list(table.answer) == [2, -2, 6, 8, 9, 16][::step]
        assert table.noise.nunique() == streams


def test_a_seed_may_be_a_float_or_a_generator():
    assert_frame_equal(run(seed=1e3), run(seed=1000))
    stream = np.random.default_rng(5)
    first = run(seed=stream)
    assert_frame_equal(first, run(seed=np.random.default_rng(5)))
    assert first.value.nunique() == 10
    assert set(first.value).isdisjoint(run(seed=stream).value)


def test_any_count_of_workers_gives_the_same_numbers(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_ALONE", 0)
    assert_frame_equal(
        run(lambda rng, **_: {"x": rng.random()}, workers=2),
        run(lambda rng, **_: {"x": rng.random()}),
        check_exact=True,
    )


def test_of_stored_pieces_one_replication_a_point_is_computed_again(tmp_path, computed, capsys):
    first = run(store=tmp_path)
    assert "Reused" not in capsys.readouterr().err
    computed.clear()
    assert_frame_equal(run(store=tmp_path), first, check_exact=True)
    assert [(piece.place, *piece.replications) for piece in computed] == [(n, 0) for n in range(4)]
    assert "Reused from the store: 20 of 20 pieces of draw" in capsys.readouterr().err


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-3], lambda b: b.replace(b'": 0.', b'": 1.')]
)
def test_a_damaged_piece_is_computed_again(tmp_path, computed, damage):
    first = run(store=tmp_path)
    victim = pieces_in(tmp_path)[0]
    victim.write_bytes(damage(victim.read_bytes()))
    computed.clear()
    assert_frame_equal(run(store=tmp_path), first, check_exact=True)
    assert len(computed) == 4 + 1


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
    assert len(pieces_in(tmp_path)) == 8  # The last is cut short.
    computed.clear()
    resumed = run(store=tmp_path)
    assert len(computed) == 2 + 13
    assert_frame_equal(resumed, run(), check_exact=True)


SCRIPT = """
import os, sys
from schedbook.runs import sweep

def draw(rng, turn):
    os.write(2, b"ran\\n")
    os.environ["CALLS"] = str(int(os.getenv("CALLS", 0)) + 1)
    if os.environ["CALLS"] == "47" and os.getenv("SIGNAL"):
        os.kill(os.getpid(), int(os.getenv("SIGNAL")))
    return {"value": rng.random()}

for turn in range(5):
    table = sweep(draw, {"turn": [turn]}, replications=10, seed=1, workers=1, store=sys.argv[1])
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
def test_a_run_stopped_in_its_fifth_sweep_resumes_and_then_keeps_nothing(tmp_path, stop_with):
    start(tmp_path, int(stop_with)).communicate()
    assert len(pieces_in(tmp_path)) == 46
    tables, log = start(tmp_path).communicate()
    assert log.count("ran\n") == 5 + 4
    assert pieces_in(tmp_path) == []
    draws = [generator(1, "draw", ("turn", t), n).random() for t in range(5) for n in range(10)]
    assert [float(line.split(",")[-1]) for line in tables.split() if "." in line] == draws


def test_two_runs_share_a_store(tmp_path):
    first, second = (run.communicate()[0] for run in [start(tmp_path), start(tmp_path)])
    assert first == second != ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replications": 0}, "replications is 0"),
        ({"grid": {"size": 3}}, "must be a list of values"),
        ({"grid": {"size": []}}, "no points"),
        ({"seed": -1}, "seed is -1"),
        ({"experiment": lambda rng, **_: 3}, "must return a dict"),
        ({"experiment": lambda rng, **_: {"size": 0.5}}, "measure 'size' would overwrite"),
        ({"experiment": lambda rng, **_: {"replication": 9}}, "measure 'replication' would"),
        ({"grid": {"replication": [1]}}, "rename the axis"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        run(**options)
