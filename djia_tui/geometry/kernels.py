"""How every numba kernel is compiled, cached and kept from running into another."""

import functools
import threading
from collections.abc import Callable
from typing import Any

import numba

# Two threads in parallel kernels at once abort the process under numba's workqueue layer.
_all_cores = threading.Lock()


def kernel(parallel: bool = False, **options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compiles at first call, without the GIL. A parallel kernel can be called from Python only."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        compiled = numba.njit(nogil=True, error_model="numpy", parallel=parallel, **options)(function)
        try:
            compiled.enable_caching()
        except RuntimeError:  # nowhere is writable, so each process compiles for itself
            pass
        if not parallel:
            return compiled

        @functools.wraps(function)
        def one_at_a_time(*arguments: Any) -> Any:
            with _all_cores:
                return compiled(*arguments)

        return one_at_a_time

    return decorate
