"""The whole screen as one canvas: which view is up, and where it and the panels go."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from djia_tui.errors import InputError, Problem
from djia_tui.render.terminal.diagnostics import remark
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import Theme
from djia_tui.render.view_state import ViewState
from djia_tui.series.panel import Dataset
from djia_tui.tui import chrome
from djia_tui.tui.input.binding import KeyGroup
from djia_tui.tui.inspector import Inspector
from djia_tui.tui.jobs import PATIENCE, Job, Waiting, if_ready, problem_of
from djia_tui.tui.pages import PAGES
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session
from djia_tui.tui.waiting import explain, show_progress, show_reading

FORM_WIDTH, INSPECTOR_WIDTH = 30, 31
TOP, BOTTOM = 2, 2
ROOM_FOR_INSPECTOR, ROOM_FOR_BOTH = 110, 136
LEAST_WIDTH, LEAST_HEIGHT = 20, 6
SLOW_SECONDS, HOLD_SECONDS = 1.5, 0.25
STEP_PATIENCE = 0.08
"""Seconds that a drawing waits for its jobs after a trailing window moves. That is quicker than drawing after each."""


class Deferred(NamedTuple):
    """An action that waits for a result. `words` describe it in the status line."""

    words: str
    run: Callable[[], None]
    lasting: bool
    """If False, the next key cancels it."""


class HeldFrame(NamedTuple):
    subject: object
    as_of: str | None
    screen: Canvas


class Display:
    def __init__(self, session: Session, theme: Theme) -> None:
        self.session, self.theme = session, theme
        self.pages: dict[str, Page] = {}
        """The views that have been shown so far, by name."""
        self.width = self.height = 0
        self.editing = self.playing = False
        self.picture: Canvas | None = None
        """The view as last drawn, if that was finished and current."""
        self.problem: Problem | None = None
        self.cramped = False
        """Whether the screen was too small to draw the view. The view's own keys are then off."""
        self.slow = False
        """Whether the view has kept its user waiting for a while."""
        self.activity = ""
        """What is going on in the background, apart from the jobs."""
        self.deferred: list[Deferred] = []
        self._lacking: list[Job] = []
        self._frame: HeldFrame | None = None
        self._moved = 0.0
        self._form: bool | None = None
        self._inspector: bool | None = None

    @property
    def tab(self) -> str:
        return self.session.view.tab if self.session.view.tab in PAGES else "map"

    @property
    def page(self) -> Page:
        if self.tab not in self.pages:
            self.pages[self.tab] = PAGES[self.tab](self.session)
        return self.pages[self.tab]

    @property
    def page_keys(self) -> list[KeyGroup]:
        return [] if self.cramped or not self.session.opened or self.page.inapplicable else self.page.key_groups()

    @property
    def has_form(self) -> bool:
        by_default = self.width >= ROOM_FOR_BOTH and self.page.uses_settings
        return self.editing or (by_default if self._form is None else self._form)

    @property
    def has_inspector(self) -> bool:
        return self.width >= ROOM_FOR_INSPECTOR if self._inspector is None else self._inspector

    @property
    def left(self) -> int:
        return FORM_WIDTH if self.has_form else 0

    def show(self, tab: str) -> None:
        self.session.view.tab = tab

    def toggle_panels(self) -> None:
        """On a wide screen, shows or hides both panels. On a narrow one, cycles: form, inspector, neither."""
        neither = not (self.has_form or self.has_inspector)
        if self.width >= ROOM_FOR_INSPECTOR:
            self._form = self._inspector = neither
        else:
            self._form, self._inspector = neither, self.has_form

    def toggle_inspector(self) -> None:
        self._inspector = not self.has_inspector

    def toggle_theme(self) -> None:
        self.theme = replace(self.theme, dark=not self.theme.dark)

    def toggle_play(self) -> None:
        if not self.playing and (timeline := self.page.timeline()).at_end:
            timeline.move_to(0)
        self.playing = not self.playing

    def play_on(self) -> None:
        """Plays one step. A trailing window moves only once its picture is finished, as moving cancels the work."""
        if self.problem:
            self.playing = False
        elif (self.picture or not self.page.mode.whole_frames) and (timeline := if_ready(self.page.timeline)):
            timeline.play_on()
            self.playing = not timeline.at_end

    def defer(self, words: str, run: Callable[[], None], lasting: bool = False) -> None:
        """Calls `run` after each drawing of the view, until it no longer raises Waiting."""
        self.deferred.append(Deferred(words, run, lasting))

    def note_key(self) -> None:
        self.session.say("")
        self.session.touched = time.monotonic()
        self.deferred = [each for each in self.deferred if each.lasting]

    def attempt(self, run: Callable[[], object]) -> object:
        """Runs an action. What goes wrong is said in the status line."""
        try:
            return run()
        except Exception as error:
            self.session.say(str(problem_of(error)), warns=True)
            return None

    def finished_picture(self) -> Canvas:
        """The view's picture, for a deferred action. Raises Waiting while any part of it is being computed."""
        if self._lacking:
            raise Waiting(self._lacking[0])
        if self.picture is None:
            raise InputError(f"There is no picture. {self.problem or ''}")
        return self.picture

    def open(self, data: Dataset, view: ViewState | None = None) -> None:
        self.session.open(data, view)
        self.playing, self._frame = False, None
        for page in self.pages.values():
            page.last = None

    def click(self, x: int, y: int) -> None:
        if y == TOP - 1:
            for name, tab in zip(PAGES, chrome.tabs_of(self.tab, self.width), strict=True):
                if tab.left <= x < tab.right:
                    self.show(name)
        elif self._holds(x, y):
            self.page.click(x - self.left, y - TOP)

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        if self._holds(*start):
            self.page.drag((start[0] - self.left, start[1] - TOP), (end[0] - self.left, end[1] - TOP))

    def draw(self, hints: list[KeyGroup], patient: bool) -> Canvas:
        session, theme, screen = self.session, self.theme, Canvas(self.width, self.height)
        self.picture = self.problem = None
        if session.opened:
            session.cached.next_drawing()
            patience = PATIENCE if patient else 0
            with session.jobs.drawing(STEP_PATIENCE if self._stepped else patience):
                try:
                    self._draw_all(screen, theme, hints)
                except Exception as error:
                    explain(screen, problem_of(error), theme)
                screen = self._steadied(screen)
        else:
            screen.paste(chrome.footer(hints, self.width, theme), 0, self.height - 1)
        if session.opening:
            show_reading(screen, session.opening.origin, session.opening.job, theme)
        return screen

    @property
    def _stepped(self) -> bool:
        """Whether the trailing window has just moved."""
        return bool(self._frame and self._frame.as_of != self.session.view.settings.as_of and not self._moved)

    def _steadied(self, screen: Canvas) -> Canvas:
        """While a trailing window's next picture is computed, keeps the last screen for up to HOLD_SECONDS."""
        settings, now = self.session.view.settings, time.monotonic()
        if not self.page.mode.whole_frames:
            self._frame = None
            return screen
        subject = settings.changed(as_of=None), self.page, self.width, self.height, self.theme
        if (
            self.session.jobs.lacking
            and (frame := self._frame)
            and frame.subject == subject
            and frame.as_of != settings.as_of
        ):
            self._moved = self._moved or now
            if now - self._moved < HOLD_SECONDS:
                self.picture = None
                return frame.screen.copy()
        self._frame, self._moved = HeldFrame(subject, settings.as_of, screen.copy()), 0.0
        return screen

    def _run_deferred(self) -> None:
        self._lacking, waiting, self.deferred = list(self.session.jobs.lacking), self.deferred, []
        for each in waiting:
            try:
                each.run()
                self.session.jobs.finished()  # it may have changed what has just been drawn
            except Waiting:
                self.deferred.append(each)
            except Exception as error:
                self.session.say(str(problem_of(error)), warns=True)

    def _holds(self, x: int, y: int) -> bool:
        picture = self.picture
        return picture is not None and 0 <= x - self.left < picture.width and 0 <= y - TOP < picture.height

    def _draw_all(self, screen: Canvas, theme: Theme, hints: list[KeyGroup]) -> None:
        session, page = self.session, self.page
        inspected = (
            page.inspected
            and not page.inapplicable
            and self.has_inspector
            and self.width - self.left > INSPECTOR_WIDTH + LEAST_WIDTH
        )
        width = self.width - self.left - (INSPECTOR_WIDTH if inspected else 0)
        height = self.height - TOP - BOTTOM
        session.keep_working()
        screen.paste(chrome.header(session, self.tab, page.uses_settings, self.width, theme))
        screen.paste(chrome.footer(hints, self.width, theme), 0, self.height - 1)
        if self.has_form:  # the form covers this, once its widgets are made
            screen.paste(Canvas(FORM_WIDTH - 2, height - 2).framed(theme, "Settings"), 0, TOP)
        self.cramped = width < LEAST_WIDTH or height < LEAST_HEIGHT
        if self.cramped:
            screen.line(self.left, TOP, [("Too small to draw.", theme.warning)])
            return
        screen.paste(self._view(page, width, height, theme), self.left, TOP)
        self._run_deferred()
        if inspected:
            screen.paste(Inspector(session, page, INSPECTOR_WIDTH, theme).draw(height), self.left + width, TOP)
        activity = [each.carry_on() for each in self.pages.values()]
        activity += [each.words for each in self.deferred] + [chore.words for chore in session.jobs.chores.values()]
        status = chrome.status(
            session, page, inspected, ", ".join(filter(None, activity)) or self.activity, self.width, theme
        )
        screen.paste(status, 0, self.height - BOTTOM)

    def _view(self, page: Page, width: int, height: int, theme: Theme) -> Canvas:
        if page.inapplicable:
            return remark(page.inapplicable, width - 2, height - 2, theme.muted).framed(theme, page.title)
        try:
            self.picture = page.last = page.draw(width, height, theme)
            return self.picture
        except Waiting as waiting:
            canvas = page.meanwhile(waiting.job, width, height, theme)
            self.slow = time.monotonic() - waiting.job.began > SLOW_SECONDS
            show_progress(canvas, waiting.job, page.heading, theme)
        except Exception as error:
            self.problem, canvas = problem_of(error), page.faded(width, height, theme)
            way_out = "u goes back" if self.session.history else "m tries another method"
            explain(canvas, self.problem, theme, "" if self.editing else way_out)
        return canvas
