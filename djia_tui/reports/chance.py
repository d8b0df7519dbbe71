"""Is the picture more than chance?"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from djia_tui.render.figures.chance import chance_figure
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.terminal.chance import chance_panel
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.words import chance_title
from djia_tui.reports.map import MapReport
from djia_tui.reports.report import Sheet

if TYPE_CHECKING:
    from rich.console import RenderableType


class ChanceReport(MapReport):
    def figure(self) -> FigureSpec:
        return chance_figure(self.lazy.chance)

    def picture(self, sheet: Sheet) -> Canvas:
        return chance_panel(self.lazy.chance, chance_title(self.lazy.settings), min(sheet.width, 100), 5, sheet.theme)

    def to_dict(self) -> dict[str, Any]:
        return self.lazy.chance.to_dict()

    def printed(self, sheet: Sheet) -> Iterator[RenderableType]:
        yield self.picture(sheet)


of_view = ChanceReport
