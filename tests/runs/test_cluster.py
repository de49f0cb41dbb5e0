"""Sweeps on a real Dask scheduler and real worker processes, all on loopback."""

import importlib
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from distributed import Client
from pandas.testing import assert_frame_equal

from schedbook.runs import sweep

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and a function that adds a worker to it."""
    with ExitStack() as stack:

        def launch(*arguments, env=None):
            process = subprocess.Popen([*DASK, *arguments, *LOCAL], env=env, cwd=tmp_path)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        contact = tmp_path / "scheduler.json"
        scheduler = launch("scheduler", "--port", "0", "--scheduler-file", contact)
        while not contact.exists() and scheduler.poll() is None:
            time.sleep(0.1)
        client = stack.enter_context(Client(scheduler_file=str(contact), set_as_default=False))
        workers = []

        def add_worker(env=None):
            address = client.scheduler.address
            workers.append(launch("worker", address, "--no-nanny", "--nthreads", "1", env=env))
            client.wait_for_workers(len(workers), timeout=120)
            return workers[-1]

        yield client.scheduler.address, add_worker


def test_a_cluster_gives_the_local_numbers_though_a_worker_is_killed(cluster):
    address, add_worker = cluster
    add_worker()
    doomed = add_worker()
    pid = doomed.pid

    def draw(rng, size):
        if os.getpid() == pid:
            os.kill(pid, 9)
        return {"total": rng.random(size).sum()}

    options = {"grid": {"size": [10, 100]}, "replications": 20, "seed": 3}
    remote = sweep(draw, scheduler=address, **options)
    assert doomed.wait(timeout=60) == -9
    assert_frame_equal(remote, sweep(draw, workers=1, **options), check_exact=True)


@pytest.mark.filterwarnings("error::UserWarning")
def test_large_data_reaches_a_worker_once(cluster, tmp_path):
    address, add_worker = cluster
    add_worker()
    data, here = np.arange(2e6), os.getpid()
    calls = []

    def look(rng):
        if os.getpid() != here:
            calls.append(None)  # A fresh copy of the experiment would start counting again.
            (tmp_path / "calls").write_text(str(len(calls)))
        return {"value": rng.choice(data)}

    remote = sweep(look, {}, replications=8, seed=3, scheduler=address)
    assert (tmp_path / "calls").read_text() == "9"  # with the one that tests the worker
    assert list(remote.value) == list(sweep(look, {}, replications=8, seed=3, workers=1).value)


def test_a_worker_gives_todays_numbers_or_is_refused(cluster, tmp_path, monkeypatch):
    address, add_worker = cluster
    add_worker(env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"})
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.syspath_prepend(tmp_path)
    options = {"replications": 2, "seed": 1, "scheduler": address}

    def imports(rng):
        import helper

        return {"x": helper.rate}

    for rate in (1, 20):
        (tmp_path / "helper.py").write_text(f"rate = {rate}")
        importlib.invalidate_caches()
        assert list(sweep(imports, {}, **options).x) == [rate, rate]
        del sys.modules["helper"]

    def reads(rng, file):
        return {"x": Path(file).read_text()}

    for folder, text in [(tmp_path, "theirs"), (tmp_path / "here", "ours")]:
        (folder / "same").write_text("same")
        (folder / "other").write_text(text)
    with pytest.raises(ValueError, match=r"worker at tcp://\S+ gives other numbers .* 'other'"):
        sweep(reads, {"file": ["same", "other"]}, **options)


def test_a_worker_with_other_code_is_named(cluster, library_copy):
    address, add_worker = cluster
    with (library_copy / "schedbook" / "runs" / "seeds.py").open("a") as file:
        file.write("\nCHANGED = True\n")
    add_worker(env=os.environ | {"PYTHONPATH": str(library_copy)})
    with pytest.raises(ValueError, match=r"worker at tcp://127\.0\.0\.1:\d+ runs different code"):
        sweep(lambda rng: {"x": 1}, {}, replications=1, seed=1, scheduler=address)


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # Ours, and never listening.
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ValueError, match=f"cannot reach a Dask scheduler at {address}"):
            sweep(lambda rng: {"x": 1}, {}, replications=1, seed=1, scheduler=address)
