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


@dataclass(frozen=True, eq=False)
class StudentHMM:
    variances: np.ndarray
    """Each state's squared scale, ascending."""
    transitions: np.ndarray

    @classmethod
    def initial(cls, squares: np.ndarray, states: int) -> StudentHMM:
        """Scales from half to twice the typical move."""
        typical = np.nanmean(np.sqrt(squares))
        return cls((typical * np.geomspace(0.5, 2, states)) ** 2, 0.98 * np.eye(states) + 0.02 / states)

    def filter(self, squares: np.ndarray) -> np.ndarray:
        """Each row's state probabilities, given that row and the earlier ones."""
        filtered = np.empty((len(squares), len(self.variances)))
        # A tuple's length is known when compiling, so the loops over states unroll.
        _forward(squares, tuple(self.variances.tolist()), self.transitions, filtered)
        return filtered

    def improved(self, squares: np.ndarray) -> StudentHMM:
        """One step of EM (Baum-Welch). One pseudo-row at its present scale holds a state that is never visited."""
        counts, rows, weighted = _backward(
            squares, tuple(self.variances.tolist()), self.transitions, self.filter(squares)
        )
        variances = (weighted + self.variances) / (rows + 1)
        transitions, order = counts / counts.sum(axis=1, keepdims=True), variances.argsort()
        return StudentHMM(variances[order], transitions.take(order, 0).take(order, 1))


@kernel(fastmath={"contract"})
def _forward(squares: np.ndarray, variances: tuple[float, ...], transitions: np.ndarray, out: np.ndarray) -> None:
    """The forward filter (Hamilton, 1989). No row waits for the divisions of the row before."""
    states = len(variances)
    heights, widths, densities = np.empty(states), np.empty(states), np.empty(states)
    last, now = np.full(states, 1 / states), np.empty(states)
    for j in range(states):
        heights[j], widths[j] = variances[j] ** -0.5, 1 / (DEGREES_OF_FREEDOM * variances[j])
    for t in range(len(squares)):
        square, highest, total = squares[t], 0.0, 0.0
        for j in range(states):
            density = heights[j] / (1 + square * widths[j]) ** ((DEGREES_OF_FREEDOM + 1) // 2)
            densities[j] = 1.0 if np.isnan(square) else density
            highest = max(highest, densities[j])
        for j in range(states):
            predicted = 0.0
            for i in range(states):
                predicted += last[i] * transitions[i, j]
            now[j] = predicted * (densities[j] * (1 / highest))
            total += now[j]
        for j in range(states):
            last[j], out[t, j] = now[j], now[j] * (1 / total)
        if total < 1e-50:
            for j in range(states):
                last[j] = out[t, j]


@kernel(fastmath={"contract"})
def _backward(
    squares: np.ndarray, variances: tuple[float, ...], transitions: np.ndarray, filtered: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Kim's (1994) smoother. Gives the transitions with their prior, and each state's rows and weighted squares."""
    states = len(variances)
    counts, rows, weighted = np.full((states, states), _LEAVING_COUNTS), np.zeros(states), np.zeros(states)
    for j in range(states):
        counts[j, j] += STAYING_COUNTS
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
            ratios[j] = smoothed[j] * (1 / predicted)
        for i in range(states):
            total = 0.0
            for j in range(states):
                joint = filtered[t - 1, i] * transitions[i, j] * ratios[j]
                counts[i, j] += joint
                total += joint
            smoothed[i] = total
    return counts, rows, weighted
