"""`make` finds a suitable Python before it makes anything, and replaces a stale .venv. The Pythons are stand-ins."""

import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")
PYTHON = """#!/bin/sh
case "$*" in
    *version_info*) exit {too_old};;
    *sys.version*) echo {name};;
    *venv\\ --clear*) rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python; touch .venv/bin/pip;;
    *install*) echo installed by {name};;
esac
"""


@pytest.fixture
def project(tmp_path):
    (project := tmp_path / "my project").mkdir()
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(Path(__file__).parents[1] / name, project)
    for name in ("old", "new", "newer"):
        (tmp_path / name).write_text(PYTHON.format(name=name, too_old=int(name == "old")))
        (tmp_path / name).chmod(0o755)
    return project


def make(project, *variables):
    command = ["make", "--silent", ".venv/has-run", *variables]
    return subprocess.run(command, cwd=project, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"})


def test_with_no_suitable_python_nothing_is_made(project):
    done = make(project, "CANDIDATES=../missing ../old")
    assert done.returncode and "Python 3.15 or newer" in done.stderr and not (project / ".venv").exists()


def test_a_venv_that_is_too_old_is_replaced_once_by_the_first_suitable_python(project):
    subprocess.run(["../old", "-m", "venv", "--clear"], cwd=project, check=True)
    assert "installed by new\n" in make(project, "CANDIDATES=../old ../new ../newer").stdout
    assert make(project, "CANDIDATES=../newer").stdout == make(project, "PYTHON=../new").stdout == ""


def test_naming_another_python_or_moving_the_folder_installs_again(project):
    make(project, "PYTHON=../new")
    assert make(project, "PYTHON=../old").returncode and (project / ".venv/has-run").exists()
    assert "installed by newer" in make(project, "PYTHON=../newer").stdout
    assert make(project.rename(project.with_name("moved"))).stdout == "installed by newer\n"
