"""Volatility on any calendar, and no more periods than the data has."""

import numpy as np
import pandas as pd
import pytest

from djia_tui.errors import InputError
from djia_tui.series.bundled import djia
from djia_tui.series.calendar import grid_of
from djia_tui.series.change_points import change_points
from djia_tui.series.events import events_on
from djia_tui.series.periods import periods_of
from djia_tui.series.series import Series
from djia_tui.series.summary import summarise
from tests.walks import walk


def whole(dates, values):
    grid = grid_of(Series("sample", np.asarray(dates), values))
    return summarise(grid, 0, len(grid) - 1)


def bars(days, count):
    return (days.to_numpy("M8[s]")[:, None] + np.arange(count) * np.timedelta64(5, "m")).ravel()


@pytest.mark.parametrize(
    ("frequency", "days", "count", "a_year"),
    [("B", 1, 78, 252), ("B", 5, 78, 252), ("B", 400, 78, 261), ("D", 9, 288, 365.25), ("B", 10, 1, 252)],
)
def test_volatility_counts_rows_a_session_times_sessions_a_year(frequency, days, count, a_year):
    times = bars(pd.date_range("2024-01-01", periods=days, freq=frequency), count)
    values = walk(len(times)).values
    expected = np.diff(np.log(values)).std(ddof=1) * np.sqrt(a_year * count)
    assert whole(times, values).volatility == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("frequency", "count"), [("B", 1), ("D", 1), ("MS", 1), ("B", 6)])
def test_a_move_across_a_hole_is_left_out(frequency, count):
    times = np.delete(bars(pd.date_range("1980-01-01", periods=400, freq=frequency), count), slice(120, 300))
    values = walk(len(times)).values
    leapt = values * np.where(np.arange(len(times)) < 120, 1, 5)
    assert whole(times, leapt).volatility == pytest.approx(whole(times, values).volatility)


def test_nothing_is_annualised_without_dates():
    values = walk(500).values
    summary = whole(np.arange(1, 501), values)
    assert (summary.start, summary.end, summary.annual_change) == ("1", "500", None)
    assert summary.volatility == pytest.approx(np.diff(np.log(values)).std(ddof=1))


def test_periods_of_an_undated_series_are_given_by_row(tmp_path):
    series = Series("sample", np.arange(1, 501), walk(500).values)
    (tmp_path / "periods.csv").write_text("1000000,never\n90,late\n1,early\n")
    found = periods_of(series, grid_of(series), str(tmp_path / "periods.csv"))
    assert [(period.name, period.first) for period in found.items] == [("early", 0), ("late", 89)]
    with pytest.raises(InputError, match="no dates"):
        periods_of(series, grid_of(series), "paper")


ROWS = np.arange(3000.0)
NOISE = np.random.default_rng(0).normal(size=3000)


@pytest.mark.parametrize(
    ("levels", "starts"),
    [(0 * ROWS, [0]), (0 * ROWS + 0.1, [0]), (7 + ROWS / 3, [0]), (NOISE, [0]), (NOISE + 9 * (ROWS > 1000), [0, 1001])],
    ids=["zero", "flat", "line", "noise", "step"],
)
def test_pieces_that_explain_nothing_are_not_made(levels, starts):
    assert change_points(levels).tolist() == starts


def test_a_walk_and_a_given_count_get_all_their_pieces():
    assert (len(change_points(np.log(walk(3000).values))), len(change_points(NOISE, 5))) == (13, 5)


def test_the_worst_days_have_an_event_within_a_month():
    series, month = djia(), np.timedelta64(31, "D")
    for day in series.dates[1:][np.argsort(np.diff(np.log(series.values)))[:5]]:
        assert events_on(series, grid_of(series), *grid_of(series).dates.searchsorted([day - month, day + month]))
