"""Seeded series to test with."""

import numpy as np

from djia_tui.series.series import Series


def on_weekdays(values, name="walk"):
    return Series(name, np.busday_offset("2000-01-03", np.arange(len(values))), np.asarray(values, float))


def walk(length, seed=0, name="walk"):
    return on_weekdays(100 * np.exp(np.random.default_rng(seed).normal(0, 0.01, length).cumsum()), name)


def written(series, path):
    rows = (f"{date},{value}\n" for date, value in zip(series.dates, series.values, strict=True))
    path.write_text("date,close\n" + "".join(rows))
    return path
