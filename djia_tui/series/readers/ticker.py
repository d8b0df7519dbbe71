"""Daily closes from Yahoo Finance through yfinance, with the last good download kept for use offline."""

import re
import tempfile
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import platformdirs

from djia_tui.errors import InputError
from djia_tui.series.readers import files
from djia_tui.series.readers import from_pandas as memory
from djia_tui.series.series import Origin, Series
from djia_tui.text import printable

_SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9^.=&_-]{0,31}")
_STORED_HEAD = re.compile(rb"Ticker,.*\nDownloaded,(\d{4}-\d\d-\d\d)\n")


def fetch(ticker: str) -> Series:
    symbol, origin = str(ticker).strip().upper(), Origin(ticker=ticker)
    if not _SYMBOL.fullmatch(symbol):
        raise InputError(f"{ticker!r} is not a ticker. Write it as Yahoo Finance does, like ^DJI or SAP.DE.", "ticker")
    path = platformdirs.user_cache_path("djia-tui") / "tickers" / f"{symbol}.csv"
    stored = _recall(path, symbol, origin)
    try:
        fresh = _download(symbol, origin)
        # A reply with the latest few days alone must not replace decades.
        if stored and 2 * len(fresh.values) < len(stored.values):
            raise InputError(f"Yahoo Finance sent only {len(fresh.values):,} days of {symbol}.")
    except InputError as failure:
        reason = printable(str(failure))
        if stored is None:
            raise InputError(reason, "ticker") from None
        return replace(stored, notes=(f"This is the download of {stored.facts['downloaded']}. {reason}", *stored.notes))
    try:
        _store(path, fresh)
    except OSError as error:
        kept = f"not kept, since {path.parent} cannot be written ({error.strerror})"
    else:
        kept = str(path)
    return replace(fresh, facts=fresh.facts | {"offline copy": printable(kept)})


def _facts(day: str) -> dict[str, str]:
    return {"source": "Yahoo Finance, daily adjusted closes", "downloaded": day}


def _download(symbol: str, origin: Origin) -> Series:
    try:
        import yfinance
        from yfinance.exceptions import YFRateLimitError, YFTickerMissingError
    except ImportError:
        raise InputError("Downloading needs an extra: pip install 'djia-tui[ticker]'.") from None
    missing = InputError(f"Yahoo Finance has no prices for {symbol}. Check the ticker; an index starts with ^.")
    # By default yfinance logs a failure and returns an empty table, so that being offline looks like a wrong ticker.
    debug = yfinance.config.debug
    hidden, debug.hide_exceptions = debug.hide_exceptions, False
    try:
        table = yfinance.Ticker(symbol).history(period="max", interval="1d", auto_adjust=True, actions=False)
    except YFRateLimitError:
        raise InputError("Yahoo Finance is limiting requests. Try again in a few minutes.") from None
    except YFTickerMissingError:
        raise missing from None
    except Exception as error:  # its HTTP client's errors pass through it, as do those of parsing a strange reply
        raise InputError(f"{symbol} could not be downloaded ({str(error)[:200]}). Check the connection.") from None
    finally:
        debug.hide_exceptions = hidden
    if "Close" not in table or table["Close"].isna().all():
        raise missing
    return memory.read(table["Close"].rename(symbol), origin, _facts(date.today().isoformat()))


def _store(path: Path, series: Series) -> None:
    head = f"Ticker,{series.name}\nDownloaded,{series.facts['downloaded']}\nDate,Adj Close\n"
    rows = (f"{day},{value!r}\n" for day, value in zip(series.dates, series.values.tolist(), strict=True))
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes((head + "".join(rows)).encode())
        draft.replace(path)


def _recall(path: Path, symbol: str, origin: Origin) -> Series | None:
    """None if there is no copy, or a damaged one."""
    with suppress(OSError, InputError):
        if head := _STORED_HEAD.match(data := path.read_bytes()):
            facts = _facts(head[1].decode()) | {"offline copy": printable(str(path))}
            return replace(files.read(files.options_in(data), symbol, origin), name=symbol, facts=facts)
    return None
