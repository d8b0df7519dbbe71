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
from djia_tui.tui.folded_form import FoldedForm, folded_form
from djia_tui.tui.input.binding import KeyGroup
from djia_tui.tui.inspector import Inspector
from djia_tui.tui.jobs import PATIENCE, Job, Waiting, if_ready, problem_of
from djia_tui.tui.pages import PAGES
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session
from djia_tui.tui.waiting import explain, show_progress, show_reading, top_border
from djia_tui.tui.widgets.fields import fields_of

SIDE_WIDTH = 31
TOP, BOTTOM = 2, 2
WIDTH_FOR_SIDE, HEIGHT_FOR_BOTH = 110, 30
ROWS_FOR_QUALITY = 24
"""With fewer left in the side column, the measure stays on the picture's border."""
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
        self._folded: list[str] = []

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
        """By default the form only shares the inspector's column, as a column of its own would be mostly empty."""
        by_default = self.width >= WIDTH_FOR_SIDE and self.height >= HEIGHT_FOR_BOTH and self._inspectable
        return self.editing or (by_default if self._form is None else self._form)

    @property
    def has_inspector(self) -> bool:
        return self._inspectable and (self.width >= WIDTH_FOR_SIDE if self._inspector is None else self._inspector)

    @property
    def _inspectable(self) -> bool:
        return self.page.inspected and not self.page.inapplicable

    @property
    def _view_width(self) -> int:
        return self.width - (SIDE_WIDTH if self.has_form or self.has_inspector else 0)

    def show(self, tab: str) -> None:
        self.session.view.tab = tab

    def toggle_panels(self) -> None:
        """On a wide screen, shows or hides the side column. On a narrow one, cycles: form, inspector, neither."""
        neither = not (self.has_form or self.has_inspector)
        if self.width < WIDTH_FOR_SIDE:
            self._form, self._inspector = neither, self.has_form
        elif not self._inspectable:
            self._form = neither or None
        else:
            self._form = self._inspector = None if neither else False

    def toggle_inspector(self) -> None:
        if self._inspectable:
            self._inspector = not self.has_inspector
        else:
            self.session.say("This view has no inspector.")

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
            self.page.click(x, y - TOP)

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        if self._holds(*start):
            self.page.drag((start[0], start[1] - TOP), (end[0], end[1] - TOP))

    def field_at(self, x: int, y: int) -> str | None:
        """The name of the folded form's field in a cell."""
        row = y - TOP - 1
        return self._folded[row] if x >= self.width - SIDE_WIDTH and 0 <= row < len(self._folded) else None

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
        return picture is not None and 0 <= x < picture.width and 0 <= y - TOP < picture.height

    def _draw_all(self, screen: Canvas, theme: Theme, hints: list[KeyGroup]) -> None:
        session, page, inspected = self.session, self.page, self.has_inspector
        width, height = self._view_width, self.height - TOP - BOTTOM
        session.keep_working()
        screen.paste(chrome.header(session, self.tab, page.uses_settings, self.width, theme))
        screen.paste(chrome.footer(hints, self.width, theme), 0, self.height - 1)
        self._folded, self.cramped = [], width < LEAST_WIDTH or height < LEAST_HEIGHT
        if self.cramped:
            screen.line(0, TOP, [("Too small to draw.", theme.warning)])
            return
        screen.paste(self._view(page, width, height, theme), 0, TOP)
        self._run_deferred()
        # Once entered, the form's widgets fill the side column.
        unread = not (self.editing or self._draw_side(screen, width, height, theme))
        activity = [each.carry_on() for each in self.pages.values()]
        activity += [each.words for each in self.deferred] + [chore.words for chore in session.jobs.chores.values()]
        doing = ", ".join(filter(None, activity)) or self.activity
        # The map says inside its frame how to read it.
        caption = "" if page.inapplicable or self.tab == "map" else page.caption
        status = chrome.status(session, page, caption, inspected, unread, doing, self.width, theme)
        screen.paste(status, 0, self.height - BOTTOM)

    def _draw_side(self, screen: Canvas, x: int, height: int, theme: Theme) -> bool:
        """Stacks the folded form, the picture's quality and the inspector. Returns whether the notes were shown."""
        session, side, y = self.session, Canvas(SIDE_WIDTH, height), 0
        if self.has_form:
            subject = session.view.settings, session.known_window_set, self.page
            form = session.cached(self._folded_form, subject, theme)
            side.paste(form.canvas)
            self._folded, y = form.fields[: height - 1], form.canvas.height
        inspector = Inspector(session, self.page, self.tab == "map", SIDE_WIDTH, theme)
        if self.has_inspector:
            if height - y >= ROWS_FOR_QUALITY and (quality := inspector.quality()):
                side.paste(quality, 0, y)
                y += quality.height
                if self.picture:  # its border has the same measure
                    screen.paste(top_border(x, self.page.heading_beside_settings, [], theme), 0, TOP)
            side.paste(inspector.draw(height - y), 0, y)
        screen.paste(side, x, TOP)
        return inspector.has_shown_notes

    def _folded_form(self, _subject: object, theme: Theme) -> FoldedForm:
        return folded_form(list(fields_of(self)), self.session.view.settings, SIDE_WIDTH, theme)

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
