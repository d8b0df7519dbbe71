"""What `run --out` writes."""

import os

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.analysis import lazy_result
from djia_tui.reports.analysis import AnalysisReport
from tests.cli.commands import QUICK, printed, refusal
from tests.walks import walk, written


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Gives what was printed. Figures take most of an export's time, so only the first test draws them."""
    monkeypatch.setattr("djia_tui.reports.report.figure_files", lambda *_: {})
    return lambda *flags: printed("run", *flags, *QUICK, "--out", tmp_path / "out")


def test_an_export_reopens_and_is_not_overwritten(tmp_path):
    first = printed("run", "--out", tmp_path, "--distance", "dice", "--clusters", 3, *QUICK)
    assert sorted(os.listdir(tmp_path)) == sorted(AnalysisReport.file_names)
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF") and "Dice" in (
        tmp_path / "caption.txt"
    ).read_text()
    assert printed("run", "--view", tmp_path / "view.json") == first
    assert all(name in refusal("run", "--out", tmp_path) for name in (*AnalysisReport.file_names, "--overwrite"))


def test_windows_keep_their_first_columns_and_agree_with_the_api(export, tmp_path):
    export("--clusters", 3)
    table, result = pd.read_csv(tmp_path / "out/windows.csv"), dj.analyse(method="classical")
    assert list(table)[:7] == ["start", "end", "x", "y", "period", "cluster", "selected"]
    np.testing.assert_allclose(table[["x", "y"]], result.points)
    np.testing.assert_allclose(table["unusual"], np.sort(result.distances)[:, 1:6].mean(axis=1))
    assert set(table["cluster"]) == set("abc") and set(table["series"]) == {"DJIA"}
    closes = dict(zip(map(str, dj.load().dates), dj.load().values, strict=True))
    assert table["return"][0] == pytest.approx(closes["1960-03-18"] / closes["1959-12-28"] - 1)
    assert (tmp_path / "out/tree.nwk").read_text().count(",") == 265


@pytest.mark.parametrize(
    ("objects", "rows", "leaf"), [("series", 3, "b:"), ("states", 4, "2000-03-24:"), ("windows", 15, "'b 2000-03-27':")]
)
def test_every_kind_of_point_is_exported_under_its_label(export, tmp_path, objects, rows, leaf):
    files = [written(walk(300, seed), tmp_path / f"{name}.csv") for seed, name in enumerate("abc")]
    first = export(*files, "--objects", objects, "--window", 60)
    table = pd.read_csv(tmp_path / "out/windows.csv")
    assert len(table) == rows and ("mean_correlation" in table) == (objects != "windows")
    assert objects == "states" or list(table["series"].unique()) == list("abc")
    assert leaf in (tmp_path / "out/tree.nwk").read_text()
    assert printed("run", "--view", tmp_path / "out/view.json") == first


def test_undated_levels_are_exported_by_row_and_in_their_own_units(export, tmp_path):
    values = np.random.default_rng(0).normal(size=300).cumsum()
    np.savetxt(path := tmp_path / "a.txt", values)
    export(path, "--window", 30, "--kind", "levels")
    table = pd.read_csv(tmp_path / "out/windows.csv")
    assert list(table["end"] - table["start"]) == 10 * [29] and "return" not in table
    np.testing.assert_allclose(table["change"], values[29::30] - values[::30])


def test_the_tree_of_a_sample_says_so(export, tmp_path, monkeypatch):
    monkeypatch.setattr(lazy_result, "MOST_DENSE", 100)
    monkeypatch.setattr(lazy_result, "SAMPLE_SIZE", 100)
    export()
    comment, tree = (tmp_path / "out/tree.nwk").read_text().splitlines()
    assert comment == "[An evenly spaced sample of 89 windows]" and tree.count(",") == 88
    assert len(pd.read_csv(tmp_path / "out/windows.csv")) == 266


def test_an_export_may_update_its_view_but_never_replaces_what_it_reads(export, tmp_path):
    export(written(walk(300), tmp_path / "a.csv"))
    export("--view", tmp_path / "out/view.json", "--window", 25, "--overwrite")
    assert '"window": 25' in (tmp_path / "out/view.json").read_text()

    flags = ("--out", tmp_path / "out", "--overwrite")
    prices = written(walk(300), tmp_path / "out/windows.csv")
    (periods := tmp_path / "out/periods.csv").write_text("2000,early\n")
    assert "windows.csv is read by this analysis" in refusal("run", prices, *flags)
    assert "periods.csv is read by this analysis" in refusal("run", "--periods", periods, *flags)
    assert periods.read_text() == "2000,early\n"


def test_a_view_says_when_its_data_has_changed(export, tmp_path):
    export(path := written(walk(300), tmp_path / "a.csv"))
    written(walk(320), path)
    assert "data has changed" in printed("run", "--view", tmp_path / "out/view.json")


def test_names_from_files_stay_text(export, tmp_path):
    path = written(walk(1000), tmp_path / "[bold]<a>\x1b[2J.csv")
    (tmp_path / "periods.csv").write_text("2001,=SUM(A1)\n2003,[red]\x1b]0;x\x07\n")
    text = export(path, "--periods", tmp_path / "periods.csv")
    assert "\x1b" not in text and "[bold]<a>" in text and "[red]" in text
    for name in ("windows.csv", "periods.csv"):
        assert "'=SUM(A1)" in (tmp_path / "out" / name).read_text()
    assert "&lt;a&gt;" in (tmp_path / "out" / "picture.svg").read_text()
