"""What a series measures, prices or levels: how its values move, and what to call the figures."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from djia_tui.formatting import measure, percent, percent_label, plain_label
from djia_tui.series.clock import YEAR
from djia_tui.series.series import Kind

SHORTEST_ANNUALISED = 28  # days; compounding less than this to a year gives nonsense


class FigureKeys(NamedTuple):
    """The names of a summary's figures in JSON and CSV."""

    change: str
    annual_change: str
    volatility: str
    fall: str


class Quantity(ABC):
    value: str
    change: str
    moves: str
    volatility: str
    fall: str
    """These five are words for the screen."""
    keys: FigureKeys
    logarithmic: bool
    """Whether ratios of values mean anything."""
    index: str
    """What to call the one line that stands for several such series."""
    rise_is_good = True
    shortest_annualised: float = SHORTEST_ANNUALISED
    caveat = ""

    @abstractmethod
    def additive(self, values: np.ndarray) -> np.ndarray:
        """On the scale where moves add up."""

    @abstractmethod
    def change_of(self, moves: Any) -> Any:
        """The change that some differences of `additive` values amount to."""

    @abstractmethod
    def change_between(self, before: Any, after: Any) -> Any: ...

    @abstractmethod
    def repeated(self, change: Any, times: float) -> Any:
        """The change after so many like it."""

    @abstractmethod
    def unsigned(self, figure: float | None) -> str:
        """A volatility or a fall, written out."""

    @abstractmethod
    def signed(self, change: float | None) -> str: ...

    @abstractmethod
    def tick(self, change: float) -> str:
        """A round change, for an axis."""


class Prices(Quantity):
    value, change, moves, volatility, fall = "price", "return", "log returns", "volatility", "drawdown"
    keys = FigureKeys("return", "annual_return", "volatility", "max_drawdown")
    logarithmic, index = True, "the equal-weighted index"

    def additive(self, values: np.ndarray) -> np.ndarray:
        return np.log(values)

    def change_of(self, moves: Any) -> Any:
        return np.expm1(moves)

    def change_between(self, before: Any, after: Any) -> Any:
        return after / before - 1

    def repeated(self, change: Any, times: float) -> Any:
        return (1 + change) ** times - 1

    def unsigned(self, figure: float | None) -> str:
        return percent(figure)

    def signed(self, change: float | None) -> str:
        return percent(change, signed=True)

    def tick(self, change: float) -> str:
        return percent_label(change)


class Levels(Quantity):
    """Yields, temperatures, counts: all figures are in the series' own units."""

    value, change, moves, volatility, fall = "value", "change", "changes", "variability", "largest fall"
    keys = FigureKeys("change", "annual_change", "change_volatility", "max_fall")
    logarithmic, index, rise_is_good, shortest_annualised = False, "the mean", False, YEAR

    def additive(self, values: np.ndarray) -> np.ndarray:
        return values

    def change_of(self, moves: Any) -> Any:
        return moves

    def change_between(self, before: Any, after: Any) -> Any:
        return after - before

    def repeated(self, change: Any, times: float) -> Any:
        return change * times

    def unsigned(self, figure: float | None) -> str:
        return measure(figure)

    def signed(self, change: float | None) -> str:
        return f"+{measure(change)}" if change and change > 0 else measure(change)

    def tick(self, change: float) -> str:
        return plain_label(change)


class PricesThroughZero(Levels):
    """Such as oil in April 2020. They are spoken of as prices, but have no returns."""

    value, volatility, rise_is_good, shortest_annualised = "price", "volatility", True, SHORTEST_ANNUALISED
    caveat = "The price reaches 0 or below, so the figures are in its own units."


PRICES, LEVELS, PRICES_THROUGH_ZERO = Prices(), Levels(), PricesThroughZero()


def quantity_of(kind: Kind, values: np.ndarray) -> Quantity:
    if kind is Kind.LEVELS:
        return LEVELS
    return PRICES if values.min() > 0 else PRICES_THROUGH_ZERO
