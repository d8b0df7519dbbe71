"""`djia-tui paper`."""

import csv
from xml.etree import ElementTree

import pytest

import djia_tui as dj
from tests.cli.test_commands import command


def test_the_paper_is_printed_and_written_with_measured_claims(tmp_path):
    done = command("paper", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    for number in range(1, 12):
        assert f"Figure {number}. " in done.stdout
        assert f"Figure {number}." in "".join(
            ElementTree.parse(tmp_path / f"figure-{number:02}.svg").getroot().itertext()
        )
    assert done.stdout.count("E12 · W 10 · α 0.5") == 4
    periods, experiments, claims = (
        list(csv.DictReader((tmp_path / f"{name}.csv").open())) for name in ("table-1", "table-2", "claims")
    )
    assert [period["name"] for period in periods] == list("ABCDEFGHIJKLM")
    alone = dj.analyse(experiment="E7", method="sammon", dims=3)
    assert experiments[6]["windows"] == "532"
    assert float(experiments[6]["period_agreement_sammon"]) == pytest.approx(alone.quality["period_agreement"])
    assert [claim["holds"] for claim in claims] == ["False", "True", "True", "False", "False"]
    assert f"p = {dj.chance().p:g}" in claims[-1]["measured"]
