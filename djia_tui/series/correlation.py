"""Pearson's r between series of returns, in which NaN is a missing return."""

from collections.abc import Callable

import numpy as np

from djia_tui.runtime.blocks import row_blocks

FEWEST_SHARED = 3
"""Any two returns correlate perfectly."""
_FLAT = 1e-12
_CACHED = 16_000

Products = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes two tables with a row for each series, and gives the dot products of the pairs of rows that are wanted."""


def z_scores(returns: np.ndarray) -> np.ndarray:
    """Each row over the returns that it has. A row that never varies is all NaN."""
    return _by_blocks(_z_scores, returns)


def _by_blocks(of_rows: Callable[[np.ndarray], np.ndarray], table: np.ndarray) -> np.ndarray:
    """A few rows at a time stay in the processor's cache, which makes many passes over them twice as fast."""
    found = np.empty(table.shape)
    for rows in row_blocks(len(table), table.shape[1], _CACHED):
        found[rows] = of_rows(table[rows])
    return found


def _z_scores(returns: np.ndarray) -> np.ndarray:
    seen = ~np.isnan(returns)
    scores = np.where(seen, returns, 0.0)
    with np.errstate(invalid="ignore", divide="ignore"):
        scores /= np.abs(scores).max(axis=1, keepdims=True)  # so that squares neither overflow nor vanish
        counts = seen.sum(axis=1, keepdims=True)
        scores -= scores.sum(axis=1, keepdims=True) / counts
        scores *= seen
        spread = np.sqrt(np.einsum("ij,ij->i", scores, scores)[:, None] / counts)
        scores /= np.where(spread > _FLAT, spread, np.nan)
    scores[~seen] = np.nan
    return scores


def varies(returns: np.ndarray) -> np.ndarray:
    """Whether each row has z-scores. Only those with a narrow range need working out."""
    low, high = np.fmin.reduce(returns, axis=1), np.fmax.reduce(returns, axis=1)
    wide = high - low > 1e-6 * np.fmax(high, -low)
    wide[~wide] = ~np.isnan(z_scores(returns[~wide])).all(axis=1)
    return wide


def pairwise_complete(scores: np.ndarray) -> Callable[[Products], np.ndarray]:
    """Prepares to give each pair's r over the returns that both have. It is NaN where they are too few, or flat."""
    seen = (~np.isnan(scores)).astype(float)
    filled = np.nan_to_num(scores)
    squares = filled**2

    def correlate(products: Products) -> np.ndarray:
        shared, ours, theirs = products(seen, seen), products(filled, seen), products(seen, filled)
        with np.errstate(invalid="ignore", divide="ignore"):
            covariance = products(filled, filled) - ours * theirs / shared
            our_spread = products(squares, seen) - ours**2 / shared
            their_spread = products(seen, squares) - theirs**2 / shared
            defined = (shared >= FEWEST_SHARED) & (np.minimum(our_spread, their_spread) > _FLAT * shared)
            return np.where(defined, covariance / np.sqrt(our_spread * their_spread), np.nan)

    return correlate


def correlation_matrix(returns: np.ndarray) -> np.ndarray:
    """Between the rows, as `DataFrame.corr` gives it between columns."""
    scores = z_scores(returns)
    if np.isnan(scores).any():
        matrix = pairwise_complete(scores)(lambda left, right: left @ right.T)
        matrix = (matrix + matrix.T) / 2
    else:
        matrix = scores @ scores.T / scores.shape[1]
    np.fill_diagonal(matrix, 1)
    return matrix.clip(-1, 1, out=matrix)


def mean_of_known(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """`np.nanmean`, without its warning where nothing is known."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis) / np.count_nonzero(~np.isnan(values), axis)


def mean_correlation(matrix: np.ndarray) -> float:
    """Over the pairs that have one."""
    return float(mean_of_known(matrix[~np.tri(len(matrix), dtype=bool)]))


def basket_correlation(returns: np.ndarray) -> float:
    """`mean_correlation` of the rows, without their matrix where no return is missing."""
    scores = z_scores(returns)
    if np.isnan(scores).any():
        return mean_correlation(correlation_matrix(returns))
    count, length = scores.shape
    # The products of all pairs add up to the square of the sum.
    return float((np.square(scores.sum(axis=0)).sum() / length - count) / (count * (count - 1)))


def ranks(values: np.ndarray) -> np.ndarray:
    """Within each row, from 0. Ties share their mean rank, and NaN stays NaN."""
    return _by_blocks(_ranks, values)


def _ranks(values: np.ndarray) -> np.ndarray:
    order = np.argsort(values, axis=1)
    order += np.arange(0, values.size, values.shape[1])[:, None]
    ascending = values.ravel()[order]
    differs = np.ones(values.shape, bool)
    np.not_equal(ascending[:, 1:], ascending[:, :-1], out=differs[:, 1:])
    starts = np.flatnonzero(differs)
    lengths = np.diff(starts, append=values.size)
    ranked = np.empty(values.shape)
    ranked.ravel()[order.ravel()] = np.repeat(starts % values.shape[1] + (lengths - 1) / 2, lengths)
    ranked[np.isnan(values)] = np.nan
    return ranked


def block_means(matrix: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """The mean r between every two blocks of series, numbered from 0. A series is not paired with itself."""
    order = np.argsort(blocks, kind="stable")
    edges, known = np.flatnonzero(np.diff(blocks[order], prepend=-1)), ~np.isnan(matrix)
    np.fill_diagonal(known, False)
    sums, counts = (
        np.add.reduceat(np.add.reduceat(each[order], edges, dtype=float)[:, order], edges, axis=1)
        for each in (np.where(known, matrix, 0), known)
    )
    return sums / np.where(counts > 0, counts, np.nan)
