"""Running a sweep's tasks on a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

lazy from distributed import KilledWorker

from djia_tui import __version__
from djia_tui.analysis.sweep.tasks import Executor, NumberedRow, SweepTask, Work, rows_of
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.panel import Dataset
from djia_tui.text import printable

CONNECT_SECONDS = 5
ANSWER_SECONDS = 30
"""How long the scheduler may stay silent. A stopped process keeps its connections open."""
WORKER_SECONDS = 120
"""How long to wait with no workers: a cluster that grows on demand starts them only once there is work."""

_LOST = "The connection to the scheduler was lost, or it stopped answering."
_REMEDY = f"Its scheduler and workers all need djia-tui {__version__} with the cluster extra."


@contextmanager
def connected(address: str) -> Iterator[Executor]:
    """Gives a function that runs tasks on the cluster. Leaving cancels those that have not started."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'djia-tui[cluster]'.", "scheduler") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("The scheduler's address is empty. Give one such as tcp://HOST:8786.", "scheduler")
    # Dask logs tracebacks for what is reported here in a sentence.
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        try:
            client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise InputError(
                f"No Dask scheduler answers at {printable(address)}. Check the address (tcp://HOST:PORT), "
                "or leave it out to run here.",
                "scheduler",
            ) from error
        try:
            yield partial(_rows_from, client)
        finally:
            with suppress(OSError):
                client.close(timeout=CONNECT_SECONDS)
    finally:
        logger.setLevel(level)


def _rows_from(client: Any, work: Work, callback: ProgressCallback) -> Iterator[NumberedRow]:
    finished: SimpleQueue[Any] = SimpleQueue()
    sent: dict[Dataset, Any] = {}
    pending: dict[str, Any] = {}
    with warnings.catch_warnings(action="ignore"):  # of a large dataset
        for order, (data, task) in enumerate(work):
            callback(Progress("Sending"))
            if data not in sent:
                # As a task's result it travels once, and unlike scattered data it outlives the worker that holds it.
                sent[data] = client.submit(_same, data, pure=False, priority=-order)
            future = client.submit(_on_worker, __version__, sent[data], task, pure=False, priority=-order)
            pending[future.key] = task, future
            future.add_done_callback(finished.put)
    sent.clear()
    heard = time.monotonic()
    while pending:
        waiting = time.monotonic() - heard
        callback(Progress("Waiting for workers" if waiting > 3 else "Sweeping"))
        try:
            future = finished.get(timeout=0.05)
        except Empty:
            if waiting > 1 and _has_workers(client):
                heard = time.monotonic()
            elif waiting > WORKER_SECONDS:
                raise _stopped(f"The cluster has had no workers for {WORKER_SECONDS} s.") from None
            continue
        task, _ = pending.pop(future.key)
        heard = time.monotonic()
        try:
            rows = future.result(timeout=ANSWER_SECONDS)
        except KilledWorker:
            rows = task.failed("Every worker that tried this died, perhaps for lack of memory.")
        except (CancelledError, OSError) as error:
            raise _stopped(_LOST) from error
        except Exception as error:
            cause = printable(f"{type(error).__name__}: {error}")
            raise InputError(f"The cluster cannot run this ({cause}). {_REMEDY}", "scheduler") from error
        yield from rows


def _has_workers(client: Any) -> bool:
    try:
        return bool(client.nthreads(callback_timeout=ANSWER_SECONDS))
    except Exception as error:
        raise _stopped(_LOST) from error


def _stopped(cause: str) -> InputError:
    return InputError(f"{cause} A sweep written to a folder (--out) can be continued (--resume).", "scheduler")


def _same(data: Dataset) -> Dataset:
    return data


def _on_worker(version: str, data: Dataset, task: SweepTask) -> list[NumberedRow]:
    if version != __version__:
        raise InputError(f"a worker has version {__version__}")
    return list(rows_of(data, task, no_callback))
