"""Seeded series to test with."""

import numpy as np
import pandas as pd

from djia_tui.series.series import Series


def on_weekdays(values, name="walk"):
    return Series(name, np.busday_offset("2000-01-03", np.arange(len(values))), np.asarray(values, float))


def walk(length, seed=0, name="walk"):
    return on_weekdays(100 * np.exp(np.random.default_rng(seed).normal(0, 0.01, length).cumsum()), name)


def market(length, count=12, r=0.8, seed=0):
    """A table of prices whose log returns all correlate at about `r`."""
    random = np.random.default_rng(seed)
    moves = r**0.5 * random.normal(size=(length, 1)) + (1 - r) ** 0.5 * random.normal(size=(length, count))
    days = pd.bdate_range("2000-01-03", periods=length, name="date")
    return pd.DataFrame(100 * np.exp(0.01 * moves.cumsum(axis=0)), days).add_prefix("s")


def written(series, path):
    rows = (f"{date},{value}\n" for date, value in zip(series.dates, series.values, strict=True))
    path.write_text("date,close\n" + "".join(rows))
    return path
