"""The chance test: do windows resemble their successors more than they would if the moves came in any order?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.cut import Cut
from djia_tui.analysis.limits import require_memory
from djia_tui.errors import InputError
from djia_tui.geometry.blocks import BLOCK_WORK, each_block, row_blocks
from djia_tui.geometry.distances import NINE, distance_matrix
from djia_tui.geometry.windows import windows_of
from djia_tui.progress import Progress, Watch, unwatched
from djia_tui.series.calendar import Grid
from djia_tui.series.dated import Series
from djia_tui.series.dates import days_between
from djia_tui.settings import Settings

COPIES = 199
SIGNIFICANT = 0.05
FEWEST_WINDOWS = 6

_STAGE = "Shuffling"
_ROUNDING = 1e-13
_LARGEST_LOG = 700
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


class _Shuffler:
    """Makes copies of a span whose observed moves come in another order.

    A move trades places only with moves over a like interval, and missing days are filled in afterwards. Otherwise
    holidays and gaps, which the copies would spread evenly, could pass for memory.
    """

    def __init__(self, grid: Grid, seed: int) -> None:
        self._grid, self._seed = grid, seed
        self._seen, self._filled = np.flatnonzero(grid.observed), np.flatnonzero(~grid.observed)
        self.dates, levels = grid.dates[self._seen], grid.levels[self._seen]
        interval = np.busday_count if grid.unit == "weekday" else days_between
        intervals = interval(self.dates[:-1], self.dates[1:])
        kinds = np.rint(2 * np.log2(intervals / np.quantile(intervals, 0.5, method="lower")))
        self._moves = np.diff(levels)
        groups = (np.flatnonzero(kinds == kind) for kind in np.unique(kinds))
        # Moves that differ only by rounding have no order to lose.
        noise = _ROUNDING * max(np.abs(levels).max(), grid.positive)
        self._groups = [(at + 1, self._moves[at]) for at in groups if np.ptp(self._moves[at]) > noise]

    def observed(self, number: int) -> np.ndarray:
        if not self._groups:
            return self._grid.values[self._seen]
        random = np.random.default_rng([self._seed, number])
        levels = np.append(self._grid.levels[0], self._moves)
        for places, moves in self._groups:
            levels[places] = random.permutation(moves)
        levels = np.cumsum(levels)
        return np.exp(levels.clip(-_LARGEST_LOG, _LARGEST_LOG)) if self._grid.positive else levels

    def on_grid(self, number: int) -> np.ndarray:
        observed, values = self.observed(number), np.empty(len(self._grid))
        values[self._grid.observed] = observed
        values[self._filled] = np.interp(self._filled, self._seen, observed)
        return values


def shuffled_copy(series: Series, settings: Settings, number: int) -> Series:
    """One of the copies of the span that the chance test uses, numbered from 1."""
    shuffler = _Shuffler(pipeline.grid(series, settings), settings.seed)
    return Series(f"shuffled {number}", shuffler.dates, shuffler.observed(number))


def chance_test(series: Series, settings: Settings, watch: Watch = unwatched) -> Chance:
    from djia_tui.geometry.successors import memory_of

    settings = settings.changed(method=None)  # no picture is made, so none needs room
    cut = pipeline.cut(series, settings)
    _require_enough(cut)
    memory = memory_of(pipeline.distances(cut, settings, watch), cut.reach, watch)
    require_memory(len(cut.grid), cut.window, settings)
    shuffler = _Shuffler(cut.grid, settings.seed)

    def of_copy(index: int, inner: Watch = unwatched) -> float:
        rows = windows_of(shuffler.on_grid(index + 1), cut.window, cut.step, cut.normalise)
        return memory_of(distance_matrix(rows, settings.distance, settings.weights, inner), cut.reach, inner)

    def at(index: int) -> Watch:
        return lambda _: watch(Progress(_STAGE, index / COPIES))

    work = len(cut) ** 2 * (cut.window + 20) + 100 * len(cut.grid)
    if not BLOCK_WORK < work < _QUICK:
        # Threads only slow a tiny copy down, and a large one takes every core and much memory by itself.
        return Chance(memory, np.array([of_copy(index, at(index)) for index in range(COPIES)]))
    blocks = row_blocks(COPIES, (work + 4 * BLOCK_WORK) * (len(NINE) if settings.applies("weights") else 1), _QUICK)
    found = each_block(lambda some: [of_copy(index) for index in range(COPIES)[some]], blocks, _STAGE, watch)
    return Chance(memory, np.concatenate(found))


def _require_enough(cut: Cut) -> None:
    apart = -(-len(cut) // cut.reach)
    if apart < FEWEST_WINDOWS:
        raise InputError(
            f"The chance test needs at least {FEWEST_WINDOWS} windows that do not overlap, and there "
            f"{'is' if apart == 1 else 'are'} {apart}. Choose a shorter window or a longer span.",
            "window",
        )
