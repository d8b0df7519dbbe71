"""The parent's side of the child process that runs umap-learn.

umap-learn compiles for up to half a minute on a new install, cannot be interrupted, and holds numba's compiler lock
meanwhile. In a process of its own it holds nothing else up.
"""

import atexit
import contextlib
import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from multiprocessing.connection import Pipe
from queue import SimpleQueue

import psutil

from djia_tui.embedding.umap.messages import Answer, Heartbeat, StartFailure, Status, UmapJob, UmapLayout, UmapRequest
from djia_tui.errors import InputError, Problem
from djia_tui.runtime.blocks import threads
from djia_tui.runtime.progress import Cancelled, Progress, ProgressCallback

REPORT_SECONDS = 0.03
PATIENCE_SECONDS = 2.0
"""How long a request waits on a child that is getting nowhere: about what it costs to start another."""
STARVED = 0.3
"""The share of a core below which a low-priority start is losing out to other work."""

# One BLAS thread keeps the multilevel start the same on any number of cores. Idle threads must not spin.
_ENVIRONMENT = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")} | {
    "OMP_WAIT_POLICY": "passive"
}


class Child:
    """One process. Its fields are guarded by `changed`, which is notified when any of them changes."""

    def __init__(self, changed: threading.Condition, in_background: bool) -> None:
        self.report = Heartbeat("starting")
        self.answers: dict[int, UmapLayout | Problem | None] = {}
        """Has a key for each request that is still wanted."""
        self.ended: str | None = None
        self.warming_up = True
        self.in_background = in_background
        self.replaced = self.shut_down = False
        self._changed = changed
        self.outbox: SimpleQueue[UmapRequest | None] = SimpleQueue()
        self.connection, theirs = Pipe()
        inherited = {"NUMBA_NUM_THREADS": str(threads()), "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        command = [sys.executable, "-P", "-m", f"{__package__}.child"]
        if in_background:
            command.append("--background")
        with theirs:
            self.process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT | inherited,
                process_group=0,  # out of reach of the terminal's Ctrl-C
            )
        for task in self._read, self._write:
            threading.Thread(target=task, name="umap", daemon=True).start()

    def stop(self, reason: str) -> None:
        with self._changed:
            self.ended = self.ended or reason
            self._changed.notify_all()
        self.outbox.put(None)
        self.process.kill()

    def cpu_seconds(self) -> float:
        with contextlib.suppress(psutil.Error):
            return sum(psutil.Process(self.process.pid).cpu_times()[:2])
        return 0.0

    def _write(self) -> None:
        # Writing to a dead child must not end a program that has restored the default action for this signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        with contextlib.suppress(OSError):
            for request in iter(self.outbox.get, None):
                self.connection.send(request)

    def _read(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                self._take(self.connection.recv())
        self.stop(f"its process ended with status {self.process.wait()}")

    def _take(self, message: Heartbeat | Answer | StartFailure) -> None:
        with self._changed:
            if isinstance(message, Heartbeat):
                self.report = message
                self.warming_up &= message.status != "ready"
            elif isinstance(message, StartFailure):
                self.stop(message.cause)
            elif message.number in self.answers:
                self.answers[message.number] = message.outcome
            self._changed.notify_all()


class Driver:
    """Keeps at most one child, and shares it among any number of threads."""

    def __init__(self) -> None:
        self.child: Child | None = None
        self._changed = threading.Condition()
        self._numbers = itertools.count()

    def warm_up(self, in_background: bool = True) -> None:
        """Starts umap-learn, and any compiling that it needs, and returns at once. The background has low priority."""
        with contextlib.suppress(InputError):  # the first request will say why
            self._living_child(in_background)

    def status(self) -> Status:
        child = self.child
        return "idle" if child is None or child.ended else child.report.status

    def wait_ready(self) -> None:
        """Returns when the start and its compiling are over: finished, failed, shut down or never begun."""
        with self._changed:
            self._changed.wait_for(lambda: self.child is None or self.child.ended or not self.child.warming_up)

    def shutdown(self) -> None:
        """Ends the child, and cancels the requests that wait for it. A later request starts another."""
        with self._changed:
            child, self.child = self.child, None
            if child is None:
                return
            child.shut_down = True
            child.stop("it was shut down")
        child.process.wait()

    def disown(self) -> None:
        """Run in a fork of this process. Closes its copy of the connection, so the child sees the real parent end."""
        if self.child:
            self.child.connection.close()
        self.child, self._changed = None, threading.Condition()

    def run(self, job: UmapJob, callback: ProgressCallback) -> UmapLayout:
        """Has the child lay out the job, and tries once more if the child dies."""
        deaths = 0
        while True:
            child = self._living_child(in_background=False)
            outcome = self._ask(child, job, callback)
            if isinstance(outcome, UmapLayout):
                return outcome
            if outcome:
                raise outcome
            if child.shut_down:
                raise Cancelled
            deaths += not child.replaced
            if deaths == 2:
                raise _failure(child.ended)

    def _living_child(self, in_background: bool) -> Child:
        with self._changed:
            if self.child is None or self.child.ended:
                try:
                    self.child = Child(self._changed, in_background)
                except OSError as error:
                    raise _failure(error) from error
            return self.child

    def _ask(self, child: Child, job: UmapJob, callback: ProgressCallback) -> UmapLayout | Problem | None:
        """The child's answer, or None if it ends first."""
        with self._changed:
            number = next(self._numbers)
            child.answers[number] = None
            child.outbox.put(UmapRequest(number, job))
        try:
            since, cpu_then, report_then = time.monotonic(), child.cpu_seconds(), child.report
            while True:
                callback(_progress(child.report, number))
                with self._changed:
                    if self._changed.wait_for(lambda: child.answers[number] or child.ended, REPORT_SECONDS):
                        return child.answers[number]
                    if (waited := time.monotonic() - since) > PATIENCE_SECONDS:
                        if _stalled(child, report_then, (child.cpu_seconds() - cpu_then) / waited):
                            child.replaced = True
                            child.stop("it was replaced")
                            self._living_child(in_background=False)
                        since, cpu_then, report_then = time.monotonic(), child.cpu_seconds(), child.report
        finally:
            with self._changed:
                del child.answers[number]
            child.outbox.put(UmapRequest(number, None))


def _stalled(child: Child, report_then: Heartbeat, core_share: float) -> bool:
    """Whether a new child would answer sooner. Compiled kernels are kept on disk, so it would lose one at most."""
    if child.warming_up:
        return child.in_background and core_share < STARVED
    status, number = child.report.status, child.report.number
    return status == "ready" and number not in (None, *child.answers) and child.report is report_then


def _progress(report: Heartbeat, number: int) -> Progress:
    if report.status == "starting":
        return Progress("Starting umap-learn")
    if report.status == "compiling":
        return Progress("Compiling umap-learn, once for this install", report.done)
    if report.number == number:
        points = report.points
        return Progress("Laying out the graph", report.done, None if points is None else lambda: points)
    return Progress("Waiting for umap-learn")


def _failure(cause: object) -> InputError:
    return InputError(f"umap-learn could not make this map: {cause}. Try again, or choose another method.", "method")


driver = Driver()
atexit.register(driver.shutdown)
os.register_at_fork(after_in_child=driver.disown)
