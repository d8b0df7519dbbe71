"""The files of an export."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from djia_tui.analysis.chance.bootstrap import branch_support
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.errors import InputError
from djia_tui.render.caption import caption_text
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.figures.map import map_figure
from djia_tui.render.figures.output import FORMATS, FigureSpec, figure_files
from djia_tui.render.terminal.ascii import to_ascii
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.svg import svg
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import settings_title
from djia_tui.storage.files import csv_text, table_text
from djia_tui.storage.view_json import view_text
from djia_tui.windows.objects import Objects
from djia_tui.windows.window_set import WindowSet

NAMES = (
    *(f"figure.{suffix}" for suffix in FORMATS),
    *(
        "caption.txt",
        "picture.svg",
        "picture.txt",
        "windows.csv",
        "tree.nwk",
        "measures.csv",
        "periods.csv",
        "view.json",
    ),
)


def export_files(
    lazy: LazyResult,
    view: ViewState,
    picture: Canvas,
    theme: Theme,
    figure: FigureSpec | None = None,
    tables: Mapping[str, str] | None = None,
    caption: str | None = None,
) -> dict[str, str | bytes]:
    """Each of `NAMES`, and a page's own `tables`. By default, the map with a caption of `lazy`'s settings."""
    window_set, figure = lazy.window_set, figure or map_figure(lazy, view)
    return {
        **figure_files(figure),
        "caption.txt": caption or caption_text(figure, window_set, lazy.settings),
        "picture.svg": svg(picture, theme, f"{window_set.series.name}: {settings_title(view.settings)}"),
        "picture.txt": (to_ascii(str(picture)) if theme.ascii else str(picture)) + "\n",
        "windows.csv": _windows_text(lazy, view),
        "tree.nwk": _newick_text(lazy.of_tree),
        "measures.csv": csv_text([("measure", "value"), *lazy.quality.items()]),
        "periods.csv": periods_text(window_set),
        "view.json": view_text(view, window_set.series),
        **(tables or {}),
    }


def periods_text(window_set: WindowSet) -> str:
    return table_text(
        [
            period | {"events": "; ".join(f"{event['date']} {event['event']}" for event in period["events"])}
            for period in window_set.period_records()
        ]
    )


def _windows_text(lazy: LazyResult, view: ViewState) -> str:
    """New columns go after those of the first version, which programs may read by position."""
    window_set, points = lazy.window_set, lazy.result.points
    every, ratios = range(len(window_set)), window_set.grid.positive
    spans = window_set.spans * len(window_set.names)
    periods = [period.name * window_set.timed for period in window_set.periods.items]
    selected = view.selection.mask(window_set) if view.selection else np.zeros(len(window_set))
    columns: dict[str, Iterable[Any]] = {
        "start": (start for start, _ in spans),
        "end": (end for _, end in spans),
        **dict(zip("xyz", [] if points is None else points.T.tolist(), strict=False)),
        "period": (periods[index] for index in window_set.period_of.tolist()),
        "cluster": (CLUSTER_LETTERS[label] for label in lazy.labels(view.clusters).tolist()),
        "selected": selected.astype(int).tolist(),
        "series": map(window_set.name, every),
        "unusual": _cells(lazy.unusual.scores),
        "return" if ratios else "change": _cells(window_set.changes),
        "volatility" if ratios else "change_volatility": _cells(window_set.volatilities),
    }
    if window_set.objects is not Objects.WINDOWS:
        columns["mean_correlation"] = _cells(window_set.mean_correlations)
    return csv_text([list(columns)]) + csv_text(zip(*columns.values(), strict=True))


def _cells(values: np.ndarray) -> list[float | None]:
    return np.where(np.isfinite(values), values, None).tolist()  # type: ignore[call-overload]


def _newick_text(lazy: LazyResult) -> str:
    window_set, support = lazy.window_set, None
    if window_set.objects is Objects.SERIES:
        with suppress(InputError):  # too few returns to resample
            support = lazy.need("support", lambda callback: branch_support(window_set, lazy.settings, callback)).support
    comment = f"[An evenly spaced sample of {len(window_set):,} {window_set.kind.title}]\n" * lazy.thinned
    return comment + lazy.tree.newick([window_set.label(index) for index in range(len(window_set))], support) + "\n"
