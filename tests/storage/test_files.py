"""Files are written all or none, and never over what was read."""

import errno
import os
from importlib import resources
from itertools import count
from pathlib import Path

import pytest

from djia_tui.errors import InputError
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
from djia_tui.storage.files import csv_text, inputs_of, replaced, require_free, write_files

NEW = {"a": "né", "b": b"\x00", "c": "new", "d": "new"}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "out").mkdir()
    for name in "acd":
        (folder / name).write_text("old")
    return folder


def test_text_and_bytes_replace_only_when_allowed(folder):
    assert replaced(folder, NEW) == ["a", "c", "d"]
    with pytest.raises(InputError, match=r"already has a, c, d\."):
        write_files(folder, NEW)
    write_files(folder, NEW, overwrite=True)
    assert contents(folder) == {"a": "né".encode(), "b": b"\x00", "c": b"new", "d": b"new"}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize(("owner", "step", "calls"), [(os, "fsync", 4), (Path, "replace", 6)])
def test_a_failure_at_any_step_changes_nothing(folder, monkeypatch, owner, step, calls, error):
    before, real = contents(folder), getattr(owner, step)
    for failing in range(calls):

        def flaky(*arguments, made=count(), failing=failing):  # noqa: B008
            if next(made) == failing:
                raise error
            return real(*arguments)

        monkeypatch.setattr(owner, step, flaky)
        with pytest.raises(InputError if isinstance(error, OSError) else KeyboardInterrupt):
            write_files(folder, NEW, overwrite=True)
        assert contents(folder) == before


def test_a_folder_in_the_way_is_named(folder):
    (folder / "b").mkdir()
    with pytest.raises(InputError, match="out/b is a folder"):
        write_files(folder, NEW, overwrite=True)
    assert (folder / "a").read_text() == "old"


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("as_periods", [False, True])
def test_an_input_is_kept_under_any_name(folder, link, as_periods):
    link(folder / "c", other := str(folder.parent / "other"))
    inputs = inputs_of(None, Settings(periods=other)) if as_periods else inputs_of(Origin(("x", other)), Settings())
    before = contents(folder)
    with pytest.raises(InputError, match="out/c is read by this analysis"):
        write_files(folder, NEW, True, inputs)
    assert contents(folder) == before


def test_the_papers_periods_count_as_an_input():
    with pytest.raises(InputError, match="is read by this analysis"):
        require_free(Path(resources.files("djia_tui.data")), ["periods.csv"], True, inputs_of(None))


def test_text_is_never_a_formula():
    assert csv_text([("=1", " @a", -1.5, "a-b")]) == "'=1,' @a,-1.5,a-b\n"
