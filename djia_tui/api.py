"""The Python interface: a series in any accepted form, and settings by keyword."""

from typing import Any

from djia_tui.analysis.chance.permutation_test import Chance, chance_test
from djia_tui.analysis.pipeline import compute
from djia_tui.analysis.result import Result
from djia_tui.analysis.similar import DEFAULTS, Similar, similar_stretches
from djia_tui.analysis.sweep.runner import sweep
from djia_tui.distances.dense import distance_matrix
from djia_tui.embedding.embedding import embed
from djia_tui.errors import InputError
from djia_tui.hierarchy.tree import cluster
from djia_tui.presets import expanded
from djia_tui.series.loading import as_series, load
from djia_tui.settings import Settings

__all__ = ["InputError", "analyse", "chance", "cluster", "distance_matrix", "embed", "load", "similar", "sweep"]


def analyse(series: Any = None, **settings: Any) -> Result:
    """Cuts a series into windows and maps or clusters them. Takes any setting, `experiment` and `question`."""
    data = as_series(series)
    return compute(data, Settings.of(data, **settings))


def chance(series: Any = None, **settings: Any) -> Chance:
    """Tests whether windows resemble their successors more than those of shuffled copies do."""
    data = as_series(series)
    return chance_test(data, Settings.of(data, **settings))


def similar(
    series: Any = None, date: Any = None, horizon: int | None = None, count: int = 10, **settings: Any
) -> Similar:
    """Finds the earlier stretches most like the window that ends on `date`, by shape unless told otherwise."""
    chosen = Settings().changed(**DEFAULTS | expanded(settings))
    return similar_stretches(as_series(series), chosen, date, horizon, count)
