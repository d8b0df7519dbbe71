"""Round positions for an axis, with their labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from djia_tui.render.numbers import measure
from djia_tui.series.dates import is_dated

Ticks = dict[float, str]

_DATE_STEPS = [("Y", step) for step in (100, 50, 20, 10, 5, 2, 1)] + [("M", step) for step in (6, 3, 1)]
_DATE_STEPS += [("D", step) for step in (14, 7, 2, 1)] + [("m", step) for step in (360, 60, 15, 5, 1)]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Ticks = field(default_factory=dict)

    def share(self, values: np.ndarray | float) -> np.ndarray:
        """How far along the axis each value lies."""
        values = np.asarray(values, float)
        return (values - self.low) / (self.high - self.low) if self.high > self.low else np.full(values.shape, 0.5)


def plain_label(value: float) -> str:
    return f"{value:,.6g}" if value == 0 or 1e-4 <= abs(value) < 1e6 else measure(value).replace(".0e", "e")


def percent_label(value: float) -> str:
    return plain_label(round(100 * value, 8)) + "%"


def round_ticks(low: float, high: float, most: int, label: Callable[[float], str] = plain_label) -> Ticks:
    if not 1e-305 < high - low < math.inf:
        return {low: label(low)}
    rough = (high - low) / max(1, most)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
    return {i * step: label(i * step) for i in range(math.ceil(low / step), math.floor(high / step) + 1)}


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
    """Row positions of the finest round dates, or row numbers, whose labels fit in `width` columns."""
    if not is_dated(dates):
        most = min(width // (len(f"{dates[-1]:,}") + 4), int(dates[-1] - dates[0]))
        rounds = round_ticks(int(dates[0]), int(dates[-1]), most) if most else {}
        return {int(np.searchsorted(dates, number)): f"{number:,.0f}" for number in rounds}
    best: Ticks = {}
    for unit, step in _DATE_STEPS:
        first, last = dates[[0, -1]].astype(f"datetime64[{unit}]").astype(np.int64)
        if (last - first) // step > width or (unit == "m" and dates.dtype == "datetime64[D]"):
            break
        # Years count from 1970, and round ones should be round on the calendar.
        offset = (first + 1970 * (unit == "Y")) % step
        marks = np.arange(first - offset, last + 1, step).astype(f"datetime64[{unit}]")
        marks = marks[marks.astype(dates.dtype) >= dates[0]]
        labels = [str(mark)[5:].replace("T", " ") if unit == "m" else str(mark) for mark in marks]
        ticks = dict(zip(np.searchsorted(dates, marks.astype(dates.dtype)).tolist(), labels, strict=True))
        if sum(len(label) + 4 for label in ticks.values()) > width:
            break
        best = ticks
    return best
