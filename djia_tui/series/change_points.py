"""Finding periods: the least-squares piecewise-linear fit, by dynamic programming."""

import numpy as np

CANDIDATES = 500


def default_count(length: int) -> int:
    return int(np.clip(round(length**0.5 / 4), 1, 13))


def change_points(levels: np.ndarray, count: int) -> np.ndarray:
    """The first row of each piece. Long series are solved on a coarse grid of breaks, which is then refined."""
    length = len(levels)
    shortest = max(2, length // 250)
    count = max(1, min(count, length // shortest))
    x, y = np.linspace(-1, 1, length), levels / (np.abs(levels).max() or 1)
    y -= y.mean()
    sums = [np.append(0, np.cumsum(term)) for term in (x, y, x * x, x * y, y * y)]

    spacing = -(-length // CANDIDATES)
    breaks = _best_breaks(sums, np.append(np.arange(0, length, spacing), length), count, shortest)
    while spacing > 1:
        spacing = -(-spacing // 3)
        nearby = np.clip(breaks[:, None] + spacing * np.arange(-5, 6), 0, length)
        breaks = _best_breaks(sums, np.unique(nearby), count, shortest)
    return breaks[:-1]


def _best_breaks(sums: list[np.ndarray], candidates: np.ndarray, count: int, shortest: int) -> np.ndarray:
    rows = candidates - candidates[:, None]
    x, y, xx, xy, yy = (total[candidates] - total[candidates, None] for total in sums)
    with np.errstate(all="ignore"):
        error = yy - y * y / rows - (xy - x * y / rows) ** 2 / (xx - x * x / rows)
    error[rows < shortest] = np.inf

    best, came_from = error[0], []
    for _ in range(count - 1):
        totals = best[:, None] + error
        came_from.append(totals.argmin(0))
        best = totals.min(0)
    chosen = [len(candidates) - 1]
    for previous in reversed(came_from):
        chosen.append(previous[chosen[-1]])
    return candidates[[0, *reversed(chosen)]]
