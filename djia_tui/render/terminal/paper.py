"""The paper's figures and tables, drawn and as files."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from rich.console import RenderableType
from rich.table import Table

from djia_tui.analysis.comparison import RunSummary
from djia_tui.analysis.paper.claims import claims_of
from djia_tui.analysis.paper.reproduction import FIGURES, Paper, by_experiment
from djia_tui.methods import METHODS
from djia_tui.presets import EXPERIMENTS, PAPER_METHODS
from djia_tui.render.colouring import by_time
from djia_tui.render.numbers import measure
from djia_tui.render.terminal.canvas import Canvas, shares, stacked
from djia_tui.render.terminal.panels import tiled
from djia_tui.render.terminal.prices import distribution_figure, price_figure
from djia_tui.render.terminal.report import map_legend
from djia_tui.render.terminal.scatter import Scatter
from djia_tui.render.terminal.svg import svg
from djia_tui.render.terminal.tables import events_table, facts_table, periods_table, table, text
from djia_tui.render.theme import BOLD, Theme
from djia_tui.render.words import differing, experiment_title, measure_line, settings_title
from djia_tui.storage.exports import periods_text
from djia_tui.storage.files import table_text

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


def figure(paper: Paper, number: int, width: int, theme: Theme) -> Canvas:
    heading = Canvas(width, 1)
    heading.line(0, 0, [(figure_title(number), BOLD)])
    if number in _OF_THE_SERIES:
        draw = price_figure if number == 1 else distribution_figure
        return stacked(heading, draw(paper.window_set, width, max(22, width // 4), theme).canvas)
    runs, varied = paper.of(FIGURES[number]), differing(FIGURES[number])
    if "window" in varied:
        titles = [experiment_title(name, run.settings) for name, run in zip(EXPERIMENTS, runs, strict=True)]
    else:
        titles = [settings_title(run.settings, varied) for run in runs]
    columns = max(1, min(3 if len(runs) > 4 else 2, width // 38))
    widths, height = shares(width, columns), max(13, width // columns * 3 // 10)
    panels = [
        _panel(run, runs[0], title, widths[index % columns], height, theme)
        for index, (run, title) in enumerate(zip(runs, titles, strict=True))
    ]
    legend = Canvas(width, 1)
    depth = "  ·  in 3-D, nearer points are stronger" * any(run.coordinates.points.shape[1] == 3 for run in runs)
    legend.line(1, 0, [*map_legend("time", by_time(paper.window_set, theme).legend), (depth, theme.muted)])
    return stacked(heading, tiled(panels, columns), legend)


def paper_report(paper: Paper, width: int, theme: Theme) -> Iterator[RenderableType]:
    for number in NUMBERS:
        yield from (figure(paper, number, width, theme), "")
    yield from (text("Table 1. The periods", BOLD), periods_table(paper.window_set, width, theme), "")
    yield from (
        events_table(paper.window_set, theme),
        "",
        text("Table 2. The experiments, with period agreement", BOLD),
    )
    yield from (_experiments_table(paper, theme), "", text("The paper's claims, and our measurements", BOLD))
    for claim in claims_of(paper):
        verdict = text("supported", theme.good | BOLD) if claim.holds else text("not supported", theme.warning | BOLD)
        yield from ("", text(claim.question, BOLD))
        facts = facts_table({"paper": claim.claimed, "here": claim.measured}, theme)
        facts.add_row(text("claim", theme.muted), verdict)
        yield facts


def paper_files(paper: Paper, theme: Theme) -> dict[str, str]:
    figures = (svg(figure(paper, number, FILE_WIDTH, theme), theme, figure_title(number)) for number in NUMBERS)
    claims = table_text([asdict(claim) for claim in claims_of(paper)])
    return dict(
        zip(FILES, (*figures, periods_text(paper.window_set), table_text(_experiments(paper)), claims), strict=True)
    )


def _panel(run: RunSummary, first: RunSummary, title: str, width: int, height: int, theme: Theme) -> Canvas:
    shape = run.aligned_to(first) if run.settings.method == first.settings.method else run.coordinates
    scatter = Scatter(shape, by_time(run.window_set, theme), width - 2, height - 2, theme)
    own = METHODS[run.settings.method].measure
    return scatter.canvas.framed(
        theme, title, [(f"N {len(run.window_set):,}", theme.muted)], measure_line(own, run.quality[own], theme)
    )


def _experiments(paper: Paper) -> list[dict[str, Any]]:
    rows = zip(EXPERIMENTS, *(paper.of(by_experiment(method)) for method in PAPER_METHODS), strict=True)
    return [
        {
            "experiment": name,
            "window": runs[0].window_set.window,
            "overlap": runs[0].settings.overlap,
            "windows": len(runs[0].window_set),
        }
        | {f"period_agreement_{run.settings.method}": run.quality["period_agreement"] for run in runs}
        for name, *runs in rows
    ]


def _experiments_table(paper: Paper, theme: Theme) -> Table:
    built = table(theme, "", "W", "α", "N", *(METHODS[method].title for method in PAPER_METHODS), gap=2)
    for row in _experiments(paper):
        name, window, overlap, count, *agreements = row.values()
        built.add_row(*map(text, (name, str(window), f"{overlap:g}", f"{count:,}", *map(measure, agreements))))
    return built
