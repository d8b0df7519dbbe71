import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from distributed import Client, LocalCluster

import djia_tui as dj
from djia_tui.analysis.sweep import dask as cluster
from tests.walks import walk, written

GRID = {"distance": "dice,euclidean,generalized", "method": "classical,average", "window": "20,9000"}


@contextmanager
def scheduler():
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "protocol": "tcp"}
    # Even with no dashboard, Dask serves a health page, by default on a fixed port.
    health = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, scheduler_kwargs=health, **options) as local:
        yield local


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    """The address of a scheduler, and its two workers. They are in another folder, so our relative paths fail there."""
    with scheduler() as local, Client(local, set_as_default=False) as client:
        address, folder = local.scheduler_address, tmp_path_factory.mktemp("elsewhere")
        flags = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--nthreads", "1"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny", *flags]
        started = [subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield address, started, client
        finally:
            for worker in started:
                worker.kill()
                worker.wait()


def test_the_command_gives_the_rows_of_a_local_run_with_no_shared_files(workers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [written(walk(500, seed), tmp_path / f"{seed}.csv").name for seed in range(2)] + ["missing.csv"]
    (tmp_path / "eras.csv").write_text("2000,early\n2001,late\n")
    asked = GRID | {"periods": "eras.csv", "scheduler": workers[0], "out": "out"}
    flags = [f"--{name}={value}" for name, value in asked.items()]
    command = [sys.executable, "-m", "djia_tui", "sweep", *files, *flags, "--chance", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    local = dj.sweep(files, **GRID, periods="eras.csv", chance=True, out="local")
    assert json.loads(done.stdout) == local.to_dict() and sum(not row.error for row in local.rows) == 12
    assert (tmp_path / "out" / "sweep.csv").read_text() == (tmp_path / "local" / "sweep.csv").read_text()


def test_workers_with_another_version_are_refused(workers, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "0.0.0")
    with pytest.raises(dj.InputError, match=f"a worker has version {dj.__version__}"):
        dj.sweep(walk(500), **GRID, scheduler=workers[0])


def test_killing_a_worker_midway_loses_no_row(workers):
    def kill_one(progress):
        if progress.stage.startswith("Sweeping") and progress.done and not killed:
            pids = client.run(os.getpid)
            busy = next(pids[worker] for worker, tasks in client.processing().items() if tasks)
            next(worker for worker in started if worker.pid == busy).kill()
            killed.append(progress.done)

    (address, started, client), killed = workers, []
    series, asked = [walk(2000, seed, f"walk {seed}") for seed in range(4)], GRID | {"window": 40, "chance": True}
    remote = dj.sweep(series, **asked, scheduler=address, callback=kill_one)
    assert killed[0] < 0.5 and len(client.nthreads()) == 1
    assert remote == dj.sweep(series, **asked) and not any(row.error for row in remote.rows)


def test_a_cluster_with_no_workers_is_not_waited_on_for_ever(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0)
    with scheduler() as local, pytest.raises(dj.InputError, match="no workers"):
        dj.sweep(walk(500), scheduler=local.scheduler_address)


def test_losing_the_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with scheduler() as local, pytest.raises(dj.InputError, match=r"was lost.*--resume"):
        dj.sweep(
            walk(500),
            scheduler=local.scheduler_address,
            callback=lambda progress: progress.stage.startswith("Sweeping") and local.close(),
        )


def test_a_scheduler_that_stops_answering_is_not_waited_on_for_ever(monkeypatch):
    def freeze(progress):
        if progress.stage.startswith("Sweeping"):
            local.loop.add_callback(thawed.wait)

    monkeypatch.setattr(cluster, "ANSWER_SECONDS", 0.2)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    thawed = threading.Event()
    with scheduler() as local:
        try:
            with pytest.raises(dj.InputError, match=r"stopped answering.*--resume"):
                dj.sweep(walk(500), scheduler=local.scheduler_address, callback=freeze)
        finally:
            thawed.set()


def test_a_missing_scheduler_is_explained_before_anything_is_written(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(dj.InputError, match="No Dask scheduler answers at"):
            dj.sweep(scheduler=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}", out=tmp_path)
    with pytest.raises(dj.InputError, match="address is empty"):
        dj.sweep(scheduler=" ")
    assert not list(tmp_path.iterdir())


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(dj.InputError, match=r"djia-tui\[cluster\]"):
        dj.sweep(scheduler=" ")
