"""The Python interface: a series in any accepted form, and settings by keyword."""

from os import PathLike
from typing import Any

from djia_tui.analysis.chance import Chance, chance_test
from djia_tui.analysis.pipeline import compute
from djia_tui.analysis.result import Result
from djia_tui.analysis.similar import DEFAULTS, Similar, similar_stretches
from djia_tui.presets import expanded
from djia_tui.series.dated import Series
from djia_tui.series.loading import from_pandas, load
from djia_tui.settings import Settings


def as_series(series: Any) -> Series:
    """A Series as it is; None for the bundled DJIA; a path; or a pandas Series."""
    if isinstance(series, Series):
        return series
    return load(series) if series is None or isinstance(series, str | PathLike) else from_pandas(series)


def analyse(series: Any = None, **settings: Any) -> Result:
    """Cuts a series into windows and maps or clusters them. Takes any setting, `experiment` and `question`."""
    return compute(as_series(series), Settings().changed(**expanded(settings)))


def chance(series: Any = None, **settings: Any) -> Chance:
    """Tests whether windows resemble their successors more than those of shuffled copies do."""
    return chance_test(as_series(series), Settings().changed(**expanded(settings)))


def similar(
    series: Any = None, date: Any = None, horizon: int | None = None, count: int = 10, **settings: Any
) -> Similar:
    """Finds the earlier stretches most like the window that ends on `date`, by shape unless told otherwise."""
    chosen = Settings().changed(**DEFAULTS | expanded(settings))
    return similar_stretches(as_series(series), chosen, date, horizon, count)
