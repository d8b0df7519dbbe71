"""The dendrogram, and the episodes or members of its clusters."""

import time
from contextlib import suppress

import numpy as np

from djia_tui.analysis.groups import Groups
from djia_tui.render.colouring import CLUSTER_LETTERS, colouring_of
from djia_tui.render.scenes.dendrogram import HINDSIGHT, TreeScene, sample_words
from djia_tui.render.scenes.episodes import Listing, listings
from djia_tui.render.terminal.parts.canvas import Canvas, stacked
from djia_tui.render.terminal.parts.legend import measure_line
from djia_tui.render.terminal.parts.tables import text
from djia_tui.render.terminal.tree.clusters import episodes_table, groups_table
from djia_tui.render.terminal.tree.dendrogram import MARGIN_ROWS, TreePicture, cut_line
from djia_tui.render.theme import REVERSE, Theme
from djia_tui.render.words import tree_title
from djia_tui.reports.tree import EPISODES, TreeReport
from djia_tui.tui import cursor
from djia_tui.tui.input.binding import KeyGroup, key, pair
from djia_tui.tui.jobs import Job, Waiting, if_ready
from djia_tui.tui.pages.page import Page
from djia_tui.tui.session import Session
from djia_tui.windows.points import PointSet
from djia_tui.windows.selection import Selection

_HEADING_ROWS, _FIGURES_WIDTH = 3, 64
_REST_SECONDS = 0.3


def cut_keys(session: Session) -> KeyGroup:
    def move(direction: int) -> None:
        lazy, view = session.lazy, session.view
        view.clusters = min(max(lazy.cluster_count(view.clusters) + direction, 1), lazy.tree.size, len(CLUSTER_LETTERS))

    return pair("+/= -", "More/fewer clusters", move, "cut")


class TreePage(Page):
    """Leaf indices here refer to the tree's own points, which are a sample when there are many."""

    title = "Tree"
    inspected = of_tree = True
    reading = (
        "Points that are alike join first, at the right; the farther left two branches meet, the more they differ. "
        "The order of the rows means nothing. A thick line is a folded branch: an arrow joins its dates only if it is "
        "one unbroken episode, and 'when' shows where it falls. The dotted line cuts the tree into clusters, which use "
        "hindsight: later rows can change an earlier window's cluster. In a tree of series, the number beside a join "
        "is its support: the percentage of resampled histories whose tree has that group. Beside it are the series' "
        "plain correlations, in the same order. It is cut only if its groups beat chance. The cophenetic "
        "correlation says how well the tree keeps the true distances: 1 is perfectly."
    )
    _walked: int | None = None
    """The join that the user moved up to. It stays highlighted while the cursor is under it."""
    _size = (0, 0, Theme())
    _top = 0
    _as_of: str | None = None
    _resting: Job | None = None

    @property
    def caption(self) -> str:
        if self._listing:
            return f"{self.mode.cluster_caption} + and - move the cut."
        if agreement := if_ready(lambda: self.session.lazy.agreement(self.view.clusters)):
            return agreement.sentence
        return self.mode.tree_caption

    @property
    def heading(self) -> str:
        return tree_title(self.session.known_window_set, self.view.settings)

    def key_groups(self) -> list[KeyGroup]:
        listed = self.view.settings.kind.groups
        return [
            pair("j/down k/up", "Next/previous branch", self._step, "branch"),
            key("h", "Up to the parent branch", self._ascend),
            key("l", "Down into the branch, unfolding it", self._descend),
            key("enter", "Fold or unfold the branch", self._refold, "fold"),
            cut_keys(self.session),
            key("0", "Reset the folds, and take the suggested cut", self._reset),
            key(
                "t", f"Switch between the tree and its clusters' {listed}", lambda: self.session.flip(EPISODES), listed
            ),
        ]

    def draw(self, width: int, height: int, theme: Theme) -> Canvas:
        lazy, self._size = self.session.lazy.of_tree, (width - 2, height - 2, theme)
        foot = cut_line(self.session.lazy, self.view.clusters, theme)
        self._scene  # noqa: B018 (the keys need it on either page)
        body = self._clusters(*self._size) if self._listing else self._branches()
        if self.mode.whole_frames:
            lazy.measure("cophenetic")
        own = if_ready(lambda: measure_line("cophenetic", lazy.measure("cophenetic"), theme))
        return body.framed(theme, self.heading, own or [], foot)

    def click(self, x: int, y: int) -> None:
        if not self._listing:
            self._go_to_row(self._top + y - 2)

    def select_here(self) -> None:
        if self._listing:
            label = self._labels[self._leaf]
            name, leaves = f"cluster {CLUSTER_LETTERS[label]}", np.flatnonzero(self._labels == label)
        else:
            name, leaves = "branch", self._scene.tree.leaves(self._marked)
        cursor.select(self.session, Selection.of_windows(name, self._points, leaves))

    @property
    def _listing(self) -> bool:
        return EPISODES in self.view.switches

    @property
    def _points(self) -> PointSet:
        return self.session.lazy.of_tree.window_set

    @property
    def _labels(self) -> np.ndarray:
        return TreeReport(self.session.study).labels

    @property
    def _leaf(self) -> int:
        return self.view.window_in(self._points)

    @property
    def _scene(self) -> TreeScene:
        """Support and slow colourings join the tree when they are ready."""
        session, view, lazy = self.session, self.view, self.session.lazy
        tree, clusters, points = lazy.tree, lazy.cluster_count(view.clusters), self._points
        selected = session.cached(view.selection.mask, points) if view.selection else None
        support, colouring, rows = None, None, self._size[1] - MARGIN_ROWS
        with suppress(Waiting):
            support = lazy.support if self._stands_still() else None
        try:
            colouring = colouring_of(lazy, view.colour, view.clusters)
        except Waiting:
            if self.mode.whole_frames:
                raise
        return session.cached(
            TreeScene, tree, points, session.window_set, clusters, rows, view.refolded, colouring, support, selected
        )

    def _stands_still(self) -> bool:
        """Whether a trailing window has rested for a moment. Resampling at each step would slow it, and blink."""
        as_of = self.view.settings.as_of
        if as_of != self._as_of:
            self._as_of, self._resting = as_of, self.session.jobs.start(lambda _: time.sleep(_REST_SECONDS))
        return self._resting is None or self._resting.done.is_set()

    @property
    def _marked(self) -> int:
        scene, leaf = self._scene, self._leaf
        if self._walked not in scene.joins or leaf not in scene.tree.leaves(self._walked):
            self._walked = None
        return scene.tips[scene.row_of[leaf]] if self._walked is None else self._walked

    def _branches(self) -> Canvas:
        (width, height, theme), marked = self._size, self._marked
        drawn = self.session.cached(TreePicture, self._scene, width, theme)
        rows, row = height - MARGIN_ROWS, drawn.rows[marked]
        self._top = max(0, min(max(self._top, row - rows + 1), row, len(drawn.scene.tips) - rows))
        page = drawn.page(self._top, height, marked, self.view.mark_in(self._points))
        used = len(drawn.scene.tips) + MARGIN_ROWS
        if height - used > _HEADING_ROWS and (groups := self._groups):
            below = self.session.cached(_groups_page, groups, self._points, None, width, theme, True)
            if below.height < height - used:
                page.paste(below, 0, used + 1)
        return page

    @property
    def _groups(self) -> Groups | None:
        return self.session.lazy.groups(self.view.clusters)

    def _clusters(self, width: int, height: int, theme: Theme) -> Canvas:
        points, labels, rows = self._points, self._labels, height - _HEADING_ROWS - 1
        marked = int(labels[self._leaf])
        if groups := self._groups:
            whole = self.session.cached(_groups_page, groups, points, marked, width, theme, False)
            return whole.scrolled(height, _marked_row(whole) + 1, theme)
        listed = self.session.lazy.need(
            (listings, self.view.clusters, rows), lambda callback: listings(points, labels, rows, callback)
        )
        sample = sample_words(len(points), self.session.window_set)
        return self.session.cached(_clusters_page, points, listed, marked, sample, width, height, theme)

    def _move_to(self, leaf: int) -> None:
        cursor.move_to(self.session, int(self._scene.stands_for[leaf]))

    def _step(self, direction: int) -> None:
        if self._listing:
            labels = self._labels
            self._move_to(int(np.argmax(labels == (labels[self._leaf] + direction) % (labels.max() + 1))))
        else:
            self._go_to_row(self._scene.row_of[self._leaf] + direction)

    def _go_to_row(self, row: int) -> None:
        scene, self._walked = self._scene, None
        leaves = np.sort(scene.tree.leaves(scene.tips[min(max(row, 0), len(scene.tips) - 1)]))
        self._move_to(leaves[len(leaves) // 2])

    def _ascend(self) -> None:
        tree, marked = self._scene.tree, self._marked
        self._walked = marked if marked == tree.root else int(tree.parents[marked])

    def _descend(self) -> None:
        scene, marked = self._scene, self._marked
        if not scene.is_leaf(marked):
            self._set_open(marked, True)
            self._walked = next(child for child in scene.children(marked) if self._leaf in scene.tree.leaves(child))

    def _refold(self) -> None:
        scene, marked = self._scene, self._marked
        if scene.is_leaf(marked):
            self.session.say(f"This is a single {self._points.kind.noun}. Press h to go up to its branch.")
        else:
            self._set_open(marked, marked in scene.tips)
            self._walked = marked

    def _set_open(self, join: int, opened: bool) -> None:
        self.view.refolded = self.view.refolded - {join, -join} | {join if opened else -join}

    def _reset(self) -> None:
        self.view.clusters, self.view.refolded = None, frozenset()


def _clusters_page(
    window_set: PointSet, listed: list[Listing], marked: int, sample: str, width: int, height: int, theme: Theme
) -> Canvas:
    table = episodes_table(window_set, listed, theme, marked)
    caption, table.caption = table.caption, None  # it must not scroll away
    if sample:
        caption = text(f"{sample.capitalize()}. ", theme.warning) + text(HINDSIGHT, theme.muted)
    foot, whole = Canvas.of(caption, width - 2) if caption else Canvas(0, 0), Canvas.of(table, width - 2)
    row = _marked_row(whole)
    return stacked(whole.scrolled(height - foot.height, row + 1, theme, _HEADING_ROWS), foot).padded()


def _marked_row(canvas: Canvas) -> int:
    return int((canvas.styles & REVERSE).any(axis=1).argmax())


def _groups_page(groups: Groups, points: PointSet, marked: int | None, width: int, theme: Theme, brief: bool) -> Canvas:
    table = groups_table(groups, points.grid, theme, marked, max(10, width - _FIGURES_WIDTH) if brief else None)
    return stacked(Canvas.of(table, width - 2), Canvas.of(text(groups.sentence, theme.muted), width - 2)).padded()
