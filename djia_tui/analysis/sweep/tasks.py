"""The unit of a sweep's work, here or on a cluster: the rows of one dataset that share their distances."""

import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.tests import chance_test, chance_test_for, tested
from djia_tui.analysis.sweep.rows import SweepRow
from djia_tui.analysis.windowing import resolved
from djia_tui.distances.protocol import Distances
from djia_tui.runtime.blocks import threads
from djia_tui.runtime.faults import explained
from djia_tui.runtime.progress import Cancelled, Progress, ProgressCallback
from djia_tui.runtime.threads import side_by_side
from djia_tui.series.panel import Dataset
from djia_tui.settings import Settings
from djia_tui.windows.slicing import step_for

_MOST_THREADS = 4
# Beyond this many windows a task fills the cores by itself, and two at once could exhaust the memory.
_LARGE = 2000
_one_large_task = threading.Lock()

NumberedRow = tuple[int, SweepRow]
"""A row with its place in the plan."""


@dataclass(frozen=True)
class SweepTask:
    """It holds all that it needs but the data, so that it can run on a machine with no access to our files."""

    rows: tuple[NumberedRow, ...]
    chance: bool
    periods_files: Mapping[str, bytes]

    def failed(self, error: str) -> list[NumberedRow]:
        return [(number, replace(row, error=error)) for number, row in self.rows]


Work = Sequence[tuple[Dataset, SweepTask]]
Executor = Callable[[Work, ProgressCallback], Iterator[NumberedRow]]


def grouped(rows: Mapping[int, tuple[Dataset, SweepRow]], chance: bool, periods_files: Mapping[str, bytes]) -> Work:
    """Tasks with the same windows are adjacent, as the generalized distance reuses the others."""
    groups: dict[tuple[Dataset, Hashable], dict[str, list[NumberedRow]]] = {}
    for number, (data, row) in rows.items():
        asked = row.settings
        assert asked
        step = step_for(asked.window, asked.overlap) if asked.window else asked.overlap
        windows = asked.objects, asked.start, asked.end, asked.as_of, asked.align, asked.normalise, asked.window, step
        groups.setdefault((data, (windows, asked.market)), {}).setdefault(asked.distance, []).append((number, row))
    return [
        (data, SweepTask(tuple(alike), chance, periods_files))
        for (data, _), by_distance in groups.items()
        for alike in by_distance.values()
    ]


def locally(work: Work, callback: ProgressCallback) -> Iterator[NumberedRow]:
    jobs = [partial(rows_of, data, task) for data, task in work]
    return side_by_side(jobs, min(threads(), _MOST_THREADS), lambda _: callback(Progress("Sweeping")))


def rows_of(data: Dataset, task: SweepTask, callback: ProgressCallback) -> Iterator[NumberedRow]:
    """Each row as it finishes, with its figures or its error."""

    @cache
    def chance_figures(settings: Settings) -> dict[str, float]:
        found, kept = chance_test(data, settings, callback).to_dict(), chance_test_for(settings).figures
        return {name: value for name, value in found.items() if name in kept}

    with ExitStack() as stack:
        copies = {name: _written(text, stack) for name, text in task.periods_files.items()}
        alone = False
        held: list[Distances] = []  # keeps the distances for the next row, even those too large for the cache
        for number, row in task.rows:
            asked = row.settings
            assert asked
            settings = asked.changed(periods=copies.get(asked.periods or "", asked.periods))
            try:
                window_set = pipeline.finished_set(data, settings, callback)
                row = replace(row, settings=resolved(asked, window_set), windows=len(window_set))
                if len(window_set) > _LARGE and not alone:
                    alone = _take_turn(stack, callback)
                held[:] = [pipeline.distances(window_set, settings, callback)]
                result = pipeline.result_of(window_set, settings, callback)
                row = replace(row, quality=result.measures(callback), notes=result.notes)
                if task.chance:
                    row = replace(row, chance=chance_figures(tested(asked)))
            except Cancelled:
                raise
            except Exception as error:
                row = replace(row, error=str(explained(error)))
            yield number, row


def _written(contents: bytes, stack: ExitStack) -> str:
    path = Path(stack.enter_context(TemporaryDirectory())) / "periods.csv"
    path.write_bytes(contents)
    return str(path)


def _take_turn(stack: ExitStack, callback: ProgressCallback) -> bool:
    while not _one_large_task.acquire(timeout=0.05):
        callback(Progress("Waiting"))
    stack.callback(_one_large_task.release)
    return True
