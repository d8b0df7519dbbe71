"""Where the rows come from: archives, workbooks, Parquet, standard input and pandas, within the size limit."""

import bz2
import gzip
import io
import lzma
import sys
import tracemalloc
import zipfile
from datetime import date, time

import numpy as np
import openpyxl
import pandas as pd
import pytest

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.loading import from_pandas, load
from djia_tui.series.readers.containers import sources
from tests.series.test_reading import CLOSES, DAYS, PLAIN, assert_usual, read


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return archive.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def sheet(heading, values=CLOSES):
    return [["Date", heading], *([date.fromisoformat(day), value] for day, value in zip(DAYS, values, strict=True))]


def pipe(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": lambda data: zipped({"a.csv": data})}
FRAME = pd.DataFrame({"Open": 1.0, "Close": CLOSES}, pd.DatetimeIndex(DAYS, name="Date"))


@pytest.mark.parametrize("kind", PACKERS)
def test_compressed(tmp_path, kind):
    path = tmp_path / f"gold.csv.{kind}"
    path.write_bytes(PACKERS[kind](PLAIN.encode()))
    assert_usual(load(path))
    assert load(path).name == "gold"


@pytest.mark.parametrize("kind", PACKERS)
def test_a_download_that_broke_off(tmp_path, kind):
    with pytest.raises(InputError, match="Download it again"):
        read(tmp_path, PACKERS[kind](PLAIN.encode())[:-20])


def test_an_archive_offers_its_tables(tmp_path):
    archive = zipped({"notes.txt": "Read me", "a.csv": PLAIN, "b.csv": PLAIN.replace("999.5", "5")})
    with pytest.raises(ChoiceNeeded) as question:
        read(tmp_path, archive)
    assert question.value.choices == ("a.csv", "b.csv")
    assert read(tmp_path, archive, column="b.csv").values[-1] == 5


def test_the_data_is_found_on_a_later_sheet(tmp_path):
    cover = [["Made", date(2021, 1, 1)], ["Rows", 3]]
    series = read(tmp_path, workbook(Cover=cover, Prices=[[], *sheet("Close")], Paid=sheet("Dividend", [1, 2, 3])))
    assert_usual(series)
    assert (series.facts["sheet"], series.facts["header"]) == ("Prices", "row 2")


@pytest.mark.parametrize(("heading", "choice"), [("Adj Close", "B"), ("Close", "B"), ("Gold", "Gold")])
def test_each_sheet_is_a_series_whatever_its_heading(tmp_path, heading, choice):
    book = workbook(A=sheet("Close", [1, 2, 3]), B=sheet(heading))
    with pytest.raises(ChoiceNeeded) as question:
        read(tmp_path, book)
    assert question.value.choices == ("A", choice)
    assert_usual(read(tmp_path, book, column=choice))


def test_a_workbook_with_times_of_day(tmp_path):
    rows = [["Date", "Time", "Last"], [date(2020, 1, 2), time(9, 30), 1.5], [date(2020, 1, 2), time(9, 31), 2.5]]
    assert read(tmp_path, workbook(A=rows)).dates.astype(str).tolist() == ["2020-01-02T09:30:00", "2020-01-02T09:31:00"]


BLANKS = [
    "…",
    "#DIV/0!",
    "#N/A",
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#WERT!",
    "#NV",
    "#¡VALOR!",
    "#Н/Д",
    "#ДЕЛ/0!",
    "Err:502",
]


@pytest.mark.parametrize("blank", BLANKS)
@pytest.mark.parametrize("source", ["text", "workbook", "frame", "series"])
def test_an_ellipsis_or_a_spreadsheet_error_is_a_blank(tmp_path, source, blank):
    rows = [*sheet("Close"), *([date(2020, 2, day), blank] for day in range(1, 9))]
    frame = pd.DataFrame(rows[1:], columns=rows[0]).set_index("Date")
    if source in ("text", "workbook"):
        series = read(tmp_path, frame.to_csv() if source == "text" else workbook(A=rows))
    else:
        series = load(frame if source == "frame" else frame["Close"])
    assert_usual(series)
    assert series.facts["blank values"] == "8 skipped"


@pytest.mark.parametrize("frame", [FRAME, FRAME.reset_index(), FRAME.tz_localize("Asia/Tokyo"), FRAME.to_period("D")])
def test_parquet(tmp_path, frame):
    assert_usual(read(tmp_path, frame.to_parquet()))


@pytest.mark.parametrize("axis", ["index", "columns"])
def test_parquet_with_several_tickers(tmp_path, axis):
    frame = pd.concat({"A": 2 * FRAME, "B": FRAME}, axis=axis, names=["Ticker"])
    assert_usual(read(tmp_path, frame.to_parquet(), column="B"))


def test_parquet_without_its_extra(tmp_path, monkeypatch):
    data = FRAME.to_parquet()
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"djia-tui\[parquet\]"):
        read(tmp_path, data)


@pytest.mark.parametrize("data", [PLAIN.encode(), gzip.compress(PLAIN.encode(), mtime=0)], ids=["text", "gzip"])
def test_standard_input(monkeypatch, data):
    pipe(monkeypatch, data)
    assert_usual(load("-"))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        load(tmp_path)


def test_a_pandas_series_is_sorted_and_keeps_its_local_dates():
    assert_usual(from_pandas(FRAME["Close"].tz_localize("Asia/Tokyo")[::-1]))


@pytest.mark.parametrize(
    "index",
    [
        FRAME.index.strftime("%Y%m%d").astype(int),
        FRAME.index.strftime("%Y%m%d").astype(float),
        FRAME.index.strftime("%Y%m%d%H%M").astype(int),
        *(FRAME.index.as_unit(unit).asi8 for unit in ("s", "ms", "ns")),
    ],
)
def test_an_index_of_numbers_that_are_dates(tmp_path, index):
    frame = FRAME.set_axis(np.asarray(index))[::-1]
    for series in (load(frame), load(frame["Close"]), read(tmp_path, frame.to_parquet())):
        assert_usual(series)
    assert_usual(load(frame.set_axis(["A", "B"], axis=1)).members[1])


@pytest.mark.parametrize("first", [0, 1990, 43832, 200_001, 20_200_101])
def test_an_index_that_counts_rows_is_no_dates(first):
    assert load(pd.Series(1.5, np.arange(first, first + 200))).dates.tolist() == list(range(1, 201))


def test_a_day_that_does_not_exist_in_an_index():
    with pytest.raises(InputError, match="position 29 of the index, 20200230 is no date"):
        load(pd.Series(1.5, np.arange(20200201, 20200231)))


def formatted(formats, values):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append([])
    book.active.append([None, "Date", 10])
    for row, (day, number_format, value) in enumerate(zip(DAYS, formats, values, strict=True), 3):
        book.active.append([None, date.fromisoformat(day), value])
        book.active.cell(row, 3).number_format = number_format
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("number_format", ["0%", "0.00%", "0.000%;[Red]-0.000%"])
def test_a_percentage_is_the_same_from_a_workbook_as_from_text(tmp_path, number_format):
    book = read(tmp_path, formatted([number_format] * 3, [0.0425, 0.07, 0.0435]))
    text = read(tmp_path, "Date,10\n{},4.25%\n{},7%\n{},4.35%\n".format(*DAYS))
    assert book.values.tolist() == [4.25, 7, 4.35]
    assert (book.key, book.facts["numbers"]) == (text.key, text.facts["numbers"])


@pytest.mark.parametrize(
    "formats", [['0.00"%"'] * 3, ["0.00\\%"] * 3, ["General", "0%", "0%"], ["0%", "0%", "General"]]
)
def test_numbers_that_are_not_all_percentages_stay_as_stored(tmp_path, formats):
    assert read(tmp_path, formatted(formats, [0.0425, 0.07, 0.0435])).values.tolist() == [0.0425, 0.07, 0.0435]


def test_formats_that_cannot_be_read_cost_only_a_note(tmp_path):
    with zipfile.ZipFile(io.BytesIO(formatted(["0%"] * 3, [0.04, 0.07, 0.05]))) as book:
        members = {name: book.read(name).replace(b'"gray125"', b'"odd"') for name in book.namelist()}
    series = read(tmp_path, zipped(members))
    assert series.values.tolist() == [0.04, 0.07, 0.05] and "formats cannot be read" in series.notes[0]


def memory_to_refuse(path, message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            load(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.csv", "wb") as sparse:
        sparse.truncate(sources.SIZE_LIMIT + 1)
    assert memory_to_refuse(sparse.name, "limit of 2 GB") < 10**7


@pytest.mark.parametrize("kind", ["gz", "bz2", "xz"])
def test_a_decompression_bomb_is_refused_early(tmp_path, kind):
    path = tmp_path / "bomb"
    path.write_bytes(PACKERS[kind](b"0" * 10**7) * 300)  # streams end to end, which unpack to 3 GB
    assert memory_to_refuse(path, "times its size") < 10**8


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    path = tmp_path / "bomb.zip"
    path.write_bytes(zipped({"a.csv": b"0" * 6 * 10**7}))
    assert memory_to_refuse(path, "times its size") < 10**7


@pytest.mark.parametrize("pack", [bytes, *PACKERS.values()])
def test_the_limit_holds_for_what_is_piped_and_unpacked(monkeypatch, pack):
    monkeypatch.setattr(sources, "SIZE_LIMIT", 1000)
    pipe(monkeypatch, pack(PLAIN.encode() * 20))
    with pytest.raises(InputError, match="more than the limit"):
        load("-")
