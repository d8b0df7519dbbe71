"""The volatility regimes of one series, or of several."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.analysis.regimes.labels import share_of
from djia_tui.analysis.regimes.result import Regimes, regimes_of
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.render.caption import data_sentence
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.regimes import lanes_figure, regimes_figure
from djia_tui.render.terminal.analysis import notes
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.parts.tables import text
from djia_tui.render.terminal.regimes.markets import brief, of_several
from djia_tui.render.terminal.regimes.screen import regimes_screen
from djia_tui.render.terminal.regimes.tables import of_one
from djia_tui.render.theme import Theme
from djia_tui.reports.report import FIGURE_FILES, Report, Sheet
from djia_tui.reports.study import Study
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.calendar import Grid
from djia_tui.series.known import row_on
from djia_tui.storage.files import csv_text, table_text

if TYPE_CHECKING:
    from rich.console import RenderableType

WIDEST = 120
_AT_ONCE = 40_000  # rows whose tables take less time than a key


@dataclass(frozen=True)
class RegimesReport[Found: (Regimes, PanelRegimes)](Report):
    found: Found
    everything: bool = False
    """Whether to print every episode or pair."""
    brief: bool = False
    """Whether to print only a line a market."""
    file_names = ("regimes.csv", "episodes.csv", *FIGURE_FILES)

    def sentences(self) -> list[str]:
        observed = (each.series for each in self.found.members)  # regimes use no filled rows
        data = (data_sentence(one, Grid(one.dates, one.values, np.ones(len(one.dates), bool))) for one in observed)
        return [" ".join(data), " ".join(filter(None, (self.found.shortfall, *self.found.own_notes)))]

    def tables(self) -> dict[str, str]:
        return {
            "regimes.csv": _dated_csv(self.found.to_frame()),
            "episodes.csv": table_text(self.found.episode_records()),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.found.to_dict()

    def printed(self, sheet: Sheet) -> Iterator[RenderableType]:
        if self.found.shortfall:
            yield text(self.found.shortfall, sheet.theme.warning)
        if self.brief:
            yield from brief(self.found, sheet.theme)
        else:
            yield from self.in_full(min(sheet.width, WIDEST), sheet.theme)
            yield from notes(self.found.own_notes, sheet.theme)

    def in_full(self, width: int, theme: Theme) -> Iterator[RenderableType]:
        raise NotImplementedError


class SeriesRegimesReport(RegimesReport[Regimes]):
    def figure(self) -> FigureSpec:
        return regimes_figure(self.found)

    def picture(self, sheet: Sheet) -> Canvas:
        found, size = self.found, (sheet.width, sheet.height)
        return regimes_screen(found, found, len(found.labels) - 1, None, False, *size, sheet.theme, call).canvas

    def in_full(self, width: int, theme: Theme) -> Iterator[RenderableType]:
        return of_one(self.found, width, theme, self.everything)


class PanelRegimesReport(RegimesReport[PanelRegimes]):
    def figure(self) -> FigureSpec:
        return lanes_figure(self.found)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.file_names, "regimes_long.csv")

    def tables(self) -> dict[str, str]:
        """With a long table, of a row for each series and date. It is joined as text, to keep users' names as text."""
        lines = []
        for one in self.found.members:
            header, *rows = _dated_csv(one.to_frame()).splitlines(keepends=True)
            name = csv_text([[one.series.name]]).rstrip("\n")
            lines += [f"{name},{row}" for row in rows]
        return super().tables() | {"regimes_long.csv": f"series,{header}{''.join(lines)}"}

    def in_full(self, width: int, theme: Theme) -> Iterator[RenderableType]:
        return of_several(self.found, width, theme, self.everything)


def _dated_csv(frame: Any) -> str:
    """Only the header can hold a user's text."""
    return csv_text([[frame.index.name, *frame.columns]]) + frame.to_csv(header=False, lineterminator="\n")


def regimes_report(
    found: Regimes | PanelRegimes,
    everything: bool = False,
    callback: ProgressCallback = no_callback,
    brief: bool = False,
) -> Report:
    for index, member in enumerate(found.members):
        member.summed_up(share_of(callback, index, len(found.members)))
    if isinstance(found, PanelRegimes):
        return PanelRegimesReport(found, everything, brief)
    return SeriesRegimesReport(found, everything, brief)


def whole_history(study: Study) -> Regimes:
    """Of the cursor's series, whatever the span."""
    series, states = study.data.member(study.view.cursor_series), study.view.regime_count
    return study.needs(("regimes", series, states), partial(regimes_of, series, states))


def cursor_row(study: Study, whole: Regimes) -> int:
    return max(0, row_on(whole.series.dates, study.day or study.view.settings.end))


def known_at_cursor(study: Study) -> Regimes:
    whole = whole_history(study)
    if (row := cursor_row(study, whole)) < _AT_ONCE:
        return study.cached(Regimes.until, whole, row)
    return study.needs(("regimes until", whole, row), lambda callback: whole.until(row).summed_up(callback))


def of_view(study: Study) -> Report:
    return SeriesRegimesReport(known_at_cursor(study))
