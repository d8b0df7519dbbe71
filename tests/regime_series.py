"""Seeded series whose regimes are known."""

import numpy as np

from tests.walks import on_weekdays


def two_states(rows, seed=0, name="switching"):
    """Hardy's (2001) regime-switching lognormal model of the S&P 500, made daily; and each row's true state."""
    random = np.random.default_rng(seed)
    stays = random.geometric(np.tile([0.0021, 0.012], rows // 20))
    states = np.repeat(np.arange(len(stays)) % 2, stays)[:rows]
    returns = random.normal(np.where(states, -0.000785, 0.000615), np.where(states, 0.0174, 0.00776))
    return on_weekdays(100 * np.exp(returns.cumsum()), name), states


def seasons(rows, seed=0, name="seasons"):
    """Quiet for 120 rows, then four times as volatile for 60, and so on."""
    scales = np.where(np.arange(rows) % 180 < 120, 0.005, 0.02)
    return on_weekdays(100 * np.exp(np.random.default_rng(seed).normal(0, scales).cumsum()), name)
