"""Notes on splits, slips, gaps and changes of frequency, and silence on ordinary data."""

import numpy as np
import pandas as pd
import pytest

from djia_tui.series.loading import from_pandas, load
from tests import walks

WEEKDAYS = np.busday_offset("2020-01-06", np.arange(400))


def walk(length=400):
    return walks.walk(length).values


def oddities(dates, values):
    return from_pandas(pd.Series(values, dates), "prices").notes


def spaced(start, count, frequency):
    return pd.date_range(start, periods=count, freq=frequency, unit="s").to_numpy()


@pytest.mark.parametrize(
    ("factor", "cause"),
    [
        (1 / 2, "2-for-1 split"),
        (2 / 3, "3-for-2 split"),
        (1 / 7, "7-for-1 split"),
        (10, "1-for-10 reverse split"),
        (1 / 340, "change of units"),
    ],
)
def test_a_split_is_noted_with_its_date_and_not_repaired(factor, cause):
    values = walk()
    values[200:] *= factor
    series = from_pandas(pd.Series(values, WEEKDAYS))
    (note,) = series.notes
    assert note.startswith(f"On {WEEKDAYS[200]}") and cause in note
    assert series.values.tolist() == values.tolist()


@pytest.mark.parametrize(("value", "cause"), [(1000, "slip"), (0, "missing price")])
def test_one_stray_value(value, cause):
    values = walk()
    values[200] = value
    (note,) = oddities(WEEKDAYS, values)
    assert note.startswith(f"On {WEEKDAYS[200]}") and cause in note


def test_many_splits_make_one_note():
    (note,) = oddities(WEEKDAYS, walk() / 4.0 ** (np.arange(400) // 70))
    assert f"5 such jumps in all, from {WEEKDAYS[70]} to {WEEKDAYS[350]}" in note


@pytest.mark.parametrize("fall", [0.1, 0.23, 0.4, 0.6])
def test_a_crash_is_no_split(fall):
    values = walk()
    values[200:] *= 1 - fall
    assert oddities(WEEKDAYS, values) == ()


def test_a_halving_amid_wild_moves_is_no_split():
    values = walk() ** 12
    values[200:] *= values[199] / values[200] / 2
    assert oddities(WEEKDAYS, values) == ()


def test_the_bundled_series_has_none():
    series = load()
    assert oddities(series.dates, series.values) == ()


def test_values_around_zero_have_none():
    assert oddities(WEEKDAYS, np.random.default_rng(0).normal(size=400).round(1)) == ()


def test_a_long_gap():
    dates = np.delete(WEEKDAYS, slice(100, 140))
    assert oddities(dates, walk(360)) == ("There is a gap of 59 days between 2020-05-22 and 2020-07-20.",)


def test_a_week_of_holidays_is_no_gap():
    assert oddities(np.delete(WEEKDAYS, slice(100, 107)), walk(393)) == ()


@pytest.mark.parametrize("frequency", ["min", "bh", "D", "B", "W", "MS", "BME", "QE", "YS"])
def test_a_steady_frequency_has_none(frequency):
    assert oddities(spaced("1900-01-01", 120, frequency), walk(120)) == ()


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ("MS", "B", "monthly to daily"),
        ("B", "W-MON", "daily to weekly"),
        ("h", "5min", "every hour to every 5 minutes"),
    ],
)
def test_a_change_of_frequency(before, after, change):
    later = spaced("2021-03-01", 60, after)
    earlier = pd.date_range(end="2021-03-01", periods=61, freq=before, unit="s").to_numpy()[:-1]
    (note,) = from_pandas(pd.Series(walk(120), np.append(earlier, later))).notes
    assert note.startswith(f"The rows change from {change} on 2021-03-01")
