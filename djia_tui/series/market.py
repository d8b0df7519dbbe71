"""The market: the one factor that the series of a basket share. NaN is a missing return."""

from typing import NamedTuple

import numpy as np

from djia_tui.series.correlation import mean_of_known, z_scores

FEWEST_SERIES = 8
"""With fewer, each series is so much of the mean that removing it invents negative correlations."""
_NEARLY_ALL = 0.9
_POWER_STEPS, _MOST_ROWS = 20, 2000
_NOTHING_LEFT = 1e-9


class MarketChoice(NamedTuple):
    title: str
    help: str


MARKETS = {
    "keep": MarketChoice("kept", "Compares the series as they are. One that follows the market is like all others."),
    "remove": MarketChoice("taken out", "Compares what is left of each series once their common move is taken out."),
}


def has_market(returns: np.ndarray) -> bool:
    """Whether there are enough series, and their first principal component loads on nearly all with one sign."""
    if len(returns) < FEWEST_SERIES:
        return False
    scores = np.nan_to_num(z_scores(returns[:, :: -(-returns.shape[1] // _MOST_ROWS)])).astype(np.float32)
    loadings = np.ones(len(scores), np.float32)
    for _ in range(_POWER_STEPS):
        loadings = scores @ (loadings @ scores)
        loadings /= np.abs(loadings).max() or 1
    return bool(max(np.mean(loadings > 0), np.mean(loadings < 0)) >= _NEARLY_ALL)


def market_part(scores: np.ndarray) -> np.ndarray:
    """What a regression on the mean across the series explains of each one's z-scores."""
    if np.isnan(market := scores.mean(axis=0)).any():
        market = np.nan_to_num(mean_of_known(scores, axis=0))
        products, squares = np.nan_to_num(scores) @ market, ~np.isnan(scores) @ market**2
    else:
        products, squares = scores @ market, market @ market
    return np.outer(products / np.where(squares > 0, squares, np.inf), market)


def without_market(returns: np.ndarray) -> np.ndarray:
    """The residuals of the standardised returns. Of a series that is the market itself, exactly 0 is left."""
    residuals = z_scores(returns)
    residuals -= market_part(residuals)
    residuals[np.abs(residuals) < _NOTHING_LEFT] = 0
    return residuals
