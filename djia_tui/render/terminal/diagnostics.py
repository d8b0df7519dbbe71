"""The Shepard diagram, stress against dimension, and the loss curve."""

from collections.abc import Sequence

import numpy as np
from rich.text import Text

from djia_tui.analysis.diagnostics import DIMENSIONS, Shepard, StressCurve
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.chart import Axis, Curve, chart
from djia_tui.render.terminal.heat import density, heat_legend, heat_map
from djia_tui.render.theme import Theme, to_rich
from djia_tui.render.ticks import log_ticks, round_ticks

FEW_PAIRS = 600


def remark(text: str, width: int, height: int, style: int) -> Canvas:
    """A few words in the middle of an otherwise empty area."""
    words = Canvas.of(Text(text, to_rich(style), justify="center"), min(70, width - 2))
    return Canvas(width, height).paste(words, (width - words.width) // 2, max(0, (height - words.height) // 2))


def _axis(values: np.ndarray, most: int) -> Axis:
    """From zero. A few values that dwarf the rest are left off the end."""
    low, high, usual = min(0.0, float(values.min())), float(values.max()), float(np.quantile(values, 0.9))
    high = 2 * usual if high > 20 * usual > 0 else high
    return Axis(low, high, round_ticks(low, high, max(2, most)))


def shepard_panel(pairs: Shepard, method: str, width: int, height: int, theme: Theme) -> Canvas:
    if not len(pairs.true):
        return remark("One window makes no pairs.", width - 2, height - 2, theme.muted).framed(theme, "Shepard")
    x, y = _axis(pairs.true, width // 9), _axis(pairs.drawn, height // 3)
    few = len(pairs.true) <= FEW_PAIRS
    drawn = chart(width - 2, height - 2, theme, x, y, [Curve(pairs.true, pairs.drawn, theme.accent, "•", False)] * few)
    if drawn.width and not few:
        shares = 1 - y.share(pairs.drawn), x.share(pairs.true)
        counts = np.histogram2d(*shares, (2 * drawn.height, drawn.width), ((0, 1), (0, 1)))[0]
        drawn.fill(heat_map(density(counts), theme))
    cut_off = (pairs.true > x.high).any() or (pairs.drawn > y.high).any()
    aside = ", ".join(["sample"] * pairs.sampled + ["outliers cut"] * bool(cut_off))
    axes = "drawn ↑ by true distance →" if few or width > 56 else "drawn ↑ true →"
    foot = [(axes, theme.muted), *([] if few else heat_legend("  few", "many", theme, 0.2))]
    return drawn.canvas.framed(theme, f"Shepard · {METHODS[method].title}", [(aside, theme.muted)], foot)


def stress_panel(curve: StressCurve, width: int, height: int, theme: Theme) -> Canvas:
    dims, stresses = np.array(DIMENSIONS), np.array(curve.stresses, float)
    x = Axis(0.7, dims[-1] + 0.3, {float(dim): str(dim) for dim in dims})
    top, most = float(np.nan_to_num(stresses).max()), max(2, height // 3)
    y = Axis(0, top, round_ticks(0, top, most))
    if (stresses > 0).all():  # on a linear scale, the first would flatten the rest
        stresses = np.log(stresses)
        y = Axis(stresses.min() - 0.3, stresses.max(), log_ticks(stresses.min() - 0.3, stresses.max(), most))
    curves = [Curve(dims, stresses, theme.faint), Curve(dims, stresses, theme.accent, "●", joined=False)]
    drawn = chart(width - 2, height - 2, theme, x, y, curves)
    foot = (
        f"{MEASURES[curve.measure].title} of {METHODS[curve.method].title} maps"
        + f", {curve.windows} windows" * bool(curve.windows)
    )
    return drawn.canvas.framed(theme, "Stress by dimension", foot=[(foot, theme.muted)])


def loss_panel(losses: Sequence[tuple[int, float]], method: str, width: int, height: int, theme: Theme) -> Canvas:
    usable = [(step, loss) for step, loss in losses if 0 < loss < np.inf]
    if len(usable) < 2:
        words = f"{METHODS[method].title} reports no loss as it runs."
        return remark(words, width - 2, height - 2, theme.muted).framed(theme, "Loss")
    steps, values = np.array(usable).T
    logs = np.log(values)
    x = Axis(0, steps.max(), round_ticks(0, steps.max(), max(2, width // 9)))
    y = Axis(logs.min(), logs.max(), log_ticks(logs.min(), logs.max(), max(2, height // 3)))
    drawn = chart(width - 2, height - 2, theme, x, y, [Curve(steps, logs, theme.accent)])
    return drawn.canvas.framed(
        theme, "Loss", foot=[(f"{MEASURES[METHODS[method].measure].title} by step", theme.muted)]
    )
