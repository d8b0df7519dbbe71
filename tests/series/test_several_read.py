"""Tables and files that hold several series, and values that only look like prices or returns."""

import numpy as np
import pandas as pd
import pytest

import djia_tui as dj
from djia_tui.series.basket import basket_of
from tests.walks import walk

DAYS = pd.bdate_range("2010-01-04", periods=900, name="Date")
NOISE = np.random.default_rng(0).normal(size=(900, 3))


def prices(names):
    return pd.DataFrame({name: walk(900, seed).values for seed, name in enumerate(names)}, DAYS)


def saved(table, folder, name="table"):
    table.to_csv(path := folder / f"{name}.csv")
    return path


@pytest.mark.parametrize(
    "header", ["AAPL,MSFT,ADJ.DE,XOM", "aapl,msft,nav,xom", "Apple,Close Brothers,Exxon", "SPY,Low Vol,Value,Growth"]
)
def test_all_means_every_series_whatever_its_name(tmp_path, header):
    table = prices(names := tuple(header.split(",")))
    assert dj.load(saved(table, tmp_path), column="all").names == dj.load(table).names == names


def test_all_of_one_series_bars_is_still_its_close(tmp_path):
    table = prices(["Open", "High", "Low", "Close", "Volume"])
    assert dj.load(saved(table, tmp_path), column="all").values == pytest.approx(table.Close.to_numpy())


def test_intraday_files_in_different_zones_are_lined_up_by_the_moment(tmp_path):
    series = pd.Series(walk(900).values, pd.date_range("2024-02-20", periods=900, freq="h", tz="UTC"), name="Close")
    zones = "UTC", "America/New_York", "Asia/Tokyo"
    panel = dj.load([saved(series.tz_convert(zone), tmp_path, zone[-3:]) for zone in zones])
    assert dj.analyse(panel, method="single").distances.max() < 1e-6 and "UTC" in panel.notes[0]


def test_monthly_closes_are_matched_by_month_whatever_their_stamps(tmp_path):
    files = [
        saved(pd.Series(walk(84).values, pd.date_range("2010-01", periods=84, freq=freq), name="Close"), tmp_path, freq)
        for freq in ("ME", "BME", "MS")
    ]
    basket = basket_of(dj.load(files))
    assert len(basket) == 84 and str(basket.dates[0]) == "2010-01-31" and not np.ptp(basket.returns, axis=0).any()


def test_one_series_gap_is_no_return_and_a_sparse_series_is_left_out():
    table = prices(f"S{number}" for number in range(20))
    table.iloc[300:400, 0] = np.nan
    table.iloc[np.random.default_rng(0).random(900) < 0.7, 1] = np.nan
    basket = basket_of(dj.load(table))
    assert "S1" not in basket.names and "too few of the shared dates: S1." in basket.notes[0]
    assert np.isnan(basket.returns[0]).sum() == 101


def test_a_tables_returns_share_one_unit(tmp_path):
    table = pd.DataFrame(NOISE * [1.5, 1.2, 0.02], DAYS, ["A", "B", "Bills"]).round(4)
    for panel in dj.load(saved(table, tmp_path), column="all"), dj.load(table):
        assert panel.members[2].values == pytest.approx(100 * np.cumprod(1 + table.Bills.to_numpy() / 100))


def test_returns_that_kept_the_name_close_are_compounded_and_say_so():
    closes = prices(["Close"]).Close
    series = dj.load(closes.pct_change())
    assert series.values == pytest.approx(100 * closes.to_numpy()[1:] / closes.iloc[0])
    assert "taken for returns" in series.notes[0]


@pytest.mark.parametrize("name", ["PnL", "Change", "anomaly", "net_flow"])
def test_signed_amounts_are_not_compounded(name):
    assert dj.load(pd.Series(NOISE[:, 0], DAYS, name=name)).kind == "levels"


@pytest.mark.parametrize(
    ("kind", "names"),
    [("levels", ["DGS3MO", "US10Y", "FEDFUNDS"]), ("prices", ["USDJPY rate", "High Yield ETF", "Vestas Wind Systems"])],
)
def test_rates_and_securities_are_told_apart_by_name(kind, names):
    assert [member.kind for member in dj.load(prices(names)).members] == [kind] * 3


def test_beside_a_level_a_prices_change_is_in_its_own_units_too():
    table = prices(["AAPL", "Yield (%)", "MSFT"])
    window_set = dj.analyse(table, method="single", distance="correlation").window_set
    assert window_set.stats.changes == pytest.approx((table.iloc[-1] - table.iloc[0]).to_numpy())
    assert window_set.features[0] == pytest.approx(np.diff(np.log(table.AAPL)))


def test_a_join_of_two_names_is_noted(tmp_path):
    table = prices(["Close"]).assign(Ticker=np.repeat(["LEH", "TSLA"], 450))
    assert "LEH then TSLA" in dj.load(saved(table, tmp_path)).notes[0]


def test_a_trailing_window_never_reaches_past_its_date():
    with pytest.raises(dj.InputError, match="cannot end before 2010-03-29"):
        dj.analyse(prices("ABC"), window=60, as_of="2010-02")


def test_a_month_dated_by_its_first_day_is_known_only_at_its_end():
    monthly = pd.Series(walk(400).values, pd.date_range("1980-01", periods=400, freq="MS"))
    assert "this ends on 2008-09-01" in " ".join(dj.similar(monthly, date="2008-10-02").notes)
    assert "this ends on" not in " ".join(dj.similar(monthly, date="2008-10").notes)


def test_a_quantity_names_its_series(tmp_path):
    assert dj.load(saved(prices(["temp_max", "temp_min"]), tmp_path), column="temp_max").name == "temp_max"


def test_a_levels_change_is_not_stretched_to_a_year():
    levels = dj.load(prices(["temperature"]).temperature)
    periods = [
        dj.analyse(levels, method="single", period_count=1, end=end).to_dict()["periods"] for end in ("2010-06", None)
    ]
    assert [period["annual_change"] is None for (period,) in periods] == [True, False]


@pytest.mark.parametrize("name", ["Open Text", "Close Brothers", "iShares MSCI World", "Vanguard Dividend Growth"])
def test_every_series_is_offered_whatever_its_name(tmp_path, name):
    with pytest.raises(dj.InputError) as question:
        dj.load(saved(prices(names := ("Apple", "Boeing", name)), tmp_path))
    assert question.value.choices == names


def test_bars_are_known_by_their_values_under_any_headings(tmp_path):
    table = prices(["Close", "a", "b", "c", "d"])
    table = table.assign(ylin=table.Close * 1.004, alin=table.Close * 0.995)
    series = dj.load(saved(table, tmp_path), column="all")
    assert series.values == pytest.approx(table.Close.to_numpy())
    assert series.notes[0].startswith("Not read: a, b, c, d, ylin, alin.")


@pytest.mark.parametrize("order", ["Date", "Stkcd"])
def test_a_long_table_whose_names_are_numbers(tmp_path, order):
    wide = prices(["000001", "600000", "600519"]).rename_axis(columns="Stkcd")
    long = wide.stack().rename("Clsprc").reset_index("Stkcd").sort_values(order, kind="stable")
    panel = dj.load(saved(long, tmp_path), column="all")
    assert panel.names == tuple(wide) and panel.members[1].values == pytest.approx(wide["600000"].to_numpy())
    assert dj.load(long.astype({"Stkcd": int})).names == ("1", "600000", "600519")


def test_crsp_is_read_by_its_returns_and_permanent_codes(tmp_path):
    returns = pd.DataFrame(NOISE[:, :2] / 100, DAYS, [10001, 10002]).round(6).rename_axis(columns="PERMNO")
    long = returns.stack().astype(object).rename("RET").reset_index("PERMNO").assign(PRC=np.resize([5, -5.5, 6], 1800))
    long["TICKER"] = np.where(long.PERMNO == 10002, "XYZ", np.where(long.index < "2011", "OLD", "NEW"))
    long.iloc[[0, 800, 802], 1] = "C", "B", -99.0
    panel = dj.load(path := saved(long, tmp_path), column="all")
    assert panel.names == ("10001", "10002")
    expected = 100 * np.cumprod(1 + np.delete(returns[10001].to_numpy(), [0, 400, 401]))
    for series in panel.members[0], dj.load(path, column="OLD"):
        assert series.values == pytest.approx(expected)
    assert dj.load(path, column="10001", kind="prices").values.min() == 5


def test_the_first_of_several_tables_is_read_and_the_rest_are_named(tmp_path):
    tables = {"Value weighted": prices("AB"), "Equal weighted": 2 * prices("AB"), "Firms": 3 * prices("AB")}
    (path := tmp_path / "tables.csv").write_text("".join(f"{title}\n{one.to_csv()}\n" for title, one in tables.items()))
    series = dj.load(path, column="B")
    assert series.values == pytest.approx(prices("AB").B.to_numpy())
    assert "'Equal weighted' at line 905, 'Firms' at line 1808" in series.notes[0]


@pytest.mark.parametrize("slip", ["Gold.", "GOLD", "Go ld"])
def test_a_slip_in_a_name_makes_no_new_series(tmp_path, slip):
    long = prices(["Gold", "Tin"]).rename_axis(columns="Ticker").stack().rename("Close").reset_index("Ticker")
    long.iloc[0, 0] = slip
    panel = dj.load(saved(long, tmp_path), column="all")
    assert [(member.name, len(member.values)) for member in panel.members] == [("Gold", 900), ("Tin", 900)]
    long.iloc[0, 0] = "Glod"
    assert dj.load(saved(long, tmp_path), column="all").notes[0].startswith("Glod: Only line 2 has this name.")
