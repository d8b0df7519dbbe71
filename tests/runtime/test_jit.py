"""The kernel cache. These tests fail if the private parts of numba that it uses stop working."""

import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import djia_tui
from djia_tui.runtime import jit
from djia_tui.runtime.progress import compiling

SOURCES = {
    "constants": "OFFSET = 1\nUNUSED = 5",
    "inner": "from djia_tui.runtime.jit import kernel\n@kernel()\ndef scaled(x): return 2 * x",
    "other": "from numba.extending import register_jitable\n@register_jitable\ndef shifted(x): return x + 100",
    "outer": """
from djia_tui.runtime.jit import kernel
from toy import other
from toy.constants import OFFSET
from toy.inner import scaled
@kernel()
def total(x): return other.shifted(scaled(x)) + OFFSET
""",
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package whose one kernel draws on three other files."""
    (folder := tmp_path / "toy").mkdir()
    for name, source in SOURCES.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return folder


def launched():
    """The kernel's answer after a new import, and whether it came from the cache."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]
    jit._file_digest.cache_clear()
    total = importlib.import_module("toy.outer").total
    return total(3), bool(total.stats.cache_hits)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_change_in_anything_that_a_kernel_uses_recompiles_it_and_no_other_change_does(toy):
    assert [launched(), launched()] == [(107, False), (107, True)]
    for name, old, new, expected in [
        ("inner", "2 * x", "3 * x", (110, False)),
        ("other", "100", "200", (210, False)),
        ("constants", "1", "2", (211, False)),
        ("constants", "5", "6", (211, True)),
    ]:
        edit(toy / f"{name}.py", old, new)
        assert launched() == expected


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:999] + bytes(500) + data[1499:]])
def test_damaged_files_are_made_again(toy, damage):
    launched()
    for path in Path(sys.modules["toy.outer"].total.stats.cache_path).glob("*.nbc"):
        path.write_bytes(damage(path.read_bytes()))
    assert [launched(), launched()] == [(107, False), (107, True)]


def test_compiling_is_announced(toy, monkeypatch):
    heard = []
    monkeypatch.setattr(jit._compilations, "listeners", [])
    jit.on_compile(lambda: heard.append(compiling.is_set()))
    launched(), launched()
    assert heard == [True, True]


def test_with_no_writable_install_copies_share_a_temporary_cache_and_load_it_without_the_compiler(toy):
    # Permissions do not bind root, so numba is kept from trying the install and the home folder.
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": "", "TMPDIR": str(toy)}
    code = "import sys, toy.outer; print(toy.outer.total(3), 'scipy.linalg' in sys.modules)"

    def start():
        command = [sys.executable, "-c", code]
        return subprocess.Popen(command, cwd=toy.parent, env=os.environ | nowhere, stdout=subprocess.PIPE, text=True)

    assert [copy.communicate()[0].split()[0] for copy in [start(), start()]] == ["107", "107"]
    assert start().communicate()[0].split() == ["107", "False"]
    assert len(list(toy.glob("djia-tui-numba-*/*/*"))) == 2


LIBRARY = """
import numba
@numba.njit("f4(f4)", cache=True)
def third(x): return x / 3
@numba.njit(parallel=True, cache=True)
def twice(x): return 2 * third(x)
@numba.njit
def plain(x): return x
"""


def test_a_librarys_kernels_compile_when_called_as_declared_and_apart_from_its_own_cache(toy):
    (toy.parent / "library.py").write_text(LIBRARY)
    with jit.library_kernels(parallel=(), uncompiled={"plain"}):
        library = importlib.import_module("library")
    assert not library.third.signatures and not hasattr(library.plain, "py_func")
    assert library.third(1) == library.third(1.0) == library.twice(1) / 2 == float(np.float32(1 / 3))
    assert len(library.third.signatures) == 1 and not library.twice.targetoptions["parallel"]
    assert not importlib.reload(sys.modules["library"]).third.stats.cache_hits
    del sys.modules["library"]


def test_no_other_module_uses_numbas_private_parts():
    root = Path(djia_tui.__file__).parent
    users = [path for path in root.rglob("*.py") if re.search(r"numba\.(core|config|misc|np)\b", path.read_text())]
    assert users == [Path(jit.__file__)]
