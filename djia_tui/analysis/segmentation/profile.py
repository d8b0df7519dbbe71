"""The score of each split of a stretch: how well windows keep to their own side when they look for neighbours.

After ClaSP (Ermshaus, Schäfer and Leser, 2023). One table of distances serves every stretch that is tried.
"""

from typing import NamedTuple

import numpy as np

from djia_tui.distances.knn import nearest_in, only_themselves
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.windows.normalise import standardised

STAGE = "Finding changes"
MOST_BLOCKS = 1500

_LENGTHS = (1, 2)
"""The lengths of window that are compared, as multiples of the chosen one."""
_NEIGHBOURS = 3
_BLOCKS_A_WINDOW = 4
_MOST_SHIFTS = 16
_MOST_WIDTH = 128
_OVERLAPPING = 3
"""The distance between windows that overlap: farther than any that do not."""
_MARGIN = 5
"""The windows that each side of a split must hold."""
_LEAST_PHI, _LEAST_EVIDENCE = 0.3, 3.6
"""A split must reach both: φ, and φ √(windows that do not overlap), which is what chance would limit."""
_ALIKE = 1e-4
"""Windows this close (as 1 − r) are equally near. Clean cycles differ only by where the rows sample them."""


class Split(NamedTuple):
    score: float
    """1 is the threshold."""
    block: int


class Profiles:
    """Cuts the rows into blocks, and measures one window of each against its best match in every other block."""

    def __init__(self, values: np.ndarray, window: int, callback: ProgressCallback, most: int = MOST_BLOCKS) -> None:
        finest = max(2, window // _BLOCKS_A_WINDOW)
        self.stride = max(finest, -(-len(values) // most))
        """The rows in a block."""
        self.coarse = self.stride > finest
        self.blocks = len(values) // self.stride
        self.window, self._callback = window, callback
        self._a_window = max(1, window / self.stride)
        self._margin = max(2 * _NEIGHBOURS, round(_MARGIN * self._a_window))
        self._scores: dict[tuple[int, int], np.ndarray] = {}
        roomy = self.has_room(0, self.blocks)
        self._tables = [self._distances(values, window * length) for length in _LENGTHS] if roomy else []

    def has_room(self, first: int, stop: int) -> bool:
        return stop - first >= max(2 * self._margin, _LEAST_EVIDENCE**2 * self._a_window)

    def scores(self, first: int, stop: int) -> np.ndarray:
        """For a split before each block of a stretch, over the threshold. NaN where a side would be too short."""
        if (first, stop) not in self._scores:
            count = stop - first
            scores = self._scores[first, stop] = np.full(count, np.nan)
            if self.has_room(first, stop):
                self._callback(Progress(STAGE))
                inner = slice(self._margin, count - self._margin + 1)
                own = only_themselves(np.arange(count))
                graphs = (nearest_in(table[first:stop, first:stop], own, _NEIGHBOURS) for table in self._tables)
                phis = [phi_of(graph.indices)[inner] for graph in graphs]
                scores[inner] = np.mean(phis, 0) / max(_LEAST_PHI, _LEAST_EVIDENCE * np.sqrt(self._a_window / count))
        return self._scores[first, stop]

    def best(self, first: int, stop: int) -> Split:
        """Its score is −∞ where there is no room for one."""
        if not self.has_room(first, stop):
            return Split(-np.inf, first)
        scores = self.scores(first, stop)
        place = int(np.nanargmax(scores))
        return Split(float(scores[place]), first + place)

    def contrast(self, first: int, block: int, stop: int) -> float:
        """How much farther windows look on the other side of a split than on their own, as a mean log ratio."""
        table = self._tables[-1][first:stop]
        ratios = np.log(table[:, block:stop].min(1) / table[:, first:block].min(1))
        return float(np.mean(np.where(np.arange(first, stop) < block, ratios, -ratios)))

    def _distances(self, values: np.ndarray, length: int) -> np.ndarray:
        """One minus the correlation, which ranks as the Euclidean distance between shapes does."""
        random = np.random.default_rng(0)
        step = -(-length // _MOST_WIDTH)
        shifts = step * np.arange(min(_MOST_SHIFTS, max(1, self.stride // step)))
        # Random places within the blocks, since even ones could keep step with a cycle.
        starts = self.stride * np.arange(self.blocks) + random.integers(self.stride - shifts[-1], size=self.blocks)
        shapes = _Shapes(values, length, step)
        anchors = shapes.around(starts + shifts[len(shifts) // 2])
        best, product = np.full((2, self.blocks, self.blocks), -1, np.float32)
        for shift in shifts:
            self._callback(Progress(STAGE))
            np.maximum(best, np.matmul(anchors, shapes.around(starts + shift).T, out=product), out=best)
        distances = np.maximum(1 - best, _ALIKE, out=best)
        distances += _ALIKE / 10 * random.random(dtype=np.float32, out=product)  # ties must favour neither side
        zone = -(-length // self.stride)
        for block, row in enumerate(distances):
            row[max(0, block - zone) : block + zone + 1] = _OVERLAPPING
        return distances


class _Shapes:
    """`shape` windows of unit length. A long one is thinned to the means of `step` rows at a time."""

    def __init__(self, values: np.ndarray, length: int, step: int) -> None:
        if step > 1:
            totals = np.append(0, np.cumsum(values))
            values = (totals[step:] - totals[:-step]).round(7)  # what is flat must stay so
        self._values, self._offsets = np.pad(values, length, "reflect"), length // 2 + np.arange(0, length, step)

    def around(self, middles: np.ndarray) -> np.ndarray:
        shapes = standardised(self._values[middles[:, None] + self._offsets]) / np.sqrt(len(self._offsets) - 1)
        return np.column_stack([shapes, ~shapes.any(1)]).astype(np.float32)  # the last column makes flat ones alike


def phi_of(neighbours: np.ndarray) -> np.ndarray:
    """For a split before each window, the φ coefficient between windows' sides and their median neighbours' sides."""
    count = len(neighbours)
    left, medians = np.arange(count, dtype=float), np.sort(neighbours)[:, neighbours.shape[1] // 2]

    def before(places: np.ndarray) -> np.ndarray:
        return np.bincount(places + 1, minlength=count + 1).cumsum()[:-1]

    predicted, both = before(medians), before(np.maximum(medians, np.arange(count)))
    spread = np.sqrt(left * (count - left) * predicted * (count - predicted))
    return (count * both - left * predicted) / np.maximum(spread, 1)
