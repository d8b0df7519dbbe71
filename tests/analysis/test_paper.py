"""`djia-tui paper`."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.cli.paper import paper
from djia_tui.render.figures.output import figure_files
from djia_tui.reports.paper import PaperReport
from tests.walks import market, on_weekdays, walk, written


def test_the_paper_is_printed_and_written_with_measured_claims(tmp_path, monkeypatch, capsys):
    def a_few(spec, stem, formats, *more):
        """The others are drawn by the same code, and take seconds each."""
        if stem in ("figure-01", "figure-05"):
            return figure_files(spec, stem, formats, *more)
        return {f"{stem}.{suffix}": b"" for suffix in formats}

    monkeypatch.setattr("djia_tui.reports.report.figure_files", a_few)
    paper(out=tmp_path / "out")
    printed, out = capsys.readouterr().out, tmp_path / "out"
    assert {path.name for path in out.iterdir()} == set(PaperReport.file_names)
    captions = (out / "caption.txt").read_text()
    assert all(f"Figure {number}. " in printed and f"Figure {number}. " in captions for number in range(1, 12))
    assert printed.count("E12 · W 10 · α 0.5") == 4
    drawn = " ".join(ElementTree.parse(out / "figure-05.svg").getroot().itertext())
    assert "(b) Sammon" in drawn and "Figure" not in drawn and (out / "figure-05.pdf").read_bytes().startswith(b"%PDF")

    periods, experiments, claims, points = (
        list(csv.DictReader((out / f"{name}.csv").read_text("utf-8-sig").splitlines()))
        for name in ("table-1", "table-2", "claims", "figure-04")
    )
    assert [period["name"] for period in periods] == list("ABCDEFGHIJKLM")
    first = dj.analyse(method="sammon", dims=3).points
    assert len(points) == 4 * 266 and [float(points[265][axis]) for axis in "xyz"] == pytest.approx(first[265])
    alone = dj.analyse(experiment="E7", method="sammon", dims=3)
    assert experiments[6]["windows"] == "532"
    assert float(experiments[6]["period_agreement_sammon"]) == pytest.approx(alone.quality["period_agreement"])
    assert [claim["holds"] for claim in claims] == ["False", "True", "True", "False", "False"]
    assert [claim["decidable"] for claim in claims] == ["False", *["True"] * 4]
    periods_of = alone.window_set.period_of
    true = (periods_of[np.argsort(alone.distances, axis=1)[:, 1:6]] == periods_of[:, None]).mean()
    assert float(experiments[6]["period_agreement_true"]) == pytest.approx(true)
    assert float(experiments[6]["period_agreement_shuffled"]) > true
    assert f"p = {dj.chance().p:g}" in claims[-1]["measured"]


def test_undated_levels_get_the_figures_and_no_claims(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("djia_tui.reports.report.figure_files", lambda *_: {})
    path, out = tmp_path / "mine.csv", tmp_path / "out"
    path.write_text("\n".join(map(str, walk(540).values - 100)))
    paper(files=[str(path)], kind="levels", period_count="3", out=out)
    said = capsys.readouterr().out + (out / "caption.txt").read_text()
    assert "Figure 11. " in said and "Data: mine" in said and (out / "table-1.csv").read_text().count("\n") == 4
    assert not any(word in said for word in ("claim", "DJIA", "Industrial", "log returns"))
    assert not (out / "claims.csv").exists()


@pytest.mark.parametrize(
    ("series", "message"),
    [(walk(539), "at least 540"), (walk(50_001), "at most 50,000"), (on_weekdays(np.ones(600)), "never moves")],
)
def test_unsuitable_series_are_refused(tmp_path, series, message):
    with pytest.raises(dj.InputError, match=message):
        paper(files=[str(written(series, tmp_path / "mine.csv"))])


def test_several_series_are_refused_and_an_input_is_never_replaced(tmp_path):
    market(600, 3).to_csv(path := tmp_path / "table-1.csv")
    with pytest.raises(dj.InputError, match="of one series"):
        paper(files=[str(path)], column="all")
    with pytest.raises(dj.InputError, match=r"table-1\.csv"):
        paper(files=[str(path)], column="s1", out=tmp_path, overwrite=True)
