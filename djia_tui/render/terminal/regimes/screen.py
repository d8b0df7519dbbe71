"""The Regimes view: which of the report's parts fit on a screen, and where."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from rich.console import Group

from djia_tui.analysis.regimes.moves import WARM_UP
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.analysis.regimes.skill import share_words
from djia_tui.render.scenes.regime_words import labels_on, when
from djia_tui.render.scenes.regimes import RECENT, ForecastScene, LaneScene, RegimeScene
from djia_tui.render.terminal.parts.canvas import Canvas, Line
from djia_tui.render.terminal.parts.tables import HEADING_ROWS, text
from djia_tui.render.terminal.regimes.charts import TimePlot, forecast_plot, lanes_plot, price_plot
from djia_tui.render.terminal.regimes.tables import episodes_table, opening, regimes_table
from djia_tui.render.theme import Theme

_ROOM_FOR_TWO, _LEAST_CHART = 20, 7
_ROOM_FOR_FORECAST, _ROOM_FOR_RECORD = 72, 68


@dataclass(frozen=True, eq=False)
class RegimesScreen:
    canvas: Canvas
    plots: list[tuple[TimePlot, int, np.ndarray]] = field(default_factory=list)
    """Each plot, with its top line on the screen and the dates that it covers."""

    def add(self, plot: TimePlot, top: int, times: np.ndarray, drawn: Canvas) -> None:
        self.canvas.paste(drawn, 0, top)
        self.plots.append((plot, top, times))

    def time_at(self, x: int, y: int) -> np.generic | None:
        for plot, top, times in self.plots:
            if x < plot.canvas.width and 0 <= y - top < plot.canvas.height:
                return times[plot.row_at(x)]
        return None


def regimes_screen(
    whole: Regimes,
    known: Regimes | None,
    row: int,
    several: PanelRegimes | None,
    listing: bool,
    width: int,
    height: int,
    theme: Theme,
    cached: Callable[..., Any],
) -> RegimesScreen:
    """Lays out the view with its cursor on `row`.

    `whole` covers the full history. `known` is the result as of `row`, or None during the warm-up.
    `cached(function, *args)` memoises the history chart, which does not change as the cursor moves.
    """
    day, screen = whole.series.dates[row], RegimesScreen(Canvas(width, height))
    sentences = opening(known, theme) if known else [text(_too_early(whole, row))]
    if several and height > _ROOM_FOR_TWO:
        sentences.append(text(labels_on(several, int(np.searchsorted(several.panel.dates, day))), theme.muted))
    words = Canvas.of(Group(*sentences), width - 2)
    foot = Canvas(0, 0)
    if known and listing:
        foot = _episodes(known, width - 2, (height - words.height) // 2, theme)
    elif known and height - words.height - HEADING_ROWS - len(known.names) >= _LEAST_CHART:
        foot = Canvas.of(regimes_table(known, theme), width - 2)
    screen.canvas.paste(words, 1).paste(foot, 1, height - foot.height)

    top, room = words.height, max(2, height - words.height - foot.height)
    if known and not listing:
        rows, tall = slice(max(0, row + 1 - RECENT), row + 1), room // 2 if room >= _ROOM_FOR_TWO else room
        wide = width // 2 if width >= _ROOM_FOR_FORECAST else width
        scene = RegimeScene.of(whole, rows)
        plot = price_plot(scene, wide, tall, theme, f"The {len(scene.dates)} rows to {when(day)}")
        screen.add(plot, top, scene.dates, plot.canvas)
        if wide < width:
            record = _record(known, width - wide, theme)
            screen.canvas.paste(forecast_plot(ForecastScene.of(known), width - wide, tall, theme, record), wide, top)
        top, room = top + tall, room - tall
    if room:
        plot, times = cached(_history, whole, several, width, room, theme)
        screen.add(plot, top, times, plot.known_until(int(np.searchsorted(times, day)), theme))
    return screen


def _history(
    whole: Regimes, several: PanelRegimes | None, width: int, height: int, theme: Theme
) -> tuple[TimePlot, np.ndarray]:
    if several is None:
        return price_plot(
            RegimeScene.of(whole), width, height, theme, f"{whole.series.name} by regime"
        ), whole.series.dates
    scene = LaneScene.of(several)
    return lanes_plot(scene, width, height, theme, scene.series.index(whole.series.name)), scene.dates


def _record(known: Regimes, width: int, theme: Theme) -> Line:
    """The forecast's skill so far, in the corner of its chart."""
    skill = known.forecast.skill
    if skill.forecast is None or skill.ewma is None:
        return [("no record yet", theme.muted)]
    own, rival = share_words(skill.forecast), share_words(skill.ewma)
    if width < _ROOM_FOR_RECORD:
        return [(f"skill {own}, EWMA {rival}", theme.muted)]
    return [(f"skill {own}, EWMA {rival} · range held {skill.held:.0%}", theme.muted)]


def _episodes(known: Regimes, width: int, height: int, theme: Theme) -> Canvas:
    """As many episodes as fit, the latest first."""
    return Canvas.of(episodes_table(known, known.episodes[::-1][: max(1, height - HEADING_ROWS)], theme), width)


def _too_early(whole: Regimes, row: int) -> str:
    day, first = whole.series.dates[[row, whole.starts[0]]]
    return f"On {when(day)} there is no regime yet: the first label needs {WARM_UP} moves, and is on {when(first)}."
