"""Whether the labels say anything about the volatility to come."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.regimes.labels import Labelling
from djia_tui.analysis.regimes.moves import UNLABELLED, refits

AHEAD, TRAILING = 20, 60
"""The rows of the volatility that is foretold, and of the baseline's."""
SHIFTS = 199
SIGNIFICANT = 0.05
_SETTLING = 1000  # rows that are not scored, as the first fits have seen little; at most a quarter of the series
_PEEKING = 60  # labels moved earlier by fewer rows than this have seen the moves that they are scored on
FEWEST_SCORED = SHIFTS + _PEEKING + 1


@dataclass(frozen=True)
class Skill:
    """Shares of the variance of the coming log volatility that are explained. None with too few rows to tell."""

    regimes: float | None = None
    trailing: float | None = None
    """By equal-share classes of the trailing volatility, also without look-ahead."""
    p: float | None = None
    """Of `regimes`, among circular shifts of the labels."""
    rows: int = 0

    @property
    def no_better_than_chance(self) -> bool:
        return self.p is not None and self.p >= SIGNIFICANT


def skill_of(labelling: Labelling) -> Skill:
    labels, squares, states = labelling.labels, labelling.squares, labelling.probabilities.shape[1]
    coming = np.log(trailing_mean(squares, AHEAD)[AHEAD:])
    rows = np.flatnonzero((labels[: len(coming)] != UNLABELLED) & np.isfinite(coming))
    rows = rows[rows > min(_SETTLING, len(labels) // 4)]
    if len(rows) < FEWEST_SCORED:
        return Skill(rows=len(rows))
    shifts = np.append(0, np.linspace(0, len(rows) - _PEEKING, SHIFTS + 1)[1:].astype(int))
    own, *shifted = explained(coming[rows], labels[rows], shifts).tolist()
    (baseline,) = explained(coming[rows], trailing_classes(squares, states)[rows], shifts[:1]).tolist()
    return Skill(own, baseline, (1 + sum(other >= own - 1e-12 for other in shifted)) / (1 + SHIFTS), len(rows))


def trailing_mean(squares: np.ndarray, rows: int) -> np.ndarray:
    """Of those observed among each row and the ones before it; NaN where none is."""
    seen, box = ~np.isnan(squares), np.ones(rows)
    with np.errstate(invalid="ignore"):
        return (np.convolve(np.where(seen, squares, 0), box) / np.convolve(seen, box))[: len(squares)]


def trailing_classes(squares: np.ndarray, states: int) -> np.ndarray:
    """The baseline. Its thresholds are renewed when the model is."""
    trailing, classes = trailing_mean(squares, TRAILING), np.full(len(squares), UNLABELLED, np.int8)
    for row, following in refits(squares):
        past = trailing[: row + 1]
        thresholds = np.quantile(past[~np.isnan(past)], np.arange(1, states) / states)
        classes[row:following] = np.searchsorted(thresholds, trailing[row:following])
    return classes


def explained(values: np.ndarray, labels: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """The correlation ratio η², with the labels moved later by each shift. A run of one label costs one subtraction."""
    centred = values - values.mean()
    if np.ptp(values) < 1e-9:
        return np.zeros(len(shifts))
    sums = np.cumsum(centred) - centred  # the total is 0, so these wrap round
    edges = np.append(np.flatnonzero(np.diff(labels, prepend=UNLABELLED)), len(labels))
    runs = labels[edges[:-1]].astype(np.intp)
    totals = np.array([np.bincount(runs, np.diff(sums.take(edges + shift, mode="wrap"))) for shift in shifts])
    return (totals**2 / np.bincount(labels).clip(1)).sum(axis=1) / np.square(centred).sum()
