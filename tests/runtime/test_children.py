"""Work in child processes: its results, its failures, and that none outlives its parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
import psutil
import pytest

from djia_tui.runtime import children
from djia_tui.runtime.children import in_children
from djia_tui.runtime.progress import no_callback
from tests.processes import ends


def run(*tasks):
    return in_children(tasks, 2, "Testing", no_callback)


def test_results_come_in_order_from_other_processes():
    found = run(*(lambda n=n: (n, os.getpid()) for n in range(5)))
    assert [n for n, _ in found] == list(range(5)) and os.getpid() not in {pid for _, pid in found}
    assert not any(psutil.pid_exists(pid) for _, pid in found)


def test_what_a_child_cannot_do_is_done_here(monkeypatch):
    here, lock, large = os.getpid(), threading.Lock(), np.zeros(1000)
    monkeypatch.setattr(children, "MOST_BYTES", 100)
    tasks = (
        lambda: lock and os.getpid(),
        lambda: len(large) and os.getpid(),
        lambda: here if os.getpid() == here else os._exit(1),
    )
    assert run(*tasks, os.getpid)[:3] == [here] * 3
    with pytest.raises(ValueError, match="x"):
        run(partial(int, "x"))
    monkeypatch.setattr(sys, "executable", "/nowhere")
    assert run(os.getpid) == [here]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_busy_child_ends_with_its_parent(tmp_path, number):
    code = f"""
import os, time
from djia_tui.runtime.children import in_children
def task():
    os.mkdir({str(tmp_path)!r} + f"/{{os.getpid()}}")
    time.sleep(600)
in_children([task], 1, "", lambda _: None)
"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as parent:
        while not (started := os.listdir(tmp_path)):
            assert parent.poll() is None
            time.sleep(0.01)
        child = psutil.Process(int(started[0]))
        parent.send_signal(number)
    assert ends(child, 20)
