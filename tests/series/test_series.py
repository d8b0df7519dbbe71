"""The calendar, periods and summaries."""

from itertools import combinations, pairwise

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.result import period_records
from djia_tui.series.calendar import grid_of
from djia_tui.series.change_points import change_points
from djia_tui.series.series import Series
from djia_tui.series.summary import summarise
from djia_tui.settings import Settings
from tests.walks import on_weekdays, walk


def dated(dates, values=None, unit="D"):
    dates = np.array(dates, f"datetime64[{unit}]")
    return Series("sample", dates, np.arange(1.0, len(dates) + 1) if values is None else np.array(values, float))


def periods(series=None, **settings):
    return period_records(pipeline.window_set(series or dj.load(), Settings(**settings)))


def test_the_papers_span():
    grid = pipeline.grid(dj.load(), Settings())
    assert (len(grid), grid.filled, str(grid.dates[0]), str(grid.dates[-1])) == (15970, 563, "1959-12-28", "2021-03-12")
    firsts = [period.first + 1 for period in pipeline.window_set(dj.load(), Settings()).periods.items]
    assert firsts == [1, 200, 640, 1555, 2720, 3878, 5890, 7237, 10340, 11240, 12500, 12840, 15690]


def test_missing_weekdays_are_filled_in_a_line_and_long_gaps_closed_up():
    grid = grid_of(
        dated(
            ["2024-01-03", "2024-01-04", "2024-01-05", "2024-01-10", "2024-03-01", "2024-03-04"], [1, 2, 3, 9, 20, 21]
        )
    )
    assert grid.values.tolist() == [1, 2, 3, 5, 7, 9, 20, 21]
    assert grid.filled == 2 and "2024-01-10" in grid.notes[0]


@pytest.mark.parametrize(
    "series",
    [
        dated(np.datetime64("2024-01-01") + np.arange(30)),
        dated(np.datetime64("2024-01-05") + 7 * np.arange(30)),
        dated(np.datetime64("2024-01-02T09:00") + 60 * np.arange(30), unit="m"),
    ],
    ids=["seven-day", "weekly", "hourly"],
)
def test_other_data_is_used_row_by_row(series):
    assert grid_of(series).values.tolist() == series.values.tolist()


@pytest.mark.parametrize(("days", "a_year"), [(1, 365.25), (7, 365.25 / 7), (30, 365.25 / 30)])
def test_annualising_follows_the_frequency(days, a_year):
    values = walk(400).values
    grid = grid_of(dated(np.datetime64("1980-01-05") + days * np.arange(400), values))
    expected = np.diff(np.log(values)).std(ddof=1) * np.sqrt(a_year)
    assert summarise(grid, 0, 399).volatility == pytest.approx(expected, rel=1e-3)


def test_a_summary_against_its_definition():
    series, crisis = dj.load(), periods()[10]
    closes = series.values[
        (series.dates >= np.datetime64("2007-11-23")) & (series.dates <= np.datetime64("2009-03-13"))
    ]
    assert crisis["return"] == pytest.approx(closes[-1] / closes[0] - 1)
    assert crisis["max_drawdown"] == pytest.approx(min(b / a - 1 for a, b in combinations(closes, 2)))
    assert crisis["volatility"] == pytest.approx(np.diff(np.log(closes)).std(ddof=1) * 252**0.5, rel=0.01)


def test_events_fall_by_date_and_only_on_the_djia():
    where = {event["event"]: period["name"] for period in periods() for event in period["events"]}
    assert (where["Berlin Wall goes up"], where["Black Monday crash"], where["Iraq war begins"]) == ("B", "H", "J")
    assert not any(period["events"] for period in periods(walk(1500)))


def test_values_that_reach_zero_get_changes_not_ratios():
    for period in periods(on_weekdays(walk(1500).values - 100)):
        assert period["return"] is None and period["change"] is not None


@pytest.mark.parametrize("seed", range(3))
def test_detection_finds_the_least_squares_breaks(seed):
    levels = np.log(walk(40, seed).values)

    def error(starts):
        pieces = pairwise([*starts, len(levels)])
        return sum(np.polyfit(np.arange(a, b), levels[a:b], 1, full=True)[1].sum() for a, b in pieces)

    found = change_points(levels, 3).tolist()
    shortest = int(np.diff([*found, 40]).min())
    rivals = [(0, a, b) for a, b in combinations(range(1, 40), 2) if min(a, b - a, 40 - b) >= max(shortest, 3)]
    assert len(found) == 3 and error(found) <= min(map(error, rivals)) + 1e-12


def test_twenty_detected_periods_find_most_of_the_papers():
    paper, found = (pipeline.window_set(dj.load(), Settings(period_count=count)).periods.items for count in (None, 20))
    assert sum(min(abs(a.first - b.first) for b in found) <= 160 for a in paper[1:]) >= 11


def test_a_periods_file(tmp_path):
    path = tmp_path / "periods.csv"
    path.write_text('\ufeffstart;name\r\n2000;"=late, [b]one"\r\n1980-06;early\r\n')
    found = [(period["name"], period["start"]) for period in periods(periods=path)]
    assert found == [("before", "1959-12-28"), ("early", "1980-06-02"), ("=late, [b]one", "2000-01-03")]
    path.write_text("start,name\n1980,early\n13/2/1999,late\n")
    with pytest.raises(dj.InputError, match="line 3"):
        periods(periods=path)
    with pytest.raises(dj.InputError, match="cannot be read"):
        periods(periods="~nobody-at-all/periods.csv")
