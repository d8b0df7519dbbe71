"""Similar stretches, and what followed them."""

from itertools import chain

import numpy as np
from rich.cells import cell_len
from rich.console import Group
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.similar import CAVEAT, Outcomes, Similar
from djia_tui.formatting import measure
from djia_tui.render.scenes.similar import Path, SimilarScene, query_title
from djia_tui.render.terminal.parts.canvas import SPACE, Canvas, clipped, stacked
from djia_tui.render.terminal.parts.chart import chart
from djia_tui.render.terminal.parts.sparklines import sparkline
from djia_tui.render.terminal.parts.tables import HEADING_ROWS, signed, table, text
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.ticks import Axis, round_ticks
from djia_tui.render.words import settings_title

_ROOM_FOR_ALL = 18  # lines; in fewer, or without colour, ten paths are a smear
_LONGEST_NAME, _ROOM_FOR_WORDS = 12, 96


def similar_view(found: Similar, width: int, height: int, theme: Theme, marked: int) -> Canvas:
    summary = Canvas.of(outcomes(found, width - 2, theme), width - 2)
    table = Canvas.of(matches_table(found, width - 2, theme, marked), width - 2)
    rows = min(table.height, max(HEADING_ROWS + 1, (height - summary.height) // 3))
    words = stacked(table.scrolled(rows, HEADING_ROWS + marked, theme, HEADING_ROWS), summary)
    chart = similar_panel(found, width, max(2, height - words.height), theme, marked)
    return Canvas(width, height).paste(chart).paste(words, 1, chart.height)


def similar_panel(found: Similar, width: int, height: int, theme: Theme, marked: int = 0) -> Canvas:
    """One match over the query, and on through its horizon. Of the others, what followed; or where it ended."""
    scene = SimilarScene.of(found, width)
    roomy = height >= _ROOM_FOR_ALL and found.horizon <= 2 * width and theme.colours > 0
    others = [path for index, path in enumerate(scene.after) if index != marked]
    layers = {
        theme.faint: others * roomy,
        theme.accent: [scene.before[marked], scene.after[marked]],
        theme.warning | BOLD: [scene.query],
    }
    heights = np.concatenate([*(path.y[-1:] for path in others), *(path.y for path in chain(*layers.values()))])
    low, high = float(heights.min()), float(heights.max())
    y = Axis(low, high, round_ticks(low, high, max(3, height // 3), found.quantity.tick))
    first, last = scene.ends
    x = Axis(first, last + (last - first) / max(1, width - 9), scene.ticks(max(2, width // 10)))  # a cell for the ends
    drawn = chart(width - 2, height - 2, theme, x, y)
    if drawn.width:
        area = Canvas(drawn.width, drawn.height)

        def dots(path: Path) -> np.ndarray:
            return np.column_stack([x.share(path.x) * 2 * area.width, (1 - y.share(path.y)) * (4 * area.height - 1)])

        for style, paths in layers.items():
            if lines := [dots(path) for path in paths]:
                layer = Canvas(area.width, area.height)
                layer.strokes(np.vstack([line[:-1] for line in lines]), np.vstack([line[1:] for line in lines]), style)
                covered = layer.characters != SPACE  # dots of two colours cannot share a cell
                area.characters[covered], area.styles[covered] = layer.characters[covered], style
        for path, style in (*((path, theme.muted) for path in others), (scene.after[marked], theme.accent)):
            area.text(area.width - 1, int(dots(path)[-1, 1]) // 4, "•", style)
        drawn.fill(area)
        drawn.canvas.column(drawn.column(0), 0, drawn.height, "┊", theme.muted)
    after = found.quantity.signed(found.matches[marked].next_return)
    legend = [
        ("━ query  ", theme.warning),
        (f"━ match {marked + 1}, then {after}  ", theme.accent),
        ("• the others  " * bool(others), theme.muted),
        (f"{found.grid.unit}s from its end", theme.muted),
    ]
    aside = [(settings_title(found.settings, ("normalise", "distance")), theme.muted)]
    aside.append((" · rescaled before 0" * (scene.rescaled and width >= 78 + 14 * found.several), theme.muted))
    return drawn.canvas.framed(theme, query_title(found), aside, legend)


def matches_table(found: Similar, width: int, theme: Theme, marked: int | None = None) -> Table:
    names = [clipped(match.series, _LONGEST_NAME) for match in found.matches]
    headings = [*["series"] * found.several, "start", "end", "distance", f"next {found.horizon:,}"]
    headings.append(found.grid.quantity.volatility)
    used = 2 * len(found.start) + len(headings[-2]) + 37 + (2 + max(6, *map(cell_len, names))) * found.several
    spark = min(40, width - used)
    before = max(spark // 4, spark * found.window // (found.window + found.horizon))
    left = *range(1, 3 + found.several), len(headings) + 1
    built = table(theme, "", *headings, *["stretch┊after"] * (spark > 12), left=left, gap=2)
    for index, (match, name) in enumerate(zip(found.matches, names, strict=True)):
        mark, levels = REVERSE if index == marked else PLAIN, found.levels(match)
        cells = [text(str(index + 1), mark | BOLD), *[text(name, mark)] * found.several]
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


def outcomes(found: Similar, width: int, theme: Theme) -> Group:
    """What followed the matches, beside what followed every stretch."""
    labels = f"These {found.typical.count}", f"All {found.baseline.count:,}" + " stretches" * (width >= _ROOM_FOR_WORDS)

    def line(label: str, after: Outcomes) -> Text:
        low, high = (found.quantity.signed(value) for value in (after.low, after.high))
        volatility = found.quantity.unsigned(after.volatility)
        return Text.assemble(
            text(f"{label:{max(map(len, labels))}}  median ", theme.muted),
            signed(after.median, found.quantity, theme),
            text(f"  up {after.share_up:.0%}  5–95% {low} to {high}  {found.grid.quantity.volatility} ", theme.muted),
            text(volatility),
        )

    warnings = (text(sentence, theme.warning) for sentence in (*found.warnings, CAVEAT))
    return Group(*map(line, labels, (found.typical, found.baseline)), *warnings)
