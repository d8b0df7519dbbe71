"""Running functions in child processes, for pure Python work that would hold the GIL.

A child writes no file and ends when its connection closes, so however the parent stops, nothing is left behind.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue

lazy import cloudpickle

from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.runtime.threads import side_by_side

MOST_BYTES = 200_000_000
"""A task that holds more than this in arrays is run where it is, to save the copy."""
_POLL_SECONDS = 0.05


def in_children[T](tasks: Sequence[Callable[[], T]], processes: int, stage: str, callback: ProgressCallback) -> list[T]:
    """The tasks' results, in order. One that fails in a child is run here, so that its error has a traceback."""
    waiting = enumerate(tasks)

    def lane(inner: ProgressCallback) -> Iterator[tuple[int, T]]:
        with closing(_Runner()) as runner:
            for index, task in waiting:
                answer = runner.run(task, inner)
                yield index, answer[0] if answer else task()

    done = dict(side_by_side([lane] * processes, processes, lambda n: callback(Progress(stage, n / len(tasks)))))
    return [done[index] for index in range(len(tasks))]


class _Runner:
    def __init__(self) -> None:
        # Writing to a dead child must not end a program that has restored the default action for this signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        self._connection, theirs = Pipe()
        self._process: subprocess.Popen[bytes] | None = None
        with theirs, suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
                process_group=0,  # out of reach of the terminal's Ctrl-C
            )

    def run[T](self, task: Callable[[], T], callback: ProgressCallback) -> list[T]:
        """A list of the one result, or an empty one if the child could not give it."""
        arrays: list[pickle.PickleBuffer] = []
        with suppress(OSError, EOFError, TypeError, pickle.PicklingError):
            cloudpickle.dumps(task, buffer_callback=arrays.append)  # measures the arrays without copying them
            if sum(memoryview(array).nbytes for array in arrays) <= MOST_BYTES:
                self._connection.send_bytes(cloudpickle.dumps(task))
                while not self._connection.poll(_POLL_SECONDS):
                    callback(Progress("Waiting"))
                return self._connection.recv()
        return []

    def close(self) -> None:
        self._connection.close()
        if self._process:
            self._process.kill()
            self._process.wait()


def _serve(parent: Connection) -> None:
    tasks = SimpleQueue[bytes]()

    def listen() -> None:
        try:
            while True:
                tasks.put(parent.recv_bytes())
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            parent.send([pickle.loads(tasks.get())()])
        except Exception:
            parent.send([])


if __name__ == "__main__":
    import gc

    gc.set_threshold(200_000, 20, 20)  # imports make many objects and no garbage
    _serve(Connection(0))
