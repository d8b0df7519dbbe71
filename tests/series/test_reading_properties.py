"""What must hold for any series, however it is written or damaged."""

import csv
import io
from contextlib import suppress
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.readers.files import Contents
from djia_tui.series.readers.formats import layouts
from djia_tui.series.series import Origin
from tests.series.test_reading import LAYOUTS, SEVERAL

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=30)

DATE_ORDERS = {
    "%Y-%m-%d": None,
    "%Y%m%d": None,
    "%b %d, %Y": None,
    "%d-%b-%Y": None,
    "%Y-%m-%dT00:00:00+09:00": None,
    "%d.%m.%Y": "dmy",
    "%m/%d/%Y": "mdy",
    "%d/%m/%y": "dmy",
}
NUMBERS = [
    "{:.2f}".format,
    "${:,.2f}".format,
    lambda value: f"{value:.2f}".replace(".", ","),
    lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")),
]
prices = st.dictionaries(
    st.dates(date(1990, 1, 1), date(2024, 12, 31)), st.integers(1, 10**9).map(lambda cents: cents / 100), min_size=3
)
separators = st.sampled_from(",;\t|")


def read(text, **settings):
    return Contents(layouts(text.encode()), "prices", origin := Origin("prices", kind="prices", **settings)).series(
        origin.column
    )


def written(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def pairs(series):
    return list(zip(series.dates.tolist(), series.values.tolist(), strict=True))


@seeded
@given(prices, st.sampled_from(list(DATE_ORDERS)), st.sampled_from(NUMBERS), separators, st.data())
def test_what_is_written_is_read_back(closes, style, number, separator, data):
    columns = data.draw(st.permutations(["Date", "Open", "Close", "Volume"]))
    cells = [{"Date": f"{day:{style}}", "Open": number(7.5), "Close": number(close)} for day, close in closes.items()]
    title = data.draw(st.sampled_from([[], [["Daily prices"], []], [["Rows", len(closes)]]]))
    rows = [*title, columns, *([row.get(column, 1200) for column in columns] for row in cells)]
    text = written(rows, separator, data.draw(st.sampled_from(["\n", "\r\n"])))
    assert pairs(read(text, date_order=DATE_ORDERS[style])) == sorted(closes.items())


@seeded
@given(prices, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%y-%m-%d"]))
def test_the_order_of_day_and_month_is_right_or_asked_for(closes, style):
    expected = sorted(closes.items())
    text = written([("Date", "Close"), *((f"{day:{style}}", close) for day, close in expected)])
    try:
        readings = [read(text)]
    except ChoiceNeeded as question:
        readings = [read(text, date_order=order) for order in question.choices]
    assert expected in map(pairs, readings)


@seeded
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False), min_size=2), st.integers(1, 10**6)
)
def test_any_values_at_any_times(values, step):
    times = [datetime(2001, 2, 3, 4, 5, 6) + timedelta(seconds=step * row) for row in range(len(values))]
    series = read(written([("Time", "Close"), *zip(times, values, strict=True)]))
    assert series.dates.tolist() == times
    np.testing.assert_allclose(series.values, values, rtol=1e-14)


@seeded
@given(prices, st.data())
def test_repeated_rows_are_dropped_and_counted(closes, data):
    repeats = data.draw(st.lists(st.sampled_from(list(closes.items())), min_size=1))
    series = read(written([("Date", "Close"), *data.draw(st.permutations([*closes.items(), *repeats]))]))
    assert pairs(series) == sorted(closes.items())
    assert series.facts["repeated rows"] == f"{len(repeats)} dropped"


@seeded
@given(prices, separators, st.sampled_from([["1", "002.5"], ["12x.5"], ["see note"]]), st.data())
def test_a_spoilt_row_is_refused_with_its_line(closes, separator, spoilt, data):
    rows = [[day, close] for day, close in closes.items()]
    position = data.draw(st.integers(0, len(rows) - 1))
    rows[position][1:] = spoilt
    with pytest.raises(InputError, match=rf"line {position + 2}\b"):
        read(written([("Date", "Close"), *rows], separator))


@settings(seeded, max_examples=120)
@given(
    st.sampled_from([*LAYOUTS.values(), *(text for text, _ in SEVERAL.values())]),
    st.lists(st.tuples(st.integers(0, 200), st.integers(0, 9), st.text(',;"\n\r\t -.:09eé', max_size=3)), max_size=4),
)
def test_any_damage_gives_a_sound_series_or_a_message(text, edits):
    for position, removed, added in edits:
        text = text[:position] + added + text[position + removed :]
    with suppress(InputError):
        series = read(text)
        assert len(series.dates) == len(series.values) > 0
        assert (series.dates[1:] > series.dates[:-1]).all() and np.isfinite(series.values).all()
