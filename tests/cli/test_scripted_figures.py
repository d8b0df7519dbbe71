"""Figures from Python and from commands: their width, their captions and the views that they are of."""

import io
import os
import pickle
import re
import subprocess
import sys
from dataclasses import replace

import matplotlib
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import djia_tui as dj
from djia_tui.analysis.lazy_result import on_the_spot
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import Pin, Source, ViewState
from djia_tui.reports import VIEWS, report_of
from djia_tui.reports.analysis import AnalysisReport
from djia_tui.reports.study import Study
from djia_tui.settings import Settings
from djia_tui.storage.view_json import view_text
from tests.cli.commands import QUICK, printed, refusal
from tests.walks import market, walk, written

RESULTS = {
    "<Result": lambda: dj.analyse(walk(900), method="classical"),
    "<Regimes": lambda: dj.regimes(market(900, 2))["s1"],
    "<PanelRegimes": lambda: dj.regimes(market(900, 2)),
    "<Similar": lambda: dj.similar(walk(900)),
    "<Chance": lambda: dj.chance(walk(900)),
    "<BranchSupport": lambda: dj.chance(market(300, 2), objects="series"),
}


def millimetres(pdf):
    return float(re.search(rb"/MediaBox \[ ?0 0 ([\d.]+)", pdf)[1]) / 72 * 25.4


def saved(figure, suffix):
    figure.savefig(file := io.BytesIO(), format=suffix)
    return file.getvalue()


@pytest.mark.parametrize("start", RESULTS)
def test_every_result_has_a_figure_and_shows_in_a_notebook(start):
    result = RESULTS[start]()
    assert repr(result).startswith(start) and result._repr_png_().startswith(b"\x89PNG")
    figure = result.figure(width=85)
    assert isinstance(figure, Figure) and millimetres(saved(figure, "pdf")) == pytest.approx(85, abs=0.01)
    if start != "<Result":
        assert type(pickle.loads(pickle.dumps(result))) is type(result)


def test_a_figure_keeps_its_look_under_the_users_settings_and_changes_none():
    result, before = dj.analyse(walk(900, name="$a$"), method="classical"), dict(matplotlib.rcParams)
    figure, other = result.figure(), result.figure()
    theirs = {"font.sans-serif": "DejaVu Serif", "savefig.bbox": "tight", "savefig.dpi": 50, "text.usetex": True}
    with matplotlib.rc_context(theirs):
        assert saved(figure, "png") == saved(other, "png") == saved(result.figure(), "png")
    assert saved(figure, "png") == saved(result.figure(), "png") and dict(matplotlib.rcParams) == before
    with PdfPages(file := io.BytesIO()) as pages:
        pages.savefig(figure)
    assert b"/Type3" in file.getvalue() and b"/Type3" not in saved(figure, "pdf")


def test_no_figure_touches_pyplot():
    code = "import sys, djia_tui as dj; dj.similar().figure()._repr_png_(); print('matplotlib.pyplot' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_width_is_checked_before_the_work(tmp_path):
    for width in 3.5, 301, "nan":
        assert "from 80 to 300" in refusal("similar", "--out", tmp_path, "--width", width)
    assert "Add --out" in refusal("regimes", "--width", 85)
    with pytest.raises(dj.InputError, match="millimetres"):
        dj.similar(walk(900)).figure("85")
    printed("similar", "--out", tmp_path, "--width", 85)
    assert millimetres((tmp_path / "figure.pdf").read_bytes()) == pytest.approx(85, abs=0.01)


@pytest.mark.parametrize("objects", ["windows", "series", "states"])
@pytest.mark.parametrize("tab", VIEWS)
def test_each_view_names_its_files_beforehand_and_has_its_own_picture(tab, objects):
    data = dj.load(market(700, 4))
    settings = Settings.of(data, objects=objects, method="classical")
    view = ViewState(settings, tab, grid="paper distances", switches=frozenset({"episodes", "diagnostics"}))
    report = AnalysisReport(Study(data, view, on_the_spot()), Theme())
    if tab == "similar" and objects != "windows":
        with pytest.raises(dj.InputError, match="points are"):
            report.exhibit()
        return
    exhibit = report.exhibit()
    assert sorted(report.names) == sorted(exhibit.names)
    of_map = AnalysisReport(replace(report.study, view=replace(view, tab="map")), Theme()).tables()["picture.txt"]
    assert (exhibit.texts["picture.txt"] == of_map) == (tab == "map")


def three_pins(folder):
    """Three series of different lengths, which therefore have different periods."""
    first, *others = (dj.load(written(walk(600 + 200 * n, n), folder / f"index{n}.csv")) for n in range(3))
    settings = Settings.of(first, method="classical", periods="trends", period_count=4)
    pins = Pin(settings), *(Pin(settings, Source(each.name, each.origin)) for each in others)
    return first, ViewState(settings, "compare", grid="pinned", pinned=pins)


def test_a_saved_comparison_is_drawn_with_its_pins_and_refused_early_if_its_table_is_there(tmp_path, monkeypatch):
    data, view = three_pins(tmp_path)
    (stored := tmp_path / "view.json").write_text(view_text(view, data))
    shown = printed("run", "--view", stored, "--out", out := tmp_path / "out")
    for text in shown, (out / "figure.svg").read_text(), (out / "picture.txt").read_text():
        assert all(f"index{n}" in text for n in range(3))
    for name in set(os.listdir(out)) - {"compare.csv"}:
        (out / name).unlink()
    monkeypatch.setattr(AnalysisReport, "exhibit", None)
    assert "compare.csv" in refusal("run", "--view", stored, "--out", out)
    (out / "correlations.csv").touch()
    assert "correlations.csv" in refusal("run", "--sample", "currencies", *QUICK, "--out", out)


@pytest.mark.parametrize("of_one_series", [False, True])
def test_a_caption_gives_each_panel_its_own_periods(tmp_path, of_one_series):
    data, view = three_pins(tmp_path)
    if of_one_series:
        pins = tuple(Pin(view.settings.changed(period_count=count)) for count in (2, 3, 5))
        view = replace(view, pinned=pins, colour="period")
    report = report_of(Study(data, view, on_the_spot()))
    caption = report.figure().caption
    for letter, facet in zip("abc", report._facets, strict=True):
        points = facet.run.window_set
        starts = ", ".join(f"{period.letter} {points.grid.dates[period.first]}" for period in points.periods.items)
        assert f"In ({letter}) they start on {starts}." in caption
        assert not of_one_series or (facet.scene.colouring.codes == points.period_of).all()
