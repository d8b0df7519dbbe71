"""What a user may answer when a file has several readings."""

import csv
import io
from collections.abc import Sequence

from djia_tui.errors import ChoiceNeeded
from djia_tui.series.series import Kind
from djia_tui.text import printable

ALL = "all"
"""The `--column` that takes every series. It counts in lower case only, since ALL is a ticker."""
DATE_ORDERS = ("dmy", "mdy", "ymd")
ENCODINGS = {
    "utf-16": "MetaTrader, and Excel's Unicode text",
    "cp1252": "Windows, Western European",
    "gbk": "simplified Chinese",
    "shift_jis": "Japanese",
    "big5": "traditional Chinese",
    "euc_kr": "Korean",
    "cp1251": "Windows, Cyrillic",
}
KINDS: dict[str, str] = {
    Kind.PRICES: "prices, as written",
    Kind.RETURNS: "returns as fractions: 0.01 is 1%",
    Kind.PERCENT: "returns in percent: 1 is 1%",
    Kind.LEVELS: "neither: yields, temperatures, counts",
}


class SeriesChoice(ChoiceNeeded):
    """Which of a file's series is meant. ALL, or several choices joined, is an answer too."""


def joined(names: str | Sequence[str] | None) -> str | None:
    """A list of columns or tickers as one line of CSV, so that a name may hold a comma."""
    if not isinstance(names, list | tuple):
        return names if names is None else str(names)
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def split_names(names: str) -> list[str]:
    parts = next(csv.reader([printable(names)[: csv.field_size_limit()]], skipinitialspace=True), [])
    return list(dict.fromkeys(filter(None, map(str.strip, parts)))) or [names]
