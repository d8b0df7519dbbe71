"""Tables of measures, periods and clusters. Cells are Text, so users' names are never read as markup."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

from djia_tui.analysis.stretches import Cluster
from djia_tui.measures import MEASURES
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.numbers import counted, measure, move, sparkline
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme, to_rich
from djia_tui.render.words import letters_of
from djia_tui.series.summary import Summary
from djia_tui.windows.window_set import WindowSet

Measures = Mapping[str, float | None]
HEADING_ROWS = 2
_LEAST_FOR_WORDS = 10
AGREEMENT = "agreement"
"""The column of how far a picture's neighbourhoods agree with the first one's."""
COMPARED = ("stress", "sammon_stress", "cophenetic", "kl", "cross_entropy", "trustworthiness", "period_agreement")
_HEADINGS = {
    "normalised_stress": "norm.\nstress",
    "sammon_stress": "Sammon\nstress",
    "cophenetic": "cophe-\nnetic",
    "cross_entropy": "cross-\nentropy",
    "trustworthiness": "trustwor-\nthiness",
    "continuity": "conti-\nnuity",
    "period_agreement": "period\nagreement",
    AGREEMENT: "like\nfirst",
}


def text(words: str, style: int = PLAIN) -> Text:
    return Text.assemble((words, to_rich(style)))  # as a span, so that text joined to it does not take its style


class FittedTable(Table):
    """Where it is too wide its gaps close, and then its last columns go: a number cut short reads as another."""

    keep = 2
    """The columns that stay at any width."""

    def fit(self, width: int) -> None:
        widths = [_least_width(column) for column in self.columns]
        if sum(widths) + (self.padding[1] + 1) * (len(widths) - 1) > width:
            self.padding = 0
        while len(widths) > self.keep and sum(widths) + len(widths) - 1 > width:
            del widths[-1], self.columns[-1]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.fit(options.max_width)
        return super().__rich_console__(console, options)


def _least_width(column: Column) -> int:
    widest = max(cell_len(line) for cell in (column.header, *column.cells) for line in str(cell).split("\n"))
    return min(widest, (column.max_width or widest) if column.no_wrap else _LEAST_FOR_WORDS)


def table(theme: Theme, *headings: str, left: Container[int] = (0,), gap: int = 1) -> FittedTable:
    """An empty table in the product's style. Columns are right-aligned, but for those in `left`."""
    styles: Any = {"header_style": to_rich(theme.muted), "border_style": to_rich(theme.faint)}
    built = FittedTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, gap - 1, 0, 0), **styles)
    for index, heading in enumerate(headings):
        built.add_column(Text(heading), justify="left" if index in left else "right", no_wrap=True)
    return built


def signed(value: float | None, ratios: bool, theme: Theme) -> Text:
    return text(move(value, ratios), PLAIN if not value else theme.good if value > 0 else theme.bad)


def facts_table(facts: Mapping[str, str], theme: Theme) -> Table:
    built = Table.grid(padding=(0, 2))
    built.add_column(no_wrap=True)
    built.add_column(overflow="fold")
    for label, fact in facts.items():
        built.add_row(text(label, theme.muted), text(fact))
    return built


def measures_table(quality: Measures, theme: Theme) -> Table:
    built = table(theme, "Measure", "", "", left=(0, 2), gap=2)
    built.columns[2].no_wrap = False
    for name, value in quality.items():
        built.add_row(text(MEASURES[name].title), text(measure(value), BOLD), text(MEASURES[name].help, theme.muted))
    return built


def comparison_table(
    rows: Sequence[tuple[str, Measures | str]],
    names: Sequence[str],
    width: int,
    theme: Theme,
    marked: int | None = None,
    sorted_by: str | None = None,
) -> Table:
    """A row has measures, or a word on why not. The best of each column is starred."""
    titles = {name: MEASURES[name].title if name in MEASURES else _HEADINGS[name].replace("\n", " ") for name in names}
    roomy = width >= sum(max(11, len(title) + 3) for title in titles.values()) + max(len(row[0]) for row in rows)

    def heading(name: str) -> str:
        words = titles[name] if roomy else _HEADINGS.get(name, "\n" + titles[name])
        arrow = "" if name not in MEASURES else "↓" if MEASURES[name].lower_is_better else "↑"
        return (words.upper() if name == sorted_by else words) + arrow

    rivals = [found for _, found in rows if not isinstance(found, str)]
    best = {}
    for name in MEASURES.keys() & names:
        if len(values := [value for found in rivals if (value := found.get(name)) is not None]) > 1:
            best[name] = (min if MEASURES[name].lower_is_better else max)(values)

    def cell(name: str, found: Measures) -> Text:
        if name in best and found.get(name) == best[name]:
            return text("★" + measure(found[name]), theme.good | BOLD)
        if name == AGREEMENT and found.get(name) is not None:
            return text(f"{found[name]:.2f}")
        return text(measure(found[name])) if name in found else text("·", theme.faint)

    built = table(theme, "", *map(heading, names), gap=1 + (width >= 12 * len(names) + 14))
    built.columns[0].no_wrap = False
    for index, (label, found) in enumerate(rows):
        title = Text(label, to_rich(REVERSE if index == marked else PLAIN), no_wrap=True, overflow="ellipsis")
        if isinstance(found, str):
            built.add_row(title, text(found, theme.faint))
        else:
            built.add_row(title, *(cell(name, found) for name in names))
    return built


def comparison_page(
    rows: Sequence[tuple[str, Measures | str]],
    names: Sequence[str],
    width: int,
    most: int,
    theme: Theme,
    marked: int,
    sorted_by: str | None = None,
) -> Canvas:
    """The comparison table in at most `most` lines, scrolled to its marked row."""
    whole = Canvas.of(comparison_table(rows, names, width - 2, theme, marked, sorted_by), width - 2)
    heading = whole.height - len(rows)
    return whole.scrolled(min(most, whole.height), heading + marked, theme, heading).padded()


def _summary_cells(summary: Summary, theme: Theme) -> list[Text]:
    return [
        signed(summary.change, summary.ratios, theme),
        signed(summary.annual_change, summary.ratios, theme),
        text(move(summary.volatility, summary.ratios, signed=False)),
        text(move(summary.drawdown, summary.ratios, signed=False)),
    ]


def periods_table(window_set: WindowSet, width: int, theme: Theme, marked: int | None = None) -> Table:
    """Sparklines, titles and events come in as the width allows."""
    periods, summaries = window_set.periods.items, window_set.period_summaries
    gap = 1 + (width >= 110)
    spare = width - 2 * len(summaries[0].start) - 36 - 9 * gap
    titles = min(22, max(len(period.title) for period in periods))
    titles = titles if spare >= titles + 10 or window_set.periods.source == "file" else 0
    spark = min(24, spare - titles - bool(titles))
    headings = [
        "",
        "start",
        "end",
        "windows",
        "return" if window_set.grid.positive else "change",
        "a year",
        "volat.",
        "drawdown",
    ]
    built = table(theme, *headings, *["price"] * (spark >= 4), *[""] * bool(titles), left=(0, 1, 2, 8, 9), gap=gap)
    if titles:
        built.columns[-1].max_width = max(4, min(titles, spare))
    for index, (period, summary) in enumerate(zip(periods, summaries, strict=True)):
        style, mark = theme.group(index), REVERSE * (index == marked)
        built.add_row(
            text(period.letter, style | BOLD | mark),
            text(summary.start, mark),
            text(summary.end, mark),
            text(f"{window_set.period_sizes[index]:,}"),
            *_summary_cells(summary, theme),
            *[text(sparkline(window_set.grid.levels[period.first : period.last + 1], spark), style)] * (spark >= 4),
            *[text(period.title, theme.muted)] * bool(titles),
        )
    return built


def events_table(window_set: WindowSet, theme: Theme, marked: int | None = None, only_marked: bool = False) -> Table:
    """Each period's events on its own lines."""
    built = Table.grid(padding=(0, 1))
    for index, period in enumerate(window_set.periods.items):
        if (index == marked or not only_marked) and (events := window_set.period_events(period)):
            style = PLAIN if marked in (None, index) else theme.muted
            listed = text(" · ", theme.faint).join(text(f"{date[:4]} {event}", style) for date, event in events)
            built.add_row(text(period.letter, theme.group(index) | BOLD | REVERSE * (index == marked)), listed)
    return built


def cluster_rows(cluster: Cluster, episodes: int) -> int:
    return 1 + min(len(cluster.episodes), episodes + 1)


def clusters_table(
    window_set: WindowSet, clusters: Sequence[Cluster], theme: Theme, episodes: int, marked: int | None = None
) -> Table:
    """Each cluster's totals, then its longest episodes."""
    change = "return" if window_set.grid.positive else "change"
    built = table(theme, "", "episodes", change, "a year", "volat.", "drawdown", "periods", left=(0, 1, 6))
    built.columns[-1].max_width = 14
    for index, cluster in enumerate(clusters):
        mark, shown = REVERSE * (index == marked), cluster.longest(window_set, episodes)
        built.add_row(
            text(CLUSTER_LETTERS[index], theme.group(index) | BOLD | mark),
            text(
                f"{counted(len(cluster.windows), 'window')} in {counted(len(cluster.episodes), 'episode')}", BOLD | mark
            ),
            signed(cluster.mean_change, window_set.grid.positive, theme),
            text("← a window", theme.muted),
            text(move(cluster.volatility, window_set.grid.positive, signed=False), BOLD),
            text(""),
            text(letters_of(window_set, cluster.windows)),
        )
        for summary in shown:
            built.add_row(text(""), text(f"{summary.start} → {summary.end}"), *_summary_cells(summary, theme))
        if more := len(cluster.episodes) - len(shown):
            built.add_row(text(""), text(f"and {more:,} shorter", theme.muted))
    return built
