"""CRSP's stock files. Their price is unadjusted, and negative where it is a midpoint, so their return is read."""

import numpy as np

from djia_tui.series.readers.tables.layout import TableLayout

_RETURNS, _PRICES = {"ret", "dlyret", "mthret"}, {"prc", "dlyprc", "mthprc"}
_MISSING_RETURNS = [-44, -55, -66, -77, -88, -99]
PERMANENT_CODE = "permno"


def is_return(layout: TableLayout, column: int) -> bool:
    return layout.title(column).lower() in _RETURNS and _is_crsp(layout)


def is_price(layout: TableLayout, column: int) -> bool:
    return layout.title(column).lower() in _PRICES and _is_crsp(layout)


def _is_crsp(layout: TableLayout) -> bool:
    titles = {title.lower() for title in layout.header}
    return PERMANENT_CODE in titles or bool(titles & _RETURNS and titles & _PRICES)


def without_letter_codes(cells: np.ndarray) -> np.ndarray:
    """A letter, with or without a point before it, says why a return is missing."""
    if cells.dtype.kind == "f":
        return cells
    texts = np.strings.strip(cells.astype("S"), b" .")
    return np.where((np.strings.str_len(texts) == 1) & np.strings.isupper(texts), b"", cells)


def without_number_codes(returns: np.ndarray) -> np.ndarray:
    return np.where(np.isin(returns, _MISSING_RETURNS), np.nan, returns)
