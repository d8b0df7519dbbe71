"""Keeping BLAS to one thread, for work that is shared among the cores already."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

lazy from threadpoolctl import threadpool_limits

_lock, _limits, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limits BLAS to one thread. Its threads spin while waiting, which slows small products 50-fold on a busy machine.

    The limit applies to the whole process, so it is lifted only when the last thread leaves.
    """
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(threadpool_limits(1, "blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
