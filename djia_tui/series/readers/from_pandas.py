"""A series that is already in memory."""

import numpy as np
import pandas as pd

from djia_tui.errors import InputError
from djia_tui.series.readers.dates import Dates
from djia_tui.series.readers.tidying import tidy
from djia_tui.series.series import Origin, Series


def members(data: object) -> list[Series]:
    if isinstance(data, np.ndarray | list | tuple) and np.ndim(data) == 1:
        data = pd.Series(data)
    if isinstance(data, pd.DataFrame) and data.shape[1]:
        return [read(column) for _, column in data.items()]
    return [read(data)]


def read(series: pd.Series, origin: Origin | None = None, facts: dict[str, str] | None = None) -> Series:
    if not isinstance(series, pd.Series):
        raise InputError(f"A {type(series).__name__} is not a series. Pass one pandas Series with a date index.")
    try:
        if series.dtype.kind in "mMcb":
            raise TypeError(f"they are {series.dtype}")
        values = pd.to_numeric(series).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The series' values are not numbers: {error}. Convert them with pd.to_numeric.") from None
    if isinstance(series.index, pd.RangeIndex):
        rows = np.flatnonzero(np.isfinite(values))
        return Series("series" if series.name is None else str(series.name), rows + 1, values[rows])
    dates = _dates(series.index)
    undated = np.isnat(dates.stamps) & ~np.isnan(values)
    for wrong, problem in ((undated, "has no date"), (np.isinf(values), "is infinite")):
        if wrong.any():
            raise InputError(f"The value at position {wrong.argmax()} {problem}. Correct it, or drop it.")
    name = "series" if series.name is None else str(series.name)
    return tidy(name, dates, values, "position {}".format, origin, facts or {"source": "a pandas Series"})


def _dates(index: pd.Index) -> Dates:
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    elif index.dtype == object and index.inferred_type in ("date", "datetime"):
        index = pd.DatetimeIndex([pd.Timestamp(moment).tz_localize(None) for moment in index])
    if not isinstance(index, pd.DatetimeIndex):
        raise InputError("The series' index does not hold dates. Set one that does, with pd.to_datetime.")
    written = index.tz_localize(None).to_numpy()
    return Dates(written, "", None if index.tz is None else written - index.tz_convert(None).to_numpy())
