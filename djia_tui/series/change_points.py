"""Change points: the least-squares piecewise-linear fit, by dynamic programming."""

import numpy as np

CANDIDATES = 500
USUAL_MOST = 13


def change_points(levels: np.ndarray, count: int | None = None) -> np.ndarray:
    """The first row of each piece (Bellman, 1961). Long series are solved on a coarse grid of breaks, then refined.

    There are fewer than `count` pieces where fewer fit as well: exactly or, with no count, by Schwarz's criterion.
    """
    length = len(levels)
    shortest = max(2, length // 250)
    penalty = 0 if count else 3 * np.log(length) / length  # a break, a slope and an intercept
    count = max(1, min(count or min(round(length**0.5 / 4), USUAL_MOST), length // shortest))
    y = levels / (np.abs(levels).max() or 1)
    y -= y.mean()
    fits = piecewise_fits(y, count, shortest)
    least, rounding = max(0, fits[-1][0]), 1e-10 * (y @ y) + 1e-28 * length
    allowed = least * np.exp(penalty * np.arange(count)[::-1]) + rounding
    return next((breaks for (error, breaks), most in zip(fits, allowed, strict=True) if error <= most), fits[0][1])[:-1]


def piecewise_fits(y: np.ndarray, count: int, shortest: int, sloped: bool = True) -> list[tuple[float, np.ndarray]]:
    """The least squared error and its breaks, ends included, for each number of pieces from 1 to `count`.

    `y` is centred, and of a size near 1. Pieces are flat unless `sloped`. Only the last fit is fully refined.
    """
    length = len(y)
    x = np.linspace(-1, 1, length)
    sums = [np.append(0, np.cumsum(term)) for term in (x, y, x * x, x * y, y * y)]
    spacing = -(-length // CANDIDATES)
    fits = _best_fits(sums, np.append(np.arange(0, length, spacing), length), count, shortest, sloped)
    while spacing > 1:
        spacing = -(-spacing // 3)
        nearby = np.clip(fits[-1][1][:, None] + spacing * np.arange(-5, 6), 0, length)
        fits = _best_fits(sums, np.unique(nearby), count, shortest, sloped)
    return fits


def _best_fits(
    sums: list[np.ndarray], candidates: np.ndarray, count: int, shortest: int, sloped: bool
) -> list[tuple[float, np.ndarray]]:
    rows = candidates - candidates[:, None]
    x, y, xx, xy, yy = (total[candidates] - total[candidates, None] for total in sums)
    with np.errstate(all="ignore"):
        error = yy - y * y / rows - ((xy - x * y / rows) ** 2 / (xx - x * x / rows) if sloped else 0)
    error[rows < shortest] = np.inf

    best, paths = error[0], np.column_stack([np.zeros_like(candidates), candidates])
    fits = [(best[-1], paths[-1])]
    for _ in range(count - 1):
        totals = best[:, None] + error
        best, paths = totals.min(0), np.column_stack([paths[totals.argmin(0)], candidates])
        fits.append((best[-1], paths[-1]))
    return fits
