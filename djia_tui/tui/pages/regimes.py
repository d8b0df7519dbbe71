"""Which regime was the market in on the cursor's day, as far as anyone could know then?"""

from functools import partial

import numpy as np

from djia_tui.analysis.regimes.labels import NAMES
from djia_tui.analysis.regimes.moves import UNLABELLED
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes, panel_regimes
from djia_tui.errors import InputError
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.terminal.regimes.screen import RegimesScreen, regimes_screen
from djia_tui.render.theme import Theme
from djia_tui.reports.regimes import cursor_row, known_at_cursor, whole_history
from djia_tui.series.panel import Panel
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.memo import Memo
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session
from djia_tui.tui.timeline import ByRow
from djia_tui.windows.selection import Selection

EPISODES = "regime episodes"
_STRIDE, _PLAY_STEP = 20, 5


class ByDay(ByRow):
    """Steps through every row of the series, whatever the span. The period keys jump between regime episodes."""

    def __init__(self, session: Session, found: Regimes) -> None:
        super().__init__(session, found.series.dates)
        self._found, self._starts = found, found.starts

    @property
    def place(self) -> int:
        return cursor_row(self.session.study, self._found)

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
        "earlier ones, and what came later is faded. The band under a price has the model's probabilities, which are "
        "too sure of themselves. A name is relative to the history until then, so size risk from the forecast. Its "
        "chart sets the volatility of the 20 rows to each day beside the forecast made 20 rows before. Skill is the "
        "share of the variance of log volatility that it has explained, beside an EWMA's. The regimes' figures are of "
        "the moves after each label: ± is two standard errors, `lasts` the median episode, and `then` what most often "
        "followed."
    )
    uses_settings = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._screen: RegimesScreen | None = None
        # Not the session's cache, which would drop the whole history's plot while a day's figures are computed.
        self._drawn = Memo()

    @property
    def caption(self) -> str:
        return "What was known on that day. ← → move a row, and [ ] an episode."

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
        return whole_history(self.session.study)

    @property
    def _known(self) -> Regimes:
        return known_at_cursor(self.session.study)

    @property
    def _several(self) -> PanelRegimes | None:
        data, states = self.session.series, self.view.regime_count
        if not isinstance(data, Panel):
            return None
        return self.session.jobs.need(("regimes", data, states), partial(panel_regimes, data, states))

    def _step_count(self, direction: int) -> None:
        self.view.regime_count = int(np.clip(self.view.regime_count + direction, min(NAMES), max(NAMES)))
