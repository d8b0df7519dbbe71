import numpy as np
import pytest

from djia_tui.errors import InputError
from djia_tui.series.as_of import as_of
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
    known = as_of(series, date, end)
    assert str(known.dates[-1]) == last and not known.notes
    assert np.array_equal(known.values, series.values[: len(known.dates)])


def test_a_day_without_a_row_is_noted():
    assert as_of(walk(600), "2000-01-09").notes == ("There is no row for 2000-01-09, so this ends on 2000-01-07.",)


def test_a_panel_loses_the_series_that_have_not_begun():
    early = walk(600, name="early")
    panel = Panel("both", (early, Series("late", early.dates[300:], early.values[300:])))
    assert as_of(panel, "2000-06").names == ("early",)
    assert [str(member.dates[-1]) for member in as_of(panel, "2001-06").members] == ["2001-06-29"] * 2
    with pytest.raises(InputError, match="Nothing comes before 1999: the data runs from 2000-01-03"):
        as_of(panel, "1999")
