"""Keeping BLAS to one thread, for work that is shared among the cores already."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_lock, _limits, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's threads spin while they wait for each other, which on a busy machine makes small products 50 times slower.

    The limit is the whole process's, so the last thread to leave lifts it.
    """
    from threadpoolctl import threadpool_limits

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
