"""A tree folded to one branch a row, with a height axis and a label for each branch."""

from collections.abc import Callable, Set

import numpy as np

from djia_tui.hierarchy.tree import Tree
from djia_tui.render.colouring import CLUSTER_LETTERS, by_time
from djia_tui.render.numbers import measure
from djia_tui.render.terminal.canvas import Canvas, clipped
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.ticks import Ticks, log_ticks, round_ticks
from djia_tui.render.words import letters_of
from djia_tui.windows.window_set import WindowSet

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JUNCTIONS = np.array([ord(character) for character in " │││─╯╮┤─╰╭├─┴┬┼"], np.uint32)
MARGIN_ROWS = 3  # the heading and the axis


def open_joins(tree: Tree, clusters: int, rows: int, refolded: Set[int] = frozenset()) -> frozenset[int]:
    """The joins that make `rows` branches, with the user's own openings and (negative) closings.

    Those above the cut come first, then those that show the most: high ones, between large branches.
    """
    chosen = set(range(max(tree.size, tree.root + 2 - clusters), tree.root + 1))
    # A join's height is taken above its own leaves, which under neighbour joining are not all at 0.
    totals, starts = np.append(0, np.cumsum(tree.heights[tree.order])), tree.record.starts
    spreads = tree.heights - (totals[starts + tree.counts] - totals[starts]) / tree.counts
    shows = spreads[tree.size :] * tree.counts[tree.children].prod(1) ** 0.25
    folded = {int(node) for node in tree.cut_nodes(clusters) if node >= tree.size}
    while folded and len(chosen) < rows - 1:
        join = max(folded, key=lambda node: (shows[node - tree.size], node))
        chosen.add(join)
        folded ^= {join, *(child for child in tree.children[join - tree.size].tolist() if child >= tree.size)}
    return frozenset(join for join in chosen | refolded if join >= tree.size and -join not in refolded)


class Dendrogram:
    def __init__(
        self,
        tree: Tree,
        window_set: WindowSet,
        opened: Set[int],
        clusters: int,
        width: int,
        theme: Theme,
        selected: np.ndarray | None = None,
    ) -> None:
        self.tree, self.window_set, self.theme, self.width = tree, window_set, theme, width
        self.tips: list[int] = []
        """The folded branches and leaves, from the top down."""
        self.joins: list[int] = []
        waiting = [tree.root]
        while waiting:
            node = waiting.pop()
            (self.joins if node in opened else self.tips).append(node)
            if node in opened:
                waiting += reversed(self.children(node))
        self.rows = {tip: row for row, tip in enumerate(self.tips)}
        for join in reversed(self.joins):
            self.rows[join] = sum(self.rows[child] for child in self.children(join)) // 2
        self.row_of = np.empty(tree.size, int)
        """Each window's row."""
        self.row_of[tree.order] = np.repeat(np.arange(len(self.tips)), tree.counts[self.tips])

        self._labels = tree.cut(clusters)
        self._above_cut = open_joins(tree, clusters, clusters)
        self._dates = len(window_set.start(0)) if width >= 90 or window_set.grid.dates.dtype != "datetime64[D]" else 7
        self._timeline = width // 6 if width >= 70 else 0
        self.branch_width = max(4, width - 2 * self._dates - 24 - self._timeline)
        """The columns that the branches take."""
        self._scale, self._share, ticks = self._height_scale()
        self.body = self._branches(tree.cut_height(clusters))
        self._write_labels(selected)
        self._axis = self._drawn_axis(ticks)
        self._axis.text(self._at(tree.cut_height(clusters)), 0, "▲" * (clusters > 1), theme.warning)

    def children(self, join: int) -> list[int]:
        return self.tree.children[join - self.tree.size].tolist()

    def page(self, top: int, height: int, marked: int | None = None) -> Canvas:
        """The rows from `top` that fit between the heading and the axis, with one node's branches highlighted."""
        body = self.body.copy()
        if marked is not None:
            rows = self.row_of[self.tree.leaves(marked)]
            body.styles[rows.min() : rows.max() + 1, self.branch_width + 3 : self.width - self._timeline - 1] = REVERSE
            body.text(self._column(marked), self.rows[marked], "◉", BOLD)
        shown = min(body.height - top, height - MARGIN_ROWS)
        canvas = Canvas(self.width, height).paste(Canvas(self.width, shown).paste(body, 0, -top), 0, 1)
        more = f"  ↑{top}" * (top > 0) + f"  ↓{body.height - top - shown}" * (top + shown < body.height)
        canvas.line(0, 0, [(f"height{self._scale}", self.theme.muted), (more, self.theme.accent)], self.branch_width)
        heading = f"{'dates':{2 * self._dates + 3}}{'size':>7} periods  {'when' * bool(self._timeline)}"
        canvas.text(self.branch_width + 4, 0, heading, self.theme.muted)
        return canvas.paste(self._axis, 0, 1 + shown)

    def _height_scale(self) -> tuple[str, Callable[[float], float], Ticks]:
        """Linear, unless the top joins would squash the others against the end."""
        heights = self.tree.heights[self.joins or self.tips]
        high, usual = float(heights.max()), float(np.median(heights))
        low, most = float(self.tree.heights[self.tips].min()), max(1, self.branch_width // 8)
        if high > 50 * usual > 0:
            floor = float(heights[heights > 0].min()) / 2
            ticks = {float(np.exp(at)): text for at, text in log_ticks(np.log(floor), np.log(high), most).items()}
            return " (log scale)", lambda height: np.log(max(height, floor) / floor) / np.log(high / floor), ticks
        power = 0.5 if high - low > 4 * (usual - low) else 1
        ticks = round_ticks(low, high, most) | (round_ticks(low, low + (high - low) / 8, 3) if power < 1 else {})
        name = " (square-root scale)" if power < 1 else ""
        return name, lambda height: (max(0, height - low) / (high - low or 1)) ** power, ticks

    def _at(self, height: float) -> int:
        return round((1 - min(1, self._share(height))) * (self.branch_width - 1))

    def _column(self, node: int) -> int:
        return self._at(self.tree.heights[node])

    def _style(self, node: int) -> int:
        return self.theme.muted if node in self._above_cut else self.theme.group(self._cluster(node))

    def _cluster(self, node: int) -> int:
        return int(self._labels[self.tree.leaves(node)[0]])

    def _branches(self, cut_height: float) -> Canvas:
        canvas = Canvas(self.width, len(self.tips))
        arms = np.zeros(canvas.characters.shape, np.uint8)
        for join in self.joins:
            x, (upper, lower) = self._column(join), self.children(join)
            for child in (upper, lower):
                y, end = self.rows[child], self._column(child)
                arms[y, x:end] |= _RIGHT
                arms[y, x + 1 : end + 1] |= _LEFT
                canvas.styles[y, x + 1 : end + 1] = self._style(child)
            arms[self.rows[upper] : self.rows[lower], x : x + 1] |= _DOWN
            arms[self.rows[upper] + 1 : self.rows[lower] + 1, x : x + 1] |= _UP
            canvas.styles[self.rows[upper] : self.rows[lower] + 1, x : x + 1] = self._style(join)
        for y, tip in enumerate(self.tips):
            arms[y, self._column(tip) : self._column(tip) + 1] |= _RIGHT
        canvas.characters[:] = _JUNCTIONS[arms]
        for y, tip in enumerate(self.tips):
            x = self._column(tip) + 1
            canvas.text(x, y, ("━" if tip >= self.tree.size else "┄") * (self.branch_width + 1 - x), self._style(tip))
        if self._above_cut:
            canvas.column(self._at(cut_height), 0, canvas.height, "┊", self.theme.warning)
        return canvas

    def _write_labels(self, selected: np.ndarray | None) -> None:
        window_set, theme, time = self.window_set, self.theme, by_time(self.window_set, self.theme)
        for y, tip in enumerate(self.tips):
            windows = self.tree.leaves(tip)
            letter = "+" if tip in self._above_cut else CLUSTER_LETTERS[self._cluster(tip)]
            dates = f"{window_set.start(windows.min())[: self._dates]} → {window_set.end(windows.max())[: self._dates]}"
            label = f" {dates}{len(windows):7,} {clipped(letters_of(window_set, windows), 8):9}"
            x = self.body.line(self.branch_width + 2, y, [(letter, self._style(tip) | BOLD), (label, PLAIN)])
            self.body.text(x, y, "·" * self._timeline, theme.faint)
            if self._timeline:
                columns = x + windows * self._timeline // len(window_set)
                self.body.characters[y, columns], self.body.styles[y, columns] = (
                    ord("■"),
                    time.styles[time.codes[windows]],
                )
            if selected is not None and not selected[windows].any():
                self.body.styles[y, self._column(tip) + 1 :] = theme.faint

    def _drawn_axis(self, ticks: Ticks) -> Canvas:
        axis, free = Canvas(self.width, 2), 0
        axis.text(0, 0, "─" * self.branch_width, self.theme.faint)
        top = float(self.tree.heights[self.tree.root])
        for height, label in [(top, measure(top)), *sorted(ticks.items(), reverse=True)]:
            x = self._at(height)
            if (left := max(0, x - len(label) // 2)) >= free:
                axis.text(x, 0, "┬", self.theme.faint)
                free = axis.text(left, 1, label, self.theme.muted) + 1
        return axis
