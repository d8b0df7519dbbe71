"""The paper's figures, tables and claims, for printing."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table

from djia_tui.analysis.paper.claims import claims_of
from djia_tui.analysis.paper.reproduction import Paper
from djia_tui.formatting import measure
from djia_tui.methods import METHODS
from djia_tui.presets import PAPER_METHODS
from djia_tui.render.camera import Camera
from djia_tui.render.scenes.paper import NUMBERS, figure_facets, figure_title
from djia_tui.render.scenes.prices import price_scene
from djia_tui.render.terminal.analysis import notes
from djia_tui.render.terminal.map.panels import common_grain, facet_scatter, tiled
from djia_tui.render.terminal.parts.canvas import Canvas, shares, stacked
from djia_tui.render.terminal.parts.legend import legend, measure_line
from djia_tui.render.terminal.parts.tables import facts_table, table, text
from djia_tui.render.terminal.periods import events_table, periods_table
from djia_tui.render.terminal.prices import distribution_for, distribution_picture, price_picture
from djia_tui.render.theme import BOLD, Theme

_BASELINES = (
    "A faithful map scores as the true neighbours do. Shuffled is their score with the moves in another order, under "
    "the same periods."
)


def figure(paper: Paper, number: int, width: int, theme: Theme) -> Canvas:
    heading = Canvas(width, 1)
    heading.line(0, 0, [(f"Figure {number}. {figure_title(paper, number)}", BOLD)])
    size = width, max(22, width // 4)
    if number == 1:
        return stacked(heading, price_picture(price_scene(paper.window_set), *size, theme).canvas)
    if number == 2:
        return stacked(heading, distribution_picture(distribution_for(paper.window_set, *size), *size, theme).canvas)
    facets = figure_facets(paper, number)
    columns = max(1, min(3 if len(facets) > 4 else 2, width // 38))
    widths, height = [share - 2 for share in shares(width, columns)], max(11, width // columns * 3 // 10 - 2)
    grain = common_grain(facets, widths[0], height)
    panels = [
        facet_scatter(facet, facets[0], (widths[index % columns], height), grain, Camera(), theme).canvas.framed(
            theme, facet.title, [(f"N {len(facet.scene.points):,}", theme.muted)], measure_line(*facet.measure, theme)
        )
        for index, facet in enumerate(facets)
    ]
    key = Canvas(width, 1)
    solid = any(facet.scene.points.shape[1] == 3 for facet in facets)
    depth = "  ·  in 3-D, nearer points are stronger" if solid else ""
    key.line(1, 0, [*legend(facets[0].scene.colouring, theme), (depth, theme.muted)])
    return stacked(heading, tiled(panels, columns), key)


def paper_report(paper: Paper, width: int, theme: Theme) -> Iterator[RenderableType]:
    for number in NUMBERS:
        yield from (figure(paper, number, width, theme), "")
    yield from (text("Table 1. The periods", BOLD), periods_table(paper.window_set, width, theme), "")
    if (events := events_table(paper.window_set, theme)).row_count:
        yield from (events, "")
    yield from (text("Table 2. The experiments, with period agreement", BOLD), _experiments_table(paper, theme))
    yield text(_BASELINES, theme.muted)
    if paper.original:
        yield from ("", text("The paper's claims, and our measurements", BOLD))
    else:
        yield from notes(paper.window_set.notes, theme)
    for claim in claims_of(paper):
        verdict = text(claim.verdict, (theme.good if claim.holds else theme.warning) | BOLD)
        yield from ("", text(claim.question, BOLD))
        facts = facts_table({"paper": claim.claimed, "here": claim.measured}, theme)
        facts.add_row(text("claim", theme.muted), verdict)
        yield facts


def _experiments_table(paper: Paper, theme: Theme) -> Table:
    methods = (METHODS[method].title for method in PAPER_METHODS)
    built = table(theme, "", "W", "α", "N", *methods, "true", "shuffled", gap=2)
    for row in paper.experiments():
        name, window, overlap, count, *agreements = row.values()
        built.add_row(*map(text, (name, str(window), f"{overlap:g}", f"{count:,}", *map(measure, agreements))))
    return built
