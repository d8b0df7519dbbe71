"""The one style of table, and the tables of measures. Cells are Text, so users' names are never read as markup."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from djia_tui.formatting import measure
from djia_tui.measures import MEASURES
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme, to_rich
from djia_tui.render.words import distinct
from djia_tui.series.calendar import Grid
from djia_tui.series.quantity import Quantity
from djia_tui.series.summary import Summary

Measures = Mapping[str, float | None]
HEADING_ROWS = 2
_LEAST_FOR_WORDS = 10
AGREEMENT = "agreement"
"""The name of the column that compares each picture's neighbourhoods with the first picture's."""
COMPARED = ("stress", "sammon_stress", "cophenetic", "kl", "cross_entropy", "trustworthiness", "period_agreement")
_HEADINGS = {
    "normalised_stress": "norm.\nstress",
    "sammon_stress": "Sammon\nstress",
    "cross_entropy": "cross\nentropy",
    "trustworthiness": "trust",
    "period_agreement": "period\nagreement",
    AGREEMENT: "like\nfirst",
}


def text(words: str, style: int = PLAIN) -> Text:
    return Text.assemble((words, to_rich(style)))  # as a span, so that text joined to it does not take its style


class FittedTable(Table):
    """A table that fits by narrowing its gaps and dropping whole columns, since a cropped number misleads."""

    expendable: Sequence[Column] = ()
    """The columns to drop first, in order. After these, columns are dropped from the right."""
    keep = 2
    """The number of columns that stay at any width."""

    def spare(self, width: int) -> int:
        """How much of `width` the table leaves unused; negative if it is too wide."""
        return width - sum(map(_least_width, self.columns)) - (self.padding[1] + 1) * (len(self.columns) - 1)

    def append_column(self, heading: str, cells: Sequence[Text]) -> None:
        contents = [*(column.cells for column in self.columns), cells]
        self._rebuild([*self.columns, Column(Text(heading), no_wrap=True)], contents)

    def fit(self, width: int) -> bool:
        """Narrows the table to `width`, and returns whether it now fits."""
        roomy, self.padding = self.padding, 0
        kept, spare = self.columns, self.spare(width)
        for column in [*self.expendable, *reversed(self.columns)]:
            others = [other for other in kept if other is not column]
            if spare < 0 and self.keep <= len(others) < len(kept):
                kept, spare = others, spare + _least_width(column) + 1
        if len(kept) < len(self.columns):
            self._rebuild(kept, [column.cells for column in kept])
        if spare >= roomy[1] * (len(kept) - 1):
            self.padding = roomy
        return spare >= 0

    def _rebuild(self, columns: Sequence[Column], contents: Sequence[Iterable[RenderableType]]) -> None:
        """Refills the table with these columns, as Rich cannot add or remove one once there are rows."""
        self.columns, self.rows = [], []
        for old in columns:
            self.add_column(
                old.header, justify=old.justify, overflow=old.overflow, max_width=old.max_width, no_wrap=old.no_wrap
            )
        for row in zip(*contents, strict=True):
            self.add_row(*row)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.fit(options.max_width)
        return super().__rich_console__(console, options)


def _least_width(column: Column) -> int:
    widest = max(cell_len(line) for cell in (column.header, *column.cells) for line in str(cell).split("\n"))
    return min(widest, (column.max_width or widest) if column.no_wrap else _LEAST_FOR_WORDS)


def table(theme: Theme, *headings: str, left: Container[int] = (0,), gap: int = 1) -> FittedTable:
    """An empty table in the product's style. Columns are right-aligned unless their index is in `left`."""
    styles: Any = {"header_style": to_rich(theme.muted), "border_style": to_rich(theme.faint)}
    built = FittedTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, gap - 1, 0, 0), **styles)
    for index, heading in enumerate(headings):
        built.add_column(Text(heading), justify="left" if index in left else "right", no_wrap=True)
    return built


def signed(value: float | None, quantity: Quantity, theme: Theme) -> Text:
    return text(quantity.signed(value), PLAIN if not value else theme.good if value > 0 else theme.bad)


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
    """Each row is a label with its measures, or with the reason it has none. Each column's best is starred."""
    titles = {name: MEASURES[name].title if name in MEASURES else _HEADINGS[name].replace("\n", " ") for name in names}
    roomy = width >= sum(max(11, len(title) + 3) for title in titles.values()) + max(len(row[0]) for row in rows)

    def heading(name: str) -> str:
        words = titles[name] if roomy else _HEADINGS.get(name, titles[name])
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

    built = table(theme, "", *map(heading, names), gap=2 if width >= 12 * len(names) + 14 else 1)
    built.columns[0].no_wrap = False
    labels = distinct([label for label, _ in rows], max(_LEAST_FOR_WORDS, width // 2))
    for index, (label, (_, found)) in enumerate(zip(labels, rows, strict=True)):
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


def summary_headings(grid: Grid) -> list[str]:
    """The headings of the columns that `summary_cells` fills."""
    words = grid.quantity
    annual = [f"{words.change}\na year"] if grid.annualised else []
    return [words.change, *annual, f"{words.volatility}\n{grid.per}", words.fall.replace(" ", "\n")]


def summary_cells(summary: Summary, grid: Grid, theme: Theme) -> list[Text]:
    annual = [signed(summary.annual_change, summary.quantity, theme)] if grid.annualised else []
    return [
        signed(summary.change, summary.quantity, theme),
        *annual,
        text(summary.quantity.unsigned(summary.volatility)),
        text(summary.quantity.unsigned(summary.drawdown)),
    ]
