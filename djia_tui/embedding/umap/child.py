"""The child process that runs umap-learn. Its standard input is a two-way connection to its parent."""

import multiprocessing
import os
import sys
import threading
from multiprocessing.connection import Connection

import numba
import numpy as np

from djia_tui.embedding.umap import umap_learn
from djia_tui.embedding.umap.messages import Answer, Heartbeat, StartFailure, UmapJob
from djia_tui.runtime.faults import explained
from djia_tui.runtime.jit import on_compile
from djia_tui.runtime.progress import Cancelled

FIRST_KERNELS = 5
"""About how many kernels a new install compiles before its first map. Only the progress bar relies on it."""
LOW_PRIORITY = 10


class Server:
    """Answers requests in turn, and listens to numba so that it can say when it is compiling."""

    def __init__(self, parent: Connection) -> None:
        self._parent = parent
        self._waiting: dict[int, UmapJob] = {}
        self._arrived = threading.Condition()
        self._number: int | None = None
        self._prepared = False
        self._compiled = 0

    def run(self, in_background: bool) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        on_compile(self._say_compiling)
        numba.get_num_threads()  # starts numba's worker threads here, so that they do not inherit a low priority
        preparation = threading.Thread(target=self._prepare, args=[in_background])
        preparation.start()
        preparation.join()
        while self._prepared:
            self._parent.send(Heartbeat("ready"))
            with self._arrived:
                self._arrived.wait_for(lambda: self._waiting)
                self._number, job = next(iter(self._waiting.items()))
            self._answer(self._number, job)

    def _say_compiling(self) -> None:
        done = self._compiled / FIRST_KERNELS
        self._parent.send(Heartbeat("compiling", self._number, None if self._prepared or done >= 1 else done))
        self._compiled += 1

    def _listen(self) -> None:
        try:
            while True:
                number, job = self._parent.recv()
                with self._arrived:
                    if job is None:
                        self._waiting.pop(number, None)
                    else:
                        self._waiting[number] = job
                        self._arrived.notify()
        finally:  # the connection closes when the parent ends, however it ends
            os._exit(0)

    def _prepare(self, in_background: bool) -> None:
        # A priority cannot be raised again. Linux keeps one for each thread, so later fits are not held back.
        if in_background and sys.platform == "linux":
            os.nice(LOW_PRIORITY)
        try:
            umap_learn.load()
            smallest, *larger = umap_learn.REHEARSAL_SIZES
            umap_learn.rehearse(smallest)
            for size in larger:
                if in_background and not self._waiting:
                    umap_learn.rehearse(size)
            self._prepared = True
        except Exception as error:
            self._parent.send(StartFailure(repr(error)))

    def _answer(self, number: int, job: UmapJob) -> None:
        def report(done: float, points: np.ndarray | None = None) -> None:
            if number not in self._waiting:
                raise Cancelled
            self._parent.send(Heartbeat("ready", number, done, points))

        try:
            report(0.0)
            self._parent.send(Answer(number, umap_learn.fit(job, report)))
        except Cancelled:
            pass
        except Exception as error:
            self._parent.send(Answer(number, explained(error)))
        with self._arrived:
            self._waiting.pop(number, None)


if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")  # with any other, numba takes a lock that starts a further process
    Server(Connection(0)).run(in_background="--background" in sys.argv)
