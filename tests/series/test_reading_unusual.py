"""Files without dates, in other encodings, or with headers and names that mislead."""

import io
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.loading import as_dataset
from tests.series.test_reading import CLOSES, DAYS, PLAIN, assert_usual, read, table
from tests.series.test_reading_formats import FRAME, sheet, workbook, zipped

VALUES = (1500 + np.random.default_rng(0).normal(0, 9, 400).cumsum()).round(2)


def numbered(top, pattern, step=1):
    return top + "".join(pattern.format(n=step * row, v=value) + "\n" for row, value in enumerate(VALUES))


UNDATED = {
    "one column": numbered("", "{v}"),
    "headed, with a footer": numbered("A title\n\nClose\n", "{v}") + "\nSource: somewhere\n",
    "decimal commas": numbered("Kurs\n", "{v}").replace(".", ","),
    "thousands": numbered("Close\n", "{v:,}"),
    "R's write.csv": numbered('"","x"\n', '"{n}",{v}'),
    "R's write.table": numbered('"x"\n', '"{n}" {v}'),
    "pandas": numbered(",0\n", "{n},{v}"),
    "row numbers without a header": numbered("", "{n},{v}"),
    "elapsed seconds": numbered("time,level\n", "{n},{v}", 60),
    "elapsed fractions": numbered("t;signal\n", "{n};{v}", 0.25),
    "row numbers last": numbered("x,row\n", "{v},{n}"),
    "bars": numbered("Open,Close,Volume\n", "7.5,{v},{n}"),
    "a workbook": workbook(A=[["Close"], *([value] for value in VALUES)]),
    "Parquet": pd.DataFrame({"0": VALUES}).to_parquet(),
}


@pytest.mark.parametrize("name", UNDATED)
def test_rows_without_dates_are_numbered(tmp_path, name):
    series = read(tmp_path, UNDATED[name])
    assert (series.dates.dtype, series.dates.tolist()) == (np.int64, list(range(1, 401)))
    assert series.values.tolist() == VALUES.tolist()


@pytest.mark.parametrize(
    ("top", "pattern"), [("Title\nn,x\n", "{},{}"), ("x\n", '"{}" {}'), ("", "{} {}"), ("Title\n", "{},{}")]
)
def test_a_row_number_is_not_a_count_of_thousands(tmp_path, top, pattern):
    rows = "".join(pattern.format(row, value) + "\n" for row, value in enumerate([234.5, 231.5, 239.5, 236.5], 1))
    assert read(tmp_path, top + rows).values.tolist() == [234.5, 231.5, 239.5, 236.5]


def test_a_dated_table_wins_over_others_in_an_archive(tmp_path):
    members = {"a.csv": PLAIN, "b.csv": UNDATED["one column"], "c.csv": "W,X\n" + "2024-W05,1.5\n" * 3}
    assert_usual(read(tmp_path, zipped(members)))


@pytest.mark.parametrize("data", [VALUES, list(VALUES), pd.Series(VALUES, np.arange(400) / 10), pd.DataFrame(VALUES)])
def test_values_in_memory_are_numbered(data):
    series = as_dataset(data)
    assert (series.dates[-1], series.values.tolist()) == (400, VALUES.tolist())


@pytest.mark.parametrize("data", [np.ones((9, 2)), {}, [], ["a", 1], pd.DataFrame(), pd.Series([1.5], ["x"])])
def test_what_is_no_series_is_refused(data):
    with pytest.raises(InputError):
        as_dataset(data)


@pytest.mark.parametrize("header", ["", "YEAR;MO;SSN\n", "Jahr;Monat;Wert\n"])
def test_year_and_month_in_columns_of_their_own(tmp_path, header):
    months = np.arange("1749-01", "1752-01", dtype="M8[M]")
    rows = "".join(
        f"{month.year};{month.month:02};{value}\n" for month, value in zip(months.tolist(), VALUES, strict=False)
    )
    assert read(tmp_path, header + rows).dates.tolist() == months.tolist()


@pytest.mark.parametrize("scales", [(1, 1, 1000), (1, 1000, 1000), (10**6, 1, 0.001)])
def test_the_unit_of_epoch_times_may_change(tmp_path, scales):
    counts = np.array(DAYS, "M8[ms]").astype(int) * np.array(scales)
    rows = "".join(f"{count:.0f},{close}\n" for count, close in zip(counts, CLOSES, strict=True))
    assert_usual(read(tmp_path, "open_time,close\n" + rows))


@pytest.mark.parametrize("dtype", ["date32[pyarrow]", "timestamp[ms][pyarrow]"])
def test_dates_backed_by_arrow(tmp_path, dtype):
    frame = FRAME.reset_index().astype({"Date": dtype})
    for series in (read(tmp_path, frame.to_parquet()), as_dataset(frame), as_dataset(frame.set_index("Date").Close)):
        assert_usual(series)


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("utf-16", "Date,Open,Close"),
        ("gbk", "日期,开盘价,收盘价"),
        ("shift_jis", "日付,始値,終値"),
        ("cp1252", "Día,A,Último"),
    ],
)
def test_another_encoding_is_asked_for_and_remembered(tmp_path, encoding, header):
    data = table(header + "\n", "{d},1,{c}").encode(encoding)
    with pytest.raises(ChoiceNeeded, match="--encoding") as question:
        read(tmp_path, data)
    assert question.value.setting == "encoding" and encoding in question.value.choices
    assert_usual(series := read(tmp_path, data, encoding=encoding))
    assert series.origin.encoding == encoding


@pytest.mark.parametrize("encoding", ["klingon", "base64", "utf-16"])
def test_a_wrong_encoding_is_the_setting_at_fault(tmp_path, encoding):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, PLAIN + " " * (1 - len(PLAIN) % 2), encoding=encoding)
    assert refusal.value.setting == "encoding"


@pytest.mark.parametrize(
    ("names", "name"), [(("FB", "FB", "META"), "META"), (("abc", "ABC", "abc"), "abc"), (("é", "e\u0301", "é"), "é")]
)
def test_a_name_that_changes_while_the_dates_run_on_is_one_series(tmp_path, names, name):
    days = np.busday_offset("2020-01-06", np.arange(30))
    rows = "".join(f"{day},{names[row // 10]},{VALUES[row]}\n" for row, day in enumerate(days))
    series = read(tmp_path, "Date,Ticker,Close\n" + rows, column="all")
    assert (series.name, len(series.values)) == (name, 30)


@pytest.mark.parametrize("ticker", ["NAV", "VOL", "LOW", "LAST"])
def test_a_ticker_named_like_a_field_is_one_of_the_choices(tmp_path, ticker):
    text = table(f"Date,AAPL,{ticker}\n", "{d},5,{c}")
    with pytest.raises(ChoiceNeeded) as question:
        read(tmp_path, text)
    assert question.value.choices == ("AAPL", ticker) == read(tmp_path, text, column="all").names


@pytest.mark.parametrize(
    "text",
    [
        table("Symbol,3824.14\nDate,Close\n", "{d},{c}"),
        table("name,date,close\n", "2781,{d},{c}"),
        table("Date,7.5\n", "{d},{c}"),
    ],
)
def test_a_number_is_no_name(tmp_path, text):
    assert read(tmp_path, text).name == "prices"


def test_a_stacked_header_is_read_whole(tmp_path):
    text = table("Stock data,,,\n,S&P,,\n,Comp.,Dividend,Real\nDate,P,D,Price\n", "{d},{c},0.26,88.6")
    with pytest.raises(ChoiceNeeded) as question:
        read(tmp_path, text)
    assert question.value.choices == ("S&P Comp. P", "Dividend D", "Real Price")
    for column in ("S&P Comp. P", "P"):
        assert_usual(read(tmp_path, text, column=column))


def test_a_hidden_data_sheet_is_named(tmp_path):
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(Cover=[[1], [2], [3]], Data=sheet("Close")))), io.BytesIO()
    book["Data"].sheet_state = "hidden"
    book.save(saved)
    with pytest.raises(InputError, match="hidden sheet 'Data'"):
        read(tmp_path, saved.getvalue())


@pytest.mark.parametrize(
    "row", [[date(2020, 1, 2), None, "=1+1"], ["=TODAY()", 1.5, 2.5], [date(2020, 1, 2), 1.5, "=B2"]]
)
def test_formulas_without_saved_values_are_named(tmp_path, row):
    with pytest.raises(InputError, match="formulas have no saved values"):
        read(tmp_path, workbook(A=[["Date", "Open", "Close"], row, row, row]))
