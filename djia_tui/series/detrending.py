"""What is left of a series once its straight line is taken away, and whether that wanders."""

import numpy as np

_ROUNDING = 1e-13
_MOST_RETURNING = 80
"""A random walk's statistic in `wanders` is about 20, and passes this about once in 500."""


def detrended(values: np.ndarray) -> np.ndarray:
    """The residuals of the least-squares line, as shares of the largest value. Zeros if they are only rounding."""
    rest = values / (np.abs(values).max() or 1)
    rest -= rest.mean()
    time = np.linspace(-1, 1, len(rest))
    rest -= time * ((time * rest).sum() / (time * time).sum())
    return rest if np.abs(rest).max() > _ROUNDING else np.zeros(len(rest))


def wanders(values: np.ndarray) -> bool:
    """Whether its moves add up, as a yield's do, or cancel, as a sensor's and the sunspots' do.

    The statistic is the variance that the moves would add up to over the whole series, over the variance that it has
    (Sargan and Bhargava, 1983). Moves over several rows are tried too, since a smooth cycle barely moves in one.
    """
    if (rows := len(values)) < 3:
        return True
    rest = detrended(values)
    lags = {1, max(1, rows // 200), max(1, rows // 50)}
    added = max(np.mean((rest[lag:] - rest[:-lag]) ** 2) * rows / lag for lag in lags)
    return bool(added <= min(_MOST_RETURNING, 1.2 * rows) * np.mean(rest**2))
