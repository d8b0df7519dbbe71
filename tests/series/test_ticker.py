"""--ticker through the real yfinance, whose HTTP session is answered here."""

import json
import logging
import sys
import threading
from datetime import date

import numpy as np
import pandas as pd
import pytest
import yfinance
from curl_cffi import requests

from djia_tui.errors import InputError
from djia_tui.series.loading import load
from djia_tui.series.readers import ticker

DAYS = ["2020-01-06", "2020-01-07", "2020-01-08", "2020-01-09", "2020-01-10"]
CLOSES = [23204.859375, 23575.720703125, 23204.759765625, 23739.869140625, 23850.5703125]
OFFLINE = requests.exceptions.ConnectionError("Could not resolve host")


def refusal(status, description):
    return status, json.dumps({"chart": {"result": None, "error": {"code": "", "description": description}}})


def history(closes, adjusted=None, days=DAYS, currency="JPY"):
    """Daily rows are stamped at the open on the exchange."""
    times = [int(pd.Timestamp(f"{day} 09:00", tz="Asia/Tokyo").timestamp()) for day in days[: len(closes)]]
    start, end = times[-1], times[-1] + 6 * 3600
    meta = {
        "exchangeTimezoneName": "Asia/Tokyo",
        "instrumentType": "INDEX",
        "currency": currency,
        "validRanges": ["5d", "max"],
        "priceHint": 2,
        "currentTradingPeriod": {"regular": {"start": start, "end": end, "gmtoffset": 32400, "timezone": "JST"}},
    }
    quote = dict.fromkeys(["open", "high", "low", "close"], closes) | {"volume": [1] * len(closes)}
    indicators = {"quote": [quote], "adjclose": [{"adjclose": adjusted or closes}]}
    result = {"meta": meta, "timestamp": times, "indicators": indicators}
    return 200, json.dumps({"chart": {"result": [result], "error": None}})


FAILURES = {
    "unknown ticker": (refusal(404, "No data found, symbol may be delisted"), "has no prices"),
    "no closes": (history([None, None]), "has no prices"),
    "rate limit": ((429, "Too Many Requests"), "limiting requests"),
    "server error": (refusal(500, "Internal Server Error"), "fault of its own"),
    "error page": ((503, "<html>Will be right back</html>"), "fault of its own"),
    "offline": (OFFLINE, "Could not resolve host.*Check the connection"),
}


class Yahoo:
    def __init__(self):
        self.reply, self.requests, self.answering = history(CLOSES), [], threading.Event()
        self.answering.set()

    def request(self, method, url, **options):
        self.answering.wait()
        if isinstance(self.reply, Exception):
            raise self.reply
        self.requests.append(url)
        status, text = (200, "crumb") if "/finance/" not in url else self.reply
        if "/finance/quote" in url and status == 404:
            status, text = 200, '{"quoteResponse": {"result": []}}'
        response = requests.Response()
        response.url, response.status_code, response.ok, response.content = url, status, status < 400, text.encode()
        return response


@pytest.fixture(autouse=True)
def yahoo(monkeypatch, tmp_path):
    fake = Yahoo()
    monkeypatch.setattr(requests.Session, "request", lambda _, method, url, **options: fake.request(method, url))
    monkeypatch.setattr(ticker.platformdirs, "user_cache_path", lambda name: tmp_path / name)
    yfinance.set_tz_cache_location(str(tmp_path / "yfinance"))
    yfinance.data.YfData.cache_get.cache_clear()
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
    assert (kept.facts["downloaded"], kept.notes, kept.origin.ticker) == ("2020-01-11", (), "^N225")


def test_a_day_without_a_close_is_skipped(yahoo):
    yahoo.reply = history([*CLOSES[:4], None])
    assert load(ticker=" ^n225").values.tolist() == CLOSES[:4]


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_names_its_cause(yahoo, name):
    yahoo.reply, message = FAILURES[name]
    with pytest.raises(InputError, match=message) as refusal:
        load(ticker="^N225")
    assert refusal.value.setting == "ticker"
    assert yfinance.config.debug.hide_exceptions


@pytest.mark.parametrize(
    "reply", [*(reply for reply, _ in FAILURES.values()), history(CLOSES[:1]), history(CLOSES[:4])]
)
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
    yahoo.reply = history(np.random.default_rng(0).uniform(0.010, 0.011, 5).tolist())
    fresh = load(ticker="^N225")
    yahoo.reply = OFFLINE
    assert load(ticker="^N225").fingerprint == fresh.fingerprint


def test_a_damaged_copy_is_not_used(yahoo, kept):
    with open(kept.facts["offline copy"], "a") as copy:
        copy.write("2020-01-14,12x,12x\n")
    yahoo.reply = OFFLINE
    with pytest.raises(InputError, match="could not be downloaded"):
        load(ticker="^N225")


def test_an_unwritable_cache_folder_costs_only_the_copy(tmp_path):
    (tmp_path / "djia-tui").touch()  # permission bits would not stop root
    series = load(ticker="^N225")
    assert_usual(series)
    assert series.facts["offline copy"].endswith("cannot be written (Not a directory)")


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


@pytest.mark.parametrize(("now", "count"), [("11:00", 4), ("15:30", 5)])
def test_a_session_counts_only_once_it_has_closed(monkeypatch, now, count):
    monkeypatch.setattr(ticker, "time", lambda: pd.Timestamp(f"{DAYS[-1]} {now}", tz="Asia/Tokyo").timestamp())
    assert load(ticker="^N225").values.tolist() == CLOSES[:count]


def test_the_copy_is_used_when_no_answer_comes(yahoo, kept, monkeypatch):
    monkeypatch.setattr(ticker, "PATIENCE_WITH_COPY", 0.01)
    before = set(threading.enumerate())
    yahoo.answering.clear()
    try:
        series = load(ticker="^N225")
    finally:
        yahoo.answering.set()
        for thread in set(threading.enumerate()) - before:
            thread.join()
    assert_usual(series)
    assert "did not answer" in series.notes[0]


def test_the_librarys_log_stays_off_the_terminal(yahoo, monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    yahoo.reply = OFFLINE
    with pytest.raises(InputError):
        load(ticker="^N225")
    logging.getLogger("yfinance").error("a complaint")
    assert capsys.readouterr() == ("", "")


def test_negative_adjusted_closes_give_way(yahoo):
    yahoo.reply = history(CLOSES, adjusted=[-5.5, -2.5, 1.5, 2.5, 3.5])
    assert_usual(load(ticker="^N225"))


def test_a_copy_with_adjusted_closes_alone_is_read(yahoo, kept):
    rows = "".join(f"{day},{close}\n" for day, close in zip(DAYS, CLOSES, strict=True))
    with open(kept.facts["offline copy"], "w") as copy:
        copy.write(f"Ticker,^N225\nDownloaded,2020-01-11\nDate,Adj Close\n{rows}")
    yahoo.reply = OFFLINE
    assert_usual(load(ticker="^N225"))


@pytest.mark.parametrize("name", FAILURES)
def test_an_isin_that_cannot_be_looked_up(yahoo, name):
    yahoo.reply = FAILURES[name][0]
    with pytest.raises(InputError) as refusal:
        load(ticker="US0378331005")
    assert refusal.value.setting == "ticker"


def test_pounds_among_pence_are_repaired(yahoo):
    days = pd.bdate_range("2020-01-06", periods=60).astype(str)
    pence = (500 + np.random.default_rng(0).normal(0, 3, 60).cumsum()).round(1)
    yahoo.reply = history(np.where(np.arange(60) == 30, pence / 100, pence).tolist(), days=days, currency="GBp")
    series = load(ticker="BP.L")
    assert series.values == pytest.approx(pence)
    assert (series.facts["repairs"], series.notes) == ("1 of the days, by yfinance", ())


def test_a_repair_that_fails_costs_only_a_note(monkeypatch):
    plain = yfinance.Ticker.history
    monkeypatch.setattr(
        yfinance.Ticker, "history", lambda self, repair=False, **rest: 1 / 0 if repair else plain(self, **rest)
    )
    assert_usual(series := load(ticker="^N225"))
    assert "could not check" in series.notes[0]


def test_a_yield_is_levels_and_is_not_repaired(yahoo):
    yields = [1.5, 1.51, 0.015, 1.49, 1.5]
    yahoo.reply = history(yields)
    series = load(ticker="^irx")
    assert (series.kind, series.values.tolist()) == ("levels", yields)
    assert load(ticker="^IRX", kind="prices").kind == "prices"


def test_several_tickers_make_a_panel():
    panel = load(ticker=["^N225", "7203.t"])
    assert (panel.names, panel.origin.ticker) == (("^N225", "7203.T"), "^N225,7203.t")
