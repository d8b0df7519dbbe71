"""Blocks run on a pool that outlives the call."""

import threading

import pytest

from djia_tui.runtime import blocks
from djia_tui.runtime.blocks import each_block
from djia_tui.runtime.progress import Cancelled, no_callback


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(blocks, "threads", lambda: 2)


def run(work, count=4, callback=no_callback):
    return each_block(work, range(count), "", callback)


def test_nested_calls_keep_their_order():
    assert run(lambda i: run(lambda j: 4 * i + j)) == [list(range(4 * i, 4 * i + 4)) for i in range(4)]


def test_workers_are_reused_and_end_with_the_thread_that_called():
    def twice():
        workers.update(run(lambda _: threading.current_thread(), 50) + run(lambda _: threading.current_thread(), 50))

    workers = set()
    caller = threading.Thread(target=twice)
    caller.start(), caller.join()
    for worker in workers:
        worker.join(10)
    assert 1 <= len(workers) <= 2 and not any(worker.is_alive() for worker in workers)


def test_cancelling_drops_the_blocks_to_come_and_waits_for_those_under_way():
    def work(block):
        started.append(block)
        never.wait(0.02 * bool(block))
        finished.append(block)

    def cancel(_):
        raise Cancelled

    started, finished, never = [], [], threading.Event()
    with pytest.raises(Cancelled):
        run(work, 500, cancel)
    assert sorted(finished) == sorted(started) and len(started) < 500
