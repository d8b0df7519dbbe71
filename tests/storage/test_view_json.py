"""view.json: damaged ones are refused by name, and format 1 stays readable."""

import json

import pytest

import djia_tui as dj
from djia_tui.render.camera import Camera
from djia_tui.render.view_state import ViewState, read_view
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
from djia_tui.windows.selection import Selection

FORMAT_1 = {
    "format": 1,
    "source": {"path": "/prices/a.csv", "column": "Close", "date_order": None, "ticker": None, "fingerprint": "00"},
    "settings": {"normalise": "log", "window": 30, "distance": "generalized", "weights": [1, 2, 3, 4, 5, 6, 7, 8, 9]},
    "tab": "tree",
    "cursor": "2008-10-10",
    "selection": {"label": "2008", "ranges": [["2008", "2008"]], "whole": None},
    "colour": "cluster",
    "camera": {"yaw": 12, "pitch": -6.0, "zoom": 1.5, "across": 0.25, "up": 0},
    "path": True,
    "clusters": 4,
    "refolded": [-900, 800],
    "switches": ["log"],
    "grid": "pinned",
    "pins": [{"method": "nj"}],
    "panel": 0,
    "sort": "kl",
}


def read(tmp_path, text):
    (tmp_path / "view.json").write_text(text)
    return read_view(tmp_path / "view.json")


def test_format_1_opens_whole(tmp_path):
    view, origin, _ = read(tmp_path, json.dumps(FORMAT_1))
    assert origin == Origin("/prices/a.csv", "Close")
    assert view == ViewState(
        Settings("log", 30, distance="generalized", weights=range(1, 10)),
        "tree",
        "2008-10-10",
        Selection("2008", (("2008", "2008"),)),
        "cluster",
        Camera(12, -6, 1.5, 0.25),
        True,
        4,
        frozenset({-900, 800}),
        frozenset({"log"}),
        "pinned",
        (Settings(method="nj"),),
        0,
        "kl",
    )
    assert read(tmp_path, view.to_json(dj.load()))[0] == view


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", json.dumps(FORMAT_1)[:200], "[" * 100_000, json.dumps(FORMAT_1 | {"format": 2})],
    ids=range(6),
)
def test_a_damaged_file_is_refused(tmp_path, text):
    with pytest.raises(dj.InputError, match=r"view\.json is not a usable view"):
        read(tmp_path, text)


@pytest.mark.parametrize("name", FORMAT_1)
@pytest.mark.parametrize("value", [-1.5, [{"a": []}], {"window": "x"}])
def test_a_wrong_value_anywhere_is_refused(tmp_path, name, value):
    with pytest.raises(dj.InputError, match="not a usable view"):
        read(tmp_path, json.dumps(FORMAT_1 | {name: value}))
