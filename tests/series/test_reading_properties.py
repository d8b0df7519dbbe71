"""What must hold for any series, however it is written or damaged."""

import csv
import io
from contextlib import suppress
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.loading import load
from djia_tui.series.readers.containers.formats import layouts
from djia_tui.series.readers.files import Contents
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


AWKWARD = [
    *("Open Text", "Close Brothers", "iShares MSCI World", "Vanguard Dividend Growth", "High Yield", "Low Vol"),
    *("T. Rowe Price", "Rain Industries", "Total Return Fund", "Time Warner", "Last Minute", "Rice, Thai 5%"),
    *("S&P 500", "Day Trade", "Stock Spirits", "Value", "Index", "Volume", "Yield", "Change", "株価", "Ölpreis"),
    *("FLOW", "RAIN", "PNL.AS", "NAV", "LOW", "OPEN", "VOL", "LOG", "ALL", "NA", "MAR", "DAY", "TIME", "ID", "SYM"),
    *("ADJ.DE", "600000", "7203.T", "3M"),
]


def awkward_table(names, seed, returns=False):
    moves = np.random.default_rng(seed).normal(0, 0.01, (120, len(names)))
    values = moves if returns else 40 * (1 + np.arange(len(names))) * np.exp(moves.cumsum(axis=0))
    return pd.DataFrame(values.round(5), pd.bdate_range("2020-01-06", periods=120, name="Date"), names)


awkward_names = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6, unique=True).flatmap(
    lambda names: st.permutations([*names, "Acme"])
)


@settings(seeded, max_examples=60)
@given(awkward_names, st.sampled_from(["wide", "long", "frame"]), st.booleans(), st.integers(0, 99))
def test_a_name_neither_drops_a_series_nor_changes_its_kind(tmp_path_factory, names, form, returns, seed):
    table, path = awkward_table(names, seed, returns), tmp_path_factory.mktemp("names") / "table.csv"
    (table.rename_axis(columns="Name").stack().rename("Amount") if form == "long" else table).to_csv(path)
    panel = load(table) if form == "frame" else load(path, column="all")
    assert panel.names == tuple(names)
    assert {member.kind for member in panel.members} == {"returns" if returns else "prices"}
    expected = 100 * (1 + table).cumprod() if returns else table
    np.testing.assert_allclose([member.values for member in panel.members], expected.T)


@settings(seeded, max_examples=60)
@given(awkward_names, st.lists(st.sampled_from(["Open", "High", "Close", "Adj Close"]), unique=True), st.data())
def test_every_row_and_column_is_used_or_accounted_for(tmp_path_factory, names, fields, data):
    table = awkward_table(names + fields, 0).astype(object)
    extras = {"Remark": "checked", "Empty": "", "Spoilt": ["12x"] + [7.5] * 119}
    table = table.assign(**{name: extras[name] for name in data.draw(st.sets(st.sampled_from(sorted(extras))))})
    blanks = data.draw(st.lists(st.integers(1, 119), max_size=5, unique=True))
    table.iloc[blanks] = ""
    lines = table.to_csv().splitlines()
    remarks = sorted(data.draw(st.sets(st.integers(5, 100), max_size=3)))
    for line in remarks:
        lines.insert(line, "# the market was shut")
    (path := tmp_path_factory.mktemp("accounts") / "table.csv").write_text("\n".join(lines), "utf-8")

    found = load(path, column="all")
    members = getattr(found, "members", [found])
    used = {member.facts["value column"].removesuffix(", as asked").partition(", the ")[0] for member in members}
    named = " ".join(note for note in found.notes if note.startswith(("Not read", "Left out")))
    assert [name for name in table if name not in used and name not in named] == []
    for member in members:
        assert len(member.values) + int(member.facts.get("blank values", "0").split()[0]) == len(table)
        assert member.facts.get("skipped", "").endswith(", ".join(str(line + 1) for line in remarks))
