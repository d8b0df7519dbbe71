"""Which regime was the market in on the cursor's day, as far as anyone could know then?"""

from functools import partial

import numpy as np

from djia_tui.analysis.regimes.labels import NAMES, UNLABELLED
from djia_tui.analysis.regimes.result import Regimes, regimes_of
from djia_tui.analysis.regimes.several import PanelRegimes, panel_regimes
from djia_tui.errors import InputError
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.regimes import regimes_figure
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.regimes_view import RegimesScreen, regimes_screen
from djia_tui.render.theme import Theme
from djia_tui.series.panel import Panel
from djia_tui.storage.regime_files import regime_caption, regime_tables
from djia_tui.tui import cursor
from djia_tui.tui.as_of import day_at_cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.memo import Memo
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session
from djia_tui.tui.timeline import ByRow
from djia_tui.windows.selection import Selection

EPISODES = "regime episodes"
_STRIDE, _PLAY_STEP = 20, 5
_AT_ONCE = 40_000  # rows whose tables take less time than a key


class ByDay(ByRow):
    """A series' rows, whatever the span, with its episodes for periods."""

    def __init__(self, session: Session, found: Regimes) -> None:
        super().__init__(session, found.series.dates)
        self._starts = found.starts

    @property
    def place(self) -> int:
        return self._stop_by(day_at_cursor(self.session) or self.session.view.settings.end)

    def stride(self, direction: int) -> None:
        self.step(direction * _STRIDE)

    def play_on(self) -> None:
        self.step(_PLAY_STEP)

    def step_period(self, direction: int) -> None:
        beyond = self._starts[direction * (self._starts - self.place) > 0]
        if len(beyond):
            self.move_to(int(beyond[0 if direction > 0 else -1]))


class RegimesPage(Page):
    title = "Regimes"
    reading = (
        "The volatility regime on the cursor's day, which here moves a row at a time over the whole series, whatever "
        "the span; [ and ] go to the days on which the label changed. Every word and figure comes from that day and "
        "earlier ones, and what came later is faded. The band under a chart has the regimes' probabilities. A name is "
        "relative to the history until then, so read it with its volatility. The regimes' figures are of the moves "
        "that came after each label; `lasts` is the median episode, and `then` what most often followed."
    )
    uses_settings = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._screen: RegimesScreen | None = None
        self._drawn = Memo()  # the session's would forget the whole history's plot while a day's figures are awaited

    @property
    def caption(self) -> str:
        return "What was known on that day. ← → move a row, [ ] an episode, g to a date."

    def timeline(self) -> ByDay:
        return ByDay(self.session, self._whole)

    def key_groups(self) -> list[KeyGroup]:
        return [
            key("t", "Switch to and from the list of episodes", partial(self.session.flip, EPISODES), "episodes"),
            pair("+/= -", "More/fewer regimes", self._step_count, "regimes"),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        whole, row = self._whole, self.timeline().place
        known = None if whole.labels[row] == UNLABELLED else self._known
        self._drawn.next_drawing()
        several, listing = if_ready(lambda: self._several), EPISODES in self.view.switches
        self._screen = regimes_screen(whole, known, row, several, listing, width, height, theme, self._drawn)
        return self._screen.canvas

    def figure(self) -> FigureSpec:
        return regimes_figure(self._known)

    def figure_caption(self, figure: FigureSpec) -> str:
        return regime_caption(self._known, figure)

    def tables(self) -> dict[str, str]:
        return regime_tables(self._known)

    def click(self, x: int, y: int) -> None:
        if self._screen and (time := self._screen.time_at(x, y)) is not None:
            cursor.put_on(self.session, time)

    def select_here(self) -> None:
        now, day = self._known.current, self._known.date
        selection = Selection(f"{now.regime} from {now.since}", ((now.since, day),), (now.since, day))
        if not selection.mask(self.session.window_set).any():
            raise InputError("This episode lies outside the span, so it has no windows to select.")
        cursor.select(self.session, selection)

    @property
    def _whole(self) -> Regimes:
        data, states, name = self.session.series, self.view.regime_count, self.view.cursor_series
        series = data.members[data.names.index(name) if name in data.names else 0] if isinstance(data, Panel) else data
        return self.session.jobs.need(("regimes", series, states), partial(regimes_of, series, states))

    @property
    def _known(self) -> Regimes:
        whole, row = self._whole, self.timeline().place
        if row < _AT_ONCE:
            return self.session.cached(Regimes.until, whole, row)
        return self.session.jobs.need(
            ("regimes until", whole, row), lambda callback: whole.until(row).summed_up(callback)
        )

    @property
    def _several(self) -> PanelRegimes | None:
        data, states = self.session.series, self.view.regime_count
        if not isinstance(data, Panel):
            return None
        return self.session.jobs.need(("regimes", data, states), partial(panel_regimes, data, states))

    def _step_count(self, direction: int) -> None:
        self.view.regime_count = int(np.clip(self.view.regime_count + direction, min(NAMES), max(NAMES)))
