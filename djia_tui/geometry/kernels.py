"""How every numba kernel is compiled, cached and kept from running into another."""

import contextlib
import functools
import threading
from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# Two threads in parallel kernels at once abort the process under numba's workqueue layer.
_all_cores = threading.Lock()


class _QuickCache(FunctionCache):
    """Numba's cache, less its loading of the whole compiler and scipy.linalg, which takes a third of the launch."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with contextlib.suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs the next launch a compilation, no more
            super().save_overload(sig, data)


def kernel(parallel: bool = False, **options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compiles at first call, without the GIL. A parallel kernel can be called from Python only."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        compiled = numba.njit(nogil=True, error_model="numpy", parallel=parallel, **options)(function)
        with contextlib.suppress(RuntimeError):  # nowhere is writable, so each process compiles for itself
            compiled._cache = _QuickCache(function)
        if not parallel:
            return compiled

        @functools.wraps(function)
        def one_at_a_time(*arguments: Any) -> Any:
            with _all_cores:
                return compiled(*arguments)

        return one_at_a_time

    return decorate
