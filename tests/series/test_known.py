import numpy as np
import pandas as pd
import pytest

from djia_tui.errors import InputError
from djia_tui.series.known import known_on, row_on
from djia_tui.series.loading import load
from djia_tui.series.notes import notes_between
from djia_tui.series.panel import Panel
from djia_tui.series.series import Series
from tests.walks import walk

HOURLY = Series("hourly", np.datetime64("2020-01-01T00:00:00") + 3600 * np.arange(100), np.arange(100.0))
UNDATED = Series("undated", np.arange(1, 101), np.arange(100.0))


@pytest.mark.parametrize(
    ("series", "date", "end", "last"),
    [
        (walk(600), "2000-03", None, "2000-03-31"),
        (walk(600), None, "2000-03-15", "2000-03-15"),
        (walk(600), "2000", "2000-06", "2000-06-30"),
        (HOURLY, "2020-01-02", None, "2020-01-02T23:00:00"),
        (HOURLY, "2020-01-02 05:00", None, "2020-01-02T05:00:00"),
        (UNDATED, 40, None, "40"),
    ],
)
def test_it_ends_with_the_typed_time(series, date, end, last):
    known = known_on(series, date, end)
    assert str(known.dates[-1]) == last and not known.notes
    assert np.array_equal(known.values, series.values[: len(known.dates)])


def test_a_day_without_a_row_is_noted():
    assert known_on(walk(600), "2000-01-09").notes == ("There is no row for 2000-01-09, so this ends on 2000-01-07.",)


def test_a_panel_loses_the_series_that_have_not_begun():
    early = walk(600, name="early")
    panel = Panel("both", (early, Series("late", early.dates[300:], early.values[300:])))
    assert known_on(panel, "2000-06").names == ("early",)
    assert [str(member.dates[-1]) for member in known_on(panel, "2001-06").members] == ["2001-06-29"] * 2
    with pytest.raises(InputError, match="Nothing comes before 1999: the data runs from 2000-01-03"):
        known_on(panel, "1999")


@pytest.mark.parametrize(
    ("frequency", "date", "last"),
    [
        ("MS", "2008-10-01", "2008-09-01"),
        ("MS", "2008-10-30", "2008-09-01"),
        ("MS", "2008-10-31", "2008-10-01"),
        ("MS", "2008", "2008-12-01"),
        ("BMS", "2008-11-10", "2008-10-01"),
        ("QS", "2008-11", "2008-07-01"),
        ("YS", "2008-12-30", "2007-01-01"),
        ("ME", "2008-11-02", "2008-10-31"),
    ],
)
def test_a_period_dated_by_its_start_is_known_at_its_end(frequency, date, last):
    series = load(pd.Series(walk(200).values, pd.date_range("2000-01", periods=200, freq=frequency)))
    assert str(known_on(series, date).dates[-1]) == last


@pytest.fixture(scope="module")
def eventful():
    """Two splits and five zeros in A, a gap in B, and a D that turns negative."""
    table = pd.DataFrame({name: walk(900, seed).values for seed, name in enumerate("ABC")}, walk(900).dates)
    table.iloc[200:, 0] /= 4
    table.iloc[700:, 0] /= 4
    table.iloc[100:600:100, 0] = 0
    table.iloc[450:500, 1] = np.nan
    return table.assign(D=table.C / 100 - np.maximum(0, np.arange(900) - 780) / 20)


@pytest.mark.parametrize("rows", [90, 150, 260, 440, 560, 750])
def test_it_gives_what_the_shorter_table_would(eventful, rows):
    known, short = known_on(load(eventful), eventful.index[rows - 1].date()), load(eventful.iloc[:rows])
    assert (known.key, known.notes) == (short.key, short.notes)
    assert [member.notes for member in known.members] == [member.notes for member in short.members]


def test_the_notes_of_a_span(eventful):
    first, last = np.array(eventful.index[[650, 750]], "M8[D]")
    split, *rest = notes_between(load(eventful.A), first, last)
    assert split.startswith(f"On {eventful.index[700].date()}") and not rest
    assert notes_between(load(eventful[["A", "B"]]), first, last) == (f"A: {split}",)


def test_a_cursor_between_months_dated_by_their_start_stands_on_the_last_finished_one():
    months = np.arange("2008-01", "2009-01", dtype="datetime64[M]").astype("datetime64[D]")
    assert [row_on(months, day) for day in ("2008-10-01", "2008-10-10", "2008-10-31", None)] == [9, 8, 9, 11]
