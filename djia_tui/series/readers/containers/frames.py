"""Data whose columns come with their types: Parquet files, pandas objects and arrays."""

import io
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from djia_tui.errors import InputError
from djia_tui.series.readers import words
from djia_tui.series.readers.cells.blanks import is_missing
from djia_tui.series.readers.cells.dates import Dates, are_epoch_times, from_counts
from djia_tui.series.readers.cells.numbers import is_number
from djia_tui.series.readers.containers import sources
from djia_tui.series.readers.containers.table import HEAD_ROWS, SPREAD_ROWS, BadCell
from djia_tui.series.readers.values.tidying import Observations


class FrameTable:
    separator = ""
    notes: tuple[str, ...] = ()

    def __init__(self, frame: pd.DataFrame, name: str = "") -> None:
        if (numeric := _numeric_dates(frame.index)) is not None:
            zone = None if numeric.offsets is None else "UTC"
            frame = frame.set_axis(pd.DatetimeIndex(numeric.stamps, tz=zone, name=frame.index.name))
        if frame.index.names == [None] and _dates(frame.index) is not None:
            frame = frame.rename_axis("Date")
        counted = frame.index.names == [None] and frame.index.dtype.kind == "i"
        self.frame = frame.copy(deep=False) if counted else frame.reset_index(allow_duplicates=True)
        self.name, self.facts = name, dict[str, str]()
        self._offsets = {}
        for column, dtype in enumerate(self.frame.dtypes):
            if dtype.kind in "MO" and (dates := _dates(pd.Index(self.frame.iloc[:, column]))) is not None:
                self.frame.isetitem(column, dates.stamps)
                self._offsets[column] = dates.offsets
        levels = [self.frame.columns.get_level_values(level) for level in range(self.frame.columns.nlevels)]
        # With no dates beside them, numbers for names would pass for a row of data.
        self._header = [
            [label if self._offsets or not is_number(label) else "" for label in map(str, row)] for row in levels
        ]
        self.head = self._header + self._rows(slice(HEAD_ROWS))

    def spread(self) -> list[list[str]]:
        return self._rows(slice(None, HEAD_ROWS, -1 - len(self.frame) // SPREAD_ROWS))

    def columns(
        self, start: int, texts: Collection[int], numbers: Collection[int], plain: Collection[int] = ()
    ) -> dict[int, np.ndarray]:
        if start < len(self._header):
            raise InputError("Its column names are dates. Turn the table so that each row is a date.")
        body = self.frame.iloc[start - len(self._header) :]
        return {column: _array(body.iloc[:, column], column in numbers) for column in {*texts, *numbers}}

    def widths(self, start: int) -> np.ndarray:
        return np.full(len(self.frame) + len(self._header) - start, self.frame.shape[1])

    def offsets(self, start: int, column: int) -> np.ndarray | None:
        offsets = self._offsets.get(column)
        return None if offsets is None else offsets[start - len(self._header) :]

    def row(self, index: int) -> list[str]:
        position = index - len(self._header)
        return self._rows(slice(position, position + 1))[0]

    def place(self, index: int) -> str:
        return f"row {index - len(self._header) + 1}" if index >= len(self._header) else "the column names"

    def _rows(self, rows: slice) -> list[list[str]]:
        part = self.frame.iloc[rows].to_numpy(object, na_value="")
        return [[str(entry).strip() for entry in row] for row in part]


def parquet(data: bytes, name: str) -> FrameTable:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("Reading Parquet needs an extra: pip install 'djia-tui[parquet]'.") from None
    try:
        about = pyarrow.parquet.read_metadata(io.BytesIO(data))
        sources.require_within_limit(8 * about.num_rows * about.num_columns)
        return FrameTable(pd.read_parquet(io.BytesIO(data), to_pandas_kwargs={"date_as_object": False}), name)
    except InputError, MemoryError:
        raise
    except Exception as error:  # damage shows as anything from an OSError to a KeyError in the pandas metadata
        raise InputError(f"The Parquet file is damaged ({error}). Write or download it again.") from None


def in_memory(data: Any) -> list[Observations] | FrameTable:
    """A Series, an array, or each column of a frame of series. Any other frame is a table, as in a file."""
    if isinstance(data, list | tuple) or (isinstance(data, np.ndarray) and data.ndim == 1):
        data = pd.Series(data)
    if isinstance(data, pd.Series):
        return [_observations(data, _axis(data.index))]
    if not isinstance(data, pd.DataFrame) or data.empty:
        raise InputError(f"This {type(data).__name__} is no series. Pass a pandas Series or DataFrame, or a 1-D array.")
    titles = [str(label) for label in data.columns]
    closes = any(words.rank(title) <= words.Rank.CLOSE for title in titles) and not words.are_series(titles)
    fields = closes or any(words.names_only(title, words.DATE) for title in titles)
    numeric = data.columns.nlevels == 1 and all(dtype.kind in "iuf" for dtype in data.dtypes)
    ordered = data.index.dtype.kind in "iufm" or _dates(data.index) is not None
    if not (numeric and ordered) or (fields and not words.are_tickers(titles)):
        return FrameTable(data)
    dates = _axis(data.index)
    return [_observations(column, dates) for _, column in data.items()]


def _observations(series: pd.Series, dates: Dates) -> Observations:
    try:
        if series.dtype.kind in "mMcb":
            raise TypeError(f"they are {series.dtype}")
        if series.dtype.kind == "O":
            series = series.astype(object).mask(
                [isinstance(entry, str) and is_missing(entry.strip()) for entry in series]
            )
        values = pd.to_numeric(series).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The series' values are not numbers: {error}. Convert them with pd.to_numeric.") from None
    name = "series" if series.name is None else str(series.name)
    undated = np.isnan(dates.stamps) & ~np.isnan(values)
    for wrong, problem in ((undated, "has no date"), (np.isinf(values), "is infinite")):
        if wrong.any():
            raise InputError(f"The value at position {wrong.argmax()} of {name} {problem}. Correct it, or drop it.")
    return Observations(name, name, dates, values, "position {}".format, {"source": "data in memory"})


def _axis(index: pd.Index) -> Dates:
    if index.dtype.kind in "iufm":
        return _numeric_dates(index) or Dates(np.arange(1, len(index) + 1), "")
    if (dates := _dates(index)) is None:
        raise InputError("The series' index does not hold dates. Set one that does, with pd.to_datetime.")
    return dates


def _numeric_dates(index: pd.Index) -> Dates | None:
    """An index like 20200102, 202001 or 1577923200. Any other numbers count rows."""
    if index.dtype.kind not in "iuf" or isinstance(index, pd.RangeIndex) or index.hasnans or index.empty:
        return None
    if index.name is not None and not words.names_dates(str(index.name)) and words.names_series(str(index.name)):
        return None  # codes of securities
    counts = index.to_numpy(float)
    try:
        for digits, pattern in ((6, "%Y%m"), (8, "%Y%m%d"), (12, "%Y%m%d%H%M"), (14, "%Y%m%d%H%M%S")):
            if 1600 <= np.median(counts) / 10 ** (digits - 4) < 2100:
                texts = pd.Index(np.strings.mod("%.15g", counts))
                stamps = pd.to_datetime(texts.where(texts.str.len() == digits), format=pattern, errors="coerce")
                if not stamps.hasnans:
                    return Dates(stamps.to_numpy(), "")
                if stamps.isna().mean() < 0.1:
                    raise BadCell(stamps.isna().argmax(), f"{texts[stamps.isna()][0]} is no date. Correct it.")
        return from_counts(counts) if are_epoch_times(counts) else None
    except BadCell as fault:
        raise fault.at(f"position {fault.position} of the index") from None


def _dates(index: pd.Index) -> Dates | None:
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    elif isinstance(index.dtype, pd.ArrowDtype) and index.dtype.kind == "M":
        index = pd.DatetimeIndex(index.array.__arrow_array__().to_pandas(date_as_object=False))
    elif index.dtype == object and index.inferred_type in ("date", "datetime"):
        index = pd.DatetimeIndex([pd.Timestamp(moment).tz_localize(None) for moment in index])
    if not isinstance(index, pd.DatetimeIndex):
        return None
    written = index.tz_localize(None).to_numpy()
    return Dates(written, "", None if index.tz is None else written - index.tz_convert(None).to_numpy())


def _array(column: pd.Series, numeric: bool) -> np.ndarray:
    if column.dtype.kind == "M":
        return column.to_numpy()
    if column.dtype.kind in "iuf" and numeric:
        values = column.to_numpy(float, na_value=np.nan)
        if not np.isinf(values).any():
            return values
    codes, texts = pd.factorize(column.astype(str).fillna(""))
    return np.array([text.strip().encode() for text in texts], "S")[codes]
