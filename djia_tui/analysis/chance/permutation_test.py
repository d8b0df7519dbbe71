"""The chance test: do windows resemble their successors more than they would if the moves came in any order?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.limits import require_memory
from djia_tui.distances.dense import distance_matrix
from djia_tui.distances.registry import GENERALIZED_PARTS
from djia_tui.errors import InputError
from djia_tui.runtime.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from djia_tui.windows.window_set import WindowSet

COPIES = 199
SIGNIFICANT = 0.05
FEWEST_WINDOWS = 6

_STAGE = "Shuffling"
_ROUNDING = 1e-13
_QUICK = 32 * BLOCK_WORK  # about a hundredth of a second


@dataclass(frozen=True, eq=False)
class Chance:
    memory: float
    shuffled: np.ndarray
    """The memory of each shuffled copy."""

    def __repr__(self) -> str:
        return f"<Chance: {self.sentence}>"

    @property
    def shuffled_median(self) -> float:
        return float(np.median(self.shuffled))

    @property
    def low(self) -> float:
        return float(np.quantile(self.shuffled, 0.05))

    @property
    def high(self) -> float:
        return float(np.quantile(self.shuffled, 0.95))

    @property
    def as_high(self) -> int:
        """How many copies have at least the real memory."""
        return int(np.count_nonzero(self.shuffled >= self.memory - _ROUNDING))

    @property
    def p(self) -> float:
        return (1 + self.as_high) / (1 + len(self.shuffled))

    @property
    def real(self) -> bool:
        return self.p < SIGNIFICANT

    @property
    def sentence(self) -> str:
        count = f"{'only ' * self.real}{self.as_high}" if self.as_high else "none"
        verdict = "More than chance" if self.real else "No sign of more than chance"
        return (
            f"{verdict}: windows resemble the next one this closely in {count} of {len(self.shuffled)} "
            f"shuffled copies (p = {self.p:g})."
        )

    def to_dict(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("memory", "shuffled_median", "low", "high", "p", "real")}
        return figures | {"copies": len(self.shuffled), "sentence": self.sentence}


def shuffled_copy(series: Dataset, settings: Settings, number: int) -> Series:
    """One of the copies of the span that the chance test uses, numbered from 1."""
    from djia_tui.analysis.chance.surrogates import Surrogates

    surrogates = Surrogates(pipeline.grid(series, settings), settings.seed)
    return Series(f"shuffled {number}", surrogates.dates, surrogates.observed(number))


def chance_test(series: Dataset, settings: Settings, callback: ProgressCallback = no_callback) -> Chance:
    from djia_tui.analysis.chance.memory_statistic import memory_of
    from djia_tui.analysis.chance.surrogates import Surrogates

    settings = settings.changed(method=None)  # no picture is made, so none needs room
    window_set = pipeline.window_set(series, settings)
    _require_enough(window_set)
    work = len(window_set) ** 2 * (window_set.window + 20) + 100 * len(window_set.grid)
    surrogates = Surrogates(window_set.grid, settings.seed)

    def of_values(values: np.ndarray, inner: ProgressCallback = no_callback) -> float:
        matrix = distance_matrix(window_set.features_of(values), settings.distance, settings.weights, inner)
        return memory_of(matrix, window_set.exclusion_zone, inner)

    def of_copies(some: slice) -> list[float]:
        return [of_values(surrogates.on_grid(index + 1)) for index in range(COPIES)[some]]

    def of_copy(index: int) -> float:
        return of_values(surrogates.on_grid(index + 1), lambda _: callback(Progress(_STAGE, index / COPIES)))

    memory = memory_of(pipeline.distances(window_set, settings, callback).dense(), window_set.exclusion_zone, callback)
    require_memory(window_set, settings)
    if not BLOCK_WORK < work < _QUICK:
        # Threads only slow a tiny copy down, and a large one takes every core and much memory by itself.
        return Chance(memory, np.array([of_copy(index) for index in range(COPIES)]))
    parts = len(GENERALIZED_PARTS) if settings.applies("weights") else 1
    blocks = row_blocks(COPIES, parts * (work + 4 * BLOCK_WORK), _QUICK)
    return Chance(memory, np.concatenate(each_block(of_copies, blocks, _STAGE, callback)))


def _require_enough(window_set: WindowSet) -> None:
    apart = -(-len(window_set) // window_set.exclusion_zone)
    if apart < FEWEST_WINDOWS:
        raise InputError(
            f"The chance test needs at least {FEWEST_WINDOWS} windows that do not overlap, and there "
            f"{'is' if apart == 1 else 'are'} {apart}. Choose a shorter window or a longer span.",
            "window",
        )
