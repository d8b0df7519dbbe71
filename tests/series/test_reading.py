"""Tables as vendors and spreadsheets lay them out. Every sample holds the same three closes."""

import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.loading import load
from djia_tui.series.series import Origin

DAYS = ["2020-01-02", "2020-01-03", "2020-01-14"]
CLOSES = [1002.25, 1003.75, 999.5]


def table(top, pattern, bottom=""):
    """`pattern` for each day, with {d} its date and {c} its close."""
    return (
        top + "".join(pattern.format(d=day, c=close) + "\n" for day, close in zip(DAYS, CLOSES, strict=True)) + bottom
    )


def read(folder, text, **settings):
    path = folder / "prices.csv"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return load(path, **settings)


def assert_usual(series):
    assert series.dates.astype(str).tolist() == DAYS
    assert series.values.tolist() == CLOSES


PLAIN = table("Date,Close\n", "{d},{c}")
BARS = [(1001, 1004, 1000), (1002.5, 1005, 1001), (1003.5, 1004, 998)]
HEADERLESS = [
    f"{day},{o},{h},{low},{close},{70 * o % 97}" for day, (o, h, low), close in zip(DAYS, BARS, CLOSES, strict=True)
]
LAYOUTS = {
    "plain": PLAIN,
    "byte-order mark and returns": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "bare returns": PLAIN.replace("\n", "\r"),
    "doubled returns": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN.rstrip(),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "aligned with spaces": table("Title: an index\n\nDATE         VALUE\n", "  {d}     {c}"),
    "padded": table("Date , Close \n", ' "{d}" , "{c}" '),
    "separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "whole lines quoted": table('"Date,Close"\n', '"{d},""{c}"""'),
    "titles": "Report, daily\nStart Date,2020-01-02\nRows,3\n2020-02-01\n\n" + PLAIN,
    "metadata like a header": "Price type,Close\nPeriod,Daily\n" + table("Date,Open,Close\n", "{d},1,{c}"),
    "rows below the header": table("Date,Close\n,USD\nDecimals,2\n", "{d},{c}"),
    "groups above the header": table(",Prices,,Trading\nDate,Open,Close,Volume\n", "{d},1,{c},7"),
    "footer": PLAIN + "\nTotal,3005.5\n52-week high,1003.75\nSource: an exchange, 2020\n,,\n",
    "comment among the rows": PLAIN.replace("2020-01-14", "# closed for a week\n\n2020-01-14"),
    "files joined end to end": PLAIN.replace("2020-01-14", "Date,Close\n2020-01-14"),
    "trailing separators": table("Date,Close\n", "{d},{c},"),
    "last fields left off": "Date,Close,Volume\n2020-01-02,1002.25\n2020-01-03,1003.75,70000\n2020-01-14,999.5\n",
    "line break in a cell": table("Date,Note,Close\n", '{d},"two\nlines",{c}'),
    "inch mark in a cell": table("Date,Note,Close\n", '{d},5" disk,{c}'),
    "dates last": table("Close,Open,Date\n", "{c},1,{d}"),
    "row numbers": ",Date,DJIA\n0,2020-01-02,1002.25\n1,2020-01-03,1003.75\n2,2020-01-14,999.5\n",
    "no heading for row names": table('"X.Open","X.Close"\n', '"{d}",1,{c}'),
    "second date column": table("Issued,Date,Expiry,Close\n", "2019-05-01,{d},2020-06-25,{c}"),
    "no header": table("", "{d},{c}"),
    "headerless bars": "\n".join(HEADERLESS),
    "headerless bars, newest first": "\n".join(HEADERLESS[::-1]),
    "dates across the top": f"Source,An office\n\nCountry,Code,{','.join(DAYS)}\nChad,TD,1002.25,1003.75,999.5\n",
    "year, month and day": "Year,Month,Day,Level\n2020,1,2,1002.25\n2020,1,3,1003.75\n2020,1,14,999.5\n",
    "adjusted close": table("date,close,adjOpen,adjClose,adjVolume\n", "{d},1,2,{c},3"),
    "empty adjusted close": table("Date,Close,Adj Close\n", "{d},{c},"),
    "previous close and last": table("Symbol,Date,Prev Close,Last Price,Close Price\n", "AB,{d},1,2,{c}"),
    "last price": table("Dates,PX_OPEN,PX_LAST,PX_VOLUME\n", "{d},1,{c},2"),
    "close time": table("Open time,Open,Close,Close time\n", "{d},1,{c},{d} 23:59:59.999"),
    "German": table("Datum;Eröffnung;Schlusskurs;Volumen\n", "{d};1;{c};2"),
    "French": table("date\touv\thaut\tclot\tvol\tdevise\t\n", "{d}\t1\t2\t{c}\t3\tEUR\t"),
    "Japanese": table("日付,始値,終値\n", "{d},1,{c}"),
    "a series and its volume": table("Date,DJIA,Volume\n", "{d},{c},5"),
    "footnotes in the headings": table(
        "Date\tClose Close price adjusted for splits.\tAdj Close Adjusted close price adjusted for splits, dividends "
        "and other distributions.\n",
        "{d}\t1\t{c}",
    ),
    "adjusted, in German": table("Datum;Schlusskurs;Bereinigter Schlusskurs\n", "{d};1;{c}"),
    "adjusted, in French": table("Date;Clôture*;Clôture ajustée**\n", "{d};1;{c}"),
    "adjusted, run together": table("date,close,closeadj,closeunadj\n", "{d},1,{c},2"),
    "adjustments that are no prices": table("date,close,adjusted,adjustment,adj_factor\n", "{d},{c},True,1,2"),
    "columns worked out from the close": table("Date,Price,Close Return,Adj Return,Log Close\n", "{d},{c},1,2,3"),
    "yesterday's close": table("Date,Last,Close Yesterday\n", "{d},{c},1"),
    "adjusted for inflation": table("Date,Price,Inflation Adjusted Price\n", "{d},{c},1"),
    "a fund": table("Scheme Code;Net Asset Value;Sale Price;Date\n", "1234;{c};1;{d}"),
    "statistical codes": table("FREQ,TIME_PERIOD,OBS_VALUE,DECIMALS\n", "D,{d},{c},4"),
    "one ticker in every heading": table("Index,AB.Open,AB.Close,AB.Adjusted,signal\n", "{d},1,2,{c},3"),
    "numbered headings": table("date,1. open,4. close,5. adjusted close\n", "{d},1,2,{c}"),
    "row numbers under a row's heading": "Price,Date,Close\nTicker,,AB\n"
    + "".join(f"{row},{DAYS[row]},{CLOSES[row]}\n" for row in range(3)),
    "a year in the footer": PLAIN + "\n(c) 2021,\n",
    "remark set apart among the rows": PLAIN.replace("2020-01-14", "\nMarket shut,holidays\n2020-01-14"),
    "line break in the middle of the file": PLAIN.replace("Close", "Close,Note").replace(
        "1003.75", '1003.75,"' + "word\n" * 40 + '"'
    ),
    "tabs, with commas in dates and numbers": "Date\tOpen\tClose\nJan 2, 2020\t1,001.5\t1,002.25\n"
    "Jan 3, 2020\t1,001.5\t1,003.75\nJan 14, 2020\t1,001.5\t999.5\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(tmp_path, name):
    assert_usual(read(tmp_path, LAYOUTS[name]))


SEVERAL = {
    "wide": (table("Date,AAA,LOW\n", "{d},{c},5"), ["AAA", "LOW"]),
    "numbers as tickers": (table("Date,7203,6758\n", "{d},{c},5"), ["7203", "6758"]),
    "one name has price in it": (table("Date,Gold Price,Silver\n", "{d},{c},5"), ["Gold Price", "Silver"]),
    "tickers in the headings": (table("Date,Close_A,Close_B,Open_A\n", "{d},{c},5,1"), ["Close_A", "Close_B"]),
    "only one is adjusted": (table("Date,A Adj Close,A Close,B Close\n", "{d},{c},1,5"), ["A Adj Close", "B Close"]),
    "a close and a price": (table("Date,SPX Close,Gold Price\n", "{d},{c},5"), ["SPX Close", "Gold Price"]),
    "a fund's two prices": (table("Date,NAV,Market Price\n", "{d},{c},5"), ["NAV", "Market Price"]),
    "long with names first": (table("Name,Symbol,Date,Close\n", "Gold,AU,{d},{c}\nTin,SN,{d},5"), ["AU", "SN"]),
    "long with row ids": (table("RowId,Date,Id,Close\n", "{c}_1,{d},11,{c}\n{c}_2,{d},22,5"), ["11", "22"]),
    "a name like part of a date": (table("Date,Gold,10 Yr\n", "{d},{c},5.00"), ["Gold", "10 Yr"]),
    "seasonally adjusted": (table("Date,Seasonally adjusted,Raw\n", "{d},{c},5"), ["Seasonally adjusted", "Raw"]),
    "bid and ask": (table("Date,Bid,Ask\n", "{d},{c},5"), ["Bid", "Ask"]),
    "no header": (table("", "{d},{c},5"), ["column 2", "column 3"]),
    "same heading twice": (table("Date,Close,Close\n", "{d},{c},5"), ["column 2", "column 3"]),
    "tickers below": (table("Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n", "{d},{c},5,1,2"), ["A", "B"]),
    "tickers above, merged": (
        table(",A US,,B US,\nDates,PX_OPEN,PX_LAST,PX_OPEN,PX_LAST\n", "{d},1,{c},2,5"),
        ["A US", "B US"],
    ),
    "blocks side by side": (table("A,,,B,\nDate,Last,,Date,Last\n", "{d},{c},,{d},5"), ["A", "B"]),
    "long": (table("Date,Ticker,Open,Close\n", "{d},A,1,{c}\n{d},B,1,5"), ["A", "B"]),
    "long under any heading": (table("Date,Metal,USD\n", "{d},gold,{c}\n{d},tin,5"), ["gold", "tin"]),
    "long with codes": (table("PERMNO,date,PRC\n", "10107,{d},{c}\n14593,{d},5"), ["10107", "14593"]),
    "long with a ticker like a heading": (
        table("Date,Ticker,Low,Close\n", "{d},LOW,1,{c}\n{d},B,1,5"),
        ["Close: LOW", "B"],
    ),
    "long and wide": (table("Date,Ticker,X,Y\n", "{d},A,{c},1\n{d},B,5,2"), ["X: A", "X: B", "Y: A", "Y: B"]),
    "long twice over": (
        table("Date,Ticker,Side,Value\n", "{d},A,bid,{c}\n{d},A,ask,5\n{d},B,bid,5"),
        ["A bid", "A ask", "B bid"],
    ),
    "on its side": ("Country Name," + ",".join(DAYS) + "\nChad,1002.25,1003.75,999.5\nPeru,5,5,5\n", ["Chad", "Peru"]),
}


@pytest.mark.parametrize("name", SEVERAL)
def test_several_series_are_offered_and_each_choice_works(tmp_path, name):
    text, choices = SEVERAL[name]
    with pytest.raises(ChoiceNeeded, match="--column") as question:
        read(tmp_path, text)
    assert (question.value.setting, list(question.value.choices)) == ("column", choices)
    assert all(choice in str(question.value) for choice in choices)
    assert_usual(read(tmp_path, text, column=choices[0]))
    assert read(tmp_path, text, column=choices[1]).values.tolist() == [5, 5, 5]


def test_a_block_has_its_own_dates(tmp_path):
    text = "Date,A,Date,B\n2020-01-02,1,2021-05-03,4\n2020-01-03,2,2021-05-04,5\n2020-01-06,3,,\n"
    assert read(tmp_path, text, column="b").dates.astype(str).tolist() == ["2021-05-03", "2021-05-04"]


def test_a_field_of_several_tickers_asks_which(tmp_path):
    text = SEVERAL["tickers below"][0]
    with pytest.raises(ChoiceNeeded) as question:
        read(tmp_path, text, column="Open")
    assert [read(tmp_path, text, column=choice).values[0] for choice in question.value.choices] == [1, 2]


def test_an_unknown_column_lists_those_there_are(tmp_path):
    with pytest.raises(ChoiceNeeded, match=r"no column or series called 'Shut'.*Open, Close"):
        read(tmp_path, table("Date,Open,Close\n", "{d},1,{c}"), column="Shut")


@pytest.mark.parametrize(
    ("text", "column", "name"),
    [
        (PLAIN, None, "prices"),
        (LAYOUTS["a series and its volume"], None, "DJIA"),
        (LAYOUTS["previous close and last"], None, "AB"),
        (SEVERAL["long"][0], "a", "A"),
        (table("Date,Close_^DJI,Close_BTC-USD\n", "{d},{c},5"), "BTC-USD", "BTC-USD"),
        (SEVERAL["tickers in the headings"][0], "b", "B"),
        (SEVERAL["tickers above, merged"][0], "B US", "B US"),
    ],
)
def test_names(tmp_path, text, column, name):
    assert read(tmp_path, text, column=column).name == name


def test_facts_say_what_was_chosen_and_skipped(tmp_path):
    text = "Title\nDatum;Schluss\n14.01.2020;999,5\n13.01.2020;-\n03.01.2020;1.003,75\n03.01.2020;1.003,75\nEnde\n"
    assert read(tmp_path, text).facts == {
        "separator": "semicolon",
        "header": "line 2",
        "skipped": "2 without data: lines 1, 7",
        "date column": "Datum",
        "dates": "day-month-year, like '14.01.2020'",
        "value column": "Schluss, the close",
        "numbers": "decimal comma",
        "blank values": "1 skipped",
        "order": "newest first",
        "repeated rows": "1 dropped",
        "kind": "prices, by the heading",
    }


@pytest.mark.parametrize("heading", [",Mkt", ",Other"])
def test_a_second_table_is_left_unread_and_noted(tmp_path, heading):
    series = read(
        tmp_path, f"About\n\n,Mkt\n192607,2.9\n192608,2.6\n192609,0.3\n\n Annual\n{heading}\n1927,29.4\n1928,35.3\n"
    )
    assert series.dates.astype(str).tolist() == ["1926-07-01", "1926-08-01", "1926-09-01"]
    assert series.notes == ("Another table starts at line 9, and was not read.",)


def test_the_origin_reads_it_again_from_anywhere(tmp_path, monkeypatch):
    (tmp_path / "both.csv").write_text(SEVERAL["wide"][0])
    monkeypatch.chdir(tmp_path)
    origin = load("both.csv", "aaa", "ymd").origin
    monkeypatch.chdir("/")
    assert origin == Origin(str(tmp_path / "both.csv"), "aaa", "ymd")
    assert_usual(load(**asdict(origin)))


def test_the_bundled_series_needs_no_pandas():
    code = "import sys; from djia_tui.series.loading import load; print(load().name, 'pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["DJIA", "False"]


@pytest.mark.parametrize(
    "settings", [{"column": "A"}, {"date_order": "dmy"}, {"path": "a", "ticker": "B"}, {"path": "a", "date_order": "x"}]
)
def test_settings_that_do_not_go_together(settings):
    with pytest.raises(InputError) as refusal:
        load(**settings)
    assert refusal.value.setting in settings


def test_a_series_cannot_be_changed_by_accident(tmp_path):
    series = read(tmp_path, PLAIN)
    assert (series.dates.dtype, series.values.dtype) == (np.dtype("M8[D]"), float)
    assert not series.dates.flags.writeable and not series.values.flags.writeable
