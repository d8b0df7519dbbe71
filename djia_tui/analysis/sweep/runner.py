"""A sweep: every combination of some settings on some series, ranked."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from djia_tui import __version__
from djia_tui.analysis.chance.permutation_test import SIGNIFICANT
from djia_tui.analysis.result import FORMAT
from djia_tui.analysis.sweep.dask import connected
from djia_tui.analysis.sweep.plan import Source, periods_files, settings_grid, sources
from djia_tui.analysis.sweep.rows import KeyGroup, ranked, sort_for
from djia_tui.analysis.sweep.tasks import Job, locally, tasks_for
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.series import Series
from djia_tui.settings import Settings
from djia_tui.storage import sweep_csv as sweep_log


@dataclass(frozen=True)
class Sweep:
    rows: tuple[KeyGroup, ...]
    """Best first."""
    sort: str
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.rows):,} rows by {self.sort}>"

    def to_dict(self) -> dict[str, Any]:
        rows = [row.to_dict() for row in self.rows]
        return {"format": FORMAT, "sort": self.sort, "rows": rows, "notes": list(self.notes)}


def sweep(
    series: Any = None,
    *,
    column: str | Sequence[str] | None = None,
    date_order: str | None = None,
    ticker: str | Sequence[str] | None = None,
    chance: bool = False,
    sort: str | None = None,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    scheduler: str | None = None,
    callback: ProgressCallback = no_callback,
    **settings: Any,
) -> Sweep:
    """Analyses a series, or each of a list, under every combination of the settings, and ranks the results.

    Each setting or preset takes one value, a list, comma-separated text or "all". What fails becomes a row with its
    error. Rows go to sweep.csv in the folder `out` as they finish. `scheduler` is the address of a Dask cluster.
    """
    grid = settings_grid(settings)
    sort = sort_for(grid, chance, sort)
    periods = periods_files(grid)
    folder = None if out is None else Path(out).expanduser()
    sweep_log.require_room(folder, resume, overwrite)
    items = [] if series is None else series if isinstance(series, list | tuple) else [series]
    with ExitStack() as stack:
        run: Callable[[Sequence[tuple[Series, Job]], ProgressCallback], Iterator[KeyGroup]]
        run = locally if scheduler is None else stack.enter_context(connected(scheduler))
        read = sources(items, column, date_order, ticker, callback)
        plans = [(source.series, _planned(source, grid, chance, periods)) for source in read]
        planned = [row for _, rows in plans for row in rows]
        done = {row.key: row for row in planned if row.error}
        log = folder and stack.enter_context(sweep_log.opened(folder))
        if log:
            done |= {row.key: row for row in (log.resume(planned) if resume else ())}
            log.rewrite(list(done.values()))
        work = [
            (one, task)
            for one, rows in plans
            if one
            for task in tasks_for([row for row in rows if row.key not in done], chance, periods)
        ]

        def report(progress: Progress) -> None:
            callback(Progress(f"{progress.stage}: {len(done):,} of {len(planned):,} rows", len(done) / len(planned)))

        for row in run(work, report):
            done[row.key] = row
            if log:
                log.add(row)
        rows = ranked([done[row.key] for row in planned], sort)
        if log:
            log.rewrite(rows)
    return Sweep(tuple(rows), sort, (*_cautions(rows, sort), *(log.notes if log else ())))


def _planned(source: Source, grid: Sequence[Settings], chance: bool, periods: Mapping[str, bytes]) -> list[KeyGroup]:
    def key(*parts: object) -> str:
        # The letter keeps a spreadsheet from reading it as a number.
        return "k" + hashlib.sha256(repr((__version__, source.label, *parts)).encode()).hexdigest()[:20]

    if source.series is None:
        return [KeyGroup(source.label, None, key(), error=str(source.error))]
    data = source.series.fingerprint, source.series.bundled, bool(chance)
    return [KeyGroup(source.label, cell, key(data, cell, periods.get(cell.periods or ""))) for cell in grid]


def _cautions(rows: Sequence[KeyGroup], sort: str) -> Iterator[str]:
    tests = {(row.series, *row.chance.values()): row.chance["p"] for row in rows if row.chance}
    if len(tests) > 1:
        passed = sum(p < SIGNIFICANT for p in tests.values())
        yield f"{passed:,} of {len(tests):,} chance tests have p below {SIGNIFICANT}; luck alone passes about 1 in 20."
    if sort == "memory":
        yield "Any trend gives a high memory. Compare it with the shuffled copies', or sort by p."
    elif sort == "stress":
        yield "Stress is in each distance's own units. To compare distances, sort by normalised_stress."
    if sort not in ("memory", "p") and len({row.windows for row in rows if row.figure(sort) is not None}) > 1:
        yield "Measures depend on the number of windows, so rows that differ in it compare only roughly."
