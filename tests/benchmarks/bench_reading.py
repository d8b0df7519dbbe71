"""Reading a million rows, against pandas.read_csv with the right options given by hand."""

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
    dates = pd.date_range("2020-01-01", periods=ROWS, freq="min", unit="s")
    volume = random.integers(0, 100_000, ROWS)
    return pd.DataFrame({"Date": dates, "Open": close, "High": close, "Low": close, "Close": close, "Volume": volume})


def dated(path, date_format, **options):
    return pd.read_csv(path, usecols=["Date", "Close"], parse_dates=["Date"], date_format=date_format, **options)


def iso(bars):
    return bars.to_csv(index=False), lambda path: dated(path, "ISO8601")


def epoch(bars):
    def peer(path):
        table = pd.read_csv(path, usecols=["Date", "Close"])
        return table.assign(Date=pd.to_datetime(table["Date"], unit="ms"))

    return bars.assign(Date=bars["Date"].astype("int64") * 1000).to_csv(index=False), peer


def continental(bars):
    written = "%d.%m.%Y %H:%M"
    bars = bars.assign(Date=bars["Date"].dt.strftime(written), Close=bars["Close"].map("{:,.2f}".format))
    text = bars.assign(Date=bars["Date"].str.replace(".", "_")).to_csv(index=False, sep=";")
    return text.translate(str.maketrans(",._", ".,.")), lambda path: dated(
        path, written, sep=";", decimal=",", thousands="."
    )


def thousands(bars):
    text = bars.assign(Close=bars["Close"].map("{:,.2f}".format)).to_csv(index=False)
    return text, lambda path: dated(path, "ISO8601", thousands=",")


def offsets(bars):
    text = bars.assign(Date=bars["Date"].astype(str) + "+09:00").to_csv(index=False)

    def peer(path):
        table = dated(path, "ISO8601")
        return table.assign(Date=table["Date"].dt.tz_localize(None))

    return text, peer


def titled(bars):
    text = f"Minute bars\n\n{bars.assign(Symbol='ABC').to_csv(index=False)}\nEnd of report\n".replace("\n", "\r\n")
    return text, lambda path: dated(path, "ISO8601", skiprows=2, nrows=ROWS)


KINDS = {
    "ISO dates": iso,
    "epoch times": epoch,
    "day first, 1.234,5": continental,
    "quoted thousands": thousands,
    "UTC offsets": offsets,
    "title, ticker, footer": titled,
}


def rows(full):
    bars = minute_bars()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bars.csv")
        for name, write in list(KINDS.items())[: None if full else 3]:
            text, read_by_hand = write(bars)
            path.write_bytes(text.encode())
            ours, series = timed(lambda: load(path), repeats=5)
            peer, table = timed(lambda read=read_by_hand: read(path), repeats=5)
            same = np.array_equal(series.dates, table["Date"]) and np.allclose(series.values, table["Close"], 1e-15, 0)
            yield Row(f"read 1M rows: {name}", ours, peer, "read_csv, two columns", 0.5, equal_quality=same)
