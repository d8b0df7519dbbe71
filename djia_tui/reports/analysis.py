"""One analysis, as `run` prints it and as any view exports it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.analysis.labels import point_labels
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.analysis.result import period_records
from djia_tui.errors import InputError
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.terminal import analysis as parts
from djia_tui.render.terminal.parts.ascii import to_ascii
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.parts.svg import svg
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import settings_title
from djia_tui.reports import report_of
from djia_tui.reports.chance import ChanceReport
from djia_tui.reports.report import FIGURE_FILES, Exhibit, Report, Sheet
from djia_tui.reports.study import Study
from djia_tui.storage.files import csv_text, table_text
from djia_tui.storage.view_json import view_text
from djia_tui.windows.points import PointSet

if TYPE_CHECKING:
    from rich.console import RenderableType

EXPORT_SIZE = 120, 36
_TEXTS = ("picture.svg", "picture.txt", "windows.csv", "tree.nwk", "measures.csv", "periods.csv", "view.json")
CORRELATIONS = "correlations.csv"


@dataclass(frozen=True)
class AnalysisReport(Report):
    study: Study
    theme: Theme
    """Of the exported picture."""
    with_chance: bool = False
    on_screen: tuple[Canvas, Exhibit] | None = None
    """The explorer's picture, and the files of its view."""
    file_names = (*FIGURE_FILES, *_TEXTS)

    @property
    def names(self) -> tuple[str, ...]:
        own = self.on_screen[1].names if self.on_screen else report_of(self.study).names
        of_series = [CORRELATIONS] if self.study.view.settings.kind.groups == "members" else []
        return tuple(dict.fromkeys([*self.file_names, *of_series, *own]))

    def picture(self, sheet: Sheet) -> Canvas:
        with suppress(InputError):  # a saved view may not suit the flags that changed it, where the map still does
            if own := report_of(self.study).picture(sheet):
                return own
        return parts.picture(self.study.lazy, self.study.view, sheet.width, sheet.height, sheet.theme)

    def tables(self) -> dict[str, str]:
        lazy, view, theme = self.study.lazy, self.study.view, self.theme
        picture = self.on_screen[0] if self.on_screen else self.picture(Sheet(*EXPORT_SIZE, theme))
        tables = {
            "picture.svg": svg(picture, theme, f"{self.study.data.name}: {settings_title(view.settings)}"),
            "picture.txt": (to_ascii(str(picture)) if theme.ascii else str(picture)) + "\n",
            "windows.csv": _windows_text(lazy, view),
            "tree.nwk": _newick_text(lazy.of_tree),
            "measures.csv": csv_text([("measure", "value"), *lazy.quality.items()]),
            "periods.csv": periods_text(lazy.window_set),
            "view.json": view_text(view, self.study.data),
        }
        if view.settings.kind.groups == "members":
            tables[CORRELATIONS] = _correlations_text(lazy.window_set)
        return tables

    def exhibit(self) -> Exhibit:
        if self.with_chance:
            self.study.lazy.chance  # noqa: B018 (a large tree has its support only once that is asked for)
        own = self.on_screen[1] if self.on_screen else report_of(self.study).exhibit()
        return replace(own, texts={**self.tables(), **own.texts})

    def to_dict(self) -> dict[str, Any]:
        lazy, clusters = self.study.lazy, self.study.view.clusters
        lazy.quality, lazy.unusual  # noqa: B018 (with a progress bar; the result then finds their work done)
        record = lazy.result.to_dict()
        if clusters:
            for window, label in zip(record["windows"], lazy.labels(clusters), strict=True):
                window["cluster"] = CLUSTER_LETTERS[label]
            if lazy.of_tree.thinned:
                sample = lazy.of_tree.window_set
                record["notes"].append(
                    f"Clusters come from the tree of {len(sample):,} evenly spaced {sample.kind.title}. "
                    "Each of the others takes the cluster of the nearest in time."
                )
        record["unusual_chance"] = lazy.unusual_chance.to_dict()
        if (groups := lazy.groups(clusters)) and (test := lazy.groups_test):
            named = zip(CLUSTER_LETTERS, groups.groups, strict=False)
            record["clusters"] = [{"name": letter} | group.to_dict() for letter, group in named]
            record["groups_test"] = test.to_dict()
            record["basket"] = {
                "mean_correlation": groups.whole.mean_correlation,
                "volatility": groups.whole.volatility,
                "effective_series": groups.effective,
            }
        if agreement := lazy.agreement(clusters):
            record["labels"] = agreement.to_dict()
        return record | ({"chance": ChanceReport(self.study).to_dict()} if self.with_chance else {})

    def printed(self, sheet: Sheet) -> Iterator[RenderableType]:
        lazy, view = self.study.lazy, self.study.view
        tested = list(ChanceReport(self.study).printed(sheet)) if self.with_chance and view.tab != "chance" else []
        yield parts.heading(lazy.window_set, sheet.theme)
        yield self.picture(sheet)
        yield from parts.tables(lazy, view, sheet.width, sheet.theme)
        if tested:
            yield from ("", *tested)


def periods_text(window_set: PointSet) -> str:
    return table_text(
        [
            period | {"events": "; ".join(f"{event['date']} {event['event']}" for event in period["events"])}
            for period in period_records(window_set)
        ]
    )


def _windows_text(lazy: LazyResult, view: ViewState) -> str:
    """New columns go after those of the first version, which programs may read by position."""
    window_set, points = lazy.window_set, None if lazy.result.tree else view.faced(lazy.coordinates).points
    every, keys = range(len(window_set)), window_set.grid.quantity.keys
    spans = window_set.spans * len(window_set.names)
    periods = ["" if "period" in window_set.kind.lacks else period.name for period in window_set.periods.items]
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
        keys.change: _cells(window_set.stats.changes),
        keys.volatility: _cells(window_set.stats.volatilities),
    }
    if window_set.mean_correlations is not None:
        columns["mean_correlation"] = _cells(window_set.mean_correlations)
    if labels := point_labels(window_set):
        columns["label"] = labels.cells
    return csv_text([list(columns)]) + csv_text(zip(*columns.values(), strict=True))


def _correlations_text(points: PointSet) -> str:
    """To six decimals. Each row is formatted at once, as a cell at a time takes seconds for thousands of series."""
    row = ",%.6f" * len(points) + "\n"
    lines = (
        csv_text([[name]]).removesuffix("\n") + (row % tuple(values.tolist())).replace("nan", "")
        for name, values in zip(points.names, points.correlations(0), strict=True)
    )
    return csv_text([("series", *points.names)]) + "".join(lines)


def _cells(values: np.ndarray) -> list[float | None]:
    return np.where(np.isfinite(values), values, None).tolist()  # type: ignore[call-overload]


def _newick_text(lazy: LazyResult) -> str:
    points = lazy.window_set
    comment = f"[An evenly spaced sample of {len(points):,} {points.kind.title}]\n" if lazy.thinned else ""
    return comment + lazy.tree.newick([points.label(index) for index in range(len(points))], lazy.support) + "\n"
