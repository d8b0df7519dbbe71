"""Similar stretches, and what followed them."""

import numpy as np
from rich.console import Group
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.similar import CAVEAT, Outcomes, Similar
from djia_tui.render.numbers import measure, move, percent, sparkline
from djia_tui.render.terminal.canvas import Canvas, stacked
from djia_tui.render.terminal.chart import Axis, Curve, chart
from djia_tui.render.terminal.tables import HEADING_ROWS, signed, table, text
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.ticks import percent_label, plain_label, round_ticks
from djia_tui.render.words import settings_title
from djia_tui.windows.normalise import standardised


def similar_view(found: Similar, width: int, height: int, theme: Theme, marked: int) -> Canvas:
    summary = Canvas.of(outcomes(found, theme), width - 2)
    table = Canvas.of(matches_table(found, width - 2, theme, marked), width - 2)
    rows = min(table.height, max(HEADING_ROWS + 1, (height - summary.height) * 2 // 5))
    words = stacked(table.scrolled(rows, HEADING_ROWS + marked, theme, HEADING_ROWS), summary)
    chart = similar_panel(found, width, max(2, height - words.height), theme, marked)
    return Canvas(width, height).paste(chart).paste(words, 1, chart.height)


def similar_panel(found: Similar, width: int, height: int, theme: Theme, marked: int = 0) -> Canvas:
    """The matches over the query, and on through their horizon. They meet on the query's last day."""
    window, levels = found.window, found.grid.levels
    steps = np.arange(1 - window, found.horizon + 1)

    def path(first: int, length: int) -> np.ndarray:
        return levels[first : first + length] - levels[first + window - 1]

    query, paths = path(found.query, window), [path(match.first, len(steps)) for match in found.matches]
    rescaled = found.settings.normalise == "shape"
    if rescaled:
        for line in paths:  # `shape` ignores the size of the moves, but what followed keeps its own
            line[:window] *= _spread(query) / (_spread(line[:window]) or np.inf)
    if found.ratios:
        query, *paths = (np.expm1(np.minimum(line, 50)) for line in (query, *paths))
    others = [Curve(steps, line, theme.faint) for index, line in enumerate(paths) if index != marked]
    curves = [*others, Curve(steps, paths[marked], theme.accent), Curve(steps[:window], query, theme.warning | BOLD)]
    low, high = min(curve.y.min() for curve in curves), max(curve.y.max() for curve in curves)
    y = Axis(low, high, round_ticks(low, high, max(3, height // 3), percent_label if found.ratios else plain_label))
    x = Axis(steps[0], steps[-1], round_ticks(steps[0], steps[-1], max(2, width // 10)))
    drawn = chart(width - 2, height - 2, theme, x, y, curves)
    drawn.canvas.column(drawn.column(0), 0, drawn.height, "┊", theme.muted)
    after = move(found.matches[marked].next_return, found.ratios)
    legend = [
        ("━ query  ", theme.warning),
        (f"━ match {marked + 1}, then {after}  ", theme.accent),
        ("━ others  ", theme.faint),
    ]
    legend.append((f"{found.grid.unit}s from its end", theme.muted))
    aside = [(settings_title(found.settings, ("normalise", "distance")), theme.muted)]
    aside.append((" · rescaled left of ┊" * rescaled, theme.warning))
    return drawn.canvas.framed(theme, f"Like {found.start} → {found.end}", aside, legend)


def _spread(values: np.ndarray) -> float:
    return float(np.ptp(values) / (np.ptp(standardised(values)) or np.inf))


def matches_table(found: Similar, width: int, theme: Theme, marked: int | None = None) -> Table:
    spark = min(40, width - 2 * len(found.start) - 35)
    after = f"next {found.horizon:,}"
    built = table(
        theme, "", "start", "end", "distance", after, *["stretch┊after"] * (spark > 12), left=(1, 2, 5), gap=2
    )
    before = spark * found.window // (found.window + found.horizon)
    for index, match in enumerate(found.matches):
        mark = REVERSE if index == marked else PLAIN
        line = sparkline(found.grid.levels[match.first : match.first + found.window + found.horizon], spark - 1)
        built.add_row(
            text(str(index + 1), mark | BOLD),
            text(match.start, mark),
            text(match.end, mark),
            text(measure(match.distance)),
            signed(match.next_return, found.ratios, theme),
            *[text(line[:before], theme.accent) + text("┊" + line[before:], theme.muted)] * (spark > 12),
        )
    return built


def outcomes(found: Similar, theme: Theme) -> Group:
    """What followed the matches, beside what followed every stretch."""

    def line(label: str, after: Outcomes) -> Text:
        low, high = (move(value, found.ratios) for value in (after.low, after.high))
        return Text.assemble(
            text(f"{label:21} median ", theme.muted),
            signed(after.median, found.ratios, theme),
            text(f"  up {percent(after.share_up)}  5–95% {low} to {high}", theme.muted),
        )

    return Group(
        line(f"These {found.typical.count}", found.typical),
        line(f"All {found.baseline.count:,} stretches", found.baseline),
        text(CAVEAT, theme.warning),
    )
