"""The tables of periods and of their events, and the chart of the evidence for them."""

import numpy as np
from rich.cells import cell_len
from rich.table import Table

from djia_tui.formatting import correlation
from djia_tui.render.scenes.periods import SCORE, PeriodsScene, score_axis
from djia_tui.render.scenes.prices import outline
from djia_tui.render.terminal.map.strip import periods_along, ruler_over_time
from djia_tui.render.terminal.parts.canvas import SPACE, Canvas, stacked
from djia_tui.render.terminal.parts.chart import Chart, Curve, chart
from djia_tui.render.terminal.parts.sparklines import sparkline
from djia_tui.render.terminal.parts.tables import FittedTable, summary_cells, summary_headings, table, text
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.ticks import Axis, date_ticks
from djia_tui.series.events import events_by_period
from djia_tui.windows.points import PointSet

_LONGEST_NAME = 22
_SPARKLINE = range(8, 25)


def periods_table(window_set: PointSet, width: int, theme: Theme, marked: int | None = None) -> FittedTable:
    """A row per period. If too wide, it drops the counts first, then the end dates."""
    grid, periods, summaries = window_set.grid, window_set.periods.items, window_set.stats.period_summaries
    named, counted = any(period.title for period in periods), "period" not in window_set.kind.lacks
    title = ["period"] if named else []
    droppable = [grid.clock.end_headings[1]]
    if counted:
        droppable.append(window_set.kind.title)
    first = ["", *title, grid.clock.end_headings[0]]
    left = range(len(first) + 1 if grid.clock.has_years else len(first) - 1)
    correlations, reasoned = window_set.stats.period_correlations, any(period.reason for period in periods)
    extra = (["why"] if reasoned else []) + (["mean r"] if correlations else [])
    why = [len(first) + len(droppable)] if reasoned else []
    built = table(theme, *first, *droppable, *extra, *summary_headings(grid), left=[*left, *why], gap=2)
    built.expendable = built.columns[len(first) : len(first) + len(droppable)][::-1]
    if named:
        built.columns[1].max_width = min(_LONGEST_NAME, max(6, width // 4), max(cell_len(p.title) for p in periods) + 6)
    for index, (period, summary) in enumerate(zip(periods, summaries, strict=True)):
        mark = REVERSE if index == marked else PLAIN
        cells = [text(period.letter, theme.group(index) | BOLD | mark)]
        if named:
            cells += [text(period.title, mark), text(summary.start), text(summary.end)]
        else:
            cells += [text(summary.start, mark), text(summary.end, mark)]
        if counted:
            cells.append(text(f"{window_set.stats.period_sizes[index]:,}"))
        if reasoned:
            cells.append(text(period.reason))
        if correlations:
            cells.append(text(correlation(correlations[index]), BOLD))
        built.add_row(*cells, *summary_cells(summary, grid, theme))
    if (spark := min(_SPARKLINE[-1], built.spare(width) - 2)) in _SPARKLINE:
        lines = (sparkline(grid.levels[period.first : period.last + 1], spark) for period in periods)
        heading = "index" if len(grid.members) > 1 else grid.quantity.value
        built.append_column(heading, [text(line, theme.group(index)) for index, line in enumerate(lines)])
    return built


def events_table(window_set: PointSet, theme: Theme, marked: int | None = None, only_marked: bool = False) -> Table:
    """Each period's events on its own lines."""
    built = Table.grid(padding=(0, 1))
    every = events_by_period(window_set.series, window_set.grid, window_set.periods)
    for index, (period, events) in enumerate(zip(window_set.periods.items, every, strict=True)):
        if events and (index == marked or not only_marked):
            style = PLAIN if marked in (None, index) else theme.muted
            listed = text(" · ", theme.faint).join(text(f"{date[:4]} {event}", style) for date, event in events)
            mark = REVERSE if index == marked else PLAIN
            built.add_row(text(period.letter, theme.group(index) | BOLD | mark), listed)
    return built


def periods_picture(scene: PeriodsScene, width: int, height: int, theme: Theme) -> tuple[Canvas, Chart]:
    """The series under its periods' letters and over the score, framed. The chart given with it has the time axis."""
    points, evidence, inner = scene.points, scene.evidence, width - 2
    rows = height - 5  # less the frame, the letters and the time axis
    low = max(2, 2 * rows // 5) if evidence else 0
    y = scene.level_axis(max(2, (rows - low) // 2))
    margin = max([1, *map(len, y.ticks.values())])
    x = Axis(0, len(points.grid), date_ticks(points.grid.dates, inner - margin))
    kept, levels = outline(scene.levels, 2 * width)
    upper = lower = chart(inner, rows - low + 2, theme, x, y, [Curve(scene.rows[kept], levels, PLAIN)], margin)
    colours = [theme.group(index) for index in periods_along(points, upper.width)]
    upper.canvas.styles[: upper.height, upper.left : upper.left + upper.width] = colours
    parts = [Canvas(inner, 1).paste(ruler_over_time(points, upper.width, theme), upper.left, 0), upper.canvas]
    key = []
    if evidence:
        curves = [Curve(evidence.rows, evidence.scores.clip(0), PLAIN)]
        lower = chart(inner, low + 2, theme, x, score_axis(evidence), curves, margin)

        def line_of(score: float) -> int:
            return min(int((1 - lower.y.share(score)) * lower.height), lower.height - 1)

        line = line_of(evidence.threshold)
        for column in lower.left + np.flatnonzero(lower.canvas.characters[line, lower.left :] == SPACE):
            lower.canvas.text(int(column), line, "╌", theme.muted)
        key = [(f"below: {SCORE}  ╌ threshold", theme.muted)]
        for index, row, score in (peaks := scene.peaks(evidence)):
            lower.canvas.text(lower.column(row), line_of(score), "●", theme.group(index) | BOLD)
        key += [("  ● kept", theme.muted)] if peaks else []
        parts[1:] = Canvas(inner, upper.height).paste(upper.canvas), lower.canvas
    aside = filter(None, (points.grid.cycle_phrase, "log scale" if scene.log else ""))
    return stacked(*parts).framed(theme, scene.title, [(words, theme.muted) for words in aside], key), lower
