"""The dendrogram, and the episodes of its clusters."""

import numpy as np

from djia_tui.analysis.stretches import clusters_of
from djia_tui.render.colouring import CLUSTER_LETTERS
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.dendrogram import MARGIN_ROWS, Dendrogram, open_joins
from djia_tui.render.terminal.report import cut_line
from djia_tui.render.terminal.tables import HEADING_ROWS, cluster_rows, clusters_table
from djia_tui.render.theme import Theme
from djia_tui.render.words import measure_line, settings_title
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.jobs import if_ready
from djia_tui.tui.pages.page import Page
from djia_tui.windows.selection import Selection
from djia_tui.windows.window_set import WindowSet

EPISODES = "episodes"


class TreePage(Page):
    title = "Tree"
    inspected = True
    reading = (
        "Windows that are alike join first, at the right; the farther left two branches meet, the more they differ. "
        "The order of the rows means nothing. A thick line is a folded branch, labelled with its first and last dates, "
        "its number of windows, its periods, and when those windows fall. The dotted line cuts the tree into "
        "clusters. The cophenetic correlation says how well the tree keeps the true distances: 1 is perfectly."
    )
    _walked: int | None = None
    """The join that the user walked up to; it counts while the cursor stays under it."""
    _size = (0, 0, Theme())
    _top = 0

    @property
    def caption(self) -> str:
        if EPISODES in self.view.switches:
            return "An episode is an unbroken run of a cluster's windows. + and - move the cut."
        return "The farther left branches meet, the more they differ. Thick ones are folded."

    def key_groups(self) -> list[KeyGroup]:
        return [
            pair("j/down k/up", "Next/previous branch", self._step, "branch"),
            key("h", "Up to the parent branch", self._ascend),
            key("l", "Down into the branch, unfolding it", self._descend),
            key("enter", "Fold or unfold the branch", self._refold, "fold"),
            pair("+/= -", "More/fewer clusters", self._move_cut, "cut"),
            key("0", "Reset the folds, and take the suggested cut", self._reset),
            key(
                "t",
                "Switch between the tree and its clusters' episodes",
                lambda: self.session.flip(EPISODES),
                "episodes",
            ),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        lazy, self._size = self.session.lazy.of_tree, (width - 2, height - 2, theme)
        clusters = lazy.cluster_count(self.view.clusters)
        body = self._episodes(*self._size) if EPISODES in self.view.switches else self._branches()
        value = if_ready(lambda: [lazy.measure("cophenetic")])
        own = measure_line("cophenetic", value[0], theme) if value else []
        return body.framed(theme, settings_title(lazy.settings), own, cut_line(clusters, lazy.suggested_cut, theme))

    def click(self, x: int, y: int) -> None:
        if EPISODES not in self.view.switches:
            self._go_to_row(self._top + y - 2)

    def select_here(self) -> None:
        session = self.session
        if EPISODES in self.view.switches:
            labels = session.lazy.labels(self.view.clusters)
            label = labels[session.window]
            name, windows = f"cluster {CLUSTER_LETTERS[label]}", np.flatnonzero(labels == label)
        else:
            name, windows = "branch", session.lazy.tree.leaves(self._marked)
        cursor.select(session, Selection.of_windows(name, session.window_set, windows))

    @property
    def _dendrogram(self) -> Dendrogram:
        session, view, (width, height, theme) = self.session, self.view, self._size
        tree, clusters = session.lazy.tree, session.lazy.cluster_count(view.clusters)

        opened = session.cached(open_joins, tree, clusters, height - MARGIN_ROWS, view.refolded)
        return session.cached(Dendrogram, tree, session.window_set, opened, clusters, width, theme, session.selected)

    @property
    def _marked(self) -> int:
        drawn, window = self._dendrogram, self.session.window
        if self._walked not in drawn.joins or window not in drawn.tree.leaves(self._walked):
            self._walked = None
        return drawn.tips[drawn.row_of[window]] if self._walked is None else self._walked

    def _branches(self) -> Canvas:
        drawn, marked, height = self._dendrogram, self._marked, self._size[1]
        rows, row = height - MARGIN_ROWS, drawn.rows[marked]
        self._top = max(0, min(max(self._top, row - rows + 1), row, len(drawn.tips) - rows))
        return drawn.page(self._top, height, marked)

    def _episodes(self, width: int, height: int, theme: Theme) -> Canvas:
        session, labels = self.session, self.session.lazy.labels(self.view.clusters)
        window_set, marked = session.window_set, int(labels[session.window])
        return session.cached(_episodes_page, window_set, labels, marked, width, height, theme)

    def _step(self, direction: int) -> None:
        session = self.session
        if EPISODES in self.view.switches:
            labels = session.lazy.labels(self.view.clusters)
            cursor.move_to(session, int(np.argmax(labels == (labels[session.window] + direction) % (labels.max() + 1))))
        else:
            self._go_to_row(self._dendrogram.row_of[session.window] + direction)

    def _go_to_row(self, row: int) -> None:
        drawn, self._walked = self._dendrogram, None
        windows = np.sort(drawn.tree.leaves(drawn.tips[min(max(row, 0), len(drawn.tips) - 1)]))
        cursor.move_to(self.session, int(windows[len(windows) // 2]))

    def _ascend(self) -> None:
        tree, marked = self._dendrogram.tree, self._marked
        self._walked = marked if marked == tree.root else int(tree.parents[marked])

    def _descend(self) -> None:
        drawn, marked = self._dendrogram, self._marked
        if marked >= drawn.tree.size:
            self._set_open(marked, True)
            self._walked = next(c for c in drawn.children(marked) if self.session.window in drawn.tree.leaves(c))

    def _refold(self) -> None:
        drawn, marked = self._dendrogram, self._marked
        if marked >= drawn.tree.size:
            self._set_open(marked, marked in drawn.tips)
            self._walked = marked
        else:
            self.session.say("This is a single window. Press h to go up to its branch.")

    def _set_open(self, join: int, opened: bool) -> None:
        self.view.refolded = self.view.refolded - {join, -join} | {join if opened else -join}

    def _move_cut(self, direction: int) -> None:
        lazy = self.session.lazy
        most = min(lazy.tree.size, len(CLUSTER_LETTERS))
        self.view.clusters = min(max(lazy.cluster_count(self.view.clusters) + direction, 1), most)

    def _reset(self) -> None:
        self.view.clusters, self.view.refolded = None, frozenset()


def _episodes_page(
    window_set: WindowSet, labels: np.ndarray, marked: int, width: int, height: int, theme: Theme
) -> Canvas:
    clusters = clusters_of(window_set, labels)
    fitting = (n for n in range(height, 3, -1) if sum(cluster_rows(c, n) for c in clusters) <= height - HEADING_ROWS)
    listed = next(fitting, 3)
    table = Canvas.of(clusters_table(window_set, clusters, theme, listed, marked), width - 2)
    row = HEADING_ROWS + sum(cluster_rows(cluster, listed) for cluster in clusters[:marked]) + 1
    return table.scrolled(height, row, theme, HEADING_ROWS).padded()
