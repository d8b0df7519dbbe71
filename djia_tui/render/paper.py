"""The paper's figures and tables, drawn and as files."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from rich.console import RenderableType
from rich.table import Table

from djia_tui.analysis.cells import Cell
from djia_tui.analysis.paper import FIGURES, Paper, by_experiment
from djia_tui.analysis.paper_claims import claims_of
from djia_tui.files import table_text
from djia_tui.geometry.methods import METHODS
from djia_tui.presets import EXPERIMENTS, PAPER_METHODS
from djia_tui.render.canvas import Canvas, shares, stacked
from djia_tui.render.colouring import by_time
from djia_tui.render.export import periods_text
from djia_tui.render.look import BOLD, Look
from djia_tui.render.numbers import measure
from djia_tui.render.panels import tiled
from djia_tui.render.prices import distribution_figure, price_figure
from djia_tui.render.report import map_legend
from djia_tui.render.scatter import Scatter
from djia_tui.render.svg import svg
from djia_tui.render.tables import events_table, facts_table, periods_table, table, text
from djia_tui.render.words import differing, experiment_title, measure_line, settings_title

NUMBERS = (1, 2, *FIGURES)
FILES = (*(f"figure-{number:02}.svg" for number in NUMBERS), "table-1.csv", "table-2.csv", "claims.csv")
FILE_WIDTH = 160
_OF_THE_SERIES = {1: "The closes and their log returns", 2: "Histograms of the log returns"}


def figure_title(number: int) -> str:
    if number in _OF_THE_SERIES:
        return f"Figure {number}. {_OF_THE_SERIES[number]}"
    panels = FIGURES[number]
    varied = differing(panels)
    fixed = settings_title(panels[0], [name for name in ("method", "distance") if name not in varied])
    return f"Figure {number}. {fixed}, by {'experiment' if 'window' in varied else varied[0]}"


def figure(paper: Paper, number: int, width: int, look: Look) -> Canvas:
    heading = Canvas(width, 1)
    heading.line(0, 0, [(figure_title(number), BOLD)])
    if number in _OF_THE_SERIES:
        draw = price_figure if number == 1 else distribution_figure
        return stacked(heading, draw(paper.cut, width, max(22, width // 4), look).canvas)
    cells, varied = paper.of(FIGURES[number]), differing(FIGURES[number])
    if "window" in varied:
        titles = [experiment_title(name, cell.settings) for name, cell in zip(EXPERIMENTS, cells, strict=True)]
    else:
        titles = [settings_title(cell.settings, varied) for cell in cells]
    columns = max(1, min(3 if len(cells) > 4 else 2, width // 38))
    widths, height = shares(width, columns), max(13, width // columns * 3 // 10)
    panels = [
        _panel(cell, cells[0], title, widths[index % columns], height, look)
        for index, (cell, title) in enumerate(zip(cells, titles, strict=True))
    ]
    legend = Canvas(width, 1)
    depth = "  ·  in 3-D, nearer points are stronger" * any(cell.shape.points.shape[1] == 3 for cell in cells)
    legend.line(1, 0, [*map_legend("time", by_time(paper.cut, look).legend), (depth, look.muted)])
    return stacked(heading, tiled(panels, columns), legend)


def paper_report(paper: Paper, width: int, look: Look) -> Iterator[RenderableType]:
    for number in NUMBERS:
        yield from (figure(paper, number, width, look), "")
    yield from (text("Table 1. The periods", BOLD), periods_table(paper.cut, width, look), "")
    yield from (events_table(paper.cut, look), "", text("Table 2. The experiments, with period agreement", BOLD))
    yield from (_experiments_table(paper, look), "", text("The paper's claims, and our measurements", BOLD))
    for claim in claims_of(paper):
        verdict = text("supported", look.good | BOLD) if claim.holds else text("not supported", look.warning | BOLD)
        yield from ("", text(claim.question, BOLD))
        facts = facts_table({"paper": claim.claimed, "here": claim.measured}, look)
        facts.add_row(text("claim", look.muted), verdict)
        yield facts


def paper_files(paper: Paper, look: Look) -> dict[str, str]:
    figures = (svg(figure(paper, number, FILE_WIDTH, look), look, figure_title(number)) for number in NUMBERS)
    claims = table_text([asdict(claim) for claim in claims_of(paper)])
    return dict(zip(FILES, (*figures, periods_text(paper.cut), table_text(_experiments(paper)), claims), strict=True))


def _panel(cell: Cell, first: Cell, title: str, width: int, height: int, look: Look) -> Canvas:
    shape = cell.aligned_to(first) if cell.settings.method == first.settings.method else cell.shape
    scatter = Scatter(shape, by_time(cell.cut, look), width - 2, height - 2, look)
    own = METHODS[cell.settings.method].measure
    return scatter.canvas.framed(
        look, title, [(f"N {len(cell.cut):,}", look.muted)], measure_line(own, cell.quality[own], look)
    )


def _experiments(paper: Paper) -> list[dict[str, Any]]:
    rows = zip(EXPERIMENTS, *(paper.of(by_experiment(method)) for method in PAPER_METHODS), strict=True)
    return [
        {
            "experiment": name,
            "window": cells[0].cut.window,
            "overlap": cells[0].settings.overlap,
            "windows": len(cells[0].cut),
        }
        | {f"period_agreement_{cell.settings.method}": cell.quality["period_agreement"] for cell in cells}
        for name, *cells in rows
    ]


def _experiments_table(paper: Paper, look: Look) -> Table:
    built = table(look, "", "W", "α", "N", *(METHODS[method].title for method in PAPER_METHODS), gap=2)
    for row in _experiments(paper):
        name, window, overlap, count, *agreements = row.values()
        built.add_row(*map(text, (name, str(window), f"{overlap:g}", f"{count:,}", *map(measure, agreements))))
    return built
