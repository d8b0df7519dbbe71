"""The quick ways through a large file give what the slow, obvious ones do."""

import csv
import io

import numpy as np
import pytest

from djia_tui.errors import InputError
from djia_tui.series.readers.cells.shapes import distinct
from djia_tui.series.readers.containers.text import TextTable
from tests.series.test_reading import read

DAYS = np.datetime64("2000-01-01") + np.arange(3000)
UNSAMPLED = 1501


def closes(cells):
    return "Date,Close\n" + "".join(f"{day},{text}\n" for day, text in zip(DAYS, cells, strict=True))


def with_one(text, others="10.5"):
    cells = [others] * len(DAYS)
    cells[UNSAMPLED] = text
    assert all(row[0] != str(DAYS[UNSAMPLED]) for row in TextTable(closes(cells).encode(), ",").spread())
    return closes(cells)


@pytest.mark.parametrize("form", ["{!r}", "{:.2f}", "{:.25f}", "{:.17e}"])
def test_bare_numbers_are_read_to_the_last_bit(tmp_path, form):
    cells = [form.format(value) for value in np.random.default_rng(0).lognormal(8, 2, len(DAYS)).tolist()]
    assert read(tmp_path, closes(cells), kind="levels").values.tolist() == [*map(float, cells)]


@pytest.mark.parametrize("text", ["inf", "-Infinity", "1e999", "1e0005", "1e 5", "True", "4.25%", '"10,5"'])
def test_a_cell_that_the_sample_misses_is_still_refused(tmp_path, text):
    with pytest.raises(InputError, match=f"At line {UNSAMPLED + 2}, '"):
        read(tmp_path, with_one(text))


@pytest.mark.parametrize(("text", "value"), [("$11", 11), ('"1,011.5"', 1011.5), ("(3)", -3), (" " * 140 + "$7", 7)])
def test_a_dressed_number_among_bare_ones_is_read(tmp_path, text, value):
    assert read(tmp_path, with_one(text), kind="levels").values[UNSAMPLED] == value


@pytest.mark.parametrize("text", ["", "NA", "n.d.", " null", "#DIV/0!"])
def test_a_blank_among_bare_numbers_is_skipped(tmp_path, text):
    assert read(tmp_path, with_one(text)).facts["blank values"] == "1 skipped"


def test_a_decimal_comma_that_is_asked_for_overrules_the_points_of_other_columns(tmp_path):
    text = "Date,Close,Open\n" + "".join(f"{day},1.234,1.5\n" for day in DAYS[:30])
    assert read(tmp_path, text, column="Close").values[0] == 1.234
    assert read(tmp_path, text, column="Close: decimal comma").values[0] == 1234


def test_fields_are_counted_as_csv_counts_them():
    random = np.random.default_rng(0)
    for _ in range(500):
        text = "".join(random.choice(["a", ",", " ", '"', '"b"', "\n", "\r\n", "\r"], random.integers(1, 12)))
        slow = [len(row) or 1 for row in csv.reader(io.StringIO(text, None), skipinitialspace=True)]
        assert np.maximum(TextTable(text.encode(), ",").widths(0), 1).tolist() == slow, repr(text)


@pytest.mark.parametrize("length", [1, 8, 9, 30])
def test_distinct_cells_come_in_order_of_appearance(length):
    random = np.random.default_rng(length)
    pool = [b"x" * random.integers(length) + bytes([letter]) for letter in b"aabbccdd"]
    cells = random.choice(pool, 200)
    codes, texts = distinct(cells)
    assert texts.tolist() == [*dict.fromkeys(cells.tolist())]
    assert (texts[codes] == cells).all()
