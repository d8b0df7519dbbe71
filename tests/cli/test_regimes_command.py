import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import djia_tui as dj
from djia_tui.cli.commands import app
from djia_tui.reports.regimes import RegimesReport, regimes_report
from djia_tui.series.loading import with_labels
from djia_tui.series.panel import Panel
from tests.regime_series import awkward, seasons
from tests.walks import walk, written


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
    assert f"the same label on {dj.regimes(files).agreement.means[0]:.0%}" in printed and "[b]" in printed
    assert regimes_report(dj.regimes(files)).tables()["regimes.csv"].startswith("date,'=a,[b]\n")
    assert "Like [b]," in command("similar", *files, "--query", "[b]")


@pytest.fixture(scope="module")
def markets(tmp_path_factory):
    """Five markets on the Dow's calendar, named for their state on its last day."""
    dow = dj.load()
    closes, found = pd.Series(dow.values, pd.DatetimeIndex(dow.dates, name="date")), dj.regimes()
    before, likeliest = np.roll(found.labels, 1), found.labelling.probabilities.argmax(axis=1)
    states = {
        "quiet": (before == 0) & (found.labels == 0) & (likeliest == 0),
        "nearly": (before == 1) & (found.labels == 1) & (likeliest == 2),
        "changed": (before == 1) & (found.labels == 2),
    }
    ends = {name: 1 + 8000 + np.argmax(rows[8000:]) for name, rows in states.items()}
    table = pd.DataFrame({name: pd.Series(dow.values[:end], closes.index[-end:]) for name, end in ends.items()})
    table = table.assign(gone=table.quiet[:"2020-06-30"], noise=pd.Series(walk(3000).values, closes.index[-3000:]))
    table.to_csv(path := tmp_path_factory.mktemp("markets") / "markets.csv")
    return path, "--column", "gone,quiet,noise,nearly,changed"


def test_the_brief_leads_with_changes_and_hides_nothing(markets):
    lines = command("regimes", *markets, "--brief").splitlines()
    rows = {line.split()[0]: line.split()[1:] for line in lines[2:7]}
    assert [name for name in rows if name != "noise"] == ["changed", "nearly", "quiet", "gone"] and len(lines) == 8
    assert rows["changed"][:4] == ["2023-11-21", "normal", "→", "stressed"]
    assert rows["nearly"][1:3] == ["normal", "stressed"] and rows["gone"] == ["2020-06-30", "ended"]
    assert rows["noise"][1].endswith("?") and "may be only chance" in lines[-1]
    now = dj.regimes(dj.load(markets[0], column="quiet")).forecast.latest
    assert rows["quiet"][1:4] == ["calm", f"{now.recent:.1%}", f"{now.volatility:.1%}"]


def test_the_summary_counts_each_market_once_and_tells_of_stress(markets):
    assert " ".join(command("regimes", *markets).split()).startswith(
        "On 2023-11-21, of 5 series: 1 calm, 1 normal, 1 stressed (changed), 1 unproven (noise), "
        "1 ended earlier (gone). Stressed is now likelier for nearly."
    )
    assert json.loads(command("regimes", *markets, "--json"))["ended"] == ["gone"]


def test_the_brief_tells_of_a_fresh_split(tmp_path):
    series = seasons(900)
    path = written(replace(series, values=series.values / np.where(np.arange(900) < 895, 1, 2)), tmp_path / "a.csv")
    assert "split" in command("regimes", path, "--brief")


def test_old_data_is_said_first_or_refused(markets, tmp_path):
    assert command("regimes", "--date", "2024-01-05").startswith("The data ends on 2023-11-21, before 2024-01-05.")
    assert not any("data ends" in command("regimes", "--brief", "--date", day) for day in ("2023-11", "2023-11-19"))
    assert "DJIA" in command("regimes", "--brief", "--date", "2023-11-25", "--max-age", 4)
    for asked, message in (
        (("--date", "2023-11-26"), r"DJIA ends on 2023-11-21 \(5 days\)"),
        (("--date", "2023-11"), "On 2023-11-30"),
        ((), "DJIA ends on"),
        ((*markets, "--date", "2023-11-21"), r"old: gone ends on 2020-06-30 \([\d,]+ days\)\.$"),
    ):
        with pytest.raises(dj.InputError, match=message):
            command("regimes", *asked, "--max-age", 4, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_long_table_has_each_series_own_rows():
    found = dj.regimes(Panel("two", (seasons(600, 1, "=a"), seasons(500, 2, 'b,"c"'))))
    long = pd.read_csv(io.StringIO(regimes_report(found).tables()["regimes_long.csv"]), index_col=1, parse_dates=True)
    for name, one in zip(("'=a", 'b,"c"'), found.members, strict=True):
        own = long[long.series == name].drop(columns="series")
        pd.testing.assert_frame_equal(own, one.to_frame(), check_index_type=False)


def test_own_numbers_go_by_the_regime_of_the_row_before(tmp_path):
    series, own = seasons(900), tmp_path / "episodes.csv"
    path = written(series, tmp_path / "prices.csv")
    profit = pd.Series(np.random.default_rng(0).normal(size=900), pd.DatetimeIndex(series.dates, name="date"))
    profit = profit.drop(profit.index[400:420])
    profit.rename("[profit]").to_csv(own)
    before = dj.regimes(series, 2).to_frame().regime.shift()
    expected = profit.groupby(before).agg(["size", "mean", "std", "min"])
    asked = "regimes", path, "--states", 2, "--labels", own
    rows = json.loads(command(*asked, "--json"))["labels"]
    np.testing.assert_allclose(pd.DataFrame(rows).set_index("regime").loc[expected.index], expected)
    assert "[profit], by the regime" in (printed := command(*asked, "--brief")) and "880 numbers, 251 " in printed
    other = written(seasons(900, 1), tmp_path / "other.csv")
    assert json.loads(command(*asked, other, "--json"))["members"][0]["labels"] == rows
    with pytest.raises(dj.InputError, match=r"episodes\.csv"):
        command(*asked, "--out", tmp_path, "--overwrite")
    (profit > 0).map({True: "won", False: "lost"}).rename("result").to_csv(own)
    with pytest.raises(dj.InputError, match="result has words"):
        command(*asked)


def test_a_days_number_counts_once_in_intraday_data():
    series = awkward(1400)["intraday"]
    days = np.unique(series.dates.astype("M8[D]"))
    found = dj.regimes(with_labels(series, pd.Series(np.arange(len(days)) + 0.5, days)))
    closes = found.to_frame().regime.groupby(series.dates.astype("M8[D]")).last().iloc[:-1]
    assert {row["regime"]: row["rows"] for row in found.to_dict()["labels"] if row["rows"]} == dict(
        closes.value_counts()
    )
