"""Opening and exporting in the explorer."""

import csv
import shlex
import threading
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.embedding.coordinates import Coordinates
from djia_tui.render.view_state import ViewState
from djia_tui.reports.analysis import AnalysisReport
from djia_tui.reports.report import Exhibit
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
from djia_tui.storage.view_json import read_view
from tests.driving import SMALL, explorer, in_loop
from tests.walks import walk, written


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_two_tickers(path):
    series = walk(700)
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
        assert "trends" in ui.text and "Events" not in ui.text
        await ui.press("I")
        assert "700 rows" in ui.text


@in_loop
async def test_a_bad_file_is_explained_and_the_series_stays(tmp_path):
    (tmp_path / "bad.csv").write_text("Date,Close\n2020-01-01,1\n2020-01-01,2\n2020-01-02,3\n")
    async with explorer(method="classical", size=SMALL) as ui:
        await ui.press("F", *"bad", "enter")
        assert "Cannot open it" in ui.text and "2020-01-01" in ui.text
        await ui.press("enter")
        assert "266 windows" in ui.text


@pytest.mark.parametrize("key", ["enter", "q"])
@in_loop
async def test_a_question_at_the_start_is_answered_or_ends_the_explorer(tmp_path, key):
    path = write_two_tickers(tmp_path / "two.csv")
    async with explorer(origin=Origin(str(path)), method="classical", size=SMALL) as ui:
        await ui.pilot.press(key)
        await ui.settle()
        assert "[b]AAA" in (ui.text.splitlines()[0] if key == "enter" else str(ui.app.return_value))


@in_loop
async def test_an_export_reopens_exactly_and_is_never_overwritten_unasked(tmp_path):
    series, out = dj.load(written(walk(700), tmp_path / "a b.csv")), tmp_path / "djia-tui-1"
    async with explorer(series, method="mds") as ui:
        await ui.press(*"vdcpLL+", "left", "left", "S", "P", "e", "enter")
        assert (
            sorted(path.name for path in out.iterdir()) == sorted(AnalysisReport.file_names)
            and f"Wrote {len(AnalysisReport.file_names)} files" in ui.text
        )
        windows = list(csv.DictReader((out / "windows.csv").open()))
        assert [row["selected"] == "1" for row in windows] == ui.session.selected.tolist()
        assert [[float(row[axis]) for axis in "xyz"] for row in windows] == ui.session.lazy.result.points.tolist()
        ElementTree.parse(out / "picture.svg")
        saved, screen, stored_text = ui.view, ui.text.splitlines()[:-2], (out / "view.json").read_text()
        view, origin = (stored := read_view(out / "view.json")).view, stored.origin
        assert view == saved and origin == series.origin

        await ui.press("d")
        await ui.press("e", *"djia-tui-1", "enter")
        assert "view.json" in ui.text and "figure.pdf" in ui.text
        await ui.press("enter")
        assert (out / "view.json").read_text() == stored_text
        await ui.press("e", *"djia-tui-1", "enter")
        await ui.press("down", "enter")
        assert read_view(out / "view.json").view.settings.distance == "divergence"
    async with explorer(series, view=view) as ui:
        assert ui.text.splitlines()[:-2] == screen


@pytest.fixture
def held(monkeypatch):
    """An event that work on the Dice distance waits for."""
    real, release = pipeline.compute, threading.Event()

    def compute(data, settings, *rest):
        if settings.distance == "dice":
            release.wait()
        return real(data, settings, *rest)

    monkeypatch.setattr(pipeline, "compute", compute)
    yield release
    release.set()


@in_loop
async def test_an_export_asked_for_during_work_waits_for_the_picture_and_takes_the_view_s_tables(held, tmp_path):
    async with explorer(walk(700), method="classical", size=SMALL) as ui:
        await ui.send("P", "d", "P", "3", "e", *"new", "enter")
        assert ui.view.settings.normalise == "zscore" and not (tmp_path / "new").exists()
        held.set()
        await ui.settle()
        assert "Dice" in (tmp_path / "new" / "picture.txt").read_text()
        assert len((tmp_path / "new" / "compare.csv").read_text().splitlines()) == 3


@in_loop
async def test_a_waiting_export_is_not_made_of_another_picture(held, tmp_path):
    async with explorer(walk(700), method="classical", size=SMALL) as ui:
        await ui.send("d", "e", "enter")
        await ui.press("u")
        assert "Nothing was exported" in ui.text and not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["windows.csv", "periods.csv"])
@in_loop
async def test_an_export_never_replaces_an_input_nor_a_pin_s(tmp_path, name):
    (tmp_path / "periods.csv").write_text("start,name\n2000-01-03,early\n2002-01-01,late\n")
    prices = written(walk(700), tmp_path / ("windows.csv" if name == "windows.csv" else "prices.csv"))
    before, periods = (tmp_path / name).read_bytes(), "periods.csv" if name == "periods.csv" else None
    async with explorer(dj.load(prices), method="classical", periods=periods, size=SMALL) as ui:
        for keys in ((), ("P", "F", *"djia", "enter")):
            await ui.press(*keys)
            await ui.press("e", ".", "enter")
            assert f"{name} is read by this analysis" in ui.refusal
            await ui.press("escape")
        assert ui.session.series.bundled and (tmp_path / name).read_bytes() == before


@in_loop
async def test_a_list_of_series_filters_and_offers_them_all_or_a_few(tmp_path):
    path = tmp_path / "wide.csv"
    columns = {name: walk(300, seed).values for seed, name in enumerate(["AAPL", "MSFTX", "MSFT", "QQQ"])}
    pd.DataFrame(columns, pd.bdate_range("2020", periods=300, name="Date")).to_csv(path)
    async with explorer(origin=Origin(str(path)), method="classical", size=SMALL) as ui:
        await ui.press(*"msft")
        assert "AAPL" not in ui.text
        await ui.press("enter")
        assert ui.session.series.name.endswith("MSFT")
        for keys, names in ((["up"], tuple(columns)), ("QQQ,AAPL,MSFT", ("QQQ", "AAPL", "MSFT"))):
            await ui.press("F", "enter")
            await ui.press(*keys, "enter")
            assert ui.session.series.names == names and ui.view.settings.objects == "series"
        await ui.press("F", "enter")
        await ui.press("q", "enter")
        assert ui.session.series.name.endswith("QQQ") and ui.view.settings.objects == "windows"


@in_loop
async def test_the_picker_opens_several_files_and_the_currencies_and_a_pin_keeps_its_series(tmp_path):
    for seed, name in enumerate(["px-a", "px-b", "px-c", "other"]):
        written(walk(700, seed), tmp_path / f"{name}.csv")
    async with explorer(dj.load("other.csv"), method="classical", size=SMALL) as ui:
        await ui.press("P", "F", *"px*", "enter")
        assert ui.session.series.names == ("px-a", "px-b", "px-c")
        await ui.press("F", *"curr", "enter")
        await ui.press("P", "3")
        assert len(ui.session.series.names) == 17 and "other" in ui.text
        assert [pin.source and pin.source.name for pin in ui.view.pinned] == ["other", None]
        data, view = ui.session.series, ui.view
    async with explorer(data, view=view) as ui:
        assert ui.session.study.data_of(view.pinned[0].source).fingerprint == dj.load("other.csv").fingerprint


@in_loop
async def test_the_reader_s_questions_on_encoding_and_kind_are_lists_and_a_wrong_answer_can_be_mended(tmp_path):
    days = pd.bdate_range("2020", periods=400)
    moves = np.random.default_rng(0).normal(0, 0.12, 400)
    rows = "".join(f"{day:%Y-%m-%d},{move:.4f}\n" for day, move in zip(days, moves, strict=True))
    (tmp_path / "a.csv").write_bytes(f"日期,Return\n{rows}".encode("gbk"))
    async with explorer(origin=Origin(str(tmp_path / "a.csv")), method="classical", size=SMALL) as ui:
        await ui.press(*"nonsense", "enter")
        assert "nonsense" in ui.text and ui.app.return_code is None
        await ui.press("enter")
        await ui.press(*"gbk", "enter")
        assert "What are the values?" in ui.text
        await ui.press(*"perc", "enter")
        assert ui.session.series.origin == Origin(str(tmp_path / "a.csv"), encoding="gbk", kind="percent")


@in_loop
async def test_a_slow_reading_is_shown_and_a_later_one_replaces_it(tmp_path):
    release = threading.Event()
    async with explorer(walk(700), method="classical", size=SMALL) as ui:
        slow = ui.session.start_opening(Origin("/data/big.csv"), lambda _: (release.wait(), None))
        await ui.send("left")
        assert "Reading" in ui.text and "big.csv" in ui.text
        await ui.send("F", *"djia", "enter")
        await ui.pilot.pause()
        release.set()
        slow.done.wait()
        await ui.settle()
        assert ui.session.series.bundled and "big.csv" not in ui.text


@in_loop
async def test_a_folder_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "file").write_text("")
    async with explorer(method="classical", size=SMALL) as ui:
        await ui.press("e", *"file/out", "enter")
        assert "is not a folder" in ui.refusal


@in_loop
async def test_the_command_line_names_what_is_on_screen():
    async with explorer(method="classical", size=SMALL) as ui:
        await ui.press("d", "w", "c", "y")
        expected = "djia-tui --window 90 --distance dice --method classical --colour period"
        assert expected in ui.text and shlex.split(ui.app.clipboard) == expected.split()


@in_loop
async def test_after_steps_in_time_the_export_faces_as_the_screen_does(tmp_path, monkeypatch):
    specs, drawn = [], Exhibit.drawn
    monkeypatch.setattr(Exhibit, "drawn", lambda self, *a, **k: specs.append(self.figures) or drawn(self, *a, **k))
    data = dj.load(sample="currencies")
    async with explorer(data, view=ViewState(Settings.of(data, method="classical", window=60))) as ui:
        for year in range(2001, 2020):
            await ui.press("g", *f"{year}-06-01", "enter")
            shown, own = ui.display.page._scatter.scene.points, ui.session.lazy.result.points
            if np.linalg.det(own.T @ shown) < 0:
                break
        assert np.linalg.det(own.T @ shown) < 0  # the screen is mirrored
        (out := tmp_path / "out").mkdir()
        (out / "correlations.csv").write_text("mine")
        await ui.press("e", *"out", "enter")
        assert "would replace correlations.csv" in ui.text
        await ui.press("down", "enter")
        np.testing.assert_allclose(pd.read_csv(out / "windows.csv")[["x", "y"]], shown)
        np.testing.assert_allclose(specs[0]["figure"].drawn().axes[0].collections[0].get_offsets(), shown)
    stored = read_view(out / "view.json").view
    np.testing.assert_allclose(stored.faced(Coordinates(own)).points, shown)
