"""Paths as terminals paste them."""

import shlex

import pytest
from textual import events

from djia_tui.tui.input.paths import typed_path
from djia_tui.tui.widgets.fields import fields_of
from tests.driving import SMALL, Bare, explorer, in_loop
from tests.walks import walk, written

PATH = "/data/Bob's prices (1).csv"


@pytest.mark.parametrize(
    "pasted", [PATH, f"{PATH} ", f'"{PATH}"', f" {shlex.quote(PATH)} ", r"/data/Bob\'s\ prices\ \(1\).csv "]
)
def test_quotes_escapes_and_spaces_are_taken_off(pasted):
    assert typed_path(pasted) == PATH


@pytest.mark.parametrize("name", ["'a'", r"a\ b", "a "])
def test_a_file_that_is_really_so_named_is_kept(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).touch()
    assert typed_path(name) == name


@in_loop
async def test_a_paste_waits_for_the_keys_before_it_and_its_path_is_used(tmp_path):
    written(walk(700, 3), path := tmp_path / "my prices.csv")
    async with explorer(walk(600), SMALL, method="classical") as ui:
        ui.post("F")
        ui.app.post_message(events.Paste(f"'{path}' "))
        await ui.bunch("enter")
        assert ui.session.series.origin.paths == (str(path),)
        ui.post("e", *f"{tmp_path}/")
        ui.app.post_message(events.Paste(r"my\ export "))
        await ui.bunch("enter")
        assert (tmp_path / "my export" / "view.json").exists()


def test_the_periods_field_takes_a_pasted_path(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    with Bare(walk(600), method="classical") as ui:
        field = next(field for field in fields_of(ui.display) if field.name == "periods")
        assert field.changes('"~/my periods.csv"') == {"periods": "/home/me/my periods.csv"}
