"""The tables of periods and of their events."""

from rich.cells import cell_len
from rich.table import Table

from djia_tui.formatting import correlation
from djia_tui.render.terminal.parts.sparklines import sparkline
from djia_tui.render.terminal.parts.tables import FittedTable, summary_cells, summary_headings, table, text
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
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
    correlations = window_set.stats.period_correlations
    built = table(
        theme, *first, *droppable, *(["mean r"] if correlations else []), *summary_headings(grid), left=left, gap=2
    )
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
