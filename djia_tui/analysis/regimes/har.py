"""The forecast's model: a regression on volatility at several speeds (after Corsi's HAR, 2009), walked forward.

It works on log volatility a row, in the units of the moves that it is given. A NaN is a move that was not observed.
"""

from collections.abc import Iterable

import numpy as np

from djia_tui.analysis.regimes.moves import AHEAD, COVERAGE
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

PRIOR = np.array([0.13, 0.37, 0.17, -0.21, 0.18, -0.03, -0.17, 0.26, 0.2])
"""Least squares on the Dow, its 30 stocks and 9 currencies together, in the order of `terms_of`."""
PRIOR_FOR_LEVELS = np.array([0.14, 0.4, 0.18, -0.23, 0.16, 0, 0, 0, 0])
"""The same without the signed terms: a fall in a yield or a temperature need not unsettle it more than a rise."""
_PRIOR_ROWS = np.array([3000.0, *[500.0] * 8])  # the ridge penalty on leaving the prior
_UNSETTLED = 60  # the first rows, whose exponential means have seen too little to be fitted on
_FIRST_RANGE = 0.37  # on either side, in log volatility: that of the errors on the same series as PRIOR
_LEAST_STEP = 0.001


def terms_of(moves: np.ndarray, recent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log of the present size of moves, and the terms × rows that say how the coming volatility departs from it."""
    sizes = np.abs(moves)
    fast, present, slow = (exponential_mean(sizes, decay) for decay in (0.9, 0.98, 0.996))
    level = np.log(present)
    surge, pull = np.log(fast) - level, exponential_mean(recent, 0.999) - level
    trend, long_trend = exponential_mean(moves, 0.9) / fast, exponential_mean(moves, 0.996) / slow
    jolt = np.clip(exponential_mean(moves, 0.8) / present, -2, 2)
    # `pull` is below 0 when volatility is above its usual level. A surge then lasts longer, and a fall matters more.
    unsigned = np.ones(len(moves)), surge, pull, surge * pull, np.abs(trend)
    return level, np.array([*unsigned, jolt, trend, trend * pull, long_trend])


def walked_forward(
    level: np.ndarray,
    terms: np.ndarray,
    recent: np.ndarray,
    prior: np.ndarray,
    fits: Iterable[tuple[int, int]],
    callback: ProgressCallback = no_callback,
) -> np.ndarray:
    """Each row's forecast of `recent`, AHEAD rows later. A fit sees only the rows whose outcome was known by then."""
    forecast, fitted = np.full(len(level), np.nan), _UNSETTLED
    gram, moments = np.diag(_PRIOR_ROWS), _PRIOR_ROWS * prior
    for row, following in fits:
        callback(Progress("Forecasting volatility", row / len(level)))
        new, fitted = slice(fitted, row + 1 - AHEAD), row + 1 - AHEAD
        inputs, outcomes = terms[:, new], recent[AHEAD:][new] - level[new]
        known = np.isfinite(outcomes + inputs.sum(axis=0))
        inputs = inputs[:, known]
        gram, moments = gram + inputs @ inputs.T, moments + inputs @ outcomes[known]
        # Term by term, as a matrix product's rounding would depend on how many rows follow.
        parts = zip(np.linalg.solve(gram, moments), terms[:, row:following], strict=True)
        forecast[row:following] = level[row:following] + sum(weight * term for weight, term in parts)
    return forecast


@kernel()
def exponential_mean(values: np.ndarray, decay: float) -> np.ndarray:
    """Of the observed values up to each row; NaN before the first."""
    means, total, weight = np.empty(len(values)), 0.0, 0.0
    for t in range(len(values)):
        if not np.isnan(values[t]):
            total, weight = decay * total + values[t], decay * weight + 1
        means[t] = total / weight
    return means


@kernel()
def error_quantiles(errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ends of each row's range, about its forecast. `errors[t]` becomes known on row t + AHEAD.

    Each end is a running quantile: it steps out after a miss and creeps in otherwise, so the misses keep to their
    share even where the errors grow or shrink over the years.
    """
    lows, highs = np.empty(len(errors)), np.empty(len(errors))
    low, high, seen, tail = -_FIRST_RANGE, _FIRST_RANGE, 0, (1 - COVERAGE) / 2
    for t in range(len(errors)):
        made = t - AHEAD
        if made >= 0 and not np.isnan(errors[made]):
            seen += 1
            step = max(_LEAST_STEP, 2 / (seen + 500))
            low = min(0.0, low - step * ((errors[made] < lows[made]) - tail))
            high = max(0.0, high + step * ((errors[made] > highs[made]) - tail))
        lows[t], highs[t] = low, high
    return lows, highs
