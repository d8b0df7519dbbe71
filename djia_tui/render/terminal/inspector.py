"""The boxes that describe the point at the cursor, its neighbours, the mark, a selection and a picture's quality."""

import textwrap
from collections.abc import Sequence

import numpy as np

from djia_tui.analysis.chance.tests import ChanceResult
from djia_tui.analysis.groups import ThenAndNow
from djia_tui.analysis.stretches import Cluster, Jump, Nearest
from djia_tui.analysis.two_points import PointPair
from djia_tui.analysis.unusual import Unusual
from djia_tui.analysis.unusual_chance import UnusualChance
from djia_tui.formatting import correlation, counted, measure
from djia_tui.measures import MEASURES
from djia_tui.render.terminal.parts.canvas import Canvas, Line, width_of
from djia_tui.render.terminal.parts.sparklines import sparkline
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.words import clipped, distinct, fitted, letters_of
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import shown
from djia_tui.series.events import events_on
from djia_tui.text import listed
from djia_tui.windows.points import PointSet
from djia_tui.windows.selection import Selection

PAIR_ROWS = 5
_IN_A_LINE = 44
_VERDICTS = {5: "very alike", 25: "alike", 75: "no more alike than most", 100: "far apart in truth"}
"""A pair's verdict, keyed by the highest percentile of distance that earns it."""
BoxRow = tuple[Line, Line]
"""A row's left-aligned and right-aligned parts."""


def box(
    title: str, rows: Sequence[BoxRow], width: int, theme: Theme, foot: str = "", style: int | None = None
) -> Canvas:
    canvas = Canvas(width - 2, len(rows))
    for y, (left, right) in enumerate(rows):
        size = width_of(right)
        canvas.line(1, y, left, width - 4 - size - bool(size))
        canvas.line(width - 3 - size, y, right)
    return canvas.framed(theme, title, foot=[(foot, theme.muted)], style=style)


def wrapped(words: str, width: int, style: int) -> list[BoxRow]:
    return [([(line, style)], []) for line in textwrap.wrap(words, max(1, width - 4))]


def words_box(title: str, words: str, style: int, width: int, theme: Theme) -> Canvas:
    return box(title, wrapped(words, width, style), width, theme)


def _figure(label: str, value: str, theme: Theme, style: int = BOLD) -> BoxRow:
    return [(label, theme.muted)], [(value, style)]


def _change(grid: Grid, value: float, theme: Theme) -> tuple[str, int]:
    """A signed change and its style. It is green or red only where a rise is good news, as for prices."""
    tint = PLAIN if not grid.quantity.rise_is_good else theme.good if value >= 0 else theme.bad
    return grid.quantity.signed(value), tint | BOLD


def _change_rows(grid: Grid, change: float, volatility: float | None, theme: Theme, per: str = "") -> list[BoxRow]:
    words = grid.quantity
    return [
        ([(words.change + per, theme.muted)], [_change(grid, change, theme)]),
        _figure(f"{words.volatility}, {grid.per}", grid.quantity.unsigned(volatility), theme),
    ]


def _letter(window_set: PointSet, period: int, theme: Theme) -> tuple[str, int]:
    return window_set.periods.items[period].letter, theme.group(period) | BOLD


def _period(window_set: PointSet, index: int, theme: Theme) -> list[tuple[str, int]]:
    if (period := window_set.period_at(index)) is None:
        return []
    return [_letter(window_set, period, theme), (f" {window_set.periods.items[period].title}".rstrip(), PLAIN)]


def _label(window_set: PointSet, index: int, width: int) -> str:
    return fitted(window_set.label(index), window_set.names, width)


def _grid_and_path(window_set: PointSet, index: int) -> tuple[Grid, np.ndarray]:
    grid = window_set.grids[window_set.members[index]]
    return grid, grid.values[window_set.firsts[index] : window_set.lasts[index] + 1]


def window_line(window_set: PointSet, index: int, theme: Theme) -> Line:
    """A one-line summary of a point, for when `point_box` has no room."""
    grid, fact = window_set.grids[window_set.members[index]], window_set.main_fact(index)
    figure = (fact, BOLD) if fact else _change(grid, window_set.stats.summary(index).change, theme)
    when = _period(window_set, index, theme) or [(window_set.dates_of(index), theme.muted)]
    return [(f"◉ {fitted(window_set.title(index), window_set.names, _IN_A_LINE)} ", BOLD), figure, ("  ", PLAIN), *when]


def point_box(window_set: PointSet, index: int, matrix: Canvas | None, width: int, theme: Theme) -> Canvas:
    """`matrix` is the picture of its `own_matrix`, if it has one."""
    (grid, values), summary = _grid_and_path(window_set, index), window_set.stats.summary(index)
    (title, subtitle), period = window_set.headings(index), _period(window_set, index, theme)
    title, subtitle = fitted(title, window_set.names, width - 6), fitted(subtitle, window_set.names, width - 4)
    facts = [_figure(label, fact, theme) for label, fact in window_set.facts(index).items()]
    moves = _change_rows(grid, summary.change, summary.volatility, theme, window_set.whose_figures)
    rows: list[BoxRow] = [([(subtitle, BOLD if period else PLAIN)], [])] if subtitle else []
    if matrix:
        rows += [*_blank(matrix.height), *facts, *moves]
    else:
        ends = [(measure(values[0], 5), theme.muted)], [(measure(values[-1], 5), theme.muted)]
        rows += [([(sparkline(values, width - 4, 7), theme.accent)], []), ends, *moves, *facts]
    if period:
        rows.append(([("period ", theme.muted), *period], []))
    drawn = box(title, rows, width, theme)
    if window_set.series.bundled and (
        events := events_on(window_set.series, grid, int(window_set.firsts[index]), int(window_set.lasts[index]))
    ):
        # On the border, so that the boxes below hold still as the cursor moves.
        more = f" +{len(events) - 1}" if len(events) > 1 else ""
        name = clipped(events[0].name, width - 4 - len(more))
        drawn.label(1, drawn.height - 1, [(name, theme.warning), (more, theme.muted)], width - 4)
    return drawn.paste(matrix, (width - matrix.width) // 2, 1) if matrix else drawn


def _blank(count: int) -> list[BoxRow]:
    return [([], []) for _ in range(count)]


def pair_line(window_set: PointSet, pair: PointPair, theme: Theme) -> Line:
    return [
        (f"◆ {_label(window_set, pair.first, _IN_A_LINE // 2)}", theme.warning | BOLD),
        (f"  ◉ {_label(window_set, pair.second, _IN_A_LINE // 2)}", BOLD),
        ("  distance ", theme.muted),
        (measure(pair.distance), BOLD),
        (f", more than {_share(pair)} of pairs; i: paths", theme.muted),
    ]


def _share(pair: PointPair) -> str:
    return f"{pair.percentile:.{0 if 1 <= pair.percentile <= 99 or not pair.percentile else 1}f}%"


def pair_box(window_set: PointSet, pair: PointPair, width: int, theme: Theme) -> Canvas:
    """Both paths from a common start, on one scale."""
    chart, rows, paths = Canvas(width - 4, PAIR_ROWS), list[BoxRow](), []
    styles = theme.warning, PLAIN
    for index, sign, style in zip(pair[:2], "◆◉", styles, strict=True):
        grid, values = _grid_and_path(window_set, int(index))
        values = values[np.linspace(0, len(values) - 1, min(len(values), 2 * chart.width)).round().astype(int)]
        paths.append(grid.quantity.additive(values) - grid.quantity.additive(values[:1]))
        change = _change(grid, window_set.stats.summary(int(index)).change, theme)
        rows.append(
            ([(f"{sign} {_label(window_set, int(index), width - 7 - len(change[0]))}", style | BOLD)], [change])
        )
    low, high = np.min(paths), np.max(paths)
    for path, style in zip(paths, styles, strict=True):
        x = np.linspace(0, 2 * chart.width - 1, len(path))
        dots = np.column_stack([x, (4 * chart.height - 1) * (high - path) / (high - low or 1)]) + 0.5
        chart.strokes(dots[:-1], dots[1:], style)
    rows += _blank(PAIR_ROWS)
    rows += [
        _figure("true distance", measure(pair.distance), theme),
        _figure("pairs that are nearer", _share(pair), theme),
    ]
    verdict = next(words for most, words in _VERDICTS.items() if pair.percentile <= most)
    return box("Mark and cursor", rows, width, theme, verdict).paste(chart, 2, 3)


def then_and_now_line(change: ThenAndNow, theme: Theme) -> Line:
    (then, now), (before, after) = change.ends, map(correlation, change.mean_correlations)
    return [
        ("mean r ", theme.muted),
        (f"◆ {then} {before}", theme.warning | BOLD),
        (f"  ◉ {now} {after}", BOLD),
        ("; i: pairs", theme.muted),
    ]


def then_and_now_box(change: ThenAndNow, width: int, theme: Theme) -> Canvas:
    def row(label: str, style: int, then: float, now: float) -> BoxRow:
        return [(label, style)], [(f"{correlation(then):>5}", theme.warning), (f"{correlation(now):>6}", BOLD)]

    then, now = (end[:10] for end in change.ends)
    rows: list[BoxRow] = [([(f"◆ {then}", theme.warning)], [(f"◉ {now}", BOLD)])]
    rows.append(row("mean r", theme.muted, *change.mean_correlations))
    names = sorted({name for pair in change.pairs for name in pair.names})
    short = dict(zip(names, distinct(names, (width - 17) // 2), strict=True))
    rows += [row(" ".join(short[name] for name in pair.names), PLAIN, pair.then, pair.now) for pair in change.pairs]
    return box("Then and now", rows, width, theme, "most changed pairs")


def nearest_box(
    window_set: PointSet, title: str, near: Nearest, origin: int | None, ranked: bool, width: int, theme: Theme
) -> Canvas:
    """Lists points with their closeness to `origin` or, with none, their mean distance to a selection."""
    rows: list[BoxRow] = []
    for rank, (index, distance) in enumerate(zip(near.windows.tolist(), near.distances.tolist(), strict=True), 1):
        left = [(str(rank), theme.accent | REVERSE | BOLD), (" ", PLAIN)] if ranked else []
        words = measure(distance) if origin is None else window_set.closeness(origin, index, distance)
        left.append((_label(window_set, index, width - 5 - width_of(left) - len(words)), PLAIN))
        rows.append((left, [(words, theme.muted)]))
    return box(title, rows or wrapped("All others overlap.", width, theme.muted), width, theme)


def unusual_box(
    window_set: PointSet, unusual: Unusual, tested: UnusualChance | None, width: int, theme: Theme
) -> Canvas:
    scores = [(window_set.happening(index), measure(float(unusual.scores[index]))) for index in unusual.top]
    room = all(len(words + score) <= width - 5 for words, score in scores)  # if not, drop scores, not event names
    rows: list[BoxRow] = [
        ([(fitted(words, window_set.names, width - 4), PLAIN)], [(score if room else "", theme.muted)])
        for words, score in scores
    ]
    return box(window_set.kind.most_unusual, rows, width, theme, tested.brief if tested else "")


def jumps_box(window_set: PointSet, jumps: Sequence[Jump], width: int, theme: Theme) -> Canvas:
    rows: list[BoxRow] = [([("into", theme.muted)], [(f"{'drawn':>7}{'true':>8}", theme.muted)])]
    for jump in jumps:
        drawn, true = (f"×{size:.0f}" if 10 <= size < 1e5 else f"×{size:.2g}" for size in (jump.drawn, jump.true))
        rows.append(
            ([(_label(window_set, jump.window + 1, width - 20), theme.warning)], [(f"{drawn:>7}{true:>8}", PLAIN)])
        )
    return box("Biggest jumps", rows, width, theme, "× the median step")


def chosen_series_box(window_set: PointSet, selection: Selection, mask: np.ndarray, width: int, theme: Theme) -> Canvas:
    chosen = np.flatnonzero(mask)
    rows = wrapped(listed([_label(window_set, index, width - 5) for index in chosen.tolist()], 8), width, PLAIN)
    if (within := window_set.correlation_within(chosen)) is not None:
        rows.append(_figure("mean r among them", f"{within:.2f}", theme))
    return box(f"Selected: {selection.label}", rows, width, theme)


def selection_box(
    window_set: PointSet, selection: Selection, group: Cluster, likest: Sequence[int], width: int, theme: Theme
) -> Canvas:
    grid, summary, noun = window_set.grid, selection.summary(window_set), window_set.kind.noun
    ends = window_set.firsts[group.windows].min(), window_set.lasts[group.windows].max()
    start, end = (summary.start, summary.end) if summary else map(shown, grid.dates[list(ends)])
    rows: list[BoxRow] = [
        *wrapped(f"{start} → {end}", width, PLAIN),
        _figure(counted(len(group.windows), noun), counted(len(group.episodes), "episode"), theme, theme.muted),
        _figure("periods", letters_of(window_set, group.windows), theme),
    ]
    if summary and len(window_set.names) == 1:
        rows += _change_rows(grid, summary.change, summary.volatility, theme)
        rows.append(_figure(grid.quantity.fall, summary.quantity.signed(summary.drawdown), theme))
    else:
        rows += _change_rows(grid, group.mean_change, group.volatility, theme, f", a {noun}")
    for word, index in zip(("like ", "then "), likest, strict=False):
        period = window_set.periods.items[index]
        name = period.title or f"from {window_set.grid.brief(shown(grid.dates[period.first]))}"
        rows.append(([(word, theme.muted), _letter(window_set, index, theme), (f" {name}", PLAIN)], []))
    return box(f"Selected: {selection.label}", rows, width, theme)


def quality_box(measures: Sequence[tuple[str, str]], chance: ChanceResult | None, width: int, theme: Theme) -> Canvas:
    """`measures` are names with their values as written. The chance test has a row once it has been run."""
    rows = [_figure(MEASURES[name].title, value, theme) for name, value in measures]
    if chance:
        rows.append(_figure(*chance.brief, theme, (theme.good if chance.real else theme.warning) | BOLD))
    best = " and ".join("0" if MEASURES[name].lower_is_better else "1" for name, _ in measures)
    return box("Quality", rows, width, theme, f"perfect would be {best}")
