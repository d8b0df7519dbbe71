"""The unit of a sweep's work, here or on a cluster: the cells of one series that share a distance matrix."""

import os
import threading
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.permutation_test import chance_test
from djia_tui.analysis.sweep.rows import CHANCE_FIGURES, KeyGroup
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Cancelled, Progress, ProgressCallback
from djia_tui.runtime.threads import side_by_side
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from djia_tui.text import printable
from djia_tui.windows.slicing import step_for

_MOST_THREADS = 4
# Beyond this many windows a task fills the cores by itself, and two at once could exhaust the memory.
_LARGE = 2000
_one_large_task = threading.Lock()


@dataclass(frozen=True)
class Job:
    """It holds all that it needs but the series, so that it can run on a machine with no access to our files."""

    cells: tuple[tuple[KeyGroup, Settings], ...]
    """Each row that is still to fill in, with its settings."""
    chance: bool
    periods_files: Mapping[str, bytes]

    def failed(self, error: str) -> list[KeyGroup]:
        return [replace(row, error=error) for row, _ in self.cells]


def tasks_for(rows: Sequence[KeyGroup], chance: bool, periods_files: Mapping[str, bytes]) -> list[Job]:
    """For one series' rows. Tasks with the same windows are adjacent, as the generalized distance reuses the others."""
    groups: dict[Hashable, dict[Hashable, list[tuple[KeyGroup, Settings]]]] = {}
    for row in rows:
        settings = row.settings
        assert settings
        step = step_for(settings.window, settings.overlap) if settings.window else settings.overlap
        windows = (settings.start, settings.end, settings.normalise, settings.window, step)
        groups.setdefault(windows, {}).setdefault(settings.distance, []).append((row, settings))
    return [Job(tuple(cells), chance, periods_files) for group in groups.values() for cells in group.values()]


def locally(work: Sequence[tuple[Series, Job]], callback: ProgressCallback) -> Iterator[KeyGroup]:
    jobs = [partial(rows_of, series, task) for series, task in work]
    return side_by_side(jobs, min(os.cpu_count() or 1, _MOST_THREADS), lambda _: callback(Progress("Sweeping")))


def rows_of(series: Series, task: Job, callback: ProgressCallback) -> Iterator[KeyGroup]:
    """Each row as it finishes, with its figures or its error."""

    @cache
    def tested(settings: Settings) -> dict[str, float]:
        chance = chance_test(series, settings, callback)
        return {name: getattr(chance, name) for name in CHANCE_FIGURES}

    with ExitStack() as stack:
        copies = {name: _written(text, stack) for name, text in task.periods_files.items()}
        alone = False
        held = []  # keeps the matrix for the next cell, even one too large for the cache
        for row, asked in task.cells:
            settings = asked.changed(periods=copies.get(asked.periods or "", asked.periods))
            try:
                window_set = pipeline.window_set(series, settings)
                row = replace(row, settings=asked.changed(window=window_set.window), windows=len(window_set))
                if len(window_set) > _LARGE and not alone:
                    alone = _take_turn(stack, callback)
                held.append(pipeline.distances(window_set, settings, callback))
                result = pipeline.compute(series, settings, callback)
                row = replace(row, quality=result.measures(callback), notes=result.notes)
                if task.chance:
                    row = replace(row, chance=tested(task.cells[0][1].changed(seed=asked.seed, periods=None)))
            except Cancelled:
                raise
            except Exception as error:
                row = replace(row, error=described(error))
            yield row


def described(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. A longer window or less overlap needs less."
    return printable(str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}")


def _written(contents: bytes, stack: ExitStack) -> str:
    path = Path(stack.enter_context(TemporaryDirectory())) / "periods.csv"
    path.write_bytes(contents)
    return str(path)


def _take_turn(stack: ExitStack, callback: ProgressCallback) -> bool:
    while not _one_large_task.acquire(timeout=0.05):
        callback(Progress("Waiting"))
    stack.callback(_one_large_task.release)
    return True
