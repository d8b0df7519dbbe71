"""Changes of behaviour, trends and cycles, from the settings to the screen and the files."""

import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.tests import chance_test
from djia_tui.analysis.segmentation import periods
from djia_tui.runtime.progress import Cancelled, Progress
from djia_tui.settings import Settings
from tests.driving import SMALL, Bare, explorer, in_loop
from tests.walks import walk

ROWS = np.arange(2000)


def sensor(seed, later=5):
    """Its rhythm changes at row 800, unless `later` is 8. Each seed's periods are cached apart."""
    noise = np.random.default_rng(seed).normal(0, 0.2, len(ROWS))
    return dj.load(50 + np.sin(ROWS / np.where(ROWS < 800, 8, later)) + noise, kind="levels")


@pytest.fixture
def held(monkeypatch):
    """Holds up the search for changes until `go` is set."""
    find, go = periods.find_changes, threading.Event()
    go.began, go.stopped = threading.Event(), threading.Event()

    def slowly(values, callback, count):
        go.began.set()
        try:
            while not go.wait(0.005):
                callback(Progress("Held"))
        except Cancelled:
            go.stopped.set()
            raise
        return find(values, callback, count)

    monkeypatch.setattr(periods, "find_changes", slowly)
    yield go
    go.set()


def draw_until_held(ui, held):
    while not held.began.wait(0.01):
        ui.display.draw(ui.keymap.hints, patient=False)
    ui.display.draw(ui.keymap.hints, patient=False)


def test_levels_get_changes_with_reasons_and_prices_get_trends():
    found = dj.analyse(sensor(0), method="classical").to_dict()
    assert (found["period_source"], [each["reason"] for each in found["periods"]]) == ("auto", [None, "pattern"])
    assert int(found["periods"][1]["start"]) == pytest.approx(800, abs=40) and not found["series"]["annualised"]
    auto, trends = (dj.analyse(walk(600), method="classical", periods=each).to_dict() for each in ("auto", "trends"))
    assert auto["periods"] == trends["periods"] and (auto["period_source"], auto["cycle"]) == ("trends", None)


@pytest.mark.parametrize("size", [SMALL, (160, 45)])
@pytest.mark.parametrize(
    ("data", "phrases"),
    [
        (sensor(0), ("changes of behaviour", "pattern", "threshold", "● kept")),
        (sensor(0, 8), ("no change of behaviour was found", "threshold", "repeats about every 50 rows")),
        (walk(600), ("a random walk has them too",)),
    ],
)
def test_the_view_says_what_the_periods_are(data, phrases, size):
    with Bare(data, tab="periods", size=size, method="classical") as ui:
        assert all(phrase in ui.text for phrase in phrases), ui.text


def test_the_map_and_the_chance_test_do_not_wait_for_the_periods(held, monkeypatch):
    data = sensor(1)
    chance_test(data, Settings())
    assert not held.began.is_set()
    with monkeypatch.context() as patch:
        patch.setattr(Bare, "redraw", lambda ui: None)
        ui = Bare(data, method="classical")
    with ui:
        draw_until_held(ui, held)
        assert ui.session.window_set.periods.pending and len(ui.session.lazy.result.points) > 20
        assert ui.session.jobs.lacking, "an export would not wait"
        held.set()
        ui.redraw()
        assert len(ui.session.window_set.periods.items) == 2


def test_the_search_stops_when_other_periods_are_chosen(held, monkeypatch):
    monkeypatch.setattr(Bare, "redraw", lambda ui: None)
    with Bare(sensor(2), method="classical") as ui:
        draw_until_held(ui, held)
        ui.session.change(periods="trends")
        ui.display.draw(ui.keymap.hints, patient=False)
        assert held.stopped.wait(30)


def test_the_chance_test_says_when_the_window_hides_the_cycle():
    in_phase, out_of_phase = (chance_test(sensor(0, 8), Settings(window=window)) for window in (None, 25))
    assert "it repeats about every" in replace(in_phase, memory=in_phase.shuffled_median).sentence
    assert not out_of_phase.cycle


def test_pending_periods_are_no_result():
    settings = Settings(method="classical")
    assert pipeline.result_of(pipeline.points(sensor(0), settings), settings).measure("period_agreement") is None


@in_loop
async def test_the_export_has_the_reasons_and_the_score(tmp_path):
    async with explorer(sensor(3), SMALL, method="classical") as ui:
        await ui.press("7")
        folder = await ui.export(tmp_path / "out")
    assert pd.read_csv(folder / "periods.csv")["reason"].fillna("").tolist() == ["", "pattern"]
    assert "threshold" in (folder / "caption.txt").read_text() and "Score" in (folder / "figure.svg").read_text()
