import json

import pandas as pd
import pytest
from typer.testing import CliRunner

import djia_tui as dj
from djia_tui.cli.commands import app
from djia_tui.reports.regimes import RegimesReport, regimes_report
from tests.regime_series import seasons
from tests.walks import written


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_files_and_the_json_are_the_apis(tmp_path):
    path, out = written(seasons(1200), tmp_path / "prices.csv"), tmp_path / "out"
    found = dj.regimes(path, states=2, date="2003")
    assert (
        json.loads(command("regimes", path, "--states", 2, "--date", 2003, "--json", "--out", out)) == found.to_dict()
    )
    assert {file.name for file in out.iterdir()} == set(RegimesReport.file_names) and dj.__version__ in (
        out / "caption.txt"
    ).read_text()
    daily = pd.read_csv(out / "regimes.csv", index_col="date", parse_dates=True)
    pd.testing.assert_frame_equal(daily, found.to_frame(), check_index_type=False)
    assert pd.read_csv(out / "episodes.csv").start.tolist() == [each["start"] for each in found.to_dict()["episodes"]]


def test_it_never_writes_over_its_input(tmp_path):
    path = written(seasons(600), tmp_path / "regimes.csv")
    before = path.read_bytes()
    with pytest.raises(dj.InputError, match=r"regimes\.csv"):
        command("regimes", path, "--out", tmp_path, "--overwrite")
    assert path.read_bytes() == before and len(list(tmp_path.iterdir())) == 1


def test_all_lists_every_episode():
    every, latest = command("regimes", "--all", "--ascii"), command("regimes")
    starts = [episode["start"] for episode in dj.regimes().episode_records()]
    assert every.isascii() and all(start in every for start in starts)
    assert [start for start in starts if start in latest] == starts[-10:] and f"10 of {len(starts)} episodes" in latest


def test_several_files(tmp_path):
    files = [written(seasons(900, seed), tmp_path / f"{name}.csv") for seed, name in enumerate(("=a", "[b]"))]
    printed = command("regimes", *files)
    assert f"the same regime on {dj.regimes(files).agreement.means[0]:.0%}" in printed and "[b]" in printed
    assert regimes_report(dj.regimes(files)).tables()["regimes.csv"].startswith("date,'=a,[b]\n")
    assert "Like [b]," in command("similar", *files, "--query", "[b]")
