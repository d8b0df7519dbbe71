"""A selection is held as dates, so that it outlives any change of settings."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.series.dates import rows_between, shown
from djia_tui.series.periods import Period
from djia_tui.series.summary import Summary, summarise


@dataclass(frozen=True)
class Selection:
    label: str
    ranges: tuple[tuple[str, str], ...]
    """A window is selected if its middle lies in one of these."""
    whole: tuple[str, str] | None = None
    """The stretch to summarise, where one was chosen rather than windows."""

    @classmethod
    def of_windows(cls, label: str, cut: Cut, windows: np.ndarray) -> "Selection":
        chosen = np.zeros(len(cut), bool)
        chosen[windows] = True
        edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
        rows = (edges * cut.step + cut.window // 2 - cut.step // 2 - [0, 1]).clip(0, len(cut.grid) - 1)
        return cls(label, tuple((shown(first), shown(last)) for first, last in cut.grid.dates[rows]))

    @classmethod
    def of_period(cls, cut: Cut, period: Period) -> "Selection":
        first, before_last, last = map(
            shown, cut.grid.dates[[period.first, max(period.first, period.last - 1), period.last]]
        )
        return cls(f"period {period.letter}", ((first, before_last),), (first, last))

    def mask(self, cut: Cut) -> np.ndarray:
        """A range too short to hold a window's middle takes the nearest window."""
        chosen, dates = np.zeros(len(cut), bool), cut.grid.dates.astype("datetime64[s]")
        for start, end in self.ranges:
            rows = rows_between(dates, start, end)
            first, stop = np.searchsorted(cut.middles, [rows.start, rows.stop])
            chosen[first:stop] = True
            if first == stop and rows.start < rows.stop:
                chosen[cut.windows_at(cut.grid.dates[rows.start])] = True
        return chosen

    def summary(self, cut: Cut) -> Summary | None:
        rows = rows_between(cut.grid.dates, *self.whole) if self.whole else slice(0, 0)
        return summarise(cut.grid, rows.start, rows.stop - 1) if rows.stop - rows.start > 1 else None
