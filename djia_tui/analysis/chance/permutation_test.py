"""The chance test: do windows resemble their successors more than they would if the moves came in any order?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.bootstrap import BranchSupport, branch_support
from djia_tui.analysis.chance.replicates import COPIES as COPIES
from djia_tui.analysis.chance.replicates import SIGNIFICANT as SIGNIFICANT
from djia_tui.analysis.chance.replicates import each_copy
from djia_tui.distances.dense import distance_matrix, metric
from djia_tui.distances.registry import GENERALIZED_PARTS
from djia_tui.distances.tiles import Tile
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.basket import Basket
from djia_tui.series.panel import Dataset, Panel
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from djia_tui.windows.objects import Objects
from djia_tui.windows.window_set import WindowSet

FEWEST_WINDOWS = 6

_STAGE = "Shuffling"
_ROUNDING = 1e-13
_MOST_SERIES, _MOST_SAMPLED, _ONE_TILE = 64, 4096, 400
# In elements compared: the most for one copy's distances, what a row costs to shuffle, and a state to describe.
_MOST_WORK, _ROW_WORK, _STATE_WORK = 320_000_000, 200, 400_000


@dataclass(frozen=True, eq=False)
class Chance:
    memory: float
    shuffled: np.ndarray
    """The memory of each shuffled copy."""
    objects: str = "windows"
    notes: tuple[str, ...] = ()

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
            f"{verdict}: {self.objects} resemble the next one this closely in {count} of {len(self.shuffled)} "
            f"shuffled copies (p = {self.p:g})."
        )

    @property
    def figures(self) -> dict[str, float]:
        """What a sweep compares."""
        return {"memory": self.memory, "shuffled_median": self.shuffled_median, "p": self.p}

    def to_dict(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("memory", "shuffled_median", "low", "high", "p", "real")}
        return figures | {"copies": len(self.shuffled), "sentence": self.sentence, "notes": list(self.notes)}


ChanceResult = Chance | BranchSupport


def chance_test(data: Dataset, settings: Settings, callback: ProgressCallback = no_callback) -> ChanceResult:
    """The test that suits what a point is."""
    window_set = pipeline.window_set(data, settings.changed(method=None))  # no picture is made, so none needs room
    if window_set.objects is Objects.SERIES:
        return branch_support(window_set, settings, callback)
    return memory_test(window_set, settings, callback)


def shuffled_copy(data: Dataset, settings: Settings, number: int) -> Dataset:
    """A copy of the span with its moves in another order, numbered from 1 as in the test of memory."""
    from djia_tui.analysis.chance.surrogates import Surrogates

    grid, title = pipeline.grid(data, settings), f"shuffled {number}"
    surrogates, names = Surrogates(grid, settings), grid.names if isinstance(grid, Basket) else [title]
    members = tuple(
        Series(name, surrogates.dates, values, kind=member.kind)
        for name, values, member in zip(names, surrogates.observed(number), grid.members, strict=True)
    )
    return Panel(title, members) if isinstance(grid, Basket) else members[0]


def memory_test(whole: WindowSet, settings: Settings, callback: ProgressCallback) -> Chance:
    """The real series and every copy are measured on the same sample, so the test stays exact whatever its size."""
    from djia_tui.analysis.chance.memory_statistic import BATCH, batches_of, shares_farther
    from djia_tui.analysis.chance.surrogates import Surrogates

    _require_enough(whole)
    callback(Progress(_STAGE, 0.0))
    window_set, of_states = _few_series(whole, settings.seed), whole.objects is Objects.STATES
    per_pair, per_window = window_set.width + 20, _STATE_WORK * of_states
    exact = len(window_set) <= 2 * BATCH or len(window_set) * (len(window_set) * per_pair + per_window) <= _MOST_WORK
    most = min(_MOST_SAMPLED, max(BATCH, _MOST_WORK // (2 * (2 * BATCH * per_pair + per_window))))
    batches = batches_of(window_set, None if exact else most, settings.seed)
    ranked, used = sum(len(batch.anchors) for batch in batches), np.unique(np.concatenate([b.windows for b in batches]))
    places = [slice(None) if exact else used.searchsorted(batch.windows) for batch in batches]
    of_each = np.split(used % window_set.per_series, used.searchsorted(np.flatnonzero(np.diff(window_set.members)) + 1))
    surrogates = Surrogates(window_set.grid, settings)

    def features(number: int) -> np.ndarray:
        """Number 0 is the real series."""
        if of_states:
            return window_set.features_of_returns(
                surrogates.returns(number) if number else window_set.basket.returns, used
            )
        values = surrogates.on_grid(number) if number else [grid.values for grid in window_set.grids]
        return np.concatenate([window_set.features_of(values[i], i, among) for i, among in enumerate(of_each)])

    def memory(number: int, inner: ProgressCallback) -> float:
        rows, total = features(number), 0.0
        for batch, place in zip(batches, places, strict=True):
            matrix = _distances(rows[place], settings, number > 0, inner)
            total += shares_farther(matrix, batch.anchors, batch.overlapping)
        return total / ranked

    parts = len(GENERALIZED_PARTS) if settings.applies("weights") else 1
    work = parts * per_pair * sum(len(batch.windows) ** 2 for batch in batches)
    work += _ROW_WORK * len(window_set.grid) * len(window_set.grid.members)
    title, notes = whole.kind.title, []
    if window_set is not whole:
        notes.append(f"The test is of a seeded sample of {_MOST_SERIES} of the {len(whole.basket.names):,} series.")
    if not exact:
        notes.append(
            f"Memory is from a seeded sample: {ranked:,} of the {len(window_set):,} {title}, each ranked among "
            f"about {len(batches[0].windows)} others. The copies use the same sample."
        )
    real = memory(0, lambda _: callback(Progress(_STAGE, 0.0)))
    return Chance(real, np.array(each_copy(memory, work, _STAGE, callback)), title, tuple(notes))


def _distances(rows: np.ndarray, settings: Settings, of_copy: bool, callback: ProgressCallback) -> np.ndarray:
    """A copy's small matrix is made as one tile: the same bits, without the checks that the real series has passed."""
    if not of_copy or settings.applies("weights") or len(rows) > _ONE_TILE:
        return distance_matrix(rows, settings.distance, settings.weights, callback)
    callback(Progress(_STAGE))
    with np.errstate(over="ignore", invalid="ignore"):
        return metric(settings.distance)(rows)(Tile(slice(0, len(rows)), slice(0, len(rows))))


def _few_series(window_set: WindowSet, seed: int) -> WindowSet:
    if len(window_set.grid.members) <= _MOST_SERIES:
        return window_set
    basket = window_set.basket
    kept = np.sort(np.random.default_rng(seed).choice(len(basket.names), _MOST_SERIES, replace=False))
    names, grids = tuple(basket.names[i] for i in kept), tuple(basket.grids[i] for i in kept)
    return replace(window_set, grid=replace(basket, names=names, grids=grids))


def _require_enough(window_set: WindowSet) -> None:
    apart, several = -(-window_set.per_series // window_set.exclusion_zone), len(window_set.names) > 1
    if apart < (fewest := max(2, -(-FEWEST_WINDOWS // len(window_set.names)))):
        raise InputError(
            f"The chance test needs at least {fewest} {window_set.kind.title}{' of each series' * several} that do not "
            f"overlap, and there {'is' if apart == 1 else 'are'} {apart}. Choose a shorter window or a longer span.",
            "window",
        )
