"""Running jobs on worker threads, and taking their results as they come."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from djia_tui.runtime.progress import Cancelled, Progress, ProgressCallback

_NO_MORE = object()


def side_by_side[T](
    jobs: Sequence[Callable[[ProgressCallback], Iterable[T]]], threads: int, waiting: Callable[[int], None]
) -> Iterator[T]:
    """Runs the jobs on `threads` threads, and yields their results as they come. Closing the iterator stops the jobs.

    `waiting` is called often, with the number of results so far.
    """
    finished: SimpleQueue[Any] = SimpleQueue()
    stopped, to_do = threading.Event(), iter(jobs)

    def unless_stopped(_: Progress | None = None) -> None:
        if stopped.is_set():
            raise Cancelled

    def work() -> None:
        try:
            for job in to_do:
                for result in job(unless_stopped):
                    unless_stopped()
                    finished.put(result)
        except BaseException as error:
            finished.put(error)
        finished.put(_NO_MORE)

    done = 0
    try:
        for _ in range(threads):
            threading.Thread(target=work, daemon=True).start()
        while threads:
            waiting(done)
            result: Any = None
            with suppress(Empty):
                result = finished.get(timeout=0.05)
            if isinstance(result, BaseException):
                raise result
            if result is _NO_MORE:
                threads -= 1
            elif result is not None:
                done += 1
                yield result
    finally:
        stopped.set()
