"""The explorer's state: a series, a view of it, and what has been worked out. Nothing here needs Textual."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.tests import ChanceResult, chance_test, tested
from djia_tui.analysis.lazy_result import LazyResult, Need, Provisional
from djia_tui.analysis.stretches import LISTED, Nearest, likest_windows, nearest_windows
from djia_tui.distances.protocol import Distances
from djia_tui.errors import Fault, InputError
from djia_tui.render.colouring import colouring_of
from djia_tui.render.scenes.map import landmarks_of
from djia_tui.render.view_state import Pin, Source, ViewState
from djia_tui.reports.study import Study
from djia_tui.series.calendar import Grid
from djia_tui.series.clock import Clock, clock_of
from djia_tui.series.dates import rows_between, shown
from djia_tui.series.loading import load
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import seeks_changes
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
from djia_tui.tui.jobs import Job, Jobs, Waiting, if_ready
from djia_tui.tui.memo import Memo, key_of
from djia_tui.windows.points import PointSet
from djia_tui.windows.selection import Selection

AT_ONCE = 20_000
"""Up to this many windows, a pass over them all is quick enough to make a key wait for it."""
FEW_SERIES = 100
ONE_SERIES = "That needs several series. F opens several files, a wide one, or the bundled currencies."
Read = Callable[[Origin], tuple[Dataset, ViewState | None]]
"""Gives the data and, at launch, the view that the command asked for."""


class Opening(NamedTuple):
    origin: Origin
    read: Read
    job: Job


def _plain_read(origin: Origin) -> tuple[Dataset, None]:
    return load(**asdict(origin)), None


class Session:
    series: Dataset

    def __init__(self, view: ViewState) -> None:
        self.view, self.jobs = view, Jobs()
        self.opened = self._as_of_kept = False
        self.opening: Opening | None = None
        """The data being loaded, until its result has been handled."""
        self.history: list[Settings] = []
        self.anchor: str | None = None
        """The date at which a range that is still being selected began."""
        self.message, self.warns = "", False
        self.animation = True
        self.touched = 0.0
        """When the user last did something."""
        self.cached = Memo()
        self._pinned_data: dict[Source, Dataset] = {}
        self._found: set[Hashable] = set()
        """The keys of the changes of behaviour that have arrived."""

    def start_opening(self, origin: Origin, read: Read = _plain_read) -> Job:
        self.opening = Opening(origin, read, self.jobs.start(lambda _: read(origin)))
        return self.opening.job

    def open(self, series: Dataset, view: ViewState | None = None) -> None:
        """Switches to new data and starts its picture. Keeps the pins, and the settings that still apply."""
        if view:
            self.view = view
        elif self.opened:
            old, left = self.view, Source(self.series.name, self.series.origin)
            pinned = [replace(pin, source=pin.source or left) for pin in old.pinned]
            kept = self._pinned_data | {left: self.series}
            self._pinned_data = {source: kept[source] for source in kept if source in {pin.source for pin in pinned}}
            here = Source(series.name, series.origin)
            settings = _carried_over(old.settings, self.series, series)
            self.view = ViewState(
                settings,
                settings.kind.first_view if old.tab == old.settings.kind.first_view else old.tab,
                colour=old.colour,
                switches=old.switches,
                grid=old.grid,
                pinned=tuple(Pin(pin.settings) if pin.source == here else pin for pin in pinned),
            )
        self.series, self.opened, self.opening, self.anchor = series, True, None, None
        for cache in (self.jobs, self.history, self.cached, self._found):
            cache.clear()
        self.keep_working()

    def keep_working(self) -> None:
        """Requests the main picture, so that looking at another view does not cancel its job."""
        self.jobs.brief = not self.view.settings.kind.in_time and len(self.series.names) <= FEW_SERIES
        pictured = True
        try:
            self._fit_as_of(self.grid)
            self.lazy.result  # noqa: B018
        except Waiting:
            pictured = False
        except InputError, Fault:
            pass
        if self.lazy.provisional and (pictured or self.view.tab not in ("map", "tree")):
            with suppress(Waiting):
                self._find_periods()

    def _find_periods(self) -> None:
        """Goes over to the final results once they can be drawn at once. Until then, an export finds a job lacking."""
        final, view = self.final, self.view
        with suppress(InputError, Fault):  # the view says why
            final.window_set  # noqa: B018
            if view.tab == "map":
                final.coordinates, final.measure(final.result.own_measure), landmarks_of(final)
                colouring_of(final, view.colour, view.clusters)
        self._found.add(pipeline.periods_key(self.series, view.settings))

    def say(self, message: str, warns: bool = False) -> None:
        self.message, self.warns = message, warns

    def adopt(self, settings: Settings) -> None:
        if settings != self.view.settings:
            self.history.append(self.view.settings)
            self.anchor = self.anchor if settings.objects == self.view.settings.objects else None
            self._switch_to(settings)

    def change(self, **changes: Any) -> None:
        self.adopt(self.view.settings.changed(**changes))

    def trail(self, window: int, as_of: str | None) -> None:
        """Moves the trailing window of a map of series. Undo restores the window's length, but not its date."""
        self.change(window=window)
        self._switch_to(self.view.settings.changed(as_of=as_of))

    def go_back(self) -> None:
        if self.history:
            self._switch_to(self.history.pop())
        else:
            self.say("There are no earlier settings to go back to.")

    def show_grid(self, grid: str) -> None:
        self.view.tab, self.view.grid, self.view.panel = "compare", grid, 0

    def flip(self, switch: str) -> None:
        self.view.switches ^= {switch}

    def worked_out[**P, T](self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """As `cached`, but where windows are many it is a job, and raises Waiting."""
        if len(self.window_set) <= AT_ONCE:
            return self.cached(function, *args, **kwargs)
        # The job keeps the arguments, so that the identities in its key cannot be reused.
        return self.jobs.need(key_of((function, args, *kwargs.items())), lambda _: (function(*args, **kwargs), args))[0]

    @property
    def running(self) -> list[Job]:
        return self.jobs.running + ([self.opening.job] if self.opening else [])

    @property
    def needs(self) -> Need:
        """Provisional until the changes of behaviour have arrived, so that no picture waits for them."""
        series, settings = self.series, self.view.settings
        ready = pipeline.periods_key(series, settings) in self._found or not seeks_changes(series, settings.periods)
        return self.jobs.need if ready else Provisional(self.jobs.need)

    @property
    def lazy(self) -> LazyResult:
        return LazyResult(self.series, self.view.settings, self.needs)

    @property
    def final(self) -> LazyResult:
        """As `lazy`, but it waits for the periods."""
        return LazyResult(self.series, self.view.settings, self.jobs.need)

    @property
    def window_set(self) -> PointSet:
        return self.lazy.window_set

    @property
    def study(self) -> Study:
        return Study(self.series, self.view, self.needs, self.cached, self._pinned_data)

    @property
    def clock(self) -> Clock:
        return clock_of(self.series.dates)

    @property
    def grid(self) -> Grid:
        """The span's rows. Unlike `window_set`, they do not wait for a move of the trailing window."""
        settled = self.view.settings.changed(as_of=None) if self.view.settings.as_of else self.view.settings
        return LazyResult(self.series, settled, self.needs).window_set.grid

    @property
    def known_window_set(self) -> PointSet | None:
        """None while it is being made, or if it cannot be; the view then says why."""
        with suppress(Waiting, InputError, Fault):
            return self.window_set
        return None

    @property
    def window(self) -> int:
        return self.view.window_in(self.window_set)

    @property
    def marked(self) -> int | None:
        return self.view.mark_in(self.window_set)

    @property
    def colour(self) -> str:
        return self.view.colour_for(self.window_set)

    @property
    def selected(self) -> np.ndarray | None:
        selection = self.view.selection
        return self.cached(Selection.mask, selection, self.window_set) if selection else None

    @property
    def has_selected(self) -> bool:
        return (selected := self.selected) is not None and bool(selected.any())

    @property
    def likest(self) -> Nearest:
        """The points most like the selection, or else the cursor's nearest, by the true distance."""
        window_set, distances, selected = self.window_set, self.lazy.distances, self.selected
        if selected is not None and selected.any():
            name = likest_windows, self.view.selection
            return self.lazy.need(name, lambda callback: likest_windows(window_set, distances, selected, callback))
        return self.worked_out(_nearest, window_set, distances, self.window)

    @property
    def nearest(self) -> np.ndarray:
        """The indices of `likest`; none until they are known."""
        likest = if_ready(lambda: self.likest)
        return likest.windows if likest else np.empty(0, int)

    @property
    def farthest(self) -> Nearest:
        return self.cached(_farthest, self.lazy.distances, self.window, self.view.settings.kind.farthest)

    def chance(self, settings: Settings) -> Job:
        series = self.series
        return self.jobs.job(tested(settings), lambda callback: chance_test(series, settings, callback), lasting=True)

    @property
    def known_chance(self) -> ChanceResult | None:
        settings = self.view.settings
        return self.chance(settings).value if self.jobs.has_finished(tested(settings)) else None

    def _switch_to(self, settings: Settings) -> None:
        self._as_of_kept = settings.as_of == self.view.settings.as_of
        self.view.settings, self.view.refolded = settings, frozenset()

    def _fit_as_of(self, grid: Grid) -> None:
        """Moves `as_of` forward if a longer window or a later start has left too few rows before it."""
        window, as_of = self.view.settings.window or 2, self.view.settings.as_of
        if self._as_of_kept and as_of and rows_between(grid.dates, None, as_of).stop <= window < len(grid):
            self.view.settings = self.view.settings.changed(as_of=shown(grid.dates[window]))
            self.say(f"The first whole window ends on {self.view.settings.as_of}, so it has moved on to there.")


def _nearest(window_set: PointSet, distances: Distances, index: int) -> Nearest:
    near = nearest_windows(window_set, distances, index)
    return Nearest(near, distances.pairs(np.full(len(near), index), near))


def _farthest(distances: Distances, index: int, count: int) -> Nearest:
    """The `count` points farthest from `index`, leaving out any that are also listed as its nearest."""
    row = distances.row(index)
    far = np.argsort(row, kind="stable")[LISTED + 1 :][::-1][:count]
    return Nearest(far, row[far])


def _carried_over(settings: Settings, old: Dataset, new: Dataset) -> Settings:
    """The settings to keep for new data: all but those tied to dates or length, and the kind of point if it suits."""
    usual = settings.method == settings.usual_method(old)
    if len(new.names) == 1 or Settings.of(old).objects != Settings.of(new).objects:
        settings = settings.changed(objects=Settings.of(new).objects)
    settings = settings.changed(method=settings.usual_method(new) if usual else settings.method, market=None)
    return settings.changed(**dict.fromkeys(("window", "start", "end", "periods", "period_count", "align", "as_of")))
