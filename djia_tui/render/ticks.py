"""Round positions for an axis, with their labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from djia_tui.formatting import plain_label, round_values
from djia_tui.series.clock import clock_of

Ticks = dict[float, str]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Ticks = field(default_factory=dict)

    def share(self, values: np.ndarray | float) -> np.ndarray:
        """How far along the axis each value lies."""
        values = np.asarray(values, float)
        return (values - self.low) / (self.high - self.low) if self.high > self.low else np.full(values.shape, 0.5)


def round_ticks(low: float, high: float, most: int, label: Callable[[float], str] = plain_label) -> Ticks:
    return {value: label(value) for value in round_values(low, high, most)}


def log_ticks(low: float, high: float, most: int) -> Ticks:
    """For an axis of natural logarithms."""
    if high - low < math.log(8):
        ticks = round_ticks(math.exp(low), math.exp(high), most)
        return {math.log(value): label for value, label in ticks.items()}
    powers = range(max(-307, math.floor(low / math.log(10))), min(308, math.ceil(high / math.log(10)) + 1))
    for factors in ((1, 2, 5), (1, 3), (1,)):
        values = [v for power in powers for factor in factors if low <= math.log(v := factor * 10.0**power) <= high]
        if len(values) <= most:
            break
    return {math.log(value): plain_label(value) for value in values[:: -(-len(values) // max(1, most)) or 1]}


def date_ticks(dates: np.ndarray, width: int) -> Ticks:
    return clock_of(dates).ticks(dates, width)
