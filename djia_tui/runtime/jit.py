"""How every numba kernel is compiled and cached. No other module uses numba's private parts."""

import hashlib
import inspect
import os
import pickle
import tempfile
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType
from typing import Any, cast

import numba
import numpy as np
from numba.core import event, serialize
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numba.core.sigutils import normalize_signature

from djia_tui.runtime.progress import compiling

_CHECKSUM_BYTES = 32


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compiles at first call, and runs without the GIL.

    `blocks` shares the work among cores, because two of numba's parallel kernels at once can abort the process.
    Kernels that the first map needs must not allocate: loading one that does imports numba's slow array library.
    """
    # No C code calls a kernel, so that entry need not be compiled.
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        compiled = numba.jit(**options)(function)
        with suppress(RuntimeError, OSError):  # nowhere is writable, so each process compiles for itself
            compiled._cache = _cache_for(function)
        return compiled

    return decorate


@contextmanager
def library_kernels(parallel: Container[str], uncompiled: Container[str]) -> Iterator[None]:
    """Makes `kernel`s of the `numba.njit` functions that a library defines meanwhile, so that less is compiled.

    Only those named in `parallel` stay parallel, since that takes several times as long to compile. They have our
    cache's files, so a program that uses the library directly never loads them.
    """

    def njit(signatures: Any = (), cache: bool = False, **options: Any) -> Any:
        def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
            if function.__name__ in uncompiled:
                return function
            compiled = kernel(**options | {"parallel": function.__name__ in parallel})(function)
            if signatures:
                _declare(compiled, signatures if isinstance(signatures, list) else [signatures])
            return compiled

        return njit()(signatures) if inspect.isfunction(signatures) else decorate

    original, numba.njit = numba.njit, cast(Any, njit)
    try:
        yield
    finally:
        numba.njit = original


def _declare(dispatcher: Any, signatures: list[Any]) -> None:
    """Has the first call compile these signatures and no other. Numba would compile them at once, used or not."""

    def compile_declared(_: Any) -> Any:
        for signature in signatures:
            type(dispatcher).compile(dispatcher, signature)
        dispatcher.disable_compile()
        return dispatcher  # numba calls what is returned, which now finds a match

    dispatcher.compile = compile_declared


def on_compile(listener: Callable[[], None]) -> None:
    """Calls `listener` whenever numba starts on a function that it will cache, ours or a library's."""
    _compilations.listeners.append(listener)


def configure_numba(**variables: str) -> None:
    """Sets numba's environment variables after it has been imported."""
    os.environ.update(variables)
    numba.config.reload_config()


@cache
def temporary_cache() -> str:
    """The user's cache folder in the temporary directory. Numba runs what it finds there, so it must be private.

    If others could write to the usual folder, a new one is made for this run.
    """
    folder = Path(tempfile.gettempdir(), f"djia-tui-numba-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    private = found.st_uid == os.getuid() and not found.st_mode & 0o077
    return str(folder) if private else tempfile.mkdtemp(prefix="djia-tui-numba-")


class _Compilations(event.Listener):
    """Sets `compiling` while numba compiles. A function's callees are compiled within it, which `depth` counts."""

    def __init__(self) -> None:
        self.depth = 0
        self.listeners: list[Callable[[], None]] = []

    def on_start(self, event: event.Event) -> None:
        self.depth += 1
        compiling.set()
        if event.data["dispatcher"].stats.cache_path:  # not one of numba's own helpers
            for listener in self.listeners:
                listener()

    def on_end(self, event: event.Event) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.clear()


_compilations = _Compilations()
event.register("numba:compile", _compilations)


class _CheckedFiles(IndexDataCacheFile):
    """One file for each signature, with a checksum of contents and sources. A stale or damaged one is a miss.

    Numba's own files watch only the kernel's source file, though the machine code includes all that it calls.
    """

    def __init__(self, folder: str, stem: str, function: Callable[..., Any]) -> None:
        super().__init__(folder, stem, None)
        self._stem, self._function = Path(folder, stem), function
        _file_digest(inspect.getfile(function))  # hash it now: an update may change the file before the first call

    def load(self, key: Any) -> Any:
        stored = self._path(key).read_bytes()
        checksum, contents = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        return pickle.loads(contents) if checksum == self._checksum(contents) else None

    def save(self, key: Any, data: Any) -> None:
        contents = serialize.dumps(data)
        with self._open_for_write(self._path(key)) as file:
            file.write(self._checksum(contents) + contents)

    def _path(self, key: Any) -> Path:
        signature, *machine_and_closure = key
        types = [(str(each), getattr(each, "fields", None)) for each in normalize_signature(signature)[0]]
        return Path(f"{self._stem}.{hashlib.sha256(repr((types, machine_and_closure)).encode()).hexdigest()[:16]}.nbc")

    def _checksum(self, contents: bytes) -> bytes:
        return hashlib.sha256(self._sources + contents).digest()

    @cached_property
    def _sources(self) -> bytes:
        package = self._function.__module__.partition(".")[0]
        parts = numba.__version__, _file_digest(__file__), *_dependencies(self._function, package, set())
        return repr(parts).encode()


class _KernelCache(FunctionCache):
    """Numba's cache, but a hit does not load the whole compiler and scipy.linalg, which takes a third of the launch."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs the next launch a compilation, no more
            super().save_overload(sig, data)


def _cache_for(function: Callable[..., Any]) -> _KernelCache:
    try:
        return _KernelCache(function)
    except RuntimeError:  # neither the install nor the home folder is writable
        configure_numba(NUMBA_CACHE_DIR=temporary_cache())
        return _KernelCache(function)


def _dependencies(value: Any, package: str, seen: set[Any]) -> Iterator[object]:
    """What numba builds into code that uses `value`: constants, and the sources of the package's own functions."""
    value = inspect.unwrap(value) if callable(value) else value
    if isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, value.tobytes()
    elif isinstance(value, tuple):
        for item in value:
            yield from _dependencies(item, package, seen)
    elif isinstance(value, int | float | str | np.generic):
        yield value
    elif (inspect.isfunction(value) or inspect.isclass(value)) and value not in seen:
        seen.add(value)
        if value.__module__.partition(".")[0] == package:
            yield value.__qualname__, _file_digest(inspect.getfile(value))
            if inspect.isfunction(value):
                yield from _dependencies(_used_by(value, package), package, seen)


def _used_by(function: Any, package: str) -> tuple[Any, ...]:
    names = _names_in(function.__code__)
    used = [function.__globals__.get(name) for name in names]
    used += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = [each for each in used if inspect.ismodule(each) and each.__name__.partition(".")[0] == package]
    return *used, *(vars(module).get(name) for module in modules for name in names), function.__defaults__


def _names_in(code: CodeType) -> list[str]:
    return [*code.co_names, *(name for inner in code.co_consts if inspect.iscode(inner) for name in _names_in(inner))]


@cache
def _file_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
