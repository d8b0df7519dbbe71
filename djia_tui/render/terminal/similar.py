"""Similar stretches, and what followed them."""

import numpy as np
from rich.cells import cell_len
from rich.console import Group
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.similar import CAVEAT, Outcomes, Similar
from djia_tui.analysis.similar_record import TrackRecord
from djia_tui.formatting import measure
from djia_tui.render.scenes.similar import SimilarScene, query_title
from djia_tui.render.terminal.parts.canvas import Canvas, stacked, width_of
from djia_tui.render.terminal.parts.chart import Curve, chart
from djia_tui.render.terminal.parts.sparklines import sparkline
from djia_tui.render.terminal.parts.tables import HEADING_ROWS, signed, table, text
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.ticks import Axis, round_ticks
from djia_tui.render.words import distinct, fitted, settings_title

_ROOM_FOR_ALL = 18  # lines; in fewer, or without colour, ten paths are a smear
_LONGEST_NAME, _ROOM_FOR_WORDS = 12, 96


def similar_view(
    found: Similar, width: int, height: int, theme: Theme, marked: int, record: TrackRecord | None
) -> Canvas:
    summary = Canvas.of(outcomes(found, record, width - 2, theme), width - 2)
    table = Canvas.of(matches_table(found, width - 2, theme, marked), width - 2)
    rows = min(table.height, max(HEADING_ROWS + 1, (height - summary.height) // 3))
    words = stacked(table.scrolled(rows, HEADING_ROWS + marked, theme, HEADING_ROWS), summary)
    chart = similar_panel(found, width, max(2, height - words.height), theme, marked)
    return Canvas(width, height).paste(chart).paste(words, 1, chart.height)


def similar_panel(found: Similar, width: int, height: int, theme: Theme, marked: int = 0) -> Canvas:
    """Draws the query, the marked match and what followed each match. If cramped, the others show only their ends."""
    scene = SimilarScene.of(found, width)
    # Paths with more rows than the chart has dots across are a smear too.
    roomy = height >= _ROOM_FOR_ALL and found.horizon <= 2 * width and theme.colours > 0
    others = [path for index, path in enumerate(scene.after) if index != marked]
    behind = [Curve(path.x, path.y, theme.faint) for path in others] if roomy else []
    match = [Curve(path.x, path.y, theme.accent) for path in (scene.before[marked], scene.after[marked])]
    front = [Curve(scene.query.x, scene.query.y, theme.warning | BOLD)]
    first, last = scene.ends
    cell = (last - first) / max(1, width - 9)  # one more column, for the dots that mark where the paths end
    for path in (*others, scene.after[marked]):
        style = theme.accent if path is scene.after[marked] else theme.muted
        front.append(Curve(np.array([last + cell / 2]), path.y[-1:], style, "•", joined=False))
    heights = np.concatenate([curve.y for curve in (*behind, *match, *front)])
    low, high = float(heights.min()), float(heights.max())
    y = Axis(low, high, round_ticks(low, high, max(3, height // 3), found.quantity.tick))
    x = Axis(first, last + cell, scene.ticks(max(2, width // 10)))
    drawn = chart(width - 2, height - 2, theme, x, y, behind)
    for layer in (match, front):  # drawn apart, as plotext merges the dots of curves that share a cell
        drawn.canvas.overlay(chart(width - 2, height - 2, theme, x, y, layer).canvas)
    drawn.canvas.column(drawn.column(0), 0, drawn.height, "┊", theme.muted)
    after = found.quantity.signed(found.matches[marked].next_return)
    legend = [("━ query  ", theme.warning), (f"━ match {marked + 1}, then {after}  ", theme.accent)]
    if others:
        legend.append(("• the others  ", theme.muted))
    legend.append((f"{found.grid.unit}s from its end", theme.muted))
    aside = [(settings_title(found.settings, ("normalise", "distance")), theme.muted)]
    if scene.rescaled and width >= (92 if found.several else 78):
        aside.append((" · rescaled before 0", theme.muted))
    names = [found.name, *(match.series for match in found.matches)]
    title = fitted(query_title(found), names, width - width_of(aside) - 9)
    return drawn.canvas.framed(theme, title, aside, legend)


def matches_table(found: Similar, width: int, theme: Theme, marked: int | None = None) -> Table:
    names = distinct([found.name, *(match.series for match in found.matches)], max(_LONGEST_NAME, width // 6))[1:]
    labels, outcome = ["start", "end"], f"next {found.horizon:,}"
    used = 2 * len(found.start) + len(outcome) + len(found.grid.per) + 38
    if found.several:
        labels.insert(0, "series")
        used += 2 + max(6, *map(cell_len, names))
    headings = [*labels, "distance", outcome, f"{found.grid.quantity.volatility} {found.grid.per}"]
    spark = min(40, width - used)
    before = max(spark // 4, spark * found.window // (found.window + found.horizon))
    left = *range(1, 1 + len(labels)), len(headings) + 1
    if spark > 12:
        headings.append("stretch┊after")
    built = table(theme, "", *headings, left=left, gap=2)
    for index, (match, name) in enumerate(zip(found.matches, names, strict=True)):
        mark, levels = REVERSE if index == marked else PLAIN, found.levels(match)
        cells = [text(str(index + 1), mark | BOLD)]
        if found.several:
            cells.append(text(name, mark))
        cells += [text(match.start, mark), text(match.end, mark), text(measure(match.distance))]
        cells += [
            signed(match.next_return, found.quantity, theme),
            text(found.quantity.unsigned(match.next_volatility)),
        ]
        if spark > 12:
            rows = np.interp(np.arange(spark - 1), (0, before - 1, spark - 2), (0, found.window - 1, len(levels) - 1))
            line = sparkline(levels[rows.round().astype(int)], spark - 1)
            cells.append(text(line[:before], theme.accent) + text("┊" + line[before:], theme.muted))
        built.add_row(*cells)
    return built


def outcomes(found: Similar, record: TrackRecord | None, width: int, theme: Theme) -> Group:
    """What followed the matches, beside what followed every stretch. The record's line is kept while it is awaited."""
    noun, within = (" stretches", "range") if width >= _ROOM_FOR_WORDS else ("", "in")
    labels = f"These {found.typical.count}", f"All {found.baseline.count:,}{noun}"

    def line(label: str, after: Outcomes) -> Text:
        low, high = (found.quantity.signed(value) for value in (after.low, after.high))
        spread = f"  {after.coverage:.0%} {within} {low} to {high}" if after.coverage else ""
        volatility = found.quantity.unsigned(after.volatility)
        return Text.assemble(
            text(f"{label:{max(map(len, labels))}}  median ", theme.muted),
            signed(after.median, found.quantity, theme),
            text(f"  up {after.share_up:.0%}{spread}  {found.quantity.volatility} ", theme.muted),
            text(volatility),
        )

    warnings = (text(sentence, theme.warning) for sentence in (*found.warnings, CAVEAT))
    tried = text(record.sentence if record else "Trying it on earlier days…", theme.muted)
    return Group(*map(line, labels, (found.typical, found.baseline), strict=True), tried, *warnings)
