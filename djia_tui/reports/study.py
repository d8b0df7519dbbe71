"""Some data, a view of it, and the means of working out what the view shows."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from operator import call
from typing import Any

from djia_tui.analysis.lazy_result import LazyResult, Need
from djia_tui.errors import InputError
from djia_tui.render.view_state import Source, ViewState
from djia_tui.series.loading import load
from djia_tui.series.panel import Dataset


@dataclass(frozen=True)
class Study:
    data: Dataset
    view: ViewState
    needs: Need
    """For slow work. A command does it on the spot; the explorer does it in the background."""
    cached: Callable[..., Any] = call
    """For quick work, which the explorer remembers from one drawing to the next."""
    sources: dict[Source, Dataset] = field(default_factory=dict)
    """The other data that pins are of, as far as it has been read."""

    @property
    def lazy(self) -> LazyResult:
        return LazyResult(self.data, self.view.settings, self.needs)

    @property
    def cursor(self) -> int:
        return self.view.window_in(self.lazy.window_set)

    @property
    def day(self) -> str | None:
        """The day that was chosen, or the last of the window that was. None until the cursor is moved."""
        view = self.view
        if view.cursor is None or view.cursor_exact:
            return view.cursor or view.settings.as_of
        try:
            return self.lazy.window_set.end(self.cursor)
        except InputError:  # the views of single days need no windows
            return view.cursor

    def data_of(self, source: Source | None) -> Dataset:
        if source is None:
            return self.data
        if source not in self.sources:
            if (origin := source.origin) is None or "-" in origin.paths:
                raise InputError(f"{source.name} was not read from a file, so it cannot be read again.")
            self.sources[source] = self.needs(source, lambda _: load(**asdict(origin)))
        return self.sources[source]
