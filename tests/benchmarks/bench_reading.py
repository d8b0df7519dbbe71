"""Reading a file of a million rows, against pandas with the right options given by hand."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from djia_tui.series.loading import load
from tests.benchmarks.harness import Row, timed

ROWS = 1_000_000


def minute_bars():
    random = np.random.default_rng(0)
    close = (5000 * np.exp(np.cumsum(random.normal(0, 2e-4, ROWS)))).round(2)
    times = pd.date_range("2020-01-01", periods=ROWS, freq="min", unit="s")
    volume = random.integers(0, 100_000, ROWS)
    return pd.DataFrame({"Date": times, "Open": close, "High": close, "Low": close, "Close": close, "Volume": volume})


def dated(path, date_format, **options):
    return pd.read_csv(path, usecols=["Date", "Close"], parse_dates=["Date"], date_format=date_format, **options)


def iso(bars):
    return bars.to_csv(index=False), lambda path: dated(path, "ISO8601")


def continental(bars):
    written = "%d.%m.%Y %H:%M"
    bars = bars.assign(Date=bars["Date"].dt.strftime(written), Close=bars["Close"].map("{:,.2f}".format))
    text = bars.assign(Date=bars["Date"].str.replace(".", "_")).to_csv(index=False, sep=";")
    return text.translate(str.maketrans(",._", ".,.")), lambda path: dated(
        path, written, sep=";", decimal=",", thousands="."
    )


def rows(full):
    bars, kinds = minute_bars(), {"ISO dates": iso} | ({"day first, 1.234,5": continental} if full else {})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bars.csv")
        for name, write in kinds.items():
            text, read_by_hand = write(bars)
            path.write_bytes(text.encode())
            ours, series = timed(lambda: load(path), repeats=2)
            peer, table = timed(lambda read=read_by_hand: read(path), repeats=2)
            same = np.array_equal(series.dates, table["Date"]) and np.array_equal(series.values, table["Close"])
            yield Row("read 1M rows", ours, peer, "read_csv, two columns", None, equal_quality=same, case=name)
