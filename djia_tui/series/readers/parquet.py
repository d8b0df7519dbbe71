"""Parquet files, whose columns come with their types."""

import io

import numpy as np
import pandas as pd

from djia_tui.errors import InputError
from djia_tui.series.readers import sources
from djia_tui.series.readers.table import HEAD_ROWS, SPREAD_ROWS, Hint


class Parquet:
    separator = ""

    def __init__(self, data: bytes, name: str) -> None:
        self.frame, self.name, self.facts = _frame(data), name, dict[str, str]()
        levels = [self.frame.columns.get_level_values(level) for level in range(self.frame.columns.nlevels)]
        self._header = [[str(label) for label in level] for level in levels]
        self.head = self._header + self._rows(slice(HEAD_ROWS))

    def spread(self) -> list[list[str]]:
        return self._rows(slice(None, HEAD_ROWS, -1 - len(self.frame) // SPREAD_ROWS))

    def columns(self, start: int, hints: dict[int, Hint]) -> dict[int, np.ndarray]:
        body = self.frame.iloc[start - len(self._header) :]
        return {column: _array(body.iloc[:, column], hint) for column, hint in hints.items()}

    def widths(self, start: int) -> np.ndarray:
        return np.full(len(self.frame) + len(self._header) - start, self.frame.shape[1])

    def row(self, index: int) -> list[str]:
        position = index - len(self._header)
        return self._rows(slice(position, position + 1))[0]

    def place(self, index: int) -> str:
        return f"row {index - len(self._header) + 1}" if index >= len(self._header) else "the column names"

    def _rows(self, rows: slice) -> list[list[str]]:
        part = self.frame.iloc[rows].astype(object)
        return [[str(entry).strip() for entry in row] for row in part.where(part.notna(), "").to_numpy()]


def _frame(data: bytes) -> pd.DataFrame:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("Reading Parquet needs an extra: pip install 'djia-tui[parquet]'.") from None
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        sources.require_within_limit(8 * file.metadata.num_rows * file.metadata.num_columns)
        frame = file.read().to_pandas(date_as_object=False)
        counted = frame.index.names == [None] and frame.index.dtype.kind == "i"
        return frame if counted else frame.reset_index(allow_duplicates=True)
    except InputError:
        raise
    except Exception as error:  # damage shows as anything from an OSError to a KeyError in the pandas metadata
        raise InputError(f"The Parquet file is damaged ({error}). Write or download it again.") from None


def _array(column: pd.Series, hint: Hint) -> np.ndarray:
    if column.dtype.kind == "M" and column.dt.tz is None:
        return column.to_numpy()
    if column.dtype.kind in "iuf" and hint != "text":
        values = column.to_numpy(float, na_value=np.nan)
        if not np.isinf(values).any():
            return values
    return np.array([text.encode() for text in column.astype(str).fillna("")], "S")
