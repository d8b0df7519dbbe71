"""The user's own number for each date, such as profit, by the regime that was known on the row before."""

from dataclasses import dataclass

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.labels import Labels
from djia_tui.series.summary import volatility_of


@dataclass(frozen=True)
class NumbersInRegime:
    regime: str
    rows: int
    mean: float | None
    deviation: float | None
    lowest: float | None

    @classmethod
    def of(cls, regime: str, numbers: np.ndarray) -> NumbersInRegime:
        if not (count := len(numbers)):
            return cls(regime, 0, None, None, None)
        deviation = float(volatility_of(numbers))
        mean = float((numbers / count).sum())  # divided first, so that no sum overflows
        return cls(regime, count, mean, deviation if np.isfinite(deviation) else None, float(numbers.min()))


def require_dated_numbers(own: Labels) -> None:
    if own.by_name or not own.numeric:
        found = "is by series" if own.by_name else "has words"
        raise InputError(f"regimes needs a number for each date, such as profit, and {own.title} {found}.", "labels")


def by_regime(own: Labels, dates: np.ndarray, labels: np.ndarray, names: tuple[str, ...]) -> list[NumbersInRegime]:
    """A number that spans several rows, as a day's does in intraday data, counts once, on the first of them."""
    positions = own.find_rows(dates)
    rows = 1 + np.flatnonzero(np.diff(positions))
    numbers, before = own.at(positions[rows]), labels[rows - 1]
    given = np.isfinite(numbers)
    return [NumbersInRegime.of(name, numbers[given & (before == label)]) for label, name in enumerate(names)]
