"""Earlier stretches like a given one, and what followed them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from djia_tui.analysis.lazy_result import Need, on_the_spot
from djia_tui.analysis.similar import BY_SHAPE, Similar, similar_stretches
from djia_tui.analysis.similar_record import TrackRecord
from djia_tui.errors import InputError
from djia_tui.presets import QUESTIONS
from djia_tui.render.caption import data_sentence
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.similar import similar_figure
from djia_tui.render.terminal.analysis import notes
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.similar import matches_table, outcomes, similar_panel, similar_view
from djia_tui.render.view_state import ViewState
from djia_tui.reports.report import FIGURE_FILES, Report, Sheet
from djia_tui.reports.study import Study
from djia_tui.series.dates import shown
from djia_tui.series.panel import Dataset
from djia_tui.storage.files import table_text

if TYPE_CHECKING:
    from rich.console import RenderableType

OWN_DISTANCE, SHAPES = "own distance", "by shape"


@dataclass(frozen=True)
class SimilarReport(Report):
    data: Dataset
    found: Similar
    marked: int = 0
    """The match that is drawn over the query."""
    needs: Need = field(default_factory=on_the_spot)
    file_names = (*FIGURE_FILES, "matches.csv")

    @property
    def record(self) -> TrackRecord:
        return self.needs(("record", self.found), self.found.record)

    def figure(self) -> FigureSpec:
        return similar_figure(self.found, self.record, self.marked)

    def picture(self, sheet: Sheet) -> Canvas:
        return similar_view(self.found, sheet.width, sheet.height, sheet.theme, self.marked, self.record)

    def sentences(self) -> list[str]:
        return [data_sentence(self.data, self.found.grid), " ".join(self.found.data_notes)]

    def tables(self) -> dict[str, str]:
        return {"matches.csv": table_text(self.to_dict()["matches"])}

    def to_dict(self) -> dict[str, Any]:
        return self.found.to_dict(self.record)

    def printed(self, sheet: Sheet) -> Iterator[RenderableType]:
        found, width, theme = self.found, min(sheet.width, 120), sheet.theme
        yield from (similar_panel(found, width, 20, theme), matches_table(found, width, theme), "")
        yield outcomes(found, self.record, width, theme)
        yield from notes(found.data_notes, theme)


def asks_by_level(view: ViewState) -> bool:
    """Whether the question is the paper's. A like price level only finds the months just before, so shapes are used."""
    return view.settings == view.settings.changed(**QUESTIONS["level"].changes)


def matches_by_shape(view: ViewState) -> bool:
    return SHAPES in view.switches or (asks_by_level(view) and OWN_DISTANCE not in view.switches)


def of_view(study: Study) -> SimilarReport:
    view, points, cursor = study.view, study.lazy.window_set, study.cursor
    if not view.settings.applies("normalise"):
        raise InputError(f"Similar searches the past for windows, and here the points are {view.settings.objects}.")
    settings = view.settings.changed(window=points.window)
    if matches_by_shape(view):
        settings = settings.changed(normalise=BY_SHAPE.normalise, distance=BY_SHAPE.distance)
    # The last window may stop short of the last row, and it is the latest days that people ask about.
    latest = not view.cursor_exact and (cursor + 1) % points.per_series == 0
    date, query = shown(points.grid.dates[-1]) if latest else study.day, points.name(cursor)
    search = partial(similar_stretches, study.data, settings, date, None, 10, query=query)
    found: Similar = study.needs(("similar", settings, date, query), search)
    return SimilarReport(study.data, found, min(view.match, len(found.matches) - 1), study.needs)
