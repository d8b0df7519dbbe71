"""The paper's Figures 1 and 2: the values, their moves, and how those are distributed.

A scene holds a few thousand points however long the series is, so making it is the only slow step.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from djia_tui.render.colouring import Colouring, period_colouring
from djia_tui.render.ticks import Axis, round_ticks
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.calendar import Grid
from djia_tui.windows.points import PointSet

COLUMNS, COLUMNS_BEHIND = 2000, 400
MOST_BEHIND = 40
_INSIDE = 0.998  # the share of the moves that the windows' histograms have a row for


@dataclass(frozen=True, eq=False)
class Trace:
    name: str
    rows: np.ndarray
    heights: np.ndarray
    """The values, or their logarithms on a log scale."""
    colouring: Colouring | None = None


@dataclass(frozen=True, eq=False)
class PriceScene:
    window_set: PointSet
    member: int
    log: bool
    quantity: str
    """What the heights are."""
    main: Trace
    behind: list[Trace]
    """The other series, or an even sample of them."""
    moves: Trace

    @property
    def grid(self) -> Grid:
        return self.window_set.grids[self.member]

    @property
    def of_index(self) -> bool:
        """Whether the main trace is the equal-weighted index of the other series."""
        return len(self.window_set.names) < len(self.window_set.grid.members)

    @property
    def limits(self) -> tuple[float, float]:
        heights = np.concatenate([trace.heights for trace in (self.main, *self.behind)])
        return float(heights.min()), float(heights.max())

    @property
    def title(self) -> str:
        if not self.behind:
            return self.main.name
        others = len(self.window_set.grid.members) - (0 if self.of_index else 1)
        sample = f"{len(self.behind)} of " if len(self.behind) < others else ""
        noun = "series" if self.of_index else "other series"
        return f"{self.main.name}, among {sample}{others:,} {noun}"


@dataclass(frozen=True, eq=False)
class DistributionScene:
    window_set: PointSet
    member: int
    reach: float
    counts: np.ndarray
    """Counts of moves: a row for each bin from `reach` down to `-reach`, by time. Edge bins hold larger moves too."""
    middles: np.ndarray
    totals: np.ndarray
    """The histogram of all moves, without its empty bins."""
    normal: tuple[np.ndarray, np.ndarray]
    """The fitted normal curve, as moves and the logarithms of their expected counts."""
    kurtosis: float | None

    @property
    def grid(self) -> Grid:
        return self.window_set.grids[self.member]


def price_scene(
    window_set: PointSet,
    colouring: Colouring | None = None,
    log: bool = True,
    member: int = 0,
    row_classes: np.ndarray | None = None,
    callback: ProgressCallback = no_callback,
) -> PriceScene:
    """Colours by period unless given a `colouring`. `row_classes` colours the main series by row, not by window."""
    basket, grid, log = window_set.grid, window_set.grids[member], log and window_set.grid.quantity.logarithmic
    rebased = len(basket.members) > 1 and basket.quantity.logarithmic
    if colouring is None:
        colouring, row_classes = period_colouring(window_set), window_set.periods.holding(np.arange(len(grid)))

    def trace(name: str, of: Grid, columns: int, coloured: int | None) -> Trace:
        callback(Progress("Drawing the series"))
        rows, values = outline(of.values, columns)
        values = 100 * values / of.values[0] if rebased else values
        colours = None if coloured is None else colouring.of_windows(window_set.windows_at(of.dates[rows], coloured))
        return Trace(name, rows, np.log(values) if log else values, colours)

    main, behind = trace(window_set.series_title(member), grid, COLUMNS, member), []
    if row_classes is not None:
        main = replace(main, colouring=replace(colouring, values=row_classes[main.rows]))
    names = basket.names_or(main.name)
    others = [index for index, other in enumerate(basket.members) if other is not grid]
    for index in others[:: -(-len(others) // MOST_BEHIND) or 1]:
        coloured = index if names == window_set.names else None
        behind.append(trace(names[index], basket.members[index], COLUMNS_BEHIND, coloured))
    quantity = f"{basket.quantity.value}, from 100" if rebased else basket.quantity.value
    moves = Trace(grid.quantity.moves, *outline(_moves(grid), COLUMNS))
    return PriceScene(window_set, member, log, quantity, main, behind, moves)


def distribution_scene(
    window_set: PointSet, columns: int, bins: int, tail_bins: int, member: int = 0
) -> DistributionScene:
    """Histograms of the moves, through time and overall. Windows that share a column are pooled."""
    grid = window_set.grids[member]
    moves = _moves(grid)
    rows = np.flatnonzero(np.isfinite(moves))
    moves = moves[rows] if len(rows) else np.zeros(1)
    reach = float(np.quantile(np.abs(moves), _INSIDE))
    middles = np.arange(len(grid)) if window_set.shared_rows else window_set.middles[: window_set.per_series]
    under = np.searchsorted((middles[1:] + middles[:-1]) / 2, (np.arange(columns) + 0.5) * len(grid) / columns)
    windows, of_column = np.unique(under, return_inverse=True)
    pool = np.searchsorted((middles[windows[1:]] + middles[windows[:-1]]) / 2, rows)
    level = ((1 - Axis(-reach, reach).share(moves)) * bins).clip(0, bins - 1).astype(int)
    counts = np.bincount(level * len(windows) + pool, minlength=bins * len(windows)).reshape(bins, -1)

    # In shares of the range, so that squares of huge moves cannot overflow.
    low, size = moves.min(), np.ptp(moves)
    shares, tail_bins = Axis(low, low + size).share(moves), max(1, min(tail_bins, 2 + int(len(moves) ** 0.5)))
    totals, edges = np.histogram(shares, tail_bins, (0, 1))
    mean, spread, smooth = shares.mean(), shares.std() or 1.0, np.linspace(0, 1, 1000)
    normal = np.log(len(moves) / tail_bins / spread / np.sqrt(2 * np.pi)) - ((smooth - mean) / spread) ** 2 / 2
    kurtosis = float(np.square(np.square((shares - mean) / spread)).mean()) if size else None
    centres = low + size * (edges[:-1] + edges[1:])[totals > 0] / 2
    curve = low + size * smooth, normal
    return DistributionScene(
        window_set, member, reach, counts[:, of_column], centres, totals[totals > 0], curve, kurtosis
    )


def move_axis(grid: Grid, limits: Iterable[float], most: int) -> Axis:
    low, high = map(float, limits)
    return Axis(low, high, round_ticks(low, high, most, grid.quantity.tick))


def outline(values: np.ndarray, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Thins a series to each column's lowest and highest value, which draw the same line. Gives rows and values."""
    rows = np.flatnonzero(np.isfinite(values))
    values = values[rows]
    if len(rows) <= 2 * columns or columns < 1:
        return rows, values
    starts = np.linspace(0, len(rows), columns, endpoint=False).astype(int)
    extremes = np.column_stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)])
    falling = values[starts] > values[np.append(starts[1:], len(rows)) - 1]
    extremes[falling] = extremes[falling, ::-1]
    return np.repeat(rows[starts], 2), extremes.ravel()


def _moves(grid: Grid) -> np.ndarray:
    """The move into each observed row; NaN for the others, and across a gap."""
    rows, moves = np.flatnonzero(grid.observed), np.full(len(grid), np.nan)
    moves[rows[1:]] = np.diff(grid.levels[rows])
    return np.where(np.isnan(grid.annual_moves), np.nan, moves)
