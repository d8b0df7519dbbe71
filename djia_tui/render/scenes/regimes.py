"""What the pictures of the regimes and their forecast show."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.regimes.moves import AHEAD, UNLABELLED
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.series.quantity import Quantity, quantity_of

RECENT = 250
"""How many rows the close-up chart shows."""


@dataclass(frozen=True, eq=False)
class RegimeScene:
    """Some rows of a series, coloured by regime, over the regimes' probabilities."""

    title: str
    names: tuple[str, ...]
    dates: np.ndarray
    heights: np.ndarray
    log: bool
    """Whether the heights are the values' logarithms."""
    labels: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def of(cls, found: Regimes, rows: slice = slice(None)) -> RegimeScene:
        series, labelling = found.series, found.labelling
        values = series.values[rows]
        log = quantity_of(series.kind, values).logarithmic
        heights, probabilities = np.log(values) if log else values, labelling.probabilities[rows]
        return cls(series.name, found.names, series.dates[rows], heights, log, found.labels[rows], probabilities)

    def shares(self, columns: int) -> np.ndarray:
        """Columns × regimes: the mean probabilities, which add up to less than 1 over the warm-up."""
        return column_means(np.nan_to_num(self.probabilities), columns)


@dataclass(frozen=True, eq=False)
class ForecastScene:
    """Recent volatility, and beside each row's the forecast that was made of it AHEAD rows before.

    So the forecast runs on for AHEAD rows past the last date. NaN where there is none.
    """

    title: str
    quantity: Quantity
    dates: np.ndarray
    outcome: np.ndarray
    forecast: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, found: Regimes, rows: int = RECENT) -> ForecastScene:
        """Of the last rows."""
        dates, words = found.series.dates[-rows:], found.forecast.quantity
        recent, *made = found.forecast.volatilities(slice(-rows - AHEAD, None))
        forecast, low, high = (np.append(np.full(len(dates) + AHEAD - len(each), np.nan), each) for each in made)
        title = f"{words.volatility.capitalize()} {found.grid.per}"
        return cls(title, words, dates, recent[-rows:], forecast, low, high)

    @property
    def limits(self) -> tuple[float, float]:
        """From 0, so that heights compare as sizes of risk."""
        return 0.0, float(np.fmax.reduce(np.append(self.outcome, self.high), initial=0)) or 1.0


@dataclass(frozen=True, eq=False)
class LaneScene:
    """Several series' labels on one time line."""

    series: tuple[str, ...]
    names: tuple[str, ...]
    dates: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, found: PanelRegimes) -> LaneScene:
        first = int((found.labels != UNLABELLED).any(axis=0).argmax())
        series = tuple(member.series.name for member in found.members)
        return cls(series, found.names, found.panel.dates[first:], found.labels[:, first:])


def column_means(values: np.ndarray, columns: int) -> np.ndarray:
    """Averages `values` into `columns` equal bins along its first axis, repeating rows if there are too few."""
    starts = np.arange(columns) * len(values) // columns
    sizes = np.diff(starts, append=len(values)).clip(1)
    return (np.add.reduceat(values, starts, dtype=float).T / sizes).T


def column_labels(labels: np.ndarray, states: int, columns: int) -> np.ndarray:
    """The label that most of each column's rows have."""
    shares = [column_means(labels == label, columns) for label in range(UNLABELLED, states)]
    return np.argmax(shares, axis=0) + UNLABELLED
