"""Several pictures side by side, with a table of their measures."""

from collections.abc import Sequence

import numpy as np

from djia_tui.analysis.comparison import RunSummary
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import Colouring, by_time
from djia_tui.render.terminal.canvas import Canvas, Line, width_of
from djia_tui.render.terminal.diagnostics import remark
from djia_tui.render.terminal.inspector import window_line
from djia_tui.render.terminal.panels import arrangement, boxes
from djia_tui.render.terminal.report import map_legend
from djia_tui.render.terminal.scatter import Scatter
from djia_tui.render.terminal.tables import AGREEMENT, COMPARED, Measures, comparison_page
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.words import measure_line
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair, ways
from djia_tui.tui.jobs import Job
from djia_tui.tui.pages.comparisons import COMPARISONS, Comparison, Entry, figures_in, run_in, tasks_of
from djia_tui.tui.pages.map import turn_or_pan
from djia_tui.tui.pages.page import Page
from djia_tui.tui.stepping import after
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
    _plots: Sequence[tuple[int, int, int, RunSummary, Scatter]] = ()

    @property
    def caption(self) -> str:
        return self._grid.help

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
        canvas, entries, self._plots = Canvas(width, height), self._grid.entries(self.session), []
        canvas.line(1, 0, self._grid_line(width - 2, theme))
        if not entries:
            words = "Nothing is pinned. In any view, P pins the current settings; change them and pin again."
            return canvas.paste(remark(words, width, height - 1, theme.muted), 0, 1)
        tasks = tasks_of(self.session, entries)
        self.view.panel = min(self.view.panel, len(entries) - 1)
        self._columns = 1
        if TABLE in self.view.switches:
            return canvas.paste(self._table(entries, tasks, width, height - 1, theme), 0, 1)
        table = self._table(entries, tasks, width, height // 4, theme) if height >= ROOM_FOR_TABLE else Canvas(0, 0)
        canvas.paste(self._panels(entries, tasks, width, height - 1 - table.height, theme), 0, 1)
        return canvas.paste(table, 0, height - table.height)

    def click(self, x: int, y: int) -> None:
        for index, left, top, run, scatter in self._plots:
            at = x - left - 1, y - top - 2
            if 0 <= at[0] < scatter.canvas.width and 0 <= at[1] < scatter.canvas.height:
                self.view.panel = index
                cursor.move_to(
                    self.session, int(self.session.window_set.windows_at(run.window_set.dates[scatter.nearest(*at)]))
                )

    @property
    def _grid(self) -> Comparison:
        return COMPARISONS.get(self.view.grid, COMPARISONS["methods"])

    def _grid_line(self, width: int, theme: Theme) -> Line:
        chosen = theme.accent | REVERSE | BOLD
        line = [(f" {grid.title} ", chosen if grid is self._grid else theme.muted) for grid in COMPARISONS.values()]
        fitting = line if width_of(line) + 2 <= width else [(f" {self._grid.title} ", chosen)]
        return [("G ", theme.accent | BOLD), *fitting]

    def _panels(self, entries: list[Entry], tasks: list[Job | None], width: int, height: int, theme: Theme) -> Canvas:
        view, runs, canvas = self.view, [run_in(task) for task in tasks], Canvas(width, height)
        self._columns, rows = arrangement(len(entries), width, height - 1)
        self._order, each = range(len(entries)), self._columns * rows
        shown = self._order[view.panel // each * each :][:each]
        shared, plots = self._shared_colouring(entries, theme), []
        for index, (x, y, *size) in zip(shown, boxes(self._columns, rows, width, height - 1), strict=False):
            run, inner, aside = runs[index], (size[0] - 2, size[1] - 2), []
            if run:
                scatter = self._scatter(index, run, runs[0], shared, inner, theme)
                body = scatter.marked(self._window_in(run))
                own = METHODS[run.settings.method].measure
                aside = list(measure_line(own, run.quality[own], theme))
                plots.append((index, x, y, run, scatter))
            else:
                body = unfinished(tasks[index], *inner, theme)
            style = theme.accent if index == view.panel else None
            mark = "▸ " * (index == view.panel)
            canvas.paste(body.framed(theme, mark + entries[index].label, foot=aside, style=style), x, y)
        self._plots = plots
        legend = (
            map_legend(view.colour, shared.legend) if shared else map_legend("time", self._by_time(None, theme).legend)
        )
        page = f"  page {view.panel // each + 1}/{-(-len(entries) // each)}" * (len(entries) > each)
        where = window_line(self.session.window_set, self.session.window, theme)
        canvas.line(1, height - 1, [*legend, (page, theme.accent), ("   ", 0), *where])
        return canvas

    def _shared_colouring(self, entries: list[Entry], theme: Theme) -> Colouring | None:
        """The current picture's colours, unless some panel shows other prices or dates; then only time is shared."""
        now = self.view.settings
        alike = all(not e.copy and (e.settings.start, e.settings.end) == (now.start, now.end) for e in entries)
        return self.session.colouring(theme) if alike else None

    def _by_time(self, run: RunSummary | None, theme: Theme) -> Colouring:
        dates = self.session.series.dates if self.view.grid == "pinned" else self.session.window_set.grid.dates
        return by_time(run.window_set if run else self.session.window_set, theme, dates[[0, -1]])

    def _scatter(
        self,
        index: int,
        run: RunSummary,
        first: RunSummary | None,
        shared: Colouring | None,
        size: tuple[int, int],
        theme: Theme,
    ) -> Scatter:
        view, session = self.view, self.session
        camera = Camera(view.camera.yaw, view.camera.pitch)

        def build() -> Scatter:
            colouring = (
                shared.of_windows(session.window_set.windows_at(run.window_set.dates))
                if shared
                else self._by_time(run, theme)
            )
            selected = view.selection.mask(run.window_set) if view.selection else None
            return Scatter(
                run.aligned_to(first) if first else run.coordinates, colouring, *size, theme, camera, selected
            )

        return session.memo(f"panel {index}", (run, first, shared, size, theme, camera, view.selection), build)

    def _window_in(self, run: RunSummary) -> int | None:
        date, dates = self.session.window_set.dates[self.session.window], run.window_set.grid.dates
        return int(run.window_set.windows_at(date)) if dates[0] <= date <= dates[-1] else None

    def _table(self, entries: list[Entry], tasks: list[Job | None], width: int, most: int, theme: Theme) -> Canvas:
        view, first = self.view, run_in(tasks[0])

        def figures(index: int, task: Job | None) -> Measures | str:
            run, found = run_in(task), figures_in(task)
            if run is None or first is None or isinstance(found, str):
                return found
            return found | self.session.memo(
                f"like {index}", (run, first), lambda: {AGREEMENT: run.agreement_with(first)}
            )

        found = [figures(index, task) for index, task in enumerate(tasks)]
        order = sorted(range(len(entries)), key=lambda index: _rank(found[index], view.sort))
        if TABLE in view.switches:
            self._order = order

        def build() -> Canvas:
            rows, marked = [(entries[index].label, found[index]) for index in order], order.index(view.panel)
            names = _present(found, (*COLUMNS, AGREEMENT)) or [AGREEMENT]
            return comparison_page(rows, names, width, most, theme, marked, view.sort)

        return self.session.memo(TABLE, (repr(found), tuple(entries), width, most, theme, view.panel, view.sort), build)

    def _next_grid(self) -> None:
        self.session.show_grid(after(tuple(COMPARISONS), self.view.grid, 1))

    def _choose(self, across: int, down: int) -> None:
        if self.view.panel in self._order:
            place = self._order.index(self.view.panel) + across + down * self._columns
            self.view.panel = self._order[min(max(place, 0), len(self._order) - 1)]

    def _adopt(self) -> None:
        for entry in self._grid.entries(self.session)[self.view.panel :][:1]:
            if entry.copy:
                self.session.say("That is a shuffled copy; its settings are the current ones.")
            else:
                self.session.adopt(entry.settings)
                self.view.tab = "map"

    def _sort(self, direction: int) -> None:
        found = [figures_in(task) for task in tasks_of(self.session, self._grid.entries(self.session))]
        self.view.sort = after([None, *_present(found, COLUMNS), AGREEMENT], self.view.sort, direction)
        if self.last and self.last.height < ROOM_FOR_TABLE:
            self.view.switches |= {TABLE}

    def _unpin(self) -> None:
        view = self.view
        if view.grid == "pinned":
            view.pins = view.pins[: view.panel] + view.pins[view.panel + 1 :]


def _present(found: Sequence[Measures | str], names: Sequence[str]) -> list[str]:
    return [name for name in names if any(name in each for each in found if not isinstance(each, str))]


def _rank(found: Measures | str, name: str | None) -> float:
    """The best first, and those with no such figure last."""
    value = None if isinstance(found, str) or name is None else found.get(name)
    return np.inf if value is None else value if name in MEASURES and MEASURES[name].lower_is_better else -value
