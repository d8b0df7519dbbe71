"""Dates and numbers as they are written."""

from datetime import date, timedelta

import numpy as np
import pytest

from djia_tui.errors import ChoiceNeeded
from tests.series.test_reading import read


def dates_of(folder, cells, header="Date", **settings):
    rows = "".join(f"{text}\t{number}\n" for number, text in enumerate(cells.split("|"), 1))
    return "|".join(read(folder, f"{header}\tClose\n{rows}", **settings).dates.astype(str))


@pytest.mark.parametrize(
    "cells",
    [
        "2020/1/2|2020/12/14",
        "2020.01.02|2020.12.14",
        "20200102|20201214",
        "02012020|14122020",
        "2/1/2020|14/12/2020",
        "1/2/2020|12/14/2020",
        "01/02/20|12/14/20",
        "2. 1. 2020|14. 12. 2020",
        "02-Jan-20|14-DEC-20",
        "02JAN2020|14DEC2020",
        "January 2nd, 2020|Dec. 14, 2020",
        "Thursday, January 2, 2020|Monday, December 14, 2020",
        "2 janv. 2020|14 déc. 2020",
        "2. Januar 2020|14. Dez. 2020",
        "2 de enero de 2020|14 de diciembre de 2020",
        "2020年1月2日|2020年12月14日",
        "2020-01-02T00:00:00.000Z|2020-12-14T00:00:00.000Z",
        "2020-01-02 00:00:00+09:00|2020-12-14 00:00:00-05:00",
        "1/2/2020 12:00:00 AM|12/14/2020 12:00:00 AM",
        "Thu Jan 02 2020 00:00:00 GMT+0530 (India Standard Time)|Mon Dec 14 2020 00:00:00 GMT+0530 (IST)",
        "20200102 00:00:00 US/Eastern|20201214 00:00:00 US/Eastern",
        "January 2, 2020 at 12:00 AM|December 14, 2020 at 12:00 AM",
        "1577923200|1607904000",
        "1577923200000|1607904000000",
        "1577923200000000000|1607904000000000000",
        "43832|44179",
    ],
)
def test_days(tmp_path, cells):
    assert dates_of(tmp_path, cells) == "2020-01-02|2020-12-14"


@pytest.mark.parametrize(
    "cells",
    [
        "1995-01|1995-10",
        "199501|199510",
        "1995.01|1995.1",
        "1995M01|1995M10",
        "Jan-95|Oct-95",
        "1995 JAN|1995 OCT",
        "1995Q1|1995Q4",
        "Q1 1995|Q4 1995",
        "01/1995|10/1995",
    ],
)
def test_months_and_quarters(tmp_path, cells):
    assert dates_of(tmp_path, cells) == "1995-01-01|1995-10-01"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Date", "2020-01-14|2020-01-14 09:30|2020-01-14 13:05:00"),
        ("Date", "1/14/2020|1/14/2020 9:30 AM|1/14/2020 1:05 pm"),
        ("Date", "20200114 000000|20200114 093000|20200114 130500"),
        ("Date", "202001140000|202001140930|202001141305"),
        ("Date", "43844|43844.395833333|43844.545138889"),
        ("Date\tTime", "20200114\t0|20200114\t93000|20200114\t130500"),
        ("Date\tTime", "2020-01-14\t0|2020-01-14\t930|2020-01-14\t1305"),
        ("Tag\tUhrzeit", "14.01.2020\t00:00|14.01.2020\t09:30|14.01.2020\t13:05"),
        ("Time\tDate", "12:00 AM\t2020-01-14|9:30 AM\t2020-01-14|1:05 PM\t2020-01-14"),
    ],
)
def test_times_of_day(tmp_path, header, cells):
    assert dates_of(tmp_path, cells, header) == "2020-01-14T00:00:00|2020-01-14T09:30:00|2020-01-14T13:05:00"


def test_the_midnight_that_ends_a_day(tmp_path):
    assert dates_of(tmp_path, "2020-01-14 23:00|2020-01-14 24:00") == "2020-01-14T23:00:00|2020-01-15T00:00:00"


def test_fractions_of_a_second(tmp_path):
    assert dates_of(tmp_path, "14/1/2020 9:30:01.5|14/1/2020 9:30:01.75").endswith("T09:30:01.750000")


def test_epoch_times_pass_through_1970(tmp_path):
    days = np.arange("1960", "1990", 30, "M8[D]")
    assert dates_of(tmp_path, "|".join(map(str, days.astype(int) * 86400))) == "|".join(days.astype(str))


def test_the_hour_that_repeats_in_autumn(tmp_path):
    cells = "2020-11-01 00:00-04:00|2020-11-01 01:00-04:00|2020-11-01 01:00-05:00"
    assert dates_of(tmp_path, cells) == "2020-11-01T00:00:00|2020-11-01T01:00:00|2020-11-01T02:00:00"


def test_two_digit_years_are_never_in_the_future(tmp_path):
    past, future = date.today() - timedelta(20), date.today() + timedelta(20)
    cells = f"{future:%d/%m/%y}|{past:%d/%m/%y}"
    assert [int(day[:4]) for day in dates_of(tmp_path, cells, date_order="dmy").split("|")] == [
        future.year - 100,
        past.year,
    ]


def test_two_digit_years_over_more_than_a_century(tmp_path):
    years = range(1900, 2021)
    expected = "|".join(f"{year}-12-31" for year in years)
    assert dates_of(tmp_path, "|".join(f"12/31/{year % 100:02}" for year in years)) == expected


@pytest.mark.parametrize("written", ["%d/%m/%y", "%m/%d/%y", "%y/%m/%d", "%y%m%d", "%y-%b-%d"])
def test_three_short_numbers_are_told_apart_by_running_in_order(tmp_path, written):
    days = [date(2015, 11, 20) + timedelta(step) for step in range(90)]
    assert dates_of(tmp_path, "|".join(f"{day:{written}}" for day in days)) == "|".join(map(str, days))


def test_day_and_month_that_cannot_be_told_apart(tmp_path):
    cells = "01/01/2020|01/02/2020|01/03/2020"
    with pytest.raises(ChoiceNeeded, match="--date-order dmy or mdy") as question:
        dates_of(tmp_path, cells)
    assert question.value.setting == "date_order"
    last = [dates_of(tmp_path, cells, date_order=order)[-10:] for order in question.value.choices]
    assert last == ["2020-03-01", "2020-01-03"]


def series_of(folder, cells, separator="\t"):
    rows = "".join(f'2020-01-{day:02}{separator}"{text}"\n' for day, text in enumerate(cells.split("|"), 1))
    return read(folder, f"Date{separator}Close\n{rows}")


@pytest.mark.parametrize(
    "cells",
    [
        "1,234.5|-2",
        "1.234,5|-2",
        "1 234,5|−2,0",
        "1\u202f234,50 €|-2,00 €",
        "1'234.50|(2.00)",
        "$1,234.50|-$2.00",
        "R$ 1.234,50|R$ -2,00",
        "1234.5 USD|-2 USD",
        "USD1234.5|-USD2.0",
        "'1234.5|'-2",
        "1.2345e3|-2E+00",
        "+1234.5%|-2%",
        "1.2345K|-2",
        "1234.50000000000000000|null|N/A|.|#N/A||--|-2",
    ],
)
def test_numbers(tmp_path, cells):
    assert series_of(tmp_path, cells).values.tolist() == [1234.5, -2]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("998|1.002|999", [998, 1002, 999]),
        ("26|26.125|27", [26, 26.125, 27]),
        ("998|1,002", [998, 1002]),
        ("0,998|1,002", [0.998, 1.002]),
        ("1.125|1.130", [1.125, 1.13]),
        ("1,23,456.5|99,999", [123456.5, 99999]),
        ("1e300|1e-300|.5", [1e300, 1e-300, 0.5]),
    ],
)
def test_the_whole_column_settles_what_a_mark_means(tmp_path, cells, values):
    assert series_of(tmp_path, cells).values.tolist() == values


def test_other_columns_settle_what_a_mark_means(tmp_path):
    series = read(tmp_path, 'Data,Último,Var%\n14.01.2020,119.380,"0,1%"\n15.01.2020,119.508,"0,2%"\n')
    assert series.values.tolist() == [119380, 119508]


@pytest.mark.parametrize(
    ("cells", "separator", "values"),
    [("1.125|1.130", ";", [1.125, 1.13]), ("1,125|1,130", ",", [1125, 1130])],
)
def test_the_separator_settles_what_a_mark_means(tmp_path, cells, separator, values):
    assert series_of(tmp_path, cells, separator).values.tolist() == values


def test_semicolons_and_the_language_together_settle_a_decimal_comma(tmp_path):
    assert read(tmp_path, "Datum;Kurs\n2020-01-14;1,125\n2020-01-15;1,130\n").values.tolist() == [1.125, 1.13]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Datum;Kurs\n2020-01-14;1.125\n2020-01-15;1.130\n", [1.125, 1125]),
        ("Date,Close\n14.01.2020,1.125\n15.01.2020,1.130\n", [1.125, 1125]),
        ("Date;Close\n2020-01-14;1,125\n2020-01-15;1,130\n", [1125, 1.125]),
        ("Date\tClose\n2020-01-14\t1,125\n2020-01-15\t1,130\n", [1125, 1.125]),
    ],
)
def test_a_mark_that_nothing_settles_is_asked_about(tmp_path, text, values):
    with pytest.raises(ChoiceNeeded, match=r"line 2, '1.125' may have decimals or thousands") as question:
        read(tmp_path, text)
    assert [read(tmp_path, text, column=choice).values[0] for choice in question.value.choices] == values


def test_hours_in_a_column_of_their_own(tmp_path):
    expected = "2020-01-14T00:00:00|2020-01-14T09:00:00|2020-01-14T23:00:00"
    assert dates_of(tmp_path, "14/1/2020\t0|14/1/2020\t9|14/1/2020\t23", "Fecha\tHora") == expected
    assert dates_of(tmp_path, "2020-01-14 12-AM|2020-01-14 09-AM|2020-01-14 11-PM") == expected


def test_quarters_in_a_column_of_their_own(tmp_path):
    assert dates_of(tmp_path, "1995\tQ3|1995\tQ4|1996\tQ1", "Year\tQuarter") == "1995-07-01|1995-10-01|1996-01-01"
