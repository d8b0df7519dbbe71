"""Changes of behaviour as periods."""

from dataclasses import replace

from djia_tui.analysis.segmentation.changes import find_changes
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.calendar import Grid
from djia_tui.series.periods import ChangeScores, Periods, PeriodSource, lettered


def changes_of(grid: Grid, count: int | None, callback: ProgressCallback) -> Periods:
    found = find_changes(grid.levels, callback, count)
    periods = lettered(PeriodSource.AUTO, grid, (0, *found.rows)).items
    reasons = "", *map(str, found.reasons)
    items = tuple(replace(period, reason=reason) for period, reason in zip(periods, reasons, strict=True))
    evidence = ChangeScores(found.score_rows, found.scores, found.threshold, found.by_pieces, count is not None)
    return Periods(PeriodSource.AUTO, items, evidence)
