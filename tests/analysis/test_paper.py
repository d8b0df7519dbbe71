"""`djia-tui paper`."""

import csv
from xml.etree import ElementTree

import pytest

import djia_tui as dj
from djia_tui.cli.paper import paper
from djia_tui.render.figures.output import figure_files
from djia_tui.reports.paper import PaperReport


def test_the_paper_is_printed_and_written_with_measured_claims(tmp_path, monkeypatch, capsys):
    def a_few(spec, stem, formats):
        """The others are drawn by the same code, and take seconds each."""
        if stem in ("figure-01", "figure-05"):
            return figure_files(spec, stem, formats)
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
    assert f"p = {dj.chance().p:g}" in claims[-1]["measured"]
