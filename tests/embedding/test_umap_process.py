"""The life of the child process that runs umap-learn."""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from djia_tui import InputError, embed
from djia_tui.embedding.umap import process as umap_process
from djia_tui.embedding.umap.messages import UmapJob
from djia_tui.embedding.umap.process import driver
from djia_tui.errors import Fault
from djia_tui.runtime.progress import Cancelled, no_callback
from tests.embedding.test_umap import spiral
from tests.processes import ends

SMALL, SLOW = spiral(50), spiral(1000)


@pytest.fixture(scope="module")
def expected():
    return embed(SMALL, "umap").points


@pytest.fixture
def no_child():
    driver.shutdown()
    yield
    driver.shutdown()


def at(stage, action):
    def callback(progress):
        if progress.stage.startswith(stage):
            action()

    return callback


def cancel():
    raise Cancelled


def test_threads_get_their_own_answers_around_a_cancelled_one(expected):
    alone = [embed(SMALL, "umap", seed=seed).points for seed in range(6)]
    child = driver.child
    with pytest.raises(Cancelled):
        embed(SLOW, "umap", neighbours=30, callback=at("Laying", cancel))
    with ThreadPoolExecutor(6) as pool:
        together = pool.map(lambda seed: embed(SMALL, "umap", seed=seed).points, range(6))
    assert all((a == b).all() for a, b in zip(alone, together, strict=True)) and driver.child is child


def test_a_request_outlives_a_killed_child(expected):
    undisturbed, victim = embed(SLOW, "umap").points, driver.child
    assert (embed(SLOW, "umap", callback=at("Laying", victim.process.kill)).points == undisturbed).all()
    assert driver.child is not victim


def test_a_fit_that_cannot_be_abandoned_is_left_behind(expected, monkeypatch):
    monkeypatch.setattr(umap_process, "PATIENCE_SECONDS", 0.2)

    def freeze_and_cancel():
        driver.child.process.send_signal(signal.SIGSTOP)
        raise Cancelled

    with pytest.raises(Cancelled):
        embed(SLOW, "umap", neighbours=30, callback=at("Laying", freeze_and_cancel))
    assert (embed(SMALL, "umap").points == expected).all()


def test_a_starved_warm_up_gives_way_to_a_request(expected, no_child, monkeypatch):
    monkeypatch.setattr(umap_process, "PATIENCE_SECONDS", 0.2)
    driver.warm_up()
    driver.child.process.send_signal(signal.SIGSTOP)
    assert (embed(SMALL, "umap").points == expected).all() and not driver.child.in_background


def test_warming_up_leaves_a_child_that_ignores_ctrl_c_and_works_at_full_priority(expected, no_child):
    assert driver.status() == "idle"
    driver.warm_up()
    assert driver.status() == "starting"
    driver.wait_ready()
    child = psutil.Process(driver.child.process.pid)
    assert driver.status() == "ready" and (embed(SMALL, "umap").points == expected).all()
    assert os.getpgid(child.pid) != os.getpgrp() and not child.children()
    assert child.nice() == psutil.Process().nice()
    driver.shutdown()
    assert driver.status() == "idle" and not child.is_running()


def test_a_bug_in_the_child_is_a_logged_fault_and_not_bad_input(no_child, fault_log):
    with pytest.raises(Fault, match="AttributeError"):
        driver.run(UmapJob(None, None, None, 2, 0.2, 0), no_callback)
    assert "umap_learn.py" in fault_log.read_text()


def test_a_child_that_keeps_dying_is_a_clear_error(no_child):
    with pytest.raises(InputError, match="umap-learn could not make this map: its process ended with status -9"):
        embed(SMALL, "umap", callback=at("Starting", lambda: driver.child.process.kill()))


def test_a_broken_install_is_a_clear_error(no_child, tmp_path, monkeypatch):
    (tmp_path / "umap.py").write_text("raise ImportError('half installed')")
    monkeypatch.syspath_prepend(tmp_path)
    driver.warm_up()
    driver.wait_ready()
    assert driver.status() == "idle"
    with pytest.raises(InputError, match="half installed"):
        embed(SMALL, "umap")


def test_shutting_down_cancels_whoever_waits(no_child):
    with pytest.raises(Cancelled):
        embed(SMALL, "umap", callback=at("Starting", driver.shutdown))
    assert driver.status() == "idle"


def test_with_no_usable_cache_it_compiles_into_a_temporary_one_and_cancelling_keeps_it_going(
    no_child, tmp_path, monkeypatch
):
    monkeypatch.setenv("NUMBA_CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def cancel_once_a_kernel_is_done(progress):
        if progress.stage.startswith("Compiling") and (progress.done or 0) > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        embed(SMALL, "umap", callback=cancel_once_a_kernel_is_done)
    assert driver.status() == "compiling" and list(tmp_path.glob("djia-tui-numba-*/*/*.nbc"))


KILLED_IN_MID_COMPILE = """
import os, sys
from djia_tui.embedding.umap.process import driver
driver.warm_up()
with driver._changed:
    driver._changed.wait_for(lambda: driver.status() == "compiling")
if os.fork():  # the fork lives on, with a copy of the connection
    print(driver.child.process.pid, flush=True)
sys.stdin.read()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there has each thread a priority")
def test_the_child_is_silent_and_ends_with_a_killed_parent(tmp_path):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-W", "ignore", "-c", KILLED_IN_MID_COMPILE]
    with subprocess.Popen(command, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, **pipes) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        priorities = {os.getpriority(os.PRIO_PROCESS, thread.id) for thread in child.threads()}
        parent.kill()
        assert ends(child, 15)
        assert parent.communicate() == (b"", b"") and max(priorities) > os.nice(0)


WHAT_IS_COMPILED = """
from djia_tui.embedding.umap import umap_learn
umap_learn.load()
from umap import label_prop, layouts, umap_
from pynndescent import distances
used = layouts._radial_table_adam_epoch, umap_.compute_membership_strengths, label_prop.label_prop_iteration
print([hasattr(function, "py_func") for function in (*used, distances.euclidean)])
"""


def test_only_the_parts_of_umap_learn_that_are_used_are_compiled():
    printed = subprocess.check_output([sys.executable, "-c", WHAT_IS_COMPILED], text=True)
    assert printed.strip() == "[True, True, True, False]"


def test_one_module_imports_umap_learn():
    sources = Path(umap_process.__file__).parents[2].rglob("*.py")
    users = [path.name for path in sources if re.search(r"^ *(from|import) umap\b", path.read_text(), re.MULTILINE)]
    assert users == ["umap_learn.py"]


def test_importing_loads_nothing_heavy():
    code = "import sys, djia_tui.embedding.umap.umap, djia_tui.hierarchy.tree; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "djia_tui" in loaded and not {"numba", "scipy", "sklearn", "umap"} & set(loaded)
