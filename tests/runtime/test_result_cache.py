"""The cache of results."""

import threading

import numpy as np
import pytest

from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import Cancelled, Progress


def test_the_cache_keeps_the_latest_within_its_budget():
    cache = Cache(2500)
    for key in "abcbd":
        cache.get(key, lambda _: np.zeros(125))
    assert [key in cache for key in "abcd"] == [False, True, False, True] and cache.nbytes == 2000


def test_a_waiting_thread_takes_over_from_a_cancelled_one():
    cache, started, waiting = Cache(1000), threading.Event(), threading.Event()

    def cancelled(callback):
        callback(Progress("Halfway", 0.5))
        started.set()
        waiting.wait()
        raise Cancelled

    def first():
        with pytest.raises(Cancelled):
            cache.get("key", cancelled)

    def heard(progress):
        waiting.set()
        assert progress == Progress("Halfway", 0.5)

    thread = threading.Thread(target=first)
    thread.start()
    started.wait()
    assert cache.get("key", lambda _: np.ones(2), heard).tolist() == [1, 1]
    thread.join()
