"""How the data was read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from djia_tui.render.terminal.analysis import description
from djia_tui.reports.report import Report, Sheet

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True)
class DescriptionReport(Report):
    described: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return self.described

    def printed(self, sheet: Sheet) -> Iterable[RenderableType]:
        return description(self.described, sheet.theme)
