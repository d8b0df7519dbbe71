"""What the pictures and the opening sentence of the regimes show."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.regimes.moves import LEAVE_BELOW, UNLABELLED, WARM_UP
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.formatting import counted
from djia_tui.series.clock import clock_of
from djia_tui.series.quantity import quantity_of
from djia_tui.text import listed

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
    def of(cls, found: Regimes, rows: slice = slice(None)) -> "RegimeScene":
        series, labelling = found.series, found.labelling
        values = series.values[rows]
        log = quantity_of(series.kind, values).logarithmic
        heights, probabilities = np.log(values) if log else values, labelling.probabilities[rows]
        return cls(series.name, found.names, series.dates[rows], heights, log, found.labels[rows], probabilities)

    def shares(self, columns: int) -> np.ndarray:
        """Columns × regimes: the mean probabilities, which add up to less than 1 over the warm-up."""
        return column_means(np.nan_to_num(self.probabilities), columns)


@dataclass(frozen=True, eq=False)
class LaneScene:
    """Several series' labels on one time line."""

    series: tuple[str, ...]
    names: tuple[str, ...]
    dates: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, found: PanelRegimes) -> "LaneScene":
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


def certainty(probability: float) -> str:
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def when(time: np.datetime64) -> str:
    return clock_of(time).at(time)


def headline(found: Regimes) -> tuple[str, str, str]:
    """The opening sentence: what comes before the regime's name, the name, and the rest."""
    now, label, words = found.current, found.labels[-1], found.grid.quantity
    volatility, probabilities = found.regimes[label].volatility, found.labelling.probabilities[-1]
    usual = rival = ""
    if volatility is not None:
        usual = f" (usual {words.volatility} {words.unsigned(volatility)} {found.grid.per})"
    likeliest, dates = int(probabilities.argmax()), found.series.dates
    if likeliest != label:
        rival = f"; {found.names[likeliest]} is now likelier, at {certainty(probabilities[likeliest])}"
        rival += f", but a label holds until it falls under {LEAVE_BELOW:.0%}"
    return (
        f"On {when(dates[-1])} {found.series.name} is ",
        now.regime,
        f"{usual}, since {when(dates[found.starts[-1]])}, with probability {certainty(now.probability)}{rival}.",
    )


def census(found: PanelRegimes, column: int = -1) -> str:
    """The opening sentence for several series, on one of their dates."""
    labels = found.labels[:, column]
    counts = Counter(labels.tolist())
    parts = [f"{counts[label]:,} {name}" for label, name in enumerate(found.names) if counts[label]]
    top = [found.members[index].series.name for index in np.flatnonzero(labels == len(found.names) - 1)]
    named = f" ({listed(top)})" if top else ""
    unknown = f"; {counts[UNLABELLED]:,} with no label then" if counts[UNLABELLED] else ""
    day = when(found.panel.dates[column])
    return f"On {day}, of {len(labels):,} series: {', '.join(parts)}{named}{unknown}."


def agreement_sentence(found: PanelRegimes) -> str:
    if (means := found.agreement.means) is None:
        return "No two of these series have a label on the same date."
    who = "They" if len(found.members) == 2 else "On average, two of them"
    return f"{who} have the same regime on {means[0]:.0%} of their dates, where chance would give {means[1]:.0%}."


def method_sentence(found: Regimes | PanelRegimes) -> str:
    from djia_tui.analysis.regimes.hmm import DEGREES_OF_FREEDOM  # late, as it loads numba

    return (
        f"Regimes are the {counted(len(found.names), 'state')} of a hidden Markov model of zero-mean Student-t moves "
        f"({DEGREES_OF_FREEDOM} degrees of freedom), first fitted on {WARM_UP} moves and then refitted on all earlier "
        f"ones. A label holds until its probability falls below {LEAVE_BELOW}, and uses no later row."
    )
