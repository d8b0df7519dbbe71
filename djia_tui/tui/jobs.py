"""Background work, asked for by key.

Each drawing asks for what it needs, so nothing computed for other settings can reach the screen, and work that the
latest drawing did not ask for is cancelled.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from djia_tui.errors import Fault, InputError, Problem
from djia_tui.runtime.faults import explained
from djia_tui.runtime.progress import Cancelled, Progress, ProgressCallback

PATIENCE = 0.015
"""Seconds that the drawing after a key waits for new work, so that what is cached shows with no flicker."""
FRAME_SECONDS = 0.1
MOST_KEPT = 200
NICENESS = 10


class Job:
    """Work on a thread of its own.

    It is not a Textual worker, which starts only once the app is running and the current handler has returned. A job
    starts at once: the first map computes while Textual loads, and a drawing can wait a moment for a cached result.
    """

    def __init__(
        self, work: Callable[[ProgressCallback], Any], finished: Callable[[], None], awaited: bool, brief: bool
    ) -> None:
        """Starts `work` on a thread, at a low priority unless it is `brief`.

        When it ends, `finished` is called, provided that `awaited` is true by then and it was not cancelled.
        """
        self.lasting, self._brief = False, brief
        self.progress = Progress("Working")
        self.frame: np.ndarray | None = None
        self.value: Any = None
        self.error: Problem | None = None
        self.done = threading.Event()
        self.cancelled, self.awaited = False, awaited
        self.began = self.framed = time.monotonic()
        threading.Thread(target=self._run, args=(work, finished), name="job", daemon=True).start()

    def result(self) -> Any:
        if not self.done.is_set():
            raise Waiting(self)
        if self.error:
            raise self.error.with_traceback(None)
        return self.value

    def _callback(self, progress: Progress) -> None:
        if self.cancelled:
            raise Cancelled
        self.progress = Progress(progress.stage, progress.done)
        if progress.frame and time.monotonic() - self.framed >= FRAME_SECONDS:
            self.frame, self.framed = progress.frame(), time.monotonic()

    def _run(self, work: Callable[[ProgressCallback], Any], finished: Callable[[], None]) -> None:
        try:
            if not self._brief:
                _give_way()
            self.value = work(self._callback)
        except Cancelled:
            self.error = InputError("The work was stopped.")
        except Exception as error:
            self.error = explained(error)
        self.done.set()
        if self.awaited and not self.cancelled:
            finished()


def _give_way() -> None:
    """Lowers this thread's priority, so that keys stay quick. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(NICENESS)


class Waiting(Exception):
    """What was asked for is still being worked out."""

    def __init__(self, job: Job) -> None:
        self.job = job


def problem_of(error: Exception) -> Problem:
    """Any error as one to show. A fault's traceback is logged."""
    if isinstance(error, Waiting):
        return InputError("That needs a result that is still being worked out.")
    return explained(error)


def if_ready[T](get: Callable[[], T]) -> T | None:
    try:
        return get()
    except Waiting, InputError, Fault:  # whatever depends on it says why
        return None


class Chore(NamedTuple):
    """Work that runs to its end whatever is drawn, such as an export. `then` is called with the finished job."""

    words: str
    then: Callable[[Job], None]


class Jobs:
    """The jobs, by key. Only the app's thread uses it, but `finished` is called on a job's thread."""

    def __init__(self) -> None:
        self.finished: Callable[[], None] = lambda: None
        self._jobs: dict[Hashable, Job] = {}
        self.brief = False
        """Whether new jobs are short. They then keep the normal priority, or a busy machine would stall them."""
        self.chores: dict[Job, Chore] = {}
        self.lacking: list[Job] = []
        """The unfinished jobs that the current drawing has asked for."""
        self._wanted: set[Hashable] = set()
        self._patience = PATIENCE
        self._patient_until: float | None = None

    @property
    def running(self) -> list[Job]:
        return [job for job in self._jobs.values() if not job.done.is_set()] + list(self.chores)

    @contextmanager
    def drawing(self, patience: float) -> Iterator[None]:
        """Wraps a drawing, which waits up to `patience` seconds for new jobs. Cancels jobs it did not ask for."""
        self._wanted.clear()
        self.lacking.clear()
        self._patience, self._patient_until = patience, None
        try:
            yield
        finally:
            self._patience, self._patient_until = PATIENCE, None
            unwanted = [key for key in self._jobs if key not in self._wanted]
            worth_keeping = [key for key in unwanted if self._jobs[key].lasting and self._jobs[key].value is not None]
            for key in set(unwanted) - set(worth_keeping[-MOST_KEPT:]):
                self._jobs.pop(key).cancelled = True

    def need[T](self, key: Hashable, work: Callable[[ProgressCallback], T], lasting: bool = False) -> T:
        """The work's value, or raises Waiting. A `lasting` value is kept when no longer asked for, so must be small."""
        return self.job(key, work, lasting).result()

    def job(self, key: Hashable, work: Callable[[ProgressCallback], Any], lasting: bool = False) -> Job:
        self._wanted.add(key)
        if (job := self._jobs.get(key)) is None:
            job = self._jobs[key] = Job(work, lambda: self.finished(), awaited=False, brief=self.brief)
            job.lasting = lasting
            self._patient_until = self._patient_until or time.monotonic() + self._patience
            job.done.wait(self._patient_until - time.monotonic())
            job.awaited = True
        if not job.done.is_set():
            self.lacking.append(job)
        return job

    def start(self, work: Callable[[ProgressCallback], Any]) -> Job:
        """Starts a job that has no key, and that no drawing cancels."""
        return Job(work, lambda: self.finished(), awaited=True, brief=False)

    def start_chore(self, words: str, work: Callable[[ProgressCallback], Any], then: Callable[[Job], None]) -> None:
        self.chores[self.start(work)] = Chore(words, then)

    def finish_chores(self) -> None:
        for job in [job for job in self.chores if job.done.is_set()]:
            self.chores.pop(job).then(job)

    def has_finished(self, key: Hashable) -> bool:
        return key in self._jobs and self._jobs[key].done.is_set()

    def clear(self) -> None:
        for job in self._jobs.values():
            job.cancelled = True
        self._jobs.clear()
