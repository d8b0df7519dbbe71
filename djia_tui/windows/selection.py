"""A selection is held as times and names, so that it outlives any change of settings."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from djia_tui.errors import InputError
from djia_tui.series.dates import is_dated, rows_between, shown
from djia_tui.series.periods import Period
from djia_tui.series.summary import Summary, summarise
from djia_tui.windows.points import PointSet


@dataclass(frozen=True)
class Selection:
    label: str
    ranges: tuple[tuple[str, str], ...]
    """A window is selected if its middle lies in one of these."""
    whole: tuple[str, str] | None = None
    """The stretch to summarise, where one was chosen rather than windows."""
    series: tuple[str, ...] = ()
    """The series that each range is of. With none, every range holds for every series."""

    @classmethod
    def of_windows(cls, label: str, window_set: PointSet, windows: np.ndarray) -> Selection:
        chosen = np.zeros(len(window_set), bool)
        chosen[windows] = True
        first, last = window_set.runs(chosen).T
        dates = window_set.grid.dates[np.column_stack(window_set.territory(first, last))]
        names = tuple(map(window_set.name, first)) if len(window_set.names) > 1 else ()
        return cls(label, tuple((shown(start), shown(end)) for start, end in dates), series=names)

    @classmethod
    def of_period(cls, window_set: PointSet, period: Period) -> Selection:
        if window_set.periods.pending:
            raise InputError("The periods are still being found.")
        first, before_last, last = map(
            shown, window_set.grid.dates[[period.first, max(period.first, period.last - 1), period.last]]
        )
        return cls(f"period {period.letter}", ((first, before_last),), (first, last))

    def mask(self, window_set: PointSet) -> np.ndarray:
        """A range too short to hold a window's middle takes the nearest window."""
        chosen = np.zeros((len(window_set.names), window_set.per_series), bool)
        dates, middles = window_set.grid.dates, window_set.middles[: window_set.per_series]
        axis = dates.astype("datetime64[s]") if is_dated(dates) else dates  # converted once, not for each range
        named = self.series if len(window_set.names) > 1 else ()
        for (start, end), name in zip_longest(self.ranges, named):
            if name is None or name in window_set.names:
                member = slice(None) if name is None else window_set.member_named(name)
                rows = rows_between(axis, start, end)
                first, stop = np.searchsorted(middles, [rows.start, rows.stop])
                chosen[member, first:stop] = True
                if first == stop and (rows.start < rows.stop or not window_set.kind.in_time):
                    chosen[member, window_set.windows_at(dates[min(rows.start, len(dates) - 1)])] = True
        return chosen.ravel()

    def summary(self, window_set: PointSet) -> Summary | None:
        rows = rows_between(window_set.grid.dates, *self.whole) if self.whole else slice(0, 0)
        return summarise(window_set.grid, rows.start, rows.stop - 1) if rows.stop - rows.start > 1 else None
