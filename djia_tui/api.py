"""The Python interface: a series in any accepted form, and settings by keyword."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.analysis.chance.tests import chance_test
from djia_tui.analysis.lazy_result import on_the_spot
from djia_tui.analysis.regimes.pipeline import find_regimes
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.similar import BY_SHAPE, similar_stretches
from djia_tui.distances.dense import distance_matrix as distance_matrix
from djia_tui.embedding.embedding import embed as embed
from djia_tui.errors import InputError as InputError
from djia_tui.hierarchy.tree import cluster as cluster
from djia_tui.render.view_state import ViewState
from djia_tui.reports.results import (
    Analysis,
    DrawableChance,
    DrawablePanelRegimes,
    DrawableRegimes,
    DrawableSimilar,
    DrawableSupport,
)
from djia_tui.reports.study import Study
from djia_tui.series.loading import as_dataset, with_labels
from djia_tui.series.loading import load as load
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from djia_tui.storage.resumable_sweep import sweep as sweep

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

type Data = Dataset | str | PathLike[str] | Sequence[str | PathLike[str]] | pd.Series | pd.DataFrame | np.ndarray | None
"""What `load` gives, a path or several, a pandas object, a 1-D array, or None for the bundled DJIA."""
type OwnLabels = str | PathLike[str] | pd.Series | pd.DataFrame | Mapping[Any, Any]


class SettingsByName(TypedDict, total=False):
    """Every setting and preset. One that is left out, or None, takes its default."""

    question: str | None
    experiment: str | None
    objects: str | None
    normalise: str | None
    normalize: str | None
    window: int | None
    overlap: float | None
    align: str | None
    market: str | None
    distance: str | None
    weights: Sequence[float] | None
    method: str | None
    dims: int | None
    perplexity: float | None
    exaggeration: float | None
    neighbours: int | None
    neighbors: int | None
    min_dist: float | None
    seed: int | None
    start: str | int | None
    end: str | int | None
    as_of: str | int | None
    periods: str | PathLike[str] | None
    period_count: int | None


def analyse(series: Data = None, *, labels: OwnLabels | None = None, **settings: Unpack[SettingsByName]) -> Analysis:
    """Maps or clusters the windows of a series; of several, the series, their states or all their windows.

    `labels` are your own, by name or by date: a file, a pandas Series or a dict.
    """
    data = as_dataset(series) if labels is None else with_labels(as_dataset(series), labels)
    view = ViewState.first(Settings.of(data, **settings), bool(settings.get("method")))
    study = Study(data, view, on_the_spot())
    return Analysis.joined(study.lazy.result, study=study)


def chance(series: Data = None, **settings: Unpack[SettingsByName]) -> DrawableChance | DrawableSupport:
    """Tests whether windows resemble their successors more than those of shuffled copies do.

    Where the points are series, it gives the support of each branch of their tree instead.
    """
    data = as_dataset(series)
    found = chance_test(data, Settings.of(data, **settings))
    return DrawableChance.joined(found) if isinstance(found, Chance) else DrawableSupport.joined(found)


@overload
def regimes(
    series: Series | str | PathLike[str] | None = None, states: int = 3, date: object = None
) -> DrawableRegimes: ...
@overload
def regimes(series: Data, states: int = 3, date: object = None) -> DrawableRegimes | DrawablePanelRegimes: ...
def regimes(series: Data = None, states: int = 3, date: object = None) -> DrawableRegimes | DrawablePanelRegimes:
    """Names each row's volatility regime, of 2 to 5 `states`, from that row and earlier ones alone, up to `date`.

    `to_frame()` has one row a date, and `to_dict()` the report. Several series are labelled one by one, and lined up.
    """
    found = find_regimes(as_dataset(series), states, date)
    return DrawableRegimes.joined(found) if isinstance(found, Regimes) else DrawablePanelRegimes.joined(found)


def similar(
    series: Data = None,
    date: object = None,
    horizon: int | None = None,
    count: int = 10,
    *,
    query: str | None = None,
    **settings: Unpack[SettingsByName],
) -> DrawableSimilar:
    """Finds the earlier stretches most like the window that ends on `date`, by shape unless told otherwise.

    Of several series, the window is that of `query`, by default the first, and all their histories are searched.
    """
    data = as_dataset(series)
    found = similar_stretches(data, Settings.of(data, BY_SHAPE, **settings), date, horizon, count, query=query)
    return DrawableSimilar.joined(found)
