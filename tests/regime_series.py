"""Seeded series whose regimes are known."""

import numpy as np

from djia_tui.series.series import Kind, Series
from tests.walks import on_weekdays


def two_states(rows, seed=0, name="switching"):
    """Hardy's (2001) regime-switching lognormal model of the S&P 500, made daily; and each row's true state."""
    random = np.random.default_rng(seed)
    stays = random.geometric(np.tile([0.0021, 0.012], rows // 20))
    states = np.repeat(np.arange(len(stays)) % 2, stays)[:rows]
    returns = random.normal(np.where(states, -0.000785, 0.000615), np.where(states, 0.0174, 0.00776))
    return on_weekdays(100 * np.exp(returns.cumsum()), name), states


def balanced_accuracy(said, truth):
    """Over the second half."""
    said, truth = said[len(said) // 2 :], truth[len(said) // 2 :]
    return np.mean([np.mean(said[truth == state] == state) for state in (0, 1)])


def seasons(rows, seed=0, name="seasons"):
    """Quiet for 120 rows, then four times as volatile for 60, and so on."""
    scales = np.where(np.arange(rows) % 180 < 120, 0.005, 0.02)
    return on_weekdays(100 * np.exp(np.random.default_rng(seed).normal(0, scales).cumsum()), name)


def awkward(rows):
    """Series of each kind, with holidays and a hole; and prices that are pegged, rounded, or dip below zero."""
    random, values = np.random.default_rng(5), seasons(rows).values

    def with_gaps(times):
        kept = np.delete(times, np.s_[780:830])
        return kept[np.sort(random.choice(len(kept), rows, replace=False))]

    room = rows + 100
    days = np.busday_offset("2000-01-03", np.arange(room))
    bars = (days[:, None] + np.arange(570, 960, 15).astype("timedelta64[m]")).ravel()[:room].astype("datetime64[s]")
    months = np.arange("1890-01", "2090-01", dtype="datetime64[M]")[:room].astype("datetime64[D]")
    row = np.arange(rows)
    return {
        "daily": Series("daily", with_gaps(days), values),
        "intraday": Series("intraday", with_gaps(bars), values),
        "monthly": Series("monthly", with_gaps(months), values),
        "undated": Series("undated", row + 1, values),
        "levels": Series("levels", with_gaps(days), np.log(values / 100), kind=Kind.LEVELS),
        "weekends later": Series("weekends later", np.append(days[:900], days[900] + np.arange(rows - 900)), values),
        "dip": on_weekdays(np.select([row == 900, row == 901], [-37, 0], values), "dip"),
        "pegged": on_weekdays(np.where((row >= 600) & (row < 900), values[599], values), "pegged"),
        "flat at first": on_weekdays(np.where(row < 300, values[300], values), "flat at first"),
        "rounded": on_weekdays(values.round(), "rounded"),
    }


def garch(rows, seed=0, name="garch"):
    """Volatility that persists, with no regimes."""
    shocks, variance, returns = np.random.default_rng(seed).normal(size=rows), 1e-4, []
    for shock in shocks:
        returns.append(shock * variance**0.5)
        variance = 1e-6 + 0.09 * returns[-1] ** 2 + 0.9 * variance
    return on_weekdays(100 * np.exp(np.cumsum(returns)), name)
