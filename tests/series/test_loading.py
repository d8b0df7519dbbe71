"""Several series at once: from columns, files, frames and the sample."""

import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from djia_tui.analysis.description import describe
from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.choices import SeriesChoice
from djia_tui.series.loading import as_dataset, load, readings
from djia_tui.series.readers.containers.text import TextTable
from djia_tui.series.series import Origin, Series
from djia_tui.settings import Settings
from tests.series.test_reading import PLAIN, SEVERAL, assert_usual, read, table
from tests.series.test_reading_formats import pipe

WIDE = pd.DataFrame(
    (100 + np.random.default_rng(0).normal(size=(400, 60)).cumsum(axis=0)).round(4),
    pd.bdate_range("2020-01-06", periods=400, name="Date"),
    pd.Index([f"T{number}" for number in range(59)] + ["B, Inc"], name="Ticker"),
)
WIDE.iloc[:200, 9] = WIDE.iloc[201:, 9] = WIDE.iloc[:350, 0] = WIDE.iloc[100:, 7] = np.nan
LONG = WIDE.stack().dropna().rename("Close")
BY_FIELD = pd.concat({"Close": WIDE, "Open": 2 * WIDE}, axis="columns", names=["Price"])


def assert_wide(panel):
    assert sorted(panel.names) == sorted(WIDE)
    for member in panel.members:
        expected = WIDE[member.name].dropna()
        assert np.array_equal(member.dates, expected.index) and np.array_equal(member.values, expected)


@pytest.mark.parametrize("frame", [WIDE, LONG.reset_index(), LONG.swaplevel().sort_index().to_frame(), BY_FIELD])
def test_all_of_a_table_is_read_in_one_pass(frame, monkeypatch):
    passes, columns = [], TextTable.columns
    monkeypatch.setattr(TextTable, "columns", lambda *arguments: passes.append(1) or columns(*arguments))
    pipe(monkeypatch, frame.to_csv().encode())
    assert_wide(load("-", column="all"))
    assert len(passes) == 1
    assert load("-", column="T3").name == "T3"  # the pipe is empty by now
    assert_wide(as_dataset(frame))


@pytest.mark.parametrize("name", SEVERAL)
def test_a_panel_and_each_member_reopen_from_their_origins(tmp_path, name):
    text, choices = SEVERAL[name]
    panel = read(tmp_path, text, column="all")
    assert len(set(panel.names)) == len(choices)
    for data in (panel, *panel.members, read(tmp_path, text, column=choices[::-1])):
        assert load(**json.loads(json.dumps(asdict(data.origin)))).fingerprint == data.fingerprint


def test_a_list_keeps_its_order_and_a_name_may_hold_a_comma(tmp_path):
    text = WIDE.iloc[:, -3:].to_csv()
    assert read(tmp_path, text, column="t58, T57").names == ("T58", "T57")
    assert read(tmp_path, text, column=["B, Inc", "T57"]).names == ("B, Inc", "T57")
    assert read(tmp_path, text, column="B, Inc").name == read(tmp_path, text, column=["B, Inc"]).name == "B, Inc"
    with pytest.raises(SeriesChoice, match="called 'T1'"):
        read(tmp_path, text, column="T57,T1")


def test_all_of_one_series_is_that_series_and_capitals_are_a_ticker(tmp_path):
    assert_usual(read(tmp_path, table("Date,Open,Close\n", "{d},1,{c}"), column="all"))
    text = table("Date,ALL,B\n", "{d},{c},5")
    assert_usual(read(tmp_path, text, column="ALL"))
    assert read(tmp_path, text, column="all").names == ("ALL", "B")


def test_the_decimal_mark_is_asked_once_for_all(tmp_path):
    text = "Date\tA\tB\n2020-01-14\t1,125\t2,125\n2020-01-15\t1,130\t2,130\n"
    with pytest.raises(ChoiceNeeded) as question:
        read(tmp_path, text, column="all")
    assert not isinstance(question.value, SeriesChoice)
    panels = [read(tmp_path, text, column=choice) for choice in question.value.choices]
    assert [panel.members[1].values[0] for panel in panels] == [2125, 2.125]


def test_a_bad_column_costs_only_itself_unless_it_was_named(tmp_path):
    text = table("Date,A,B,C\n", "{d},{c},{c},5").replace("999.5,5", "9x,5")
    panel = read(tmp_path, text, column="all")
    assert panel.names == ("A", "C") and "unreadable: B." in panel.notes[0] and "line 4" in panel.notes[0]
    assert [isinstance(reading.outcome, Series) for reading in readings(panel.origin)] == [True, False, True]
    with pytest.raises(InputError, match="line 4"):
        read(tmp_path, text, column="A,B,C")


def test_series_of_one_name_are_told_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in ("a/x.csv", "b/x.csv", "b/y.csv"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(table("Date,Gold,Volume\n", "{d},{c},5"))
    assert load(["a/x.csv", "b/y.csv"]).names == ("x", "y")
    panel = as_dataset(["a/x.csv", tmp_path / "b/x.csv"])
    assert panel.names == ("a/x", "b/x")
    assert read(tmp_path, table("Date,Open,Close\n", "{d},1,{c}"), column="Open,Close").names == ("Open", "Close")
    monkeypatch.chdir("/")
    assert load(**asdict(panel.origin)).fingerprint == panel.fingerprint


def test_a_missing_file_among_several_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text(WIDE.iloc[:, :3].to_csv())
    with pytest.raises(InputError, match=r"b\.csv: There is no such file"):
        load([tmp_path / "a.csv", tmp_path / "b.csv"], column="all")


def test_the_sample():
    panel = load(sample="currencies")
    assert (len(panel.names), str(panel.dates[0]), panel.members[0].values[0]) == (17, "1999-01-04", 1.1789)
    assert load(**asdict(panel.members[1].origin)).name == "JPY"
    assert load(sample="currencies", column="usd,HKD").names == ("USD", "HKD")
    code = "import sys, djia_tui as dj; dj.load(sample='currencies'); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"]


def test_the_bundled_data_is_prices():
    assert load(kind="prices").origin == Origin()
    with pytest.raises(InputError, match="--kind"):
        load(kind="returns")


def test_a_description_lists_the_members(tmp_path):
    described = describe(read(tmp_path, WIDE.iloc[:, :3].to_csv(), column="all"), Settings())
    assert [(member["name"], member["rows"]) for member in described["members"]] == [
        ("T0", 50),
        ("T1", 400),
        ("T2", 400),
    ]
    assert described["reading"]["kind"].startswith("prices, as") and described["calendar"] == "shared"
    assert describe(read(tmp_path, PLAIN), Settings())["kind"] == "prices"
