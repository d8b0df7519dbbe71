"""A whole sweep: planned, run here or on a cluster, and kept in sweep.csv as it goes."""

from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike, fsdecode
from pathlib import Path
from typing import Any

from djia_tui.analysis.sweep.dask import connected
from djia_tui.analysis.sweep.plan import Plan, settings_grid
from djia_tui.analysis.sweep.rows import sort_for
from djia_tui.analysis.sweep.runner import Sweep, remaining_rows, sweep_of
from djia_tui.analysis.sweep.sources import each_series, is_path, together
from djia_tui.analysis.sweep.tasks import locally
from djia_tui.errors import InputError
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.choices import joined
from djia_tui.series.series import Origin
from djia_tui.storage import sweep_csv
from djia_tui.storage.files import inputs_of, replaced, require_free
from djia_tui.text import printable


def sweep(
    series: Any = None,
    *,
    column: str | Sequence[str] | None = None,
    date_order: str | None = None,
    ticker: str | Sequence[str] | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    sample: str | None = None,
    chance: bool = False,
    sort: str | None = None,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    scheduler: str | None = None,
    callback: ProgressCallback = no_callback,
    **settings: Any,
) -> Sweep:
    """Analyse data under every combination of the settings, and rank the results. What fails becomes a row.

    Args:
        series: What `analyse` takes, or a list of such. Each series is swept by itself, unless `objects` is given.
        column, date_order, ticker, encoding, kind, sample: As for `load`.
        chance: Also run the chance test.
        sort: The figure to rank by.
        out: A folder whose sweep.csv takes each row as it finishes.
        resume: Keep the rows that `out` has, and do the rest.
        overwrite: Start `out`'s file again.
        scheduler: The address of a Dask cluster to run on.
        settings: Each setting or preset takes one value, a list, comma-separated text or "all".
    """
    grid = settings_grid(settings)
    sort = sort_for(grid, chance, sort)
    items = [] if series is None else series if isinstance(series, list | tuple) else [series]
    origin = Origin(None, joined(column), date_order, joined(ticker), encoding, kind, sample)
    folder = None if out is None else Path(out).expanduser()
    _require_room(folder, resume, overwrite, [*map(fsdecode, filter(is_path, items)), *inputs_of(None, *grid)])
    with ExitStack() as stack:
        executor = locally if scheduler is None else stack.enter_context(connected(scheduler))
        as_one = settings.get("objects") is not None
        sources = [together(items, origin, callback)] if as_one else each_series(items, origin, callback)
        plan = Plan(sources, grid, bool(chance))
        done = {number: row for number, (_, row) in enumerate(plan.rows) if row.error}
        log = stack.enter_context(sweep_csv.opened(folder)) if folder else None
        if log and resume:
            plan, kept = log.resume(plan, [name for name, value in settings.items() if value is not None])
            done |= kept
        if log:
            log.rewrite(done.values())
        for number, row in remaining_rows(plan, done, executor, callback):
            done[number] = row
            if log:
                log.add(row)
        finished = sweep_of(done, sort, log.notes if log else ())
        if log:
            log.rewrite(finished.rows)
    return finished


def _require_room(folder: Path | None, resume: bool, overwrite: bool, inputs: list[str]) -> None:
    if folder is None:
        if resume:
            raise InputError("Resuming needs the folder that the sweep was written to (--out).", "resume")
        return
    require_free(folder, [sweep_csv.NAME], True, inputs)
    if not (resume or overwrite) and replaced(folder, [sweep_csv.NAME]):
        raise InputError(
            f"{printable(str(folder))} already has {sweep_csv.NAME}. Continue it (--resume), replace it "
            "(--overwrite), or choose another folder.",
            "out",
        )
