"""The table of clusters: each one's episodes or, for series, its members."""

from collections.abc import Sequence

from rich.text import Text

from djia_tui.analysis.groups import Groups, Holding
from djia_tui.formatting import UNDEFINED, correlation, counted
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.scenes.dendrogram import HINDSIGHT, names_within
from djia_tui.render.scenes.episodes import Listing
from djia_tui.render.terminal.parts.tables import FittedTable, signed, summary_cells, summary_headings, table, text
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.words import fitted, letters_of
from djia_tui.series.calendar import Grid
from djia_tui.windows.points import PointSet

_LONGEST_NAME = 20


def _letter(index: int, marked: int | None, theme: Theme) -> Text:
    return text(CLUSTER_LETTERS[index], theme.group(index) | BOLD | (REVERSE if index == marked else 0))


def episodes_table(
    window_set: PointSet, listed: Sequence[Listing], theme: Theme, marked: int | None = None
) -> FittedTable:
    grid, noun, correlated = window_set.grid, window_set.kind.noun, listed[0].correlation is not None
    words, figures = grid.quantity, summary_headings(grid)
    own = "mean\ncorrelation" if correlated else f"{words.change}\na {noun}"
    built = table(theme, "", "episodes", own, *figures, "periods", left=(0, 1, 3 + len(figures)), gap=2)
    built.columns[-1].max_width = 14
    built.caption, built.caption_justify = text(HINDSIGHT, theme.muted), "left"
    for index, listing in enumerate(listed):
        cluster, blank = listing.cluster, text("")
        size = f"{counted(len(cluster.windows), noun)} in {counted(len(cluster.episodes), 'episode')}"
        built.add_row(
            _letter(index, marked, theme),
            text(size, BOLD | REVERSE if index == marked else BOLD),
            text(correlation(listing.correlation), BOLD)
            if correlated
            else signed(cluster.mean_change, grid.quantity, theme),
            *[blank] * (len(figures) - 2),
            text(grid.quantity.unsigned(cluster.volatility), BOLD),
            blank,
            text(letters_of(window_set, cluster.windows)),
        )
        for name, summary in listing.episodes:
            whose = f"{fitted(name, window_set.names, _LONGEST_NAME)} " if len(window_set.names) > 1 else ""
            dates = f"{whose}{summary.start} → {summary.end}"
            built.add_row(blank, text(dates), blank, *summary_cells(summary, grid, theme))
        if more := len(cluster.episodes) - len(listing.episodes):
            built.add_row(blank, text(f"and {more:,} shorter", theme.muted))
    return built


def groups_table(
    groups: Groups, grid: Grid, theme: Theme, marked: int | None = None, room: int | None = None
) -> FittedTable:
    """A row for each group of series and one for them all. With `room`, members are cut to a line that long."""
    weight = ["weight"] if groups.weighted else []
    volatility = f"{grid.quantity.volatility} {grid.per},\nheld as a basket"
    headings = "", "series", *weight, "mean r", "share\nof risk", volatility, "members"
    built = table(theme, *headings, left=(0, len(headings) - 1), gap=2)
    built.columns[-1].no_wrap, built.columns[-1].overflow = False, "fold"
    built.expendable = built.columns[-2:-1]

    def add(name: Text, held: Holding, members: str) -> None:
        built.add_row(
            name,
            text(f"{len(held.members):,}"),
            *(text(f"{held.weight:.0%}") for _ in weight),
            text(correlation(held.mean_correlation), BOLD),
            text(UNDEFINED if held.risk_share is None else f"{held.risk_share:.0%}", BOLD),
            text(grid.quantity.unsigned(held.volatility)),
            text(members),
        )

    for index, group in enumerate(groups.groups):
        members = ", ".join(group.members)
        if room is not None:
            members = fitted(names_within(group.members, room), groups.whole.members, room)
        add(_letter(index, marked, theme), group, members)
    add(text("all", BOLD), groups.whole, "")
    return built
