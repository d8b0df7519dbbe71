"""The chance test: the real memory among that of the surrogates, or the support of a tree's groups."""

import numpy as np

from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.render.ticks import Axis, round_ticks


def memory_axis(chance: Chance, most: int) -> Axis:
    low, high = min(chance.shuffled.min(), chance.memory), max(chance.shuffled.max(), chance.memory)
    pad = (high - low) / 12 or 0.05
    return Axis(low - pad, high + pad, round_ticks(low - pad, high + pad, max(2, most)))


def memory_counts(chance: Chance, edges: np.ndarray) -> np.ndarray:
    """The histogram of the shuffled copies' memory. `edges` run from 0 to 1 along `memory_axis`."""
    return np.histogram(memory_axis(chance, 2).share(chance.shuffled), edges)[0]


def shuffled_words(chance: Chance) -> str:
    return f"shuffled: median {chance.shuffled_median:.3f}, 5–95% {chance.low:.3f} to {chance.high:.3f}"
