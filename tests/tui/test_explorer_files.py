"""Opening and exporting in the explorer."""

import csv
import shlex
import threading
from xml.etree import ElementTree

import pytest

import djia_tui as dj
from djia_tui.errors import ChoiceNeeded
from djia_tui.series.series import Origin
from djia_tui.storage.exports import NAMES
from djia_tui.storage.view_json import read_view
from tests.driving import explorer, in_loop
from tests.samples import series_of, walk, write_prices


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_two_tickers(path):
    series = series_of(walk(700))
    rows = (f"{date},{value:.2f},{2 * value:.2f}\n" for date, value in zip(series.dates, series.values, strict=True))
    path.write_text("Date,[b]AAA,BBB\n" + "".join(rows))
    return path


@in_loop
async def test_the_picker_walks_folders_asks_which_series_and_opens_it(tmp_path):
    (tmp_path / "[red]data").mkdir()
    write_two_tickers(tmp_path / "[red]data" / "two[:].csv")
    async with explorer(method="classical", start="2010") as ui:
        await ui.press("F")
        assert "[red]data/" in ui.text
        await ui.press("enter")
        await ui.press("enter")
        assert "[b]AAA" in ui.text and "BBB" in ui.text
        await ui.press("down", "enter")
        assert "BBB" in ui.text.splitlines()[0] and "35 windows of 20" in ui.text and "The series is short" in ui.text
        await ui.press("7")
        assert "detected" in ui.text and "Events" not in ui.text
        await ui.press("I")
        assert "700 rows" in ui.text


@in_loop
async def test_a_bad_file_is_explained_and_the_series_stays(tmp_path):
    (tmp_path / "bad.csv").write_text("Date,Close\n2020-01-01,1\n2020-01-01,2\n2020-01-02,3\n")
    async with explorer(method="classical") as ui:
        await ui.press("F", *"bad", "enter")
        assert "Cannot open it" in ui.text and "2020-01-01" in ui.text
        await ui.press("enter")
        assert "266 windows" in ui.text


@pytest.mark.parametrize("key", ["enter", "q"])
@in_loop
async def test_a_question_at_the_start_is_answered_or_ends_the_explorer(tmp_path, key):
    path = write_two_tickers(tmp_path / "two.csv")
    with pytest.raises(ChoiceNeeded) as raised:
        dj.load(path)
    async with explorer(question=(Origin(str(path)), raised.value), method="classical") as ui:
        await ui.pilot.press(key)
        await ui.settle()
        assert "[b]AAA" in (ui.text.splitlines()[0] if key == "enter" else ui.app.return_value)


@in_loop
async def test_an_export_reopens_exactly_and_is_never_overwritten_unasked(tmp_path):
    series, out = dj.load(write_prices(tmp_path / "a b.csv", walk())), tmp_path / "djia-tui-1"
    async with explorer(series, method="mds") as ui:
        await ui.press(*"vdcpLL+", "left", "left", "S", "P", "e", "enter")
        assert sorted(path.name for path in out.iterdir()) == sorted(NAMES) and "Wrote 7 files" in ui.text
        windows = list(csv.DictReader((out / "windows.csv").open()))
        assert [row["selected"] == "1" for row in windows] == ui.session.selected.tolist()
        assert [[float(row[axis]) for axis in "xyz"] for row in windows] == ui.session.lazy.result.points.tolist()
        ElementTree.parse(out / "picture.svg")
        saved, screen, written = ui.view, ui.text.splitlines()[:-2], (out / "view.json").read_text()
        view, origin = (stored := read_view(out / "view.json")).view, stored.origin
        assert view == saved and origin == series.origin

        await ui.press("d")
        await ui.press("e", *"djia-tui-1", "enter")
        await ui.press("enter")
        assert (out / "view.json").read_text() == written
        await ui.press("e", *"djia-tui-1", "enter")
        await ui.press("down", "enter")
        assert read_view(out / "view.json").view.settings.distance == "divergence"
    async with explorer(series, view=view) as ui:
        assert ui.text.splitlines()[:-2] == screen


@in_loop
async def test_an_unfinished_grid_is_not_exported(monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("djia_tui.tui.pages.comparisons.cell_of", lambda *_: release.wait())
    async with explorer(method="classical") as ui:
        await ui.send("3", "e")
        assert "not finished" in ui.text and len(ui.app.screen_stack) == 1
    release.set()


@in_loop
async def test_a_folder_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "file").write_text("")
    async with explorer(method="classical") as ui:
        await ui.press("e", *"file/out", "enter")
        assert "is not a folder" in " ".join(ui.app.screen.query_one(".error").content.plain.split())


@in_loop
async def test_the_command_line_names_what_is_on_screen():
    async with explorer(method="classical") as ui:
        await ui.press("d", "w", "c", "y")
        expected = "djia-tui --window 90 --distance dice --method classical --colour period"
        assert expected in ui.text and shlex.split(ui.app.clipboard) == expected.split()
