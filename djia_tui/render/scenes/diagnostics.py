"""The Shepard diagram, stress against dimension, and the loss curve."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.diagnostics import Shepard, StressCurve
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.ticks import Axis, log_ticks, round_ticks

FEW_PAIRS = 600


@dataclass(frozen=True, eq=False)
class Plot:
    """Points between two axes. On a log scale, `y` and its axis hold logarithms."""

    title: str
    x_label: str
    y_label: str
    x: np.ndarray
    y: np.ndarray
    axes: Callable[[int, int], tuple[Axis, Axis]]
    """Builds the x and y axes, given the most ticks that fit on each."""
    remark: str = ""
    """What was left out or, with no points, why there are none."""
    joined: bool = False
    dotted: bool = True

    def counts(self, rows: int, columns: int) -> np.ndarray:
        """The points in each pixel, from the top down."""
        x, y = self.axes(2, 2)
        return np.histogram2d(1 - y.share(self.y), x.share(self.x), (rows, columns), ((0, 1), (0, 1)))[0]

    @property
    def crowded(self) -> bool:
        return not self.joined and len(self.x) > FEW_PAIRS


def shepard_plot(pairs: Shepard, method: str) -> Plot:
    across, up = _limits(pairs.true), _limits(pairs.drawn)
    cut_off = bool((pairs.true > across[1]).any() or (pairs.drawn > up[1]).any())
    remark = ", ".join(words for words, applies in (("sample", pairs.sampled), ("outliers cut", cut_off)) if applies)

    def axes(columns: int, rows: int) -> tuple[Axis, Axis]:
        return _linear(*across, columns), _linear(*up, rows)

    title, remark = f"Shepard · {METHODS[method].title}", remark if len(pairs.true) else "One point makes no pairs."
    return Plot(title, "true distance", "drawn", pairs.true, pairs.drawn, axes, remark)


def stress_plot(curve: StressCurve) -> Plot:
    stresses = np.array(curve.stresses, float)
    # A log scale where possible, or the stress in one dimension would flatten the rest.
    dims, log = np.arange(1, len(stresses) + 1), bool((stresses > 1e-6).all())
    y = np.log(stresses) if log else np.nan_to_num(stresses)

    def axes(columns: int, rows: int) -> tuple[Axis, Axis]:
        x = Axis(0.7, len(dims) + 0.3, {float(dim): str(dim) for dim in dims})
        return x, _logarithmic(y.min() - 0.3, y.max(), rows) if log else _linear(0, y.max(), rows)

    name = f"{MEASURES[curve.measure].title} of {METHODS[curve.method].title}"
    sample = f"sample of {curve.windows:,}" if curve.windows else ""
    return Plot("Stress by dimension", "dimensions", name, dims, y, axes, sample, joined=True)


def loss_plot(losses: Sequence[tuple[int, float]], method: str) -> Plot:
    usable = [(step, np.log(loss)) for step, loss in losses if 0 < loss < np.inf]
    steps, logs = np.array(usable if len(usable) > 1 else []).reshape(-1, 2).T

    def axes(columns: int, rows: int) -> tuple[Axis, Axis]:
        return _linear(0, steps.max(), columns), _logarithmic(logs.min(), logs.max(), rows)

    remark = "" if len(steps) else f"{METHODS[method].title} reports no loss as it runs."
    return Plot("Loss", "step", MEASURES[METHODS[method].measure].title, steps, logs, axes, remark, True, False)


def _limits(values: np.ndarray) -> tuple[float, float]:
    """Axis limits that include zero, and leave out a few values that dwarf the rest."""
    if not len(values):
        return 0, 0
    high, usual = float(values.max()), float(np.quantile(values, 0.9))
    return min(0.0, float(values.min())), 2 * usual if high > 20 * usual > 0 else high


def _linear(low: float, high: float, most: int) -> Axis:
    return Axis(low, high, round_ticks(low, high, max(2, most)))


def _logarithmic(low: float, high: float, most: int) -> Axis:
    return Axis(low, high, log_ticks(low, high, max(2, most)))
