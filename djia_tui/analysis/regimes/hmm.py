"""A hidden Markov model whose states are zero-mean Student-t distributions, each of its own scale.

It sees a series only through its squared moves. A NaN is a move that was not observed.
"""

from dataclasses import dataclass

import numpy as np

from djia_tui.runtime.jit import kernel

DEGREES_OF_FREEDOM = 7
"""Odd, so that the density needs no fractional power."""
STAYING_COUNTS = 100.0
"""Pseudo-counts on the diagonal of the transition matrix, which make states last."""
_LEAVING_COUNTS = 0.01  # keeps every state within reach
_FAST = {"contract", "reassoc", "arcp", "nsz"}


@dataclass(frozen=True, eq=False)
class StudentHMM:
    variances: np.ndarray
    """Each state's squared scale, ascending."""
    transitions: np.ndarray

    @classmethod
    def initial(cls, squares: np.ndarray, states: int) -> "StudentHMM":
        """Scales from half to twice the typical move."""
        typical = np.nanmean(np.sqrt(squares))
        return cls((typical * np.geomspace(0.5, 2, states)) ** 2, 0.98 * np.eye(states) + 0.02 / states)

    def filter(self, squares: np.ndarray) -> np.ndarray:
        """Each row's state probabilities, given that row and the earlier ones."""
        filtered = np.empty((len(squares), len(self.variances)))
        # A tuple's length is known when compiling, so the loops over states unroll.
        _forward(squares, tuple(self.variances), self.transitions, filtered)
        return filtered

    def improved(self, squares: np.ndarray) -> "StudentHMM":
        """One step of EM (Baum-Welch). One pseudo-row at its present scale holds a state that is never visited."""
        counts, rows, weighted = _backward(squares, tuple(self.variances), self.transitions, self.filter(squares))
        variances = (weighted + self.variances) / (rows + 1)
        counts += _LEAVING_COUNTS + STAYING_COUNTS * np.eye(len(counts))
        order = np.argsort(variances)
        return StudentHMM(variances[order], (counts / counts.sum(axis=1, keepdims=True))[np.ix_(order, order)].copy())


@kernel(fastmath=_FAST)
def _forward(squares: np.ndarray, variances: tuple[float, ...], transitions: np.ndarray, out: np.ndarray) -> None:
    """The forward filter (Hamilton, 1989)."""
    states = len(variances)
    heights, widths, last = np.empty(states), np.empty(states), np.empty(states)
    for j in range(states):
        heights[j], widths[j], last[j] = variances[j] ** -0.5, 1 / (DEGREES_OF_FREEDOM * variances[j]), 1 / states
    for t in range(len(squares)):
        square, total = squares[t], 0.0
        for j in range(states):
            chance = 0.0
            for i in range(states):
                chance += last[i] * transitions[i, j]
            if not np.isnan(square):
                chance *= heights[j] / (1 + square * widths[j]) ** ((DEGREES_OF_FREEDOM + 1) // 2)
            out[t, j] = chance
            total += chance
        for j in range(states):
            last[j] = out[t, j] = out[t, j] / total


@kernel(fastmath=_FAST)
def _backward(
    squares: np.ndarray, variances: tuple[float, ...], transitions: np.ndarray, filtered: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Kim's (1994) smoother. Gives the expected transitions, and each state's rows and Student-weighted squares."""
    states = len(variances)
    counts, rows, weighted = np.zeros((states, states)), np.zeros(states), np.zeros(states)
    smoothed, ratios = filtered[-1].copy(), np.empty(states)
    for t in range(len(squares) - 1, -1, -1):
        square = squares[t]
        if not np.isnan(square):
            for j in range(states):
                rows[j] += smoothed[j]
                weight = (DEGREES_OF_FREEDOM + 1) * variances[j] / (DEGREES_OF_FREEDOM * variances[j] + square)
                weighted[j] += smoothed[j] * weight * square
        if t == 0:
            break
        for j in range(states):
            predicted = 0.0
            for i in range(states):
                predicted += filtered[t - 1, i] * transitions[i, j]
            ratios[j] = smoothed[j] / predicted
        for i in range(states):
            total = 0.0
            for j in range(states):
                joint = filtered[t - 1, i] * transitions[i, j] * ratios[j]
                counts[i, j] += joint
                total += joint
            smoothed[i] = total
    return counts, rows, weighted
