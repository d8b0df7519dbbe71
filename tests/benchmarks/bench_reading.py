"""Reading files, dates and numbers, against pandas with the right options given by hand."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from djia_tui.series.loading import load
from djia_tui.series.readers import dates, numbers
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


def one_series(bars, full):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bars.csv")
        for name, write in list(KINDS.items())[: None if full else 3]:
            text, read_by_hand = write(bars)
            path.write_bytes(text.encode())
            ours, series = timed(lambda: load(path), repeats=3)
            peer, table = timed(lambda read=read_by_hand: read(path), repeats=3)
            same = np.array_equal(series.dates, table["Date"]) and np.allclose(series.values, table["Close"], 1e-15, 0)
            yield Row("read 1M rows", ours, peer, "read_csv, two columns", 0.5, equal_quality=same, case=name)


def many_series(full):
    """500 series of 6,000 days, a fifth of which start late."""
    closes = 100 * np.exp(np.cumsum(np.random.default_rng(0).normal(0, 0.02, (6000, 500)), axis=0))
    days = pd.bdate_range("2000-01-03", periods=6000).strftime("%Y-%m-%d").rename("Date")
    wide = pd.DataFrame(closes, days, pd.Index([f"T{number:03}" for number in range(500)], name="Ticker"))
    for number in range(0, 500, 5):
        wide.iloc[: 5 * number, number] = np.nan
    long = wide.round(4).stack().dropna().rename("Close")
    tables = {"wide": wide.round(4), "long, by date": long}
    if full:
        tables |= {"wide, 17 digits": wide, "long, by ticker": long.swaplevel().sort_index()}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "closes.csv")
        for name, table in tables.items():
            table.to_csv(path)
            ours, panel = timed(lambda: load(path, column="all"), repeats=2)
            peer, _ = timed(lambda: pd.read_csv(path, parse_dates=["Date"], date_format="ISO8601"), repeats=2)
            same = len(panel.members) == 500 and all(
                np.allclose(member.values, wide[member.name].dropna(), 0, 1e-4) for member in panel.members
            )
            yield Row("read 500 series of 6,000 days", ours, peer, "read_csv", 0.5, equal_quality=same, case=name)


def cells(bars):
    """The parsers that are written by hand, on cells that each side is given in the form it likes."""
    for written in ("%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M", "%b %d, %Y %I:%M %p"):
        texts = bars["Date"].dt.strftime(written)
        own = texts.to_numpy("S24")
        ours, found = timed(lambda own=own: dates.parse(own, dates.spell(own), None))
        peer, expected = timed(lambda texts=texts, written=written: pd.to_datetime(texts, format=written))
        same = np.array_equal(found.stamps, expected)
        yield Row("parse 200,000 dates", ours, peer, "to_datetime", 2, equal_quality=same, case=written)
    texts = bars["Close"].map("${:,.2f}".format)
    own = texts.to_numpy("S16")
    ours, found = timed(lambda: numbers.parse(own, None, "."))
    peer, expected = timed(lambda: texts.str.replace("$", "").str.replace(",", "").astype(float))
    same = np.array_equal(found.values, expected)
    yield Row("parse 200,000 prices like $1,234.50", ours, peer, "str.replace, astype", 2, equal_quality=same)


def rows(full):
    bars = minute_bars()
    yield from one_series(bars, full)
    yield from many_series(full)
    yield from cells(bars[:200_000])
