"""From settings to the WindowSet that they describe, with the defaults that depend on the data."""

from djia_tui.errors import InputError
from djia_tui.series.basket import Basket
from djia_tui.series.bundled import PAPER_END, PAPER_START
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import rows_between, shown
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import Periods
from djia_tui.settings import Settings
from djia_tui.windows.objects import Align, Objects
from djia_tui.windows.slicing import USUAL_WINDOW, default_window, step_for, window_count
from djia_tui.windows.window_set import WindowSet, require_windows

USUAL_NEIGHBOURS = 5
"""The paper's perplexity for t-SNE, and its number of neighbours for UMAP."""


def window_set_of(data: Dataset, grid: Grid, periods: Periods, settings: Settings) -> WindowSet:
    objects = Objects(settings.objects)
    if objects is not Objects.WINDOWS and not isinstance(grid, Basket):
        raise InputError(
            f"objects {objects} needs several series, and {data.name} is one. Name several files, use --column all, "
            "or try --sample currencies.",
            "objects",
        )
    if isinstance(grid, Basket) and objects is Objects.SERIES:
        return _of_series(data, grid, periods, settings)

    if isinstance(grid, Basket):
        grid = grid.moving() if objects is Objects.STATES else grid.interpolated
    rows = len(grid) - (objects is Objects.STATES)
    window, notes = settings.window or default_window(rows), []
    if settings.window is None and window != USUAL_WINDOW:
        size = "short" if window < USUAL_WINDOW else "long"
        notes.append(f"The series is {size} ({len(grid):,} rows), so the window is {window}, not {USUAL_WINDOW}.")
    if objects is Objects.STATES:
        _require_returns(grid, window, rows)
    else:
        names = grid.names if isinstance(grid, Basket) else ("",)
        for member, name in zip(grid.members, names, strict=True):
            require_windows(member, window, settings.normalise, name)
    step = step_for(window, settings.overlap)
    offset = (rows - window) % step * (alignment(data, grid, settings) is Align.END)
    normalise, count = settings.normalise * settings.applies("normalise"), window_count(rows, window, step)
    return WindowSet(data, grid, periods, objects, normalise, window, step, offset, count, tuple(notes))


def alignment(data: Dataset, grid: Grid, settings: Settings) -> Align:
    as_in_paper = data.bundled and (str(grid.dates[0]), str(grid.dates[-1])) == (PAPER_START, PAPER_END)
    return Align(settings.align or (Align.START if as_in_paper else Align.END))


def resolved(settings: Settings, window_set: WindowSet) -> Settings:
    """With the values that were used in place of those left to suit the data."""
    return settings.changed(
        window=window_set.window if window_set.timed else settings.window,
        align=alignment(window_set.series, window_set.grid, settings),
        perplexity=settings.perplexity or max(1, min(USUAL_NEIGHBOURS, len(window_set) / 2)),
        neighbours=settings.neighbours or max(2, min(USUAL_NEIGHBOURS, len(window_set) // 2)),
    )


def _of_series(data: Dataset, grid: Basket, periods: Periods, settings: Settings) -> WindowSet:
    last = rows_between(grid.dates, None, settings.as_of).stop - 1
    window = settings.window or max(last, 2)
    _require_returns(grid, window, len(grid) - 1)
    if last < window:
        raise InputError(
            f"These series share dates from {shown(grid.dates[0])}, so a window of {window:,} cannot end before "
            f"{shown(grid.dates[window])}. Choose a later as_of or a shorter window, or give end to leave out the "
            "series that start late.",
            "as_of",
        )
    moving, notes = grid.moving(slice(last - window, last)), _closing_time_notes(grid)
    return WindowSet(data, moving, periods, Objects.SERIES, "", window, window, last - window, 1, notes)


def _require_returns(grid: Grid, window: int, returns: int) -> None:
    if window > returns:
        raise InputError(
            f"A window of {window:,} is longer than the shared span, which has {returns:,} returns from "
            f"{shown(grid.dates[0])} to {shown(grid.dates[-1])}. Choose a shorter window.",
            "window",
        )


def _closing_time_notes(basket: Basket) -> tuple[str, ...]:
    """A market that closes earlier answers the others' news a row late, which hides part of their correlation."""
    if (late := basket.strongest_lag) is None:
        return ()
    return (
        f"{late.follower} follows {late.leader} a row late (r = {late.lagged:.2f}, against {late.same_row:.2f} on the "
        "same row), as when markets close at different times. That understates their correlation; weekly closes "
        "would not.",
    )
