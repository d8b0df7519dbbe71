"""Daily closes from Yahoo Finance through yfinance, with the last good download kept for use offline."""

import logging
import re
import tempfile
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from threading import Thread
from time import time
from typing import Any

import pandas as pd
import platformdirs
lazy import yfinance
lazy from yfinance.exceptions import YFRateLimitError, YFTzMissingError

from djia_tui.errors import InputError
from djia_tui.series.readers.containers.formats import layouts
from djia_tui.series.readers.files import Contents
from djia_tui.series.series import Kind, Origin, Series
from djia_tui.text import printable

PATIENCE, PATIENCE_WITH_COPY = 30, 4  # seconds
_SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9^.=&_-]{0,31}")
_STORED_HEAD = re.compile(rb"Ticker,.*\nDownloaded,(\d{4}-\d\d-\d\d)\n(?:Repairs,(\w+)\n)?")
_YIELDS = frozenset({"^IRX", "^FVX", "^TNX", "^TYX", "2YY=F", "5YY=F", "10Y=F", "30Y=F"})
_UNKNOWN = "Yahoo Finance has no prices for {}. Check the ticker; an index starts with ^."
_QUIET = logging.NullHandler()  # with no handler, logging prints to the terminal


def fetch(origin: Origin) -> Series:
    symbol = str(origin.ticker).strip().upper()
    if not _SYMBOL.fullmatch(symbol):
        message = f"{origin.ticker!r} is not a ticker. Write it as Yahoo Finance does, like ^DJI or SAP.DE."
        raise InputError(message, "ticker")
    path, stored = platformdirs.user_cache_path("djia-tui") / "tickers" / f"{symbol}.csv", None
    with suppress(OSError, InputError):  # there is no copy, or a damaged one
        stored = _read(path.read_bytes(), symbol, origin)
    kept = str(path)
    try:
        data = _within(PATIENCE if stored is None else PATIENCE_WITH_COPY, symbol)
        series = _read(data, symbol, origin)
        # A reply with the latest few days alone, or without them, must not replace a whole history.
        if stored and (2 * len(series.values) < len(stored.values) or series.dates[-1] < stored.dates[-1]):
            raise InputError(f"Yahoo Finance sent only {len(series.values):,} days of {symbol}, to {series.dates[-1]}.")
        _store(path, data)
    except InputError as failure:
        reason = printable(str(failure))
        if stored is None:
            raise InputError(reason, "ticker") from None
        series = replace(
            stored, notes=(f"This is the download of {stored.facts['downloaded']}. {reason}", *stored.notes)
        )
    except OSError as error:
        kept = f"not kept, since {path.parent} cannot be written ({error.strerror})"
    return replace(series, facts=series.facts | {"offline copy": printable(kept)})


def _read(data: bytes, symbol: str, origin: Origin) -> Series:
    if not (head := _STORED_HEAD.match(data)):
        raise InputError("It is no download.")
    is_yield = symbol in _YIELDS and origin.kind is None
    series = Contents(layouts(data), symbol, origin).series(None, Kind.LEVELS if is_yield else None)
    facts = {
        "source": "Yahoo Finance, daily",
        "downloaded": head[1].decode(),
        "value column": series.facts["value column"],
        "kind": f"{Kind.LEVELS}, as {symbol} is a yield" if is_yield else series.facts["kind"],
    }
    notes = series.notes
    if head[2] == b"failed":
        notes += ("yfinance could not check these prices for Yahoo's errors, such as pence for pounds.",)
    elif head[2] and int(head[2]):
        facts["repairs"] = f"{int(head[2]):,} of the days, by yfinance"
    return replace(series, name=symbol, facts=facts, notes=notes)


def _within(seconds: float, symbol: str) -> bytes:
    """yfinance's timeout is for each of its several requests, so the whole is timed from outside."""
    try:
        import yfinance
    except ImportError:
        raise InputError("Downloading needs an extra: pip install 'djia-tui[ticker]'.") from None
    outcome: Future[bytes] = Future()

    def download() -> None:
        try:
            outcome.set_result(_download(symbol))
        except Exception as error:
            outcome.set_exception(error)

    logging.getLogger("yfinance").addHandler(_QUIET)
    # By default yfinance logs a failure and returns an empty table, so that being offline looks like a wrong ticker.
    debug = yfinance.config.debug
    hidden, debug.hide_exceptions = debug.hide_exceptions, False
    try:
        Thread(target=download, daemon=True).start()
        return outcome.result(seconds)
    except TimeoutError:
        raise InputError(f"Yahoo Finance did not answer within {seconds:g} s. Check the connection.") from None
    finally:
        debug.hide_exceptions = hidden


def _download(symbol: str) -> bytes:
    """As it is stored: three lines about it, and then CSV."""
    try:
        ticker = yfinance.Ticker(symbol)  # which looks up an ISIN
        table, repairs = _history(ticker, repair=symbol not in _YIELDS)  # a yield near zero may well leap 100-fold
        today = ticker.get_history_metadata().get("currentTradingPeriod", {}).get("regular")
    except Exception as error:  # its HTTP client's errors pass through it, as do those of parsing a strange reply
        raise InputError(_cause(error, symbol)) from None
    if today and time() < today["end"].timestamp():  # the session's bar is not finished
        table = table[table.index.date < (today["end"] - pd.Timedelta(hours=1)).date()]
    if "Close" not in table or table["Close"].isna().all():
        raise InputError(_UNKNOWN.format(symbol))
    rows = table.tz_localize(None).rename_axis("Date")[["Close", "Adj Close"]].to_csv(lineterminator="\n")
    return f"Ticker,{symbol}\nDownloaded,{date.today()}\nRepairs,{repairs}\n{rows}".encode()


def _history(ticker: Any, repair: bool) -> tuple[pd.DataFrame, str]:
    """The daily bars, and how many yfinance repaired, or "failed"."""
    daily = partial(ticker.history, period="max", interval="1d", auto_adjust=False, actions=False)
    if repair:
        # A repair may ask for hourly bars, which many tickers lack. Any other failure recurs below.
        with suppress(Exception):
            table = daily(repair=True)
            return table, str(int(table["Repaired?"].sum()))
    try:
        return daily(), "failed" if repair else "0"
    except YFTzMissingError:  # which hides Yahoo's reason; a short request gives it
        ticker.history(period="5d")
        raise


def _cause(error: Exception, symbol: str) -> str:
    if isinstance(error, YFRateLimitError):
        return "Yahoo Finance is limiting requests. Try again in a few minutes."
    status, reason = getattr(getattr(error, "response", None), "status_code", 0), getattr(error, "yahoo_reason", None)
    # yfinance raises one error whatever Yahoo's reason, so only its words tell an unknown ticker from a fault.
    if status == 404 or re.search(r"(?i)no data|not found|delisted", reason or "") or "Invalid ISIN" in str(error):
        return _UNKNOWN.format(symbol)
    if isinstance(error, OSError) and not isinstance(error, ValueError) and not status:
        return f"{symbol} could not be downloaded ({str(error)[:200]}). Check the connection."
    detail = reason or (f"HTTP {status}" if status else "its reply holds no prices")
    return f"Yahoo Finance has a fault of its own ({detail[:200]}). Try again later."


def _store(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        draft.replace(path)
