"""What is refused, and where the message says the fault is."""

from datetime import date, datetime, timedelta

import pytest

from djia_tui.errors import InputError
from djia_tui.text import printable
from tests.series.test_reading import PLAIN, read, table

BAD_ROWS = {
    "a field too many": ("{d},1,000.5,1001.5,70000,x", "6 fields where 5"),
    "a field too few": ("{d},1001.5,70000,x", "4 fields where 5"),
    "cut off": ("{d},1000.5", "2 fields where 5"),
    "pushed right": (",{d},1000.5,1001.5,70000", "out of its column"),
    "a word": ("{d},1000.5,about 1001,70000,x", "'about 1001' is not a number"),
    "infinity": ("{d},1000.5,inf,70000,x", "'inf' is not a number"),
    "overflow": ("{d},1000.5,1e999,70000,x", "too large"),
    "the other decimal mark": ('{d},1000.5,"1001,5",70000,x', "decimal point"),
    "another unit": ("{d},1000.5,10.5%,70000,x", "unit"),
    "no such day": ("2019-02-30,1000.5,1001.5,70000,x", "'2019-02-30' is no date"),
    "no such time": ("{d} 25:00,1000.5,1001.5,70000,x", "time of day"),
    "another date format": ("01/02/2019,1000.5,1001.5,70000,x", "one way"),
    "a year alone": ("2019,1000.5,1001.5,70000,x", "not a date"),
    "a damaged date": ("2019-0x-03,1000.5,1001.5,70000,x", "not a date"),
    "a second value": ("2015-01-02,1000.5,7.5,70000,x", "2015-01-02 has two values"),
}


def long_file(bad, position, ending="\n", note="x"):
    """A titled file with a blank line in it, and the number of the line on which `bad` stands."""
    days = [date(2015, 1, 1) + timedelta(step) for step in range(1200)]
    rows = [f"{day},1000.5,1001.5,70000,{note}" for day in days]
    rows[position] = bad.format(d=days[position])
    rows[100] += "\n"
    above = "\n".join(["Title", "", "Date,Open,Close,Volume,Note", *rows[:position]]) + "\n"
    return (above + "\n".join(rows[position:]) + "\n").replace("\n", ending), above.count("\n") + 1


@pytest.mark.parametrize("position", [0, 2, 777, 1199])
@pytest.mark.parametrize("name", BAD_ROWS)
def test_a_bad_row_is_refused_with_its_line(tmp_path, name, position):
    bad, cause = BAD_ROWS[name]
    text, line = long_file(bad, position)
    with pytest.raises(InputError, match=rf"line {line}\b") as refusal:
        read(tmp_path, text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("note", ["x", '"a, b"', '"a\nb"', '5" wide'])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["a field too many", "a word"])
def test_lines_are_counted_as_an_editor_counts_them(tmp_path, name, ending, note):
    text, line = long_file(BAD_ROWS[name][0], 777, ending, note)
    with pytest.raises(InputError, match=rf"line {line}\b"):
        read(tmp_path, text)


@pytest.mark.parametrize("bad", ["2020-02-30 10:00", "0202-01-01 10:00", "2020-01-01 25:00", "2020", "null", "today"])
def test_a_bad_time_among_many_is_refused_with_its_line(tmp_path, bad):
    times = [datetime(2020, 1, 1) + timedelta(minutes=row) for row in range(3000)]
    rows = [f"{time:%Y-%m-%d %H:%M},1.5" for time in times]
    assert read(tmp_path, "\n".join(["Time,Close", *rows])).dates.tolist() == times
    for position in (1500, 1501):  # where the file is halved
        with pytest.raises(InputError, match=rf"line {position + 2}\b"):
            read(tmp_path, "\n".join(["Time,Close", *rows[:position], f"{bad},1.5", *rows[position + 1 :]]))


@pytest.mark.parametrize("position", [5, 777])
def test_an_open_quotation_mark_swallows_no_rows(tmp_path, position):
    text, line = long_file('{d},1000.5,1001.5,70000,"x', position)
    for damaged in (text, text[:-200] + text[-200:].replace(",x", ',x"', 1)):
        with pytest.raises(InputError, match=rf"line {line}, a quotation mark"):
            read(tmp_path, damaged)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("Date,Close\n", "No table"),
        ("<html><body>Too many requests</body></html>", "web page"),
        ('{"prices": [[1577923200000, 1.5]]}', "JSON"),
        ("[\n[1577923200000, 1.5],\n[1578009600000, 1.6]]", "JSON"),
        ("Week,Close\n2024-W05,1.5\n2024-W06,1.6\n2024-W07,1.7\n", "'2024-W05' is neither a number nor a date"),
        ("Close\n1.5\n1.6\n1.x\n1.7\n", "line 4, '1.x' is not a number"),
        ("Open,Close\n1001.5,1002.25\n1002.5,1003.75\n", "No table"),
        (table("Date,Open,Close\n", "{d},{c},"), "every one is blank"),
        (table("Date,Price,Volume\n", "{d},{c} lei,7"), "line 2, '1002.25 lei' is not a number"),
        (table("Date,Gold,Volume\n", "{d},{c} oz,7"), "line 2, '1002.25 oz' is not a number"),
        (table("Date,Close\n", "{d},1,002"), "line 2, there are 3 fields"),
        (table("Date,Close,\n", "{d},{c},") + "2020-01-15,1,2.5\n", "line 5, '2.5' is under no heading"),
        (PLAIN.replace("2020-01-03", ""), "line 3, '' is not a date"),
        (PLAIN.replace("1002.25", "$1002.25").replace("999.5", "€999.5"), "line 4, '€999.5' has a unit"),
        ("Date,Close\n13/01/2020,1\n14/01/2020,2\n01/15/2020,3\n", "line 4, '01/15/2020' is no date"),
        ("Date,Close\n01/02/2020,1\n01/03/2020,2\n13-01-2020,3\n", "line 4, '13-01-2020' is not a date like"),
        ("Year,Quarter,Value\n2000,Q1,1\n200020212000,Q3,2\n2000,Q4,3\n", "line 3"),
        ("Date,Close\nJan 02,1\nJan 03,2\nJan 04,3\n", "without a year"),
        ("time,close\n1577923200000,1\n1578009600000,2\n15780960000000,3\n", "line 4"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
        (PLAIN.encode("utf-16-le"), "not UTF-8"),
        ((PLAIN + "Börse\n").encode("cp1252"), "line 5, it is not UTF-8"),
        (bytes(range(256)), "not UTF-8"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"prices\.csv: .*{message.replace('$', '[$]')}"):
        read(tmp_path, text)


def test_a_wrong_date_order_is_the_setting_at_fault(tmp_path):
    with pytest.raises(InputError, match="line 3") as refusal:
        read(tmp_path, "Date,Close\n12/01/2020,1\n13/01/2020,2\n", date_order="mdy")
    assert refusal.value.setting == "date_order"


def test_printable():
    assert printable("a\x1b[31m\u202eb\nc\x9b\udcff é\u00a0日") == "a[31mb c é 日"


def test_control_characters_never_survive(tmp_path):
    folder = tmp_path / "a\x1b]0;x\x07\n"
    folder.mkdir()
    wide = table('Date,"A\x1b[2J\n\u202eB",C\n', "{d},{c},1")
    with pytest.raises(InputError) as question:
        read(folder, wide)
    series = read(folder, wide, column=question.value.choices[0])
    with pytest.raises(InputError) as refusal:
        read(folder, PLAIN.replace("999.5", "\x1b[5m"))
    shown = [str(question.value), *question.value.choices, str(refusal.value), series.name, *series.facts.values()]
    assert all(text.isprintable() for text in shown)
    assert series.name == "A[2J B"
