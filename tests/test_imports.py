"""Imports point one way, and cheap things stay cheap."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import djia_tui

ROOT = Path(djia_tui.__file__).parent
BELOW = {
    "runtime": set(),
    "series": {"runtime"},
    "windows": {"runtime", "series"},
    "distances": {"runtime", "series", "windows"},
    "embedding": {"runtime", "distances"},
    "hierarchy": {"runtime", "distances"},
}
for upper in ("analysis", "render", "storage", "reports", "tui", "cli"):
    BELOW[upper] = set(BELOW)
HOMES = {
    "textual": {"tui"},
    "typer": {"cli"},
    "plotext": {"render"},
    "matplotlib": {"render"},
    "rich": {"render", "reports", "tui", "cli"},
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{prefix}{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("layer", BELOW)
def test_a_layer_imports_only_those_below_it(layer):
    for path in (ROOT / layer).rglob("*.py"):
        for package, *inside in imported_by(path):
            if package == "djia_tui" and inside[0] in BELOW:
                assert inside[0] in {layer, *BELOW[layer]}, path
            assert layer in HOMES.get(package, {layer}), path


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import djia_tui as dj; dj.load()", "textual numba sklearn umap pandas"),
        ("import djia_tui as dj; dj.analyse().quality", "textual sklearn umap pandas plotext matplotlib"),
        ("import djia_tui.tui.app, djia_tui.cli.commands", "numba scipy sklearn umap pandas plotext matplotlib"),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, absent):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not set(absent.split()) & set(loaded.split())


def test_no_two_classes_share_a_name():
    nodes = (node for path in ROOT.rglob("*.py") for node in ast.walk(ast.parse(path.read_text())))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
