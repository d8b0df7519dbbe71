"""Prices, returns and levels, and values that are not what they seem."""

import numpy as np
import pandas as pd
import pytest

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.loading import load
from djia_tui.series.series import Kind
from tests.series.test_reading import read

DAYS = np.busday_offset("2020-01-06", np.arange(250))
RETURNS = np.random.default_rng(0).normal(0.0003, 0.008, 250).round(5)
PRICES = 100 * np.cumprod(1 + RETURNS)


def text(heading, *columns, dates=DAYS):
    return f"Date,{heading}\n" + "".join(",".join(map(str, row)) + "\n" for row in zip(dates, *columns, strict=True))


@pytest.mark.parametrize(
    ("heading", "cells", "kind"),
    [
        ("Return", RETURNS, Kind.RETURNS),
        ("Fund", RETURNS, Kind.RETURNS),
        ("log_return", np.log1p(RETURNS), Kind.RETURNS),
        ("Mkt-RF", 100 * RETURNS, Kind.PERCENT),
        ("Fund", [f"{100 * value:.3f}%" for value in RETURNS], Kind.PERCENT),
        ("Change %", 100 * RETURNS, Kind.PERCENT),
    ],
)
def test_returns_are_compounded_from_100(tmp_path, heading, cells, kind):
    series = read(tmp_path, text(heading, cells[::-1], dates=DAYS[::-1]))
    assert series.kind is kind and series.facts["kind"].startswith(kind)
    np.testing.assert_allclose(series.values, PRICES)


@pytest.mark.parametrize(
    ("heading", "values", "kind"),
    [
        ("Total Return Index", PRICES, Kind.PRICES),
        ("Exchange rate", PRICES / 90, Kind.PRICES),
        ("High Yield Fund Close", PRICES, Kind.PRICES),
        ("Oil", np.where(np.arange(250) == 99, -37.6, PRICES), Kind.PRICES),
        ("Coin", 100 * np.exp(np.cumsum(25 * RETURNS)), Kind.PRICES),
        ("10-year yield", PRICES / 30, Kind.LEVELS),
        ("Policy rate", np.repeat([4.0, 2.0], 125), Kind.LEVELS),
        ("Anomaly", PRICES - np.median(PRICES), Kind.LEVELS),
        ("Gusts", np.exp(60 * RETURNS), Kind.LEVELS),
        ("Temperature", 100 * RETURNS, Kind.LEVELS),
        ("Balance", 10**5 * RETURNS, Kind.LEVELS),
    ],
)
def test_prices_and_levels_are_kept_as_written(tmp_path, heading, values, kind):
    series = read(tmp_path, text(heading, values))
    assert (series.kind, series.values.tolist()) == (kind, values.tolist())
    assert "split" not in " ".join(series.notes)


def test_a_rate_under_a_bare_code_has_no_splits(tmp_path):
    assert read(tmp_path, text("DFEDTAR", np.repeat([4.0, 2.0], 125))).notes == ()


def test_fraction_or_percent_is_asked_where_unclear(tmp_path):
    file = text("Return", 12 * RETURNS)
    with pytest.raises(ChoiceNeeded, match="--kind") as question:
        read(tmp_path, file)
    assert (question.value.setting, question.value.choices) == ("kind", ("returns", "percent", "levels"))
    firsts = [read(tmp_path, file, kind=kind).values[0] for kind in question.value.choices]
    assert firsts == pytest.approx([100 + 1200 * RETURNS[0], 100 + 12 * RETURNS[0], 12 * RETURNS[0]])
    with pytest.raises(ChoiceNeeded, match=r"dj\.load"):
        load(12 * RETURNS)
    assert load(12 * RETURNS, kind="percent").values[0] == pytest.approx(firsts[1])


def test_a_loss_of_everything_is_refused(tmp_path):
    with pytest.raises(InputError, match="Give another --kind"):
        read(tmp_path, text("Return", 100 * RETURNS), kind="returns")


@pytest.mark.parametrize(("values", "code"), [(PRICES, -99.99), (PRICES, -999), (100 * RETURNS, -99.99)])
def test_codes_for_missing_are_skipped(tmp_path, values, code):
    series = read(tmp_path, text("Fund", np.where(np.arange(250) % 50 == 7, code, values)))
    assert len(series.values) == 245 and series.values.min() > 50
    assert series.facts["codes for missing"] == f"5 skipped, like {code}"


def test_a_value_like_a_code_stays_among_its_like(tmp_path):
    assert len(read(tmp_path, text("Balance", np.arange(-1100, -850))).values) == 250


def test_negative_adjusted_closes_give_way_unless_asked_for(tmp_path):
    file = text("Close,Adj Close", PRICES, PRICES - 101)
    series = read(tmp_path, file)
    assert series.values.tolist() == PRICES.tolist() and "below zero" in series.notes[0]
    assert read(tmp_path, file, column="Adj Close").values.min() < 0


@pytest.mark.parametrize("values", [RETURNS, PRICES - 101, np.append(PRICES[1:], -999)])
def test_what_is_said_to_be_prices_is_read_as_written(tmp_path, values):
    series = read(tmp_path, text("Close,Adj Close", PRICES, values), kind="prices")
    assert (series.kind, series.values.tolist()) == (Kind.PRICES, values.tolist())


def in_utc(zone, days=DAYS, hour=0):
    return (pd.DatetimeIndex(days) + pd.Timedelta(hours=hour)).tz_localize(zone).tz_convert("UTC")


SUNDAY_TO_THURSDAY, EVERY_DAY = DAYS - np.timedelta64(1, "D"), DAYS[0] + np.arange(250).astype("m8[D]")


@pytest.mark.parametrize(
    ("stamps", "days"),
    [
        *((in_utc(zone), DAYS) for zone in ("Europe/London", "Asia/Tokyo", "Asia/Kolkata", "America/New_York")),
        (in_utc("Australia/Sydney").as_unit("ms").asi8, DAYS),
        (in_utc("Europe/Berlin").tz_localize(None), DAYS),
        (in_utc("Europe/Berlin", EVERY_DAY), EVERY_DAY),
        (in_utc("Asia/Riyadh", SUNDAY_TO_THURSDAY), SUNDAY_TO_THURSDAY),
        (SUNDAY_TO_THURSDAY, SUNDAY_TO_THURSDAY),
    ],
)
def test_local_midnight_saved_in_utc_keeps_its_day(tmp_path, stamps, days):
    assert read(tmp_path, text("Close", PRICES, dates=stamps)).dates.tolist() == days.tolist()


@pytest.mark.parametrize(
    "stamps",
    [
        in_utc("America/New_York", hour=16),
        in_utc("America/New_York", DAYS[:30], hour=16),
        in_utc("Asia/Riyadh", SUNDAY_TO_THURSDAY, 15),
        in_utc("Asia/Jerusalem", SUNDAY_TO_THURSDAY, 17),
        in_utc("UTC", SUNDAY_TO_THURSDAY, 15).tz_localize(None),
    ],
)
def test_closing_times_stay(tmp_path, stamps):
    series = read(tmp_path, text("Close", PRICES[: len(stamps)], dates=stamps))
    assert np.array_equal(series.dates, stamps.tz_localize(None))


def kinds_of(folder, **columns):
    """As a file and as a DataFrame, which must agree, as must each series asked for alone."""
    frame, file = pd.DataFrame(columns, DAYS), text(",".join(f'"{name}"' for name in columns), *columns.values())
    panel = read(folder, file, column="all")
    found = [member.kind for member in panel.members]
    assert found == [member.kind for member in load(frame).members]
    assert found == [read(folder, file, column=[name]).kind for name in columns]
    return " ".join(found), panel.notes


def test_smooth_returns_and_a_bill_take_the_kind_of_their_table(tmp_path):
    smooth = pd.Series(100 * RETURNS).ewm(alpha=0.4).mean() + 0.3
    table = {"A": 100 * RETURNS, "B": 100 * RETURNS[::-1], "Flow": smooth.to_numpy(), "RF": PRICES / 5000}
    assert kinds_of(tmp_path, **table)[0] == "percent percent percent percent"


def test_most_of_a_tables_headings_settle_the_rest(tmp_path):
    assert kinds_of(tmp_path, CMT_1Y=PRICES / 30, CMT_2Y=PRICES / 20, Long=PRICES / 10)[0] == "levels levels levels"


def test_a_curve_whose_short_end_is_negative_is_levels_throughout(tmp_path):
    short = np.linspace(4, -0.5, 250)
    assert kinds_of(tmp_path, A=short, B=short + 0.6, C=short + 1)[0] == "levels levels levels"


@pytest.mark.parametrize(
    ("heading", "values", "kind"),
    [
        ("Spread", PRICES - np.median(PRICES), "levels"),
        ("Luftdruck (hPa)", 10 * PRICES, "levels"),
        ("Lämpötila °C", PRICES / 5, "levels"),
        ("Fund", RETURNS, "returns"),
    ],
)
def test_a_column_that_plainly_differs_is_named(tmp_path, heading, values, kind):
    found, notes = kinds_of(tmp_path, A=PRICES, B=PRICES[::-1], **{heading: values})
    assert found == f"prices prices {kind}"
    assert notes[0] == f"The series differ in kind. Read as prices: A, B. Read as {kind}: {heading}."


@pytest.mark.parametrize(
    "heading", ["Rice, Thai 5%", "Power (EUR/MWh)", "High Yield", "RAIN", "iShares Treasury 7-10yr"]
)
def test_a_name_is_no_unit(tmp_path, heading):
    assert read(tmp_path, text(f'"{heading}"', PRICES)).kind is Kind.PRICES


@pytest.mark.parametrize("heading", ["Rate", "Yield", "RATE"])
@pytest.mark.parametrize("values", [PRICES / 2500, [f"{value:.2f}%" for value in PRICES / 25], PRICES - PRICES[200]])
def test_a_rate_is_levels_however_it_is_written(tmp_path, heading, values):
    assert read(tmp_path, text(heading, values)).kind is Kind.LEVELS


@pytest.mark.parametrize("rows", [slice(100, 101), slice(100, 140), slice(0, 150)])
def test_zeros_among_prices_are_missing(tmp_path, rows):
    values = PRICES.copy()
    values[rows] = 0
    series = read(tmp_path, text("ACME", values))
    assert (series.kind, series.values.tolist()) == (Kind.PRICES, values[values > 0].tolist())
    assert "missing price" in series.notes[0]


@pytest.mark.parametrize("values", [np.repeat([1, 0.5, 0.25, 0, 0.25], 50), np.maximum(0, 900 * RETURNS).round(1)])
def test_zeros_that_a_series_comes_to_are_values(tmp_path, values):
    series = read(tmp_path, text("X1", values))
    assert (series.kind, series.values.tolist()) == (Kind.LEVELS, values.tolist())


def test_blanks_among_returns_are_missing_dates():
    returns = pd.Series(RETURNS, DAYS).mask(np.arange(250) % 10 == 3)
    series = load(returns)
    assert np.array_equal(series.dates, returns.dropna().index)
    np.testing.assert_allclose(series.values, 100 * (1 + returns.dropna()).cumprod())
