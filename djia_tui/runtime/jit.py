"""How every numba kernel is compiled and cached."""

import contextlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from djia_tui.runtime.progress import compiling


class _Compilations(event.Listener):
    """Numba compiles one function at a time, and those that it calls within that."""

    depth = 0

    def on_start(self, event: event.Event) -> None:
        self.depth += 1
        compiling.set()

    def on_end(self, event: event.Event) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.clear()


event.register("numba:compile", _Compilations())


class _QuickCache(FunctionCache):
    """Numba's cache, less its loading of the whole compiler and scipy.linalg, which takes a third of the launch."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with contextlib.suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs the next launch a compilation, no more
            super().save_overload(sig, data)


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compiles at first call, and runs without the GIL.

    `blocks` shares the work among cores, because two of numba's parallel kernels at once can abort the process.
    """
    options["no_cfunc_wrapper"] = True  # no C code calls a kernel, so that entry need not be compiled

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
        with contextlib.suppress(RuntimeError, OSError):  # nowhere is writable, so each process compiles for itself
            compiled._cache = _cache_for(function)
        return compiled

    return decorate


@cache
def temporary_cache() -> str:
    """A folder that lasts between runs, unless someone else could write to it: numba runs what it finds there."""
    folder = Path(tempfile.gettempdir(), f"djia-tui-numba-{os.getuid()}")
    with contextlib.suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    private = found.st_uid == os.getuid() and not found.st_mode & 0o077
    return str(folder) if private else tempfile.mkdtemp(prefix="djia-tui-numba-")


def _cache_for(function: Callable[..., Any]) -> _QuickCache:
    try:
        return _QuickCache(function)
    except RuntimeError:  # neither the install nor the home folder is writable
        vars(numba.config)["CACHE_DIR"] = temporary_cache()
        return _QuickCache(function)
