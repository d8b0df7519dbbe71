"""Labels without look-ahead: fit on the past, filter on to the next fit, and so on."""

import numpy as np

from djia_tui.analysis.regimes.hmm import StudentHMM
from djia_tui.analysis.regimes.moves import LEAVE_BELOW, UNLABELLED, refits
from djia_tui.runtime.jit import kernel
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback

_MOST_STEPS, _TOLERANCE = 20, 0.01
_SETTLED = 30_000
"""Fits on fewer rows start afresh: begun from the last, one early outlier would keep a state to itself for good."""


def walk_forward(squares: np.ndarray, states: int, callback: ProgressCallback = no_callback) -> np.ndarray:
    """Each row's state probabilities; NaN before the first fit."""
    probabilities, model = np.full((len(squares), states), np.nan), None
    for row, following in refits(squares):
        past = squares[: row + 1]
        if model is None or row < _SETTLED:
            model = StudentHMM.initial(past, states)
        for _ in range(_MOST_STEPS):
            callback(Progress("Finding regimes", row / len(squares)))
            before, model = model, model.improved(past)
            if np.abs(model.variances / before.variances - 1).max() < _TOLERANCE:
                break
        probabilities[row:following] = model.filter(squares[:following])[row:]
    return probabilities


@kernel()
def sticky_labels(probabilities: np.ndarray) -> np.ndarray:
    """The likeliest state, with hysteresis."""
    labels, label = np.empty(len(probabilities), np.int8), UNLABELLED
    for t in range(len(probabilities)):
        if not np.isnan(probabilities[t, 0]) and (label == UNLABELLED or probabilities[t, label] < LEAVE_BELOW):
            label = 0
            for j in range(probabilities.shape[1]):
                if probabilities[t, j] > probabilities[t, label]:
                    label = j
        labels[t] = label
    return labels
