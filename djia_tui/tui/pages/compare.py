"""Several pictures side by side, with a table of their measures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from djia_tui.analysis.comparison import RunSummary
from djia_tui.measures import MEASURES
from djia_tui.render.camera import Camera
from djia_tui.render.terminal.diagnostics import remark
from djia_tui.render.terminal.inspector import window_line
from djia_tui.render.terminal.map.panels import arrangement, boxes, common_grain, facet_scatter
from djia_tui.render.terminal.map.scatter import Scatter
from djia_tui.render.terminal.parts.canvas import Canvas, Line, width_of
from djia_tui.render.terminal.parts.legend import legend, measure_line
from djia_tui.render.terminal.parts.tables import AGREEMENT, COMPARED, Measures, comparison_page
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.words import distinct
from djia_tui.reports.compare import CompareReport
from djia_tui.reports.comparisons import COMPARISONS, PINNED, Comparison, Entry
from djia_tui.tui import cursor
from djia_tui.tui.cursor import after
from djia_tui.tui.input.binding import KeyGroup, key, pair, ways
from djia_tui.tui.jobs import Job
from djia_tui.tui.pages.map import turn_or_pan
from djia_tui.tui.pages.page import Page
from djia_tui.tui.pages.runs import figures_in, jobs_of, run_in
from djia_tui.tui.session import Session
from djia_tui.tui.waiting import unfinished

# Raw stress is in the units of each panel's own distance, so it cannot be compared.
COLUMNS = ["normalised_stress" if name == "stress" else name for name in COMPARED]
TABLE = "table"
ROOM_FOR_TABLE = 30


class ComparePage(Page):
    title = "Compare"
    reading = (
        "Each panel is one set of settings. Panels are turned and mirrored to match the first, and share the cursor, "
        "the selection and the colours. In the table, 'like first' is the share of each window's 5 neighbours that are "
        "its neighbours in the first panel too: near 1, the change made no difference. ★ marks the best of a column. "
        "Stresses and trustworthiness judge a panel against its own distances, so they cannot rank distances."
    )
    _columns = 1
    _order: Sequence[int] = ()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._plots: dict[int, tuple[int, int, Scatter]] = {}
        """Each drawn panel's left, top and map."""

    @property
    def caption(self) -> str:
        alone = len(self._order) == 1 and self.view.grid != PINNED
        return "That setting has no effect here, so there is nothing to compare." if alone else self._grid.help

    def key_groups(self) -> list[KeyGroup]:
        return [
            key("G", "Next grid", self._next_grid, "grid"),
            ways("h j/down k/up l", "Choose a panel", self._choose, "panel"),
            key("enter", "Make the panel's settings the current ones", self._adopt, "use"),
            key("t", "Switch between the panels and the whole table", lambda: self.session.flip(TABLE), "table"),
            pair("> <", "Next/previous column to sort by", self._sort, "sort"),
            ways("H J K L", "Turn 3-D panels", lambda across, down: turn_or_pan(self.view, True, across, down)),
            key(["delete", "backspace"], "Unpin the panel", self._unpin),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        canvas, entries, self._plots = Canvas(width, height), self._grid.entries(self.session.study), {}
        canvas.line(1, 0, self._grid_line(width - 2, theme))
        if not entries:
            words = "Nothing is pinned. In any view, P pins the current settings; change them and pin again."
            return canvas.paste(remark(words, width, height - 1, theme.muted), 0, 1)
        jobs = jobs_of(self.session, entries)
        self.view.panel = min(self.view.panel, len(entries) - 1)
        self._columns = 1
        if TABLE in self.view.switches:
            return canvas.paste(self._table(entries, jobs, width, height - 1, theme), 0, 1)
        table = self._table(entries, jobs, width, height // 4, theme) if height >= ROOM_FOR_TABLE else Canvas(0, 0)
        canvas.paste(self._panels(entries, jobs, width, height - 1 - table.height, theme), 0, 1)
        return canvas.paste(table, 0, height - table.height)

    def click(self, x: int, y: int) -> None:
        for index, (left, top, scatter) in self._plots.items():
            at = x - left - 1, y - top - 2
            if 0 <= at[0] < scatter.canvas.width and 0 <= at[1] < scatter.canvas.height:
                self.view.panel = index
                point = scatter.scene.window_set.counterpart(scatter.nearest(*at), self.session.window_set)
                if point is not None:
                    cursor.move_to(self.session, point)

    @property
    def _grid(self) -> Comparison:
        return CompareReport(self.session.study).comparison

    def _grid_line(self, width: int, theme: Theme) -> Line:
        chosen = theme.accent | REVERSE | BOLD
        line = [(f" {grid.title} ", chosen if grid is self._grid else theme.muted) for grid in COMPARISONS.values()]
        fitting = line if width_of(line) + 2 <= width else [(f" {self._grid.title} ", chosen)]
        return [("G ", theme.accent | BOLD), *fitting]

    def _panels(self, entries: list[Entry], jobs: list[Job | None], width: int, height: int, theme: Theme) -> Canvas:
        session, view, canvas = self.session, self.view, Canvas(width, height)
        runs = {index: run for index, job in enumerate(jobs) if (run := run_in(job))}
        facets = CompareReport(session.study).facets(entries, runs)
        self._columns, rows = arrangement(len(entries), width, height - 1)
        self._order, each = range(len(entries)), self._columns * rows
        places, camera = boxes(self._columns, rows, width, height - 1), Camera(view.camera.yaw, view.camera.pitch)
        first = next(iter(facets.values()), None)
        for index, (x, y, *size) in zip(self._order[view.panel // each * each :], places, strict=False):
            inner, foot = (size[0] - 2, size[1] - 2), list[tuple[str, int]]()
            if first and (facet := facets.get(index)):
                grain = common_grain(list(facets.values()), places[0][2] - 2, places[0][3] - 2)
                scatter = session.cached(facet_scatter, facet, first, inner, grain, camera, theme)
                here, marked = (
                    None if point is None else session.window_set.counterpart(point, facet.run.window_set)
                    for point in (session.window, session.marked)
                )
                body, foot = scatter.marked(here, mark=marked), list(measure_line(*facet.measure, theme))
                self._plots[index] = x, y, scatter
            else:
                body = unfinished(jobs[index], *inner, theme)
            chosen = index == view.panel
            title = ("▸ " if chosen else "") + distinct([entry.label for entry in entries], size[0] - 8)[index]
            canvas.paste(body.framed(theme, title, foot=foot, style=theme.accent if chosen else None), x, y)
        key = legend(first.scene.colouring, theme, width // 2) if first else []
        page = f"  page {view.panel // each + 1}/{-(-len(entries) // each)}" if len(entries) > each else ""
        where = window_line(session.window_set, session.window, theme)
        canvas.line(1, height - 1, [*key, (page, theme.accent), ("   ", 0), *where])
        return canvas

    def _measures(self, jobs: list[Job | None]) -> list[Measures | str]:
        first = run_in(jobs[0]) if jobs else None
        return [
            run.quality | {AGREEMENT: self.session.cached(RunSummary.agreement_with, run, first)}
            if first and (run := run_in(job))
            else figures_in(job)
            for job in jobs
        ]

    def _table(self, entries: list[Entry], jobs: list[Job | None], width: int, most: int, theme: Theme) -> Canvas:
        view, found = self.view, self._measures(jobs)
        order = sorted(range(len(entries)), key=lambda index: _rank(found[index], view.sort))
        if TABLE in view.switches:
            self._order = order
        rows = [(entries[i].label, each if isinstance(each := found[i], str) else tuple(each.items())) for i in order]
        return self.session.cached(_table_page, rows, width, most, theme, order.index(view.panel), view.sort)

    def _next_grid(self) -> None:
        self.session.show_grid(after(tuple(COMPARISONS), self.view.grid, 1))

    def _choose(self, across: int, down: int) -> None:
        if self.view.panel in self._order:
            place = self._order.index(self.view.panel) + across + down * self._columns
            self.view.panel = self._order[min(max(place, 0), len(self._order) - 1)]

    def _adopt(self) -> None:
        for entry in self._grid.entries(self.session.study)[self.view.panel :][:1]:
            if entry.source:
                self.session.say(f"That pin is of {entry.source.name}. Press F to open it.")
            elif entry.copy:
                self.session.say("That is a shuffled copy; its settings are the current ones.")
            else:
                self.session.adopt(entry.settings)
                self.view.tab = "map"

    def _sort(self, direction: int) -> None:
        found = [figures_in(job) for job in jobs_of(self.session, self._grid.entries(self.session.study))]
        self.view.sort = after([None, *_present(found, COLUMNS), AGREEMENT], self.view.sort, direction)
        if self.last and self.last.height < ROOM_FOR_TABLE:
            self.view.switches |= {TABLE}

    def _unpin(self) -> None:
        view = self.view
        if view.grid == PINNED:
            view.pinned = view.pinned[: view.panel] + view.pinned[view.panel + 1 :]


def _table_page(
    rows: list[tuple[str, Any]], width: int, most: int, theme: Theme, marked: int, sort: str | None
) -> Canvas:
    """Each row's measures come as a tuple of items, not a dict, so that the cache can compare them."""
    rows = [(label, found if isinstance(found, str) else dict(found)) for label, found in rows]
    names = _present([found for _, found in rows], (*COLUMNS, AGREEMENT)) or [AGREEMENT]
    return comparison_page(rows, names, width, most, theme, marked, sort)


def _present(found: Sequence[Measures | str], names: Sequence[str]) -> list[str]:
    return [name for name in names if any(name in each for each in found if not isinstance(each, str))]


def _rank(found: Measures | str, name: str | None) -> float:
    """A sort key that puts the best value of measure `name` first, and rows without it last."""
    value = None if isinstance(found, str) or name is None else found.get(name)
    return np.inf if value is None else value if name in MEASURES and MEASURES[name].lower_is_better else -value
