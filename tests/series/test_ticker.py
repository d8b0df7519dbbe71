"""--ticker against a fake `yfinance.Ticker`, which fails in the ways that the library's own source does."""

import sys
from datetime import date

import numpy as np
import pandas as pd
import pytest
import yfinance
from yfinance.exceptions import YFDataException, YFPricesMissingError, YFRateLimitError, YFTzMissingError

from djia_tui.errors import InputError
from djia_tui.series.loading import load
from djia_tui.series.readers import ticker

DAYS = ["2020-01-06", "2020-01-07", "2020-01-08", "2020-01-09", "2020-01-10"]
CLOSES = [23204.859375, 23575.720703125, 23204.759765625, 23739.869140625, 23850.5703125]
OFFLINE = ConnectionError("Could not resolve host")
FAILURES = {
    "unknown ticker": (YFTzMissingError("^N225"), "has no prices"),
    "no prices": (YFPricesMissingError("^N225", ""), "has no prices"),
    "empty table": (yfinance.utils.empty_df(), "has no prices"),
    "rate limit": (YFRateLimitError(), "limiting requests"),
    "service down": (YFDataException("currently down"), "could not be downloaded"),
    "offline": (OFFLINE, "Could not resolve host.*Check the connection"),
}


def history(closes):
    """Daily rows are stamped at midnight on the exchange, which in Tokyo is the day before in UTC."""
    index = pd.DatetimeIndex(DAYS[: len(closes)], tz="Asia/Tokyo", name="Date")
    return pd.DataFrame({"Open": 1.0, "High": 1.0, "Low": 1.0, "Close": closes, "Volume": 0}, index)


class Yahoo:
    def __init__(self):
        self.reply, self.requests = history(CLOSES), []

    def __call__(self, symbol):
        self.symbol = symbol
        return self

    def history(self, **options):
        self.requests.append((self.symbol, options["period"], options["interval"], options["auto_adjust"]))
        if not isinstance(self.reply, Exception):
            return self.reply
        # Unless told otherwise, the library lets only the rate limit through.
        if yfinance.config.debug.hide_exceptions and not isinstance(self.reply, YFRateLimitError):
            return yfinance.utils.empty_df()
        raise self.reply


@pytest.fixture(autouse=True)
def yahoo(monkeypatch, tmp_path):
    monkeypatch.setattr(yfinance, "Ticker", fake := Yahoo())
    monkeypatch.setattr(ticker.platformdirs, "user_cache_path", lambda name: tmp_path / name)
    return fake


@pytest.fixture
def kept(monkeypatch):
    """A download of 11 January 2020."""

    class Past(date):
        @classmethod
        def today(cls):
            return cls(2020, 1, 11)

    with monkeypatch.context() as patch:
        patch.setattr(ticker, "date", Past)
        return load(ticker="^N225")


def assert_usual(series):
    assert (series.name, series.dates.astype(str).tolist(), series.values.tolist()) == ("^N225", DAYS, CLOSES)


def test_a_download(yahoo, kept):
    assert_usual(kept)
    assert yahoo.requests == [("^N225", "max", "1d", True)]
    assert (kept.facts["downloaded"], kept.notes, kept.origin.ticker) == ("2020-01-11", (), "^N225")


def test_a_day_without_a_close_is_skipped(yahoo):
    yahoo.reply = history([*CLOSES[:4], np.nan])
    assert load(ticker=" ^n225").values.tolist() == CLOSES[:4]


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_names_its_cause(yahoo, name):
    yahoo.reply, message = FAILURES[name]
    with pytest.raises(InputError, match=message) as refusal:
        load(ticker="^N225")
    assert refusal.value.setting == "ticker"
    assert yfinance.config.debug.hide_exceptions


@pytest.mark.parametrize("reply", [*(reply for reply, _ in FAILURES.values()), history(CLOSES[:1])])
def test_a_failure_falls_back_on_the_last_good_download(yahoo, kept, reply):
    yahoo.reply = reply
    for _ in range(2):  # the first failure must leave the copy as it was
        series = load(ticker="^N225")
        assert_usual(series)
        assert series.facts["downloaded"] == "2020-01-11"
        assert series.notes[0].startswith("This is the download of 2020-01-11.")


def test_a_new_download_replaces_the_copy(yahoo, kept):
    yahoo.reply = history([1.5, 1.6, 1.7, 1.6, 1.5])
    fresh = load(ticker="^N225")
    yahoo.reply = OFFLINE
    stored = load(ticker="^N225")
    assert stored.values.tolist() == [1.5, 1.6, 1.7, 1.6, 1.5]
    assert stored.facts["downloaded"] == fresh.facts["downloaded"] != "2020-01-11"


def test_the_copy_holds_exactly_what_was_downloaded(yahoo):
    yahoo.reply = history(np.random.default_rng(0).uniform(0.010, 0.011, 5))
    fresh = load(ticker="^N225")
    yahoo.reply = OFFLINE
    assert load(ticker="^N225").fingerprint == fresh.fingerprint


def test_a_damaged_copy_is_not_used(yahoo, kept):
    with open(kept.facts["offline copy"], "a") as copy:
        copy.write("2020-01-14,12x\n")
    yahoo.reply = OFFLINE
    with pytest.raises(InputError, match="could not be downloaded"):
        load(ticker="^N225")


def test_a_read_only_cache_folder_costs_only_the_copy(monkeypatch):
    def refuse(*_, **__):  # permission bits would not stop root
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("os.mkdir", refuse)
    series = load(ticker="^N225")
    assert_usual(series)
    assert series.facts["offline copy"].endswith("cannot be written (Permission denied)")


def test_without_the_extra(monkeypatch, kept):
    monkeypatch.setitem(sys.modules, "yfinance", None)
    with pytest.raises(InputError, match=r"pip install 'djia-tui\[ticker\]'"):
        load(ticker="^DJI")
    assert_usual(load(ticker="^N225"))


@pytest.mark.parametrize("symbol", ["", "../up", "A B", "A" * 40])
def test_what_is_no_ticker_is_not_requested(yahoo, symbol):
    with pytest.raises(InputError, match="is not a ticker"):
        load(ticker=symbol)
    assert not yahoo.requests
