"""The paper's figures and tables, and its claims tested."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from djia_tui.analysis.paper.claims import claims_of
from djia_tui.analysis.paper.reproduction import FIGURES, Paper
from djia_tui.render.camera import Camera
from djia_tui.render.caption import data_sentence, settings_sentence
from djia_tui.render.figures.map import grid_figure
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.prices import distribution_figure, price_figure
from djia_tui.render.scenes.grid import Facet
from djia_tui.render.scenes.paper import NUMBERS, figure_facets, figure_title
from djia_tui.render.scenes.prices import price_scene
from djia_tui.render.terminal.paper import paper_report
from djia_tui.reports.analysis import periods_text
from djia_tui.reports.report import Report, Sheet
from djia_tui.storage.files import table_text

if TYPE_CHECKING:
    from rich.console import RenderableType

WIDEST = 180
_FORMATS = ("pdf", "svg")


@dataclass(frozen=True)
class PaperReport(Report):
    paper: Paper
    formats = _FORMATS
    file_names = (
        *(f"figure-{number:02}.{suffix}" for number in NUMBERS for suffix in _FORMATS),
        *(f"figure-{number:02}.csv" for number in FIGURES),
        *("caption.txt", "table-1.csv", "table-2.csv", "claims.csv"),
    )

    def figures(self) -> dict[str, FigureSpec]:
        specs = [price_figure(price_scene(self.paper.window_set)), distribution_figure(self.paper.window_set)]
        for number in FIGURES:
            facets = figure_facets(self.paper, number)
            used = settings_sentence(*(facet.run.settings for facet in facets))
            title = figure_title(self.paper, number).replace(" · ", ", ")
            specs.append(grid_figure(facets, Camera(), f"{title}. {used}"))
        return {f"figure-{number:02}": spec for number, spec in zip(NUMBERS, specs, strict=True)}

    def sentences(self) -> list[str]:
        points = self.paper.window_set
        return [data_sentence(points.series, points.grid), "" if self.paper.original else " ".join(points.notes)]

    def tables(self) -> dict[str, str]:
        paper = self.paper
        tables = {f"figure-{number:02}.csv": _coordinates_text(figure_facets(paper, number)) for number in FIGURES}
        tables |= {"table-1.csv": periods_text(paper.window_set), "table-2.csv": table_text(paper.experiments())}
        if claims := claims_of(paper):
            tables["claims.csv"] = table_text([asdict(claim) for claim in claims])
        return tables

    def printed(self, sheet: Sheet) -> Iterable[RenderableType]:
        return paper_report(self.paper, min(sheet.width, WIDEST), sheet.theme)


def _coordinates_text(facets: Sequence[Facet]) -> str:
    """One row a point, where it is drawn. A flat tree beside a map in 3-D has a z of 0."""
    dims = max(facet.scene.points.shape[1] for facet in facets)
    return table_text(
        [
            {"panel": facet.title.replace(" · ", ", "), "start": points.start(i), "end": points.end(i)}
            | {"period": points.period(i).name}
            | dict(zip("xyz"[:dims], [*place, 0.0], strict=False))
            for facet in facets
            for points in [facet.run.window_set]
            for i, place in enumerate(facet.scene.points.tolist())
        ]
    )
