"""The explorer's state: a series, a view of it, and what has been worked out. Nothing here needs Textual."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import numpy as np

from djia_tui.analysis.chance.permutation_test import Chance, chance_test
from djia_tui.analysis.comparison import essential
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.analysis.stretches import nearest_windows
from djia_tui.errors import InputError
from djia_tui.render.colouring import COLOURINGS, Colouring
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import ViewState
from djia_tui.series.panel import Dataset
from djia_tui.settings import Settings
from djia_tui.tui.jobs import Job, Jobs, Waiting, if_ready
from djia_tui.tui.memo import Memo
from djia_tui.windows.window_set import WindowSet

T = TypeVar("T")


class Session:
    series: Dataset

    def __init__(self, view: ViewState) -> None:
        self.view, self.jobs = view, Jobs()
        self.opened = False
        self.history: list[Settings] = []
        self.anchor: str | None = None
        """The date at which a range that is still being selected began."""
        self.message, self.warns = "", False
        self.animation = True
        self.touched = 0.0
        """When the user last did something."""
        self.cached = Memo()
        self._memos: dict[str, tuple[Hashable, Any]] = {}

    def open(self, series: Dataset) -> None:
        """Starts on its picture at once. A second series keeps the settings that do not depend on dates or length."""
        if self.opened:
            settings = self.view.settings.changed(window=None, start=None, end=None, periods=None, period_count=None)
            self.view = ViewState(settings, self.view.tab, colour=self.view.colour, switches=self.view.switches)
        self.series, self.opened, self.anchor = series, True, None
        for kept in (self.jobs, self.history, self._memos, self.cached):
            kept.clear()
        self.keep_working()

    def keep_working(self) -> None:
        """On the main picture, which a look at another view must not cancel."""
        with suppress(Waiting, InputError):
            self.lazy.result  # noqa: B018

    def say(self, message: str, warns: bool = False) -> None:
        self.message, self.warns = message, warns

    def adopt(self, settings: Settings) -> None:
        if settings != self.view.settings:
            self.history.append(self.view.settings)
            self._switch_to(settings)

    def change(self, **changes: Any) -> None:
        self.adopt(self.view.settings.changed(**changes))

    def go_back(self) -> None:
        if self.history:
            self._switch_to(self.history.pop())
        else:
            self.say("There are no earlier settings to go back to.")

    def show_grid(self, grid: str) -> None:
        self.view.tab, self.view.grid, self.view.panel = "compare", grid, 0

    def flip(self, switch: str) -> None:
        self.view.switches ^= {switch}

    def memo(self, name: str, inputs: Hashable, build: Callable[[], T]) -> T:
        """The last thing built under a name, until its inputs or the settings change."""
        if name not in self._memos or self._memos[name][0] != inputs:
            self._memos[name] = (inputs, build())
        return self._memos[name][1]

    @property
    def lazy(self) -> LazyResult:
        return LazyResult(self.series, self.view.settings, self.jobs.need)

    @property
    def window_set(self) -> WindowSet:
        return self.lazy.window_set

    @property
    def known_window_set(self) -> WindowSet | None:
        """None while it is being made, or if it cannot be; the view then says why."""
        with suppress(Waiting, InputError):
            return self.window_set
        return None

    @property
    def window(self) -> int:
        return self.view.window_in(self.window_set)

    @property
    def selected(self) -> np.ndarray | None:
        selection = self.view.selection
        return self.memo("selected", selection, lambda: selection.mask(self.window_set)) if selection else None

    @property
    def nearest(self) -> np.ndarray:
        """The cursor's nearest windows by the true distance; none until the distances are known."""
        distances, window = if_ready(lambda: self.lazy.distances), self.window
        if distances is None:
            return np.empty(0, int)
        return self.memo("nearest", window, lambda: nearest_windows(self.window_set, distances, window))

    def colouring(self, theme: Theme) -> Colouring:
        view = self.view
        build = partial(COLOURINGS[view.colour].build, self.lazy, view.clusters, theme)
        return self.memo("colouring", (view.colour, view.clusters, theme), build)

    def chance(self, settings: Settings) -> Job:
        series = self.series
        return self.jobs.task(
            chance_key(settings), lambda callback: chance_test(series, settings, callback), lasting=True
        )

    @property
    def known_chance(self) -> Chance | None:
        settings = self.view.settings
        return self.chance(settings).value if self.jobs.has_finished(chance_key(settings)) else None

    def _switch_to(self, settings: Settings) -> None:
        self.view.settings, self.view.refolded = settings, frozenset()
        self._memos.clear()


def chance_key(settings: Settings) -> Hashable:
    """Equal for settings that differ only in how the distances are drawn."""
    return "chance", essential(settings.changed(method="average", periods=None, period_count=None)), settings.seed
