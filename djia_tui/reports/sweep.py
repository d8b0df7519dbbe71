"""A ranked grid of settings. Its file is written row by row as it runs, so it has none here."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from djia_tui.analysis.sweep.runner import Sweep
from djia_tui.render.terminal.sweep import sweep_report
from djia_tui.reports.report import Report, Sheet

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True)
class SweepReport(Report):
    sweep: Sweep

    @property
    def worked(self) -> bool:
        return any(row.quality for row in self.sweep.rows)

    def to_dict(self) -> dict[str, Any]:
        return self.sweep.to_dict()

    def printed(self, sheet: Sheet) -> Iterable[RenderableType]:
        """Nothing, if one error explains every row."""
        explained = not self.worked and len({row.error for row in self.sweep.rows}) == 1
        return [] if explained else sweep_report(self.sweep, sheet.theme, sheet.width)
