"""view.json. The files in format_1/ were exported by release 0.1.0's explorer, and must reopen for good."""

import json
from pathlib import Path

import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis.labels import point_labels
from djia_tui.analysis.lazy_result import LazyResult, on_the_spot
from djia_tui.cli.invocation import Invocation
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.view_state import Mark, Pin, Source, ViewState
from djia_tui.series.series import Kind, Origin
from djia_tui.settings import Settings
from djia_tui.storage.view_json import read_view, view_text
from djia_tui.windows.selection import Selection

RELEASED = Path(__file__).parent / "format_1"
FORMAT_2 = Path(__file__).parent / "released" / "0.2.0"
FORMAT_1 = json.loads((RELEASED / "dow" / "view.json").read_text())
OTHER = Source("two files", Origin(("/a.csv", "/b.csv"), encoding="gbk", kind="percent"))
WHOLE = ViewState(
    Settings(objects="series", window=30, as_of="2008-10-10", distance="generalized", weights=range(1, 10)),
    tab="tree",
    cursor="120",
    cursor_series="JPY",
    cursor_exact=True,
    mark=Mark("2001-09-17", "USD"),
    selection=Selection("branch", (("2008", "2009"),), series=("GBP",)),
    colour=None,
    camera=Camera(12, -6, 1.5, 0.25),
    clusters=4,
    regime_count=2,
    refolded=frozenset({-900, 800}),
    switches=frozenset({"linear"}),
    pinned=(Pin(Settings(method="nj")), Pin(Settings(), OTHER)),
    sort="kl",
)


def read(tmp_path, text):
    (tmp_path / "view.json").write_text(text)
    return read_view(tmp_path / "view.json")


def reopened(path, *files, **options):
    invocation = Invocation(Origin(*files), path, None, None, options)
    return invocation.load(), invocation.view


@pytest.mark.parametrize(("name", "files"), [("dow", ()), ("own", ()), ("own", ("prices.csv",))])
def test_a_released_view_has_the_same_windows_clusters_and_selection(name, files, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := RELEASED / name)
    text = (folder / "view.json").read_text().replace('"prices.csv"', json.dumps(str(folder / "prices.csv")))
    (tmp_path / "view.json").write_text(text)
    data, view = reopened(tmp_path / "view.json", *files)
    lazy, then = LazyResult(data, view.settings, on_the_spot()), pd.read_csv("windows.csv")
    window_set = lazy.window_set
    assert data.kind is Kind.PRICES and not any("has changed" in note for note in data.notes)
    assert [(window_set.start(i), window_set.end(i)) for i in range(len(window_set))] == list(
        zip(then["start"], then["end"], strict=True)
    )
    assert [CLUSTER_LETTERS[label] for label in lazy.labels(view.clusters)] == then["cluster"].tolist()
    assert view.selection is None or view.selection.mask(window_set).tolist() == then["selected"].astype(bool).tolist()


def test_format_1_keeps_what_was_then_the_default():
    dow, own = (read_view(RELEASED / name / "view.json").view for name in ("dow", "own"))
    assert (own.colour, own.path, own.switches, own.settings.align) == ("time", False, {"linear"}, "start")
    assert (dow.colour, dow.path, dow.switches, dow.cursor) == ("cluster", True, set(), "2008-09-01")
    assert dow.camera == Camera(**FORMAT_1["camera"]) and dow.clusters == FORMAT_1["clusters"]
    assert dow.pinned == tuple(Pin(Settings(**pin, align="start")) for pin in FORMAT_1["pins"]) != ()


def test_a_released_view_of_levels_keeps_its_trends_and_its_window(tmp_path, monkeypatch):
    monkeypatch.chdir(FORMAT_2)
    stored = json.loads(Path("view-sensor.json").read_text())
    stored["source"]["path"] = str(FORMAT_2 / "sensor.csv")
    stored["pinned"] = [{"settings": stored["settings"], "source": None}]
    text, then = json.dumps(stored), pd.read_csv("periods-sensor.csv")
    for _ in range(2):  # as it was, and saved again
        (tmp_path / "view.json").write_text(text)
        data, view = reopened(tmp_path / "view.json")
        result = LazyResult(data, view.settings, on_the_spot()).result.to_dict()
        assert [int(period["start"]) for period in result["periods"]] == then["start"].tolist()
        assert (result["period_source"], result["settings"]["window"]) == ("trends", 30)
        assert view.pinned == (Pin(view.settings),)
        text = view_text(view, data)
    assert dj.analyse(data, method="average").window_set.window == 24


def test_a_released_view_of_series_keeps_the_market_and_its_clusters():
    data, view = reopened(FORMAT_2 / "view-series.json")
    assert (view.settings.market, view.settings.distance) == ("keep", "correlation")
    labels = LazyResult(data, view.settings, on_the_spot()).labels(view.clusters)
    assert [CLUSTER_LETTERS[each] for each in labels] == pd.read_csv(FORMAT_2 / "windows-series.csv")[
        "cluster"
    ].tolist()


def test_a_released_view_in_format_3_has_its_labels_and_groups(monkeypatch):
    monkeypatch.chdir(FORMAT_2.with_name("0.3.0"))
    data, view = reopened(Path("view-series.json"))
    lazy, then = LazyResult(data, view.settings, on_the_spot()), pd.read_csv("windows-series.csv")
    assert [CLUSTER_LETTERS[each] for each in lazy.labels(view.clusters)] == then["cluster"].tolist()
    assert point_labels(lazy.window_set).values.tolist() == then["label"].fillna("").tolist()
    assert (view.tab, lazy.window_set.market) == ("tree", "remove") and "has changed" not in " ".join(data.notes)


def test_a_view_notices_a_changed_labels_file(tmp_path):
    labels, names = tmp_path / "labels.csv", dj.load(sample="currencies").names

    def label(*words):
        labels.write_text("name,bloc\n" + "".join(f"{name},{words[i % 2]}\n" for i, name in enumerate(names)))

    def changes():
        return [note for note in reopened(tmp_path / "view.json")[0].notes if "has changed" in note]

    label("east", "west")
    data = dj.load(sample="currencies", labels=labels)
    (tmp_path / "view.json").write_text(view_text(ViewState(Settings.of(data)), data))
    assert not changes()
    label("west", "east")
    assert "labels" in changes()[0]


def test_every_part_of_a_view_and_its_source_comes_back(tmp_path):
    data = dj.load()
    stored = read(tmp_path, view_text(WHOLE, type(data)("x", data.dates, data.values, OTHER.origin)))
    assert (stored.view, stored.origin, stored.fingerprint) == (WHOLE, OTHER.origin, data.fingerprint)


def test_it_says_when_the_data_or_the_periods_file_has_changed(tmp_path):
    prices, periods, path = tmp_path / "prices.csv", tmp_path / "periods.csv", tmp_path / "view.json"
    prices.write_text((RELEASED / "own" / "prices.csv").read_text())
    periods.write_text("start,name\n2015-01-05,early\n2016-01-04,late\n")
    path.write_text(view_text(ViewState(Settings(periods=str(periods))), dj.load(prices)))

    def changed(**options):
        return [note.split()[1] for note in reopened(path, **options)[0].notes if "has changed" in note]

    assert changed() == []
    periods.write_text("start,name\n2015-01-05,early\n2016-03-01,late\n")
    assert changed() == ["periods"] and changed(periods="auto") == []
    prices.write_text(prices.read_text() + "2017-01-02,0.5\n")
    assert changed() == ["data", "periods"]


def test_a_question_turns_a_view_of_series_to_windows_as_it_does_without_a_view(tmp_path):
    (path := tmp_path / "view.json").write_text(
        view_text(ViewState(Settings(objects="series")), dj.load(sample="currencies"))
    )
    assert reopened(path)[1].settings.objects == "series"
    assert reopened(path, question="regime")[1].settings == Settings().changed(
        normalise="distribution", distance="euclidean"
    )


def test_on_other_data_a_view_keeps_its_dates_only_if_that_has_dates(tmp_path):
    (tmp_path / "bare.txt").write_text("\n".join(f"{100 + row % 7 + row / 9:.2f}" for row in range(300)))
    dated, bare = (
        reopened(RELEASED / "dow" / "view.json", str(path))
        for path in (RELEASED / "own/prices.csv", tmp_path / "bare.txt")
    )
    assert dated[1].cursor == "2008-09-01" and not any("has changed" in note for note in dated[0].notes)
    assert (bare[1].cursor, bare[1].selection) == (None, None)


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", json.dumps(FORMAT_1)[:200], "[" * 100_000, json.dumps(FORMAT_1 | {"format": 3})],
    ids=range(6),
)
def test_a_damaged_file_is_refused(tmp_path, text):
    with pytest.raises(dj.InputError, match=r"view\.json is not a usable view"):
        read(tmp_path, text)


@pytest.mark.parametrize("value", [-1.5, [{"a": []}], {"window": "x"}])
def test_a_wrong_value_anywhere_is_refused(tmp_path, value):
    for stored in (FORMAT_1, json.loads(view_text(WHOLE, dj.load()))):
        for name in stored:
            with pytest.raises(dj.InputError, match="not a usable view"):
                read(tmp_path, json.dumps(stored | {name: value}))
