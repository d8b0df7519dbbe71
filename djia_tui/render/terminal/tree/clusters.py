"""The table of clusters: each one's episodes or, for series, its members."""

from collections.abc import Sequence

from rich.text import Text

from djia_tui.formatting import counted
from djia_tui.render.scenes.dendrogram import HINDSIGHT
from djia_tui.render.scenes.episodes import Listing
from djia_tui.render.terminal.parts.tables import FittedTable, signed, summary_cells, summary_headings, table, text
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.words import letters_of
from djia_tui.windows.points import PointSet


def clusters_table(
    window_set: PointSet, listed: Sequence[Listing], theme: Theme, marked: int | None = None
) -> FittedTable:
    return {"episodes": _episodes_table, "members": _members_table}[window_set.kind.groups](
        window_set, listed, theme, marked
    )


def _letter(listing: Listing, index: int, marked: int | None, theme: Theme) -> Text:
    return text(listing.letter, theme.group(index) | BOLD | (REVERSE if index == marked else 0))


def _correlation(listing: Listing) -> Text:
    return text("" if listing.correlation is None else f"{listing.correlation:.2f}", BOLD)


def _episodes_table(window_set: PointSet, listed: Sequence[Listing], theme: Theme, marked: int | None) -> FittedTable:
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
            _letter(listing, index, marked, theme),
            text(size, BOLD | REVERSE if index == marked else BOLD),
            _correlation(listing) if correlated else signed(cluster.mean_change, grid.quantity, theme),
            *[blank] * (len(figures) - 2),
            text(grid.quantity.unsigned(cluster.volatility), BOLD),
            blank,
            text(letters_of(window_set, cluster.windows)),
        )
        for name, summary in listing.episodes:
            dates = (f"{name} " if len(window_set.names) > 1 else "") + f"{summary.start} → {summary.end}"
            built.add_row(blank, text(dates), blank, *summary_cells(summary, grid, theme))
        if more := len(cluster.episodes) - len(listing.episodes):
            built.add_row(blank, text(f"and {more:,} shorter", theme.muted))
    return built


def _members_table(window_set: PointSet, listed: Sequence[Listing], theme: Theme, marked: int | None) -> FittedTable:
    words = window_set.grid.quantity
    headings = (
        "series",
        "mean r\nwithin",
        f"mean\n{words.change}",
        f"{words.volatility}\n{window_set.grid.per}",
        "members",
    )
    built = table(theme, "", *headings, left=(0, 5), gap=2)
    built.columns[-1].no_wrap, built.columns[-1].overflow = False, "fold"
    built.expendable = built.columns[4:2:-1]
    for index, listing in enumerate(listed):
        built.add_row(
            _letter(listing, index, marked, theme),
            text(f"{len(listing.episodes):,}", BOLD),
            _correlation(listing),
            signed(listing.cluster.mean_change, words, theme),
            text(words.unsigned(listing.cluster.volatility)),
            text(", ".join(name for name, _ in listing.episodes)),
        )
    return built
