"""A price coloured by regime, the forecast against its outcome, and several series' regimes in lanes."""

from dataclasses import dataclass

import numpy as np

from djia_tui.render.scenes.prices import outline
from djia_tui.render.scenes.regime_words import RANGE
from djia_tui.render.scenes.regimes import ForecastScene, LaneScene, RegimeScene, column_labels, column_means
from djia_tui.render.terminal.parts.canvas import Canvas, Line, width_of
from djia_tui.render.terminal.parts.chart import Curve, chart
from djia_tui.render.theme import BOLD, PLAIN, Theme, behind, foreground
from djia_tui.render.ticks import Axis, date_ticks, log_ticks, round_ticks
from djia_tui.render.words import distinct

_MARGIN, _LONGEST_NAME = 6, 14
_ROOM_FOR_BAND_KEY = 64
_SHADE_ON_DARK, _SHADE_ON_LIGHT = 0x303030, 0xE4E4E4
_BARS = "▁▂▄▅▆"


@dataclass(frozen=True, eq=False)
class TimePlot:
    """A framed chart of `rows` rows of a series, with the position and size of its plotting area."""

    canvas: Canvas
    rows: int
    left: int
    width: int
    height: int

    def row_at(self, x: int) -> int:
        return int(np.clip((x - self.left + 0.5) / max(1, self.width) * self.rows, 0, self.rows - 1))

    def known_until(self, row: int, theme: Theme) -> Canvas:
        """A copy with a cursor on `row`, and everything after it faded."""
        canvas, x = self.canvas.copy(), self.left + int((row + 0.5) * self.width / self.rows)
        later = np.s_[1 : 1 + self.height, x + 1 : self.left + self.width]
        faded = self.canvas.dimmed(theme)
        canvas.characters[later], canvas.styles[later] = faded.characters[later], faded.styles[later]
        if self.width:
            canvas.column(x, 1, 1 + self.height, "│", BOLD)
            canvas.text(x, 1 + self.height, "▲", BOLD)
        return canvas


def _styles(states: int, theme: Theme) -> np.ndarray:
    """A style for each label. The extra one at the end is for the warm-up, whose label is -1."""
    return np.array([*(theme.rank(label, states) for label in range(states)), theme.faint])


def _bars(states: int) -> str:
    """A bar for each label, and a blank for the warm-up. Taller means more volatile, so no colour is needed."""
    return "".join(_BARS[round(4 * label / (states - 1))] for label in range(states)) + " "


def _legend(names: tuple[str, ...], bars: str, theme: Theme) -> list[tuple[str, int]]:
    styles = _styles(len(names), theme)
    entries = [f"{bar} {name}" for bar, name in zip(bars, names, strict=False)]
    return [(f"  {entry}" if label else entry, int(styles[label])) for label, entry in enumerate(entries)]


def price_plot(scene: RegimeScene, width: int, height: int, theme: Theme, title: str, aside: Line = ()) -> TimePlot:
    """The price, coloured by regime, above a band that shows the regimes' probabilities."""
    states, count, inner = len(scene.names), len(scene.labels), height - 4
    band, coloured = 2 if inner > 9 else 1, bool(theme.colours) and not theme.ascii
    low, high = float(scene.heights.min()), float(scene.heights.max())
    ticks = (log_ticks if scene.log else round_ticks)(low, high, max(2, inner // 2))
    y = Axis(low - (high - low) * (band + 0.2) / max(1, inner - band), high, ticks)
    x = Axis(0, count, date_ticks(scene.dates, width - _MARGIN - 2))
    rows, heights = outline(scene.heights, 2 * width)
    drawn = chart(width - 2, height - 2, theme, x, y, [Curve(rows + 0.5, heights, PLAIN)], _MARGIN)
    if drawn.width:
        # A cell has one colour: that of its more volatile half, as crashes are brief.
        labels = column_labels(scene.labels, states, 2 * drawn.width).reshape(-1, 2).max(axis=1)
        drawn.canvas.styles[: drawn.height, drawn.left :] = _styles(states, theme)[labels]
        ribbon = _stacked(scene.shares(drawn.width), band, theme) if coloured else _lane(labels, states, theme)
        drawn.canvas.paste(ribbon, drawn.left, drawn.height - ribbon.height)
    legend = _legend(scene.names, "■" * states if coloured else _bars(states), theme)
    if coloured and width >= _ROOM_FOR_BAND_KEY:
        legend.append(("  band: their probabilities", theme.muted))
    canvas = drawn.canvas.framed(theme, title, aside, legend)
    return TimePlot(canvas, count, 1 + drawn.left, drawn.width, drawn.height)


def forecast_plot(scene: ForecastScene, width: int, height: int, theme: Theme, aside: Line = ()) -> Canvas:
    """The outcome over its forecast, whose range is shaded. Where a terminal has no shades, dots mark its ends."""
    count, shaded = len(scene.forecast), theme.colours >= 256
    rows, (low, high) = np.arange(count) + 0.5, scene.limits
    y = Axis(low, high, round_ticks(low, high, max(3, (height - 4) // 2), scene.quantity.tick))
    x = Axis(0, count, date_ticks(scene.dates, (width - _MARGIN - 2) * len(scene.dates) // count))
    # Without colour the two lines would be one tangle, so the forecast is then told by its range alone.
    curves = [] if shaded else [Curve(rows, end, theme.muted, "·", joined=False) for end in (scene.low, scene.high)]
    curves += [Curve(rows, scene.forecast, theme.group(2))] if theme.colours else []
    drawn = chart(width - 2, height - 2, theme, x, y, [*curves, Curve(rows[: len(scene.dates)], scene.outcome, PLAIN)])
    shade = behind(foreground(_SHADE_ON_DARK if theme.dark else _SHADE_ON_LIGHT))
    if shaded and drawn.width:
        middles = 1 - (np.arange(drawn.height)[:, None] + 0.5) / drawn.height
        bottom, top = (y.share(column_means(end, drawn.width)) for end in (scene.low, scene.high))
        drawn.canvas.styles[: drawn.height, drawn.left :][(bottom <= middles) & (middles <= top)] |= shade
    legend = [("━ outcome", PLAIN), *([("  ━ forecast", theme.group(2))] if theme.colours else []), ("  ", PLAIN)]
    legend.append((RANGE, theme.muted | shade) if shaded else (f"· {RANGE}", theme.muted))
    roomy = len(scene.title) + width_of(aside) + 9 <= width
    return drawn.canvas.framed(theme, scene.title if roomy else scene.quantity.volatility.capitalize(), aside, legend)


def lanes_plot(scene: LaneScene, width: int, height: int, theme: Theme, marked: int | None = None) -> TimePlot:
    """A lane of regimes for each series. If they do not all fit, it shows those around the marked one."""
    count, states = len(scene.series), len(scene.names)
    shown = range(count)[max(0, min((marked or 0) - (height - 4) // 2, count - height + 4)) :][: max(0, height - 4)]
    margin = min(_LONGEST_NAME, 1 + max(map(len, scene.series)))
    x = Axis(0, len(scene.dates), date_ticks(scene.dates, width - margin - 2))
    drawn = chart(width - 2, height - 2, theme, x, Axis(0, 1), margin=margin)
    names = distinct(scene.series, margin)
    for y, index in enumerate(shown if drawn.width else ()):
        drawn.canvas.text(0, y, names[index], BOLD if index == marked else theme.muted)
        drawn.canvas.text(drawn.left - 1, y, "│", theme.faint)
        labels = column_labels(scene.labels[index], states, drawn.width)
        drawn.canvas.paste(_lane(labels, states, theme), drawn.left, y)
    aside = [(f"{len(shown):,} of {count:,}", theme.muted)] if len(shown) < count else []
    canvas = drawn.canvas.framed(theme, "Regimes of each series", aside, _legend(scene.names, _bars(states), theme))
    return TimePlot(canvas, len(scene.dates), 1 + drawn.left, drawn.width, drawn.height)


def _lane(labels: np.ndarray, states: int, theme: Theme) -> Canvas:
    lane = Canvas(len(labels), 1)
    lane.characters[0] = np.array([ord(bar) for bar in _bars(states)])[labels]
    lane.styles[0] = _styles(states, theme)[labels]
    return lane


def _stacked(shares: np.ndarray, rows: int, theme: Theme) -> Canvas:
    """Stacked bars of the regimes' shares in each column, with the calmest at the bottom."""
    columns, states = shares.shape
    known = shares.sum(axis=1)
    heights = (np.arange(2 * rows)[::-1] + 0.5) / (2 * rows)
    labels = (heights[:, None, None] * known[:, None] > shares.cumsum(axis=1)).sum(axis=2)
    styles, band = _styles(states, theme)[labels], Canvas(columns, rows)
    band.characters[:, known > 0] = ord("▀")
    band.styles[:, known > 0] = (styles[::2] | behind(styles[1::2]))[:, known > 0]
    return band
