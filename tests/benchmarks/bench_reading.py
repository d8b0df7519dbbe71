"""Reading large files, against pandas with the right options given by hand."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from djia_tui.series.loading import load
from tests.benchmarks.harness import Row, timed

ROWS, SERIES = 1_000_000, 500


def minute_bars():
    random = np.random.default_rng(0)
    close = (5000 * np.exp(np.cumsum(random.normal(0, 2e-4, ROWS)))).round(2)
    times = pd.date_range("2020-01-01", periods=ROWS, freq="min", unit="s")
    volume = random.integers(0, 100_000, ROWS)
    return pd.DataFrame({"Date": times, "Open": close, "High": close, "Low": close, "Close": close, "Volume": volume})


def closes(days):
    moves = np.random.default_rng(0).normal(0, 0.01, (days, SERIES))
    dates = pd.bdate_range("2000-01-03", periods=days, name="Date")
    names = pd.Index([f"S{number:03}" for number in range(SERIES)], name="Ticker")
    return pd.DataFrame((100 * np.exp(moves.cumsum(axis=0))).round(2), dates, names)


def dated(path, date_format="ISO8601", **options):
    table = pd.read_csv(path, parse_dates=["Date"], date_format=date_format, **options)
    return table.set_index("Date")


def close(path, **options):
    return dated(path, usecols=["Date", "Close"], **options)


def minutes():
    return minute_bars().to_csv(index=False), close


def ticks():
    waits = np.random.default_rng(0).integers(1, 900, ROWS).cumsum().astype("m8[ms]")
    trades = minute_bars()[["Date", "Close", "Volume"]].assign(Date=np.datetime64("2024-01-02T09:30") + waits)
    return trades.to_csv(index=False), close


def continental():
    bars, written = minute_bars(), "%d.%m.%Y %H:%M"
    bars = bars.assign(Date=bars["Date"].dt.strftime(written), Close=bars["Close"].map("{:,.2f}".format))
    text = bars.assign(Date=bars["Date"].str.replace(".", "_")).to_csv(index=False, sep=";")
    options = {"date_format": written, "sep": ";", "decimal": ",", "thousands": "."}
    return text.translate(str.maketrans(",._", ".,.")), partial(close, **options)


def wide(days):
    return closes(days).to_csv(), dated


def long():
    text = closes(ROWS // SERIES).stack().rename("Close").to_csv()
    return text, lambda path: dated(path).pivot(columns="Ticker", values="Close")


def rows(full):
    files = {
        ("read 1M rows", "minute bars"): minutes,
        ("read 500 series", "wide, 1,250 days"): partial(wide, 1250),
        ("read 500 series", "long, 2,000 days"): long,
    }
    if full:
        files |= {
            ("read 1M rows", "ticks"): ticks,
            ("read 1M rows", "day first, 1.234,5"): continental,
            ("read 500 series", "wide, 6,000 days"): partial(wide, 6000),
        }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "prices.csv")
        for (name, case), write in files.items():
            text, read_by_hand = write()
            path.write_bytes(text.encode())
            ours, data = timed(partial(load, path, None if name == "read 1M rows" else "all"), repeats=2)
            peer, table = timed(partial(read_by_hand, path), repeats=2)
            values = np.column_stack([member.values for member in data.members])
            same = np.array_equal(data.dates, table.index) and np.array_equal(values, table)
            yield Row(name, ours, peer, "read_csv", 0.5, equal_quality=same, case=case)
