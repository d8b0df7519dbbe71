"""Whether the labels and the forecast have said anything about the volatility to come."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.regimes.moves import AHEAD, UNLABELLED, refits, trailing_mean

SHIFTS = 199
SIGNIFICANT = 0.05
_SETTLING = 1000  # rows that are not scored, as the first fits have seen little; at most a quarter of the series
_PEEKING = 60  # labels moved earlier by fewer rows than this have seen the moves that they are scored on
_LLOYD_STEPS, _MOST_CUT = 10, 4000  # an EWMA moves slowly, so that many of its rows place the thresholds as well
FEWEST_SCORED = SHIFTS + _PEEKING + 1


@dataclass(frozen=True)
class Skill:
    """Shares of the variance of the coming log volatility that are explained. None with too few rows to tell."""

    regimes: float | None = None
    trailing: float | None = None
    """By an EWMA of volatility, cut into as many classes, also without look-ahead."""
    p: float | None = None
    """Of `regimes`, among circular shifts of the labels."""
    rows: int = 0

    @property
    def proven(self) -> bool:
        """Whether the test could be run, and was passed."""
        return self.p is not None and self.p < SIGNIFICANT


@dataclass(frozen=True)
class ForecastSkill:
    """Shares of that same variance, below 0 where its mean would have done better. None with too few rows to tell."""

    forecast: float | None = None
    ewma: float | None = None
    held: float | None = None
    """The share of outcomes that fell within the range."""
    rows: int = 0


def skill_of(labels: np.ndarray, states: int, squares: np.ndarray, ewma: np.ndarray) -> Skill:
    coming = np.log(trailing_mean(squares, AHEAD)[AHEAD:])
    rows = _scored((labels[: len(coming)] != UNLABELLED) & np.isfinite(coming))
    if len(rows) < FEWEST_SCORED:
        return Skill(rows=len(rows))
    shifts = np.append(0, np.linspace(0, len(rows) - _PEEKING, SHIFTS + 1)[1:].astype(int))
    own, *shifted = explained(coming[rows], labels[rows], shifts).tolist()
    (baseline,) = explained(coming[rows], classes_of(ewma, squares, states)[rows], shifts[:1]).tolist()
    return Skill(own, baseline, (1 + sum(other >= own - 1e-12 for other in shifted)) / (1 + SHIFTS), len(rows))


def forecast_skill(
    recent: np.ndarray, middle: np.ndarray, low: np.ndarray, high: np.ndarray, ewma: np.ndarray
) -> ForecastSkill:
    rows = _scored(np.isfinite(recent[AHEAD:] + middle[:-AHEAD]))
    came = recent[rows + AHEAD]
    if len(rows) < FEWEST_SCORED:
        return ForecastSkill(rows=len(rows))
    variance = came.var()
    own, rival = (
        1 - np.mean((came - said[rows]) ** 2) / variance if variance > 1e-18 else 0 for said in (middle, ewma)
    )
    held = np.mean((low[rows] <= came) & (came <= high[rows]))
    return ForecastSkill(float(own), float(rival), float(held), len(rows))


def share_words(explained: float) -> str:
    """A share of the variance, which is below 0 for a forecast that does worse than the mean."""
    return f"{explained:.0%}" if explained >= 0.005 else "none"


def _scored(usable: np.ndarray) -> np.ndarray:
    """Of all rows but the last AHEAD, those that count."""
    rows = np.flatnonzero(usable)
    return rows[rows > min(_SETTLING, (len(usable) + AHEAD) // 4)]


def classes_of(ewma: np.ndarray, squares: np.ndarray, states: int) -> np.ndarray:
    """The labels' rival. Its thresholds, renewed with the model, are k-means', which beat equal shares."""
    classes = np.full(len(squares), UNLABELLED, np.int8)
    for row, following in refits(squares):
        past = ewma[: row + 1 : 1 + row // _MOST_CUT]
        past = np.sort(past[np.isfinite(past)])
        sums, edges = np.append(0, np.cumsum(past)), np.arange(states + 1) * len(past) // states
        for _ in range(_LLOYD_STEPS):
            starts, stops = edges[:-1].clip(max=edges[1:] - 1), edges[1:]  # an empty class borrows a value
            means = (sums[stops] - sums[starts]) / (stops - starts)
            thresholds = (means[1:] + means[:-1]) / 2
            edges[1:-1] = np.maximum(1, past.searchsorted(thresholds))
        classes[row:following] = np.searchsorted(thresholds, ewma[row:following])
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
