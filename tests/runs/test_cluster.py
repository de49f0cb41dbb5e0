"""Sweeps on a real Dask scheduler and real worker processes, all on loopback."""

import importlib
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from distributed import Client
from pandas.testing import assert_frame_equal

from schedbook.runs import sweep

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(*arguments, folder):
    """A Dask process that works in `folder`, and imports from it first."""
    env = os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    with subprocess.Popen([*DASK, *arguments, *LOCAL], env=env, cwd=folder) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def worker(client, folder):
    before = len(client.nthreads())
    options = [client.scheduler.address, "--no-nanny", "--nthreads", "1"]
    with dask("worker", *options, folder=folder) as process:
        client.wait_for_workers(before + 1, timeout=120)
        yield process
    while len(client.nthreads()) > before:
        time.sleep(0.05)


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    """The folder of the cluster's standing worker."""
    return tmp_path_factory.mktemp("remote")


@pytest.fixture(scope="module")
def client(remote):
    contact = remote / "scheduler.json"
    with dask("scheduler", "--port", "0", "--scheduler-file", contact, folder=remote) as scheduler:
        while not contact.exists() and scheduler.poll() is None:
            time.sleep(0.1)
        with Client(scheduler_file=str(contact), set_as_default=False) as client:
            yield client


@pytest.fixture(scope="module")
def address(client, remote):
    with worker(client, remote):
        yield client.scheduler.address


def test_a_cluster_gives_the_local_numbers_though_a_worker_is_killed(address, client, tmp_path):
    def draw(rng, size):
        if os.getpid() == pid:
            os.kill(pid, 9)
        return {"total": rng.random(size).sum()}

    options = {"grid": {"size": [10, 100]}, "replications": 20, "seed": 3}
    with worker(client, tmp_path) as doomed:
        pid = doomed.pid
        table = sweep(draw, scheduler=address, **options)
        assert doomed.wait(timeout=60) == -9
    assert_frame_equal(table, sweep(draw, workers=1, **options), check_exact=True)


@pytest.mark.filterwarnings("error::UserWarning")
def test_large_data_reaches_a_worker_once(address, tmp_path):
    data, here = np.arange(2e6), os.getpid()
    calls = []

    def look(rng):
        if os.getpid() != here:
            calls.append(None)  # A fresh copy of the experiment would start counting again.
            (tmp_path / "calls").write_text(str(len(calls)))
        return {"value": rng.choice(data)}

    table = sweep(look, {}, replications=8, seed=3, scheduler=address)
    assert (tmp_path / "calls").read_text() == "9"  # with the one that tests the worker
    assert list(table.value) == list(sweep(look, {}, replications=8, seed=3, workers=1).value)


def test_a_worker_gives_todays_numbers_or_is_refused(address, remote, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(remote)
    options = {"replications": 2, "seed": 1, "scheduler": address}

    def imports(rng):
        import helper

        return {"x": helper.rate}

    for rate in (1, 20):
        (remote / "helper.py").write_text(f"rate = {rate}")
        importlib.invalidate_caches()
        assert list(sweep(imports, {}, **options).x) == [rate, rate]
        del sys.modules["helper"]

    def reads(rng, file):
        return {"x": Path(file).read_text()}

    for folder, text in [(remote, "theirs"), (tmp_path, "ours")]:
        (folder / "same").write_text("same")
        (folder / "other").write_text(text)
    with pytest.raises(ValueError, match=r"worker at tcp://\S+ gives other numbers .* 'other'"):
        sweep(reads, {"file": ["same", "other"]}, **options)


def test_a_worker_with_other_code_is_named(address, client, library_copy):
    with (library_copy / "schedbook" / "runs" / "seeds.py").open("a") as file:
        file.write("\nCHANGED = True\n")
    named = r"worker at tcp://127\.0\.0\.1:\d+ runs different code"
    with worker(client, library_copy), pytest.raises(ValueError, match=named):
        sweep(lambda rng: {"x": 1}, {}, replications=40, seed=1, scheduler=address)


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # Ours, and never listening.
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ValueError, match=f"cannot reach a Dask scheduler at {address}"):
            sweep(lambda rng: {"x": 1}, {}, replications=1, seed=1, scheduler=address)
