"""The whole screen as one canvas: which view is up, and where it and the panels go."""

import time
from dataclasses import replace

from djia_tui.errors import Problem
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.diagnostics import remark
from djia_tui.render.theme import Theme
from djia_tui.series.panel import Dataset
from djia_tui.tui import chrome
from djia_tui.tui.input.binding import KeyGroup
from djia_tui.tui.inspector import inspector
from djia_tui.tui.jobs import Waiting, if_ready, problem_of
from djia_tui.tui.pages import PAGES
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session
from djia_tui.tui.waiting import explain, show_progress

FORM_WIDTH, INSPECTOR_WIDTH = 30, 31
TOP, BOTTOM = 2, 2
ROOM_FOR_INSPECTOR, ROOM_FOR_BOTH = 110, 136
LEAST_WIDTH, LEAST_HEIGHT = 20, 6
SLOW_SECONDS = 1.5


class Display:
    def __init__(self, session: Session, theme: Theme) -> None:
        self.session, self.theme = session, theme
        self.pages = {name: page(session) for name, page in PAGES.items()}
        self.width = self.height = 0
        self.editing = self.playing = False
        self.picture: Canvas | None = None
        """The view as last drawn, if that was finished and current."""
        self.problem: Problem | None = None
        self.cramped = False
        """Whether there was no room to draw the view, which its own keys rely on."""
        self.slow = False
        """Whether the view has kept its user waiting for a while."""
        self.activity = ""
        """What is going on in the background, apart from the jobs."""
        self._form: bool | None = None
        self._inspector: bool | None = None

    @property
    def page(self) -> Page:
        return self.pages.get(self.session.view.tab, self.pages["map"])

    @property
    def on_map(self) -> bool:
        return self.page is self.pages["map"]

    @property
    def page_keys(self) -> list[KeyGroup]:
        return [] if self.cramped or not self.session.opened or self.page.inapplicable else self.page.key_groups()

    @property
    def has_form(self) -> bool:
        return self.editing or (self.width >= ROOM_FOR_BOTH if self._form is None else self._form)

    @property
    def has_inspector(self) -> bool:
        return self.width >= ROOM_FOR_INSPECTOR if self._inspector is None else self._inspector

    @property
    def left(self) -> int:
        return FORM_WIDTH * self.has_form

    def show(self, tab: str) -> None:
        self.session.view.tab = tab

    def toggle_panels(self) -> None:
        """Both together where both fit; else each in turn."""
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
        self.playing = not self.playing
        if self.playing and (timeline := self.page.timeline()).at_end:
            timeline.move_to(0)

    def play_on(self) -> None:
        timeline = if_ready(self.page.timeline)
        if timeline and not (self.session.trailing and self.picture is None):
            timeline.play_on()
        self.playing = bool(timeline and not timeline.at_end)

    def open(self, data: Dataset) -> None:
        self.session.open(data)
        for page in self.pages.values():
            page.last = None

    def click(self, x: int, y: int) -> None:
        if y == TOP - 1:
            for name, (left, right) in zip(
                self.pages, chrome.tab_places(self.pages, self.page, self.width), strict=True
            ):
                if left <= x < right:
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
            with session.jobs.drawing(patient):
                try:
                    self._draw_all(screen, theme, hints)
                except Exception as error:
                    explain(screen, problem_of(error), theme)
        return screen

    def _holds(self, x: int, y: int) -> bool:
        picture = self.picture
        return picture is not None and 0 <= x - self.left < picture.width and 0 <= y - TOP < picture.height

    def _draw_all(self, screen: Canvas, theme: Theme, hints: list[KeyGroup]) -> None:
        session, page = self.session, self.page
        inspected = page.inspected and self.has_inspector and self.width - self.left > INSPECTOR_WIDTH + LEAST_WIDTH
        width, height = self.width - self.left - INSPECTOR_WIDTH * inspected, self.height - TOP - BOTTOM
        screen.paste(chrome.header(session, self.pages, page, self.width, theme))
        session.keep_working()
        screen.paste(chrome.footer(hints, self.width, theme), 0, self.height - 1)
        if self.has_form:  # the form covers this, once its widgets are made
            screen.paste(Canvas(FORM_WIDTH - 2, height - 2).framed(theme, "Settings"), 0, TOP)
        self.cramped = width < LEAST_WIDTH or height < LEAST_HEIGHT
        if self.cramped:
            screen.line(self.left, TOP, [("Too small to draw.", theme.warning)])
            return
        screen.paste(self._view(page, width, height, theme), self.left, TOP)
        if inspected:
            screen.paste(inspector(session, page.advice, INSPECTOR_WIDTH, height, theme), self.left + width, TOP)
        activity = [each.carry_on() for each in self.pages.values()] + [c.words for c in session.jobs.chores.values()]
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
