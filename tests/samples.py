"""Small series and files for tests."""

import numpy as np

from djia_tui.series.series import Series


def series_of(values, name="sample", start="2001-01-01"):
    return Series(name, np.busday_offset(start, np.arange(len(values)), "forward"), np.asarray(values, float))


def walk(length=1500, seed=0):
    return 100 * np.exp(np.random.default_rng(seed).normal(0, 0.01, length).cumsum())


def write_prices(path, values, header="Date,Close"):
    series = series_of(values)
    path.write_text(
        header + "\n" + "".join(f"{d},{v!r}\n" for d, v in zip(series.dates, series.values.tolist(), strict=True))
    )
    return path


AWKWARD = {
    "flat": np.full(400, 7.0),
    "zero": np.zeros(400),
    "huge": walk(400) * 1e300,
    "tiny": walk(400) * 1e-300,
    "signed": walk(400) - 100,
    "two rows": [1.0, 2.0],
}
