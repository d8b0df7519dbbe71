"""A thread-safe cache under a byte budget."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakValueDictionary

from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback


class _UnderWay:
    """A value being computed, and how far that has come, for the threads that wait for it."""

    def __init__(self, callback: ProgressCallback) -> None:
        self.over, self.progress, self._callback = threading.Event(), Progress("Working"), callback

    def report(self, progress: Progress) -> None:
        self.progress = Progress(progress.stage, progress.done)
        self._callback(progress)


class Cache:
    """Keeps the most recently used values whose `nbytes`, which must not change, fit the budget.

    An evicted value can still be found while something else holds a reference to it.
    """

    def __init__(self, budget: int) -> None:
        self.budget, self.nbytes = budget, 0
        self._kept: OrderedDict[Hashable, Any] = OrderedDict()
        self._alive: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._under_way: dict[Hashable, _UnderWay] = {}
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._alive or key in self._under_way

    def release(self) -> None:
        """Frees the values that nobody else is using."""
        with self._lock:
            self._kept.clear()
            self.nbytes = 0

    def clear(self) -> None:
        self.release()
        with self._lock:
            self._alive.clear()

    def get[T](
        self, key: Hashable, compute: Callable[[ProgressCallback], T], callback: ProgressCallback = no_callback
    ) -> T:
        """The value for a key. While another thread computes it, this one waits, and takes over if that one stops."""
        while True:
            with self._lock:
                if (value := self._alive.get(key)) is not None:
                    self._keep(key, value)
                    return value
                other = self._under_way.get(key)
                if other is None:
                    mine = self._under_way[key] = _UnderWay(callback)
                    break
            while not other.over.wait(0.05):
                callback(other.progress)
        try:
            value = compute(mine.report)
            with self._lock:
                self._keep(key, value)
            return value
        finally:
            with self._lock:
                del self._under_way[key]
            mine.over.set()

    def _keep(self, key: Hashable, value: Any) -> None:
        self._alive[key] = value
        if key in self._kept:
            self._kept.move_to_end(key)
        elif value.nbytes <= self.budget:
            self._kept[key] = value
            self.nbytes += value.nbytes
            while self.nbytes > self.budget:
                self.nbytes -= self._kept.popitem(last=False)[1].nbytes
