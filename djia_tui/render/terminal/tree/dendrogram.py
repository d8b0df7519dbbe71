"""A folded tree with one branch a row, a height axis, and a label for each branch."""

import numpy as np
from rich.cells import cell_len, set_cell_size

from djia_tui.analysis.chance.bootstrap import FIRM
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.formatting import counted, measure
from djia_tui.render.scenes.dendrogram import HINDSIGHT, TreeScene, tree_scene
from djia_tui.render.terminal.parts.canvas import Canvas, Line, clipped, width_of
from djia_tui.render.terminal.parts.heat import correlation_legend, correlation_levels, heat_map
from djia_tui.render.terminal.parts.legend import glyphs, legend, measure_line
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import fitted, letters_of, tree_title

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JUNCTIONS = np.array([ord(character) for character in " │││─╯╮┤─╰╭├─┴┬┼"], np.uint32)
MARGIN_ROWS = 4  # the heading, the axis and the key
_FAIR = 0.7
_WIDEST_CELL, _LEAST_TREE = 3, 20
_HINDSIGHT = "Clusters use hindsight"
_SUPPORT = "Numbers: the % of resampled trees with that group", "Numbers are % support"


def cut_line(lazy: LazyResult, asked: int | None, theme: Theme) -> Line:
    clusters, suggested = lazy.cluster_count(asked), lazy.suggested_cut
    advice = f"silhouette suggests {suggested[0]} ({suggested[1]:.2f})" if suggested else "silhouette suggests none"
    if (test := lazy.groups_test) is None:
        return [("┊ ", theme.warning), (counted(clusters, "cluster"), BOLD), (f" · {advice}", theme.muted)]
    evidence = (f" · silhouette {test.silhouette:.3f}, by chance {test.rival:.3f}", theme.muted)
    if clusters != (test.count if test.real else 1):
        advice = f" · the data has {test.count}" if test.real else " · none is more than chance"
        return [("┊ ", theme.warning), (counted(clusters, "cluster"), BOLD), (advice, theme.muted)]
    if test.real:
        return [("┊ ", theme.warning), (test.verdict, BOLD), evidence]
    return [(test.verdict, theme.warning | BOLD), evidence]


def support_style(share: float, theme: Theme) -> int:
    return theme.good | BOLD if share >= FIRM else PLAIN if share >= _FAIR else theme.muted


def dendrogram_panel(lazy: LazyResult, view: ViewState, width: int, height: int, theme: Theme) -> Canvas:
    scene = tree_scene(lazy, view, height - 2 - MARGIN_ROWS)
    page = TreePicture(scene, width - 2, theme).page(0, len(scene.tips) + MARGIN_ROWS)
    own = measure_line("cophenetic", lazy.of_tree.measure("cophenetic"), theme)
    return page.framed(theme, tree_title(lazy.window_set, lazy.settings), own, cut_line(lazy, view.clusters, theme))


class TreePicture:
    """A dendrogram in three columns: the branches, their labels, and a timeline or the series' correlations."""

    def __init__(self, scene: TreeScene, width: int, theme: Theme) -> None:
        self.scene, self.width, self.theme = scene, width, theme
        self.rows = {tip: row for row, tip in enumerate(scene.tips)}
        for join in reversed(scene.joins):
            middle = sum(self.rows[child] for child in scene.children(join)) // 2
            self.rows[join] = middle if scene.timeline else scene.seam(join)
        self._styles = scene.colouring.styles(theme)[scene.colouring.codes] if scene.colouring else None
        self._heading, *labels = self._labels()
        self._timeline = width // 6 if scene.timeline and width >= 70 else 0
        room = width - cell_len(self._heading) - 5
        self._cell = (
            0 if scene.timeline else min(_WIDEST_CELL, (room - max(_LEAST_TREE, width // 4)) // len(scene.tips))
        )
        """The width of a cell of the matrix, or less than 1 if there is no room for it."""
        self._side = self._timeline or max(0, self._cell) * len(scene.tips)
        self._right = max(4, room - self._side)
        """The column after the branches."""
        self.body = self._branches()
        for row, label in enumerate(labels):
            self._write_label(row, label)
        self._write_support()
        if self._cell > 0:
            self._draw_matrix()
        self._foot = self._axis_and_key()

    def page(self, top: int, height: int, marked: int | None = None, mark: int | None = None) -> Canvas:
        """The rows from `top` that fit between the heading and the axis, with one node's branches highlighted.

        `mark` is the leaf that the user marked.
        """
        scene, body, theme = self.scene, self.body.copy(), self.theme
        if mark is not None:
            body.text(self._right + 1, scene.row_of[mark], "◆", theme.warning | BOLD)
        if marked is not None:
            rows = scene.row_of[scene.tree.leaves(marked)]
            body.styles[rows.min() : rows.max() + 1, self._right + 3 : self.width - self._side - 1] = REVERSE
            body.text(self._column(marked), self.rows[marked], "◉", BOLD)
        shown = min(body.height - top, height - MARGIN_ROWS)
        canvas = Canvas(self.width, height).paste(Canvas(self.width, shown).paste(body, 0, -top), 0, 1)
        above, below = top, body.height - top - shown
        more = (f"↑{above}  " if above > 0 else "") + (f"↓{below}  " if below > 0 else "")
        title = f"height ({scene.scale.name})" if scene.scale.name else "height"
        canvas.line(0, 0, [(more, theme.accent), (title, theme.muted)], self._right + 2)
        canvas.text(self._right + 4, 0, f"{self._heading} when" if self._timeline else self._heading, theme.muted)
        for x, tip in enumerate(scene.tips if self._cell > 0 and scene.clusters > 1 else ()):
            if (cluster := scene.cluster(tip)) is not None:
                starts = x == 0 or cluster != scene.cluster(scene.tips[x - 1])
                words = (scene.letter(tip) if starts else "").ljust(self._cell, "─")
                canvas.text(self.width - self._side + x * self._cell, 0, words, theme.group(cluster))
        return canvas.paste(self._foot, 0, 1 + shown)

    def _labels(self) -> list[str]:
        """The heading and each tip's label, all of one width."""
        scene, points = self.scene, self.scene.window_set
        words = [points.branch_heading]
        most = max(23, 2 * self.width // 5) if scene.timeline else max(12, self.width // 4)
        words += [scene.words(tip, most) for tip in scene.tips]
        wide = min(max(map(cell_len, words)), most)
        columns = [[set_cell_size(fitted(each, points.names, wide), wide) for each in words]]
        if scene.timeline or not all(map(scene.is_leaf, scene.tips)):
            sizes = ["size", *(f"{count:,}" for count in scene.tree.counts[scene.tips])]
            columns.append([size.rjust(max(map(len, sizes))) for size in sizes])
        if scene.timeline and self.width - wide >= 66:
            periods = ["periods", *(letters_of(points, scene.tree.leaves(tip)) for tip in scene.tips)]
            columns.append([f"{clipped(letters, 8):8}" for letters in periods])
        return [" ".join(cells) for cells in zip(*columns, strict=True)]

    def _at(self, height: float) -> int:
        return round((1 - self.scene.scale.share(height)) * (self._right - 1))

    def _column(self, node: int) -> int:
        return self._at(self.scene.tree.heights[node])

    def _style(self, node: int) -> int:
        leaf = self.scene.typical(node)
        return self.theme.muted if leaf is None or self._styles is None else int(self._styles[leaf])

    def _branches(self) -> Canvas:
        scene, canvas = self.scene, Canvas(self.width, len(self.scene.tips))
        arms = np.zeros(canvas.characters.shape, np.uint8)
        styles = {node: self._style(node) for node in self.rows}
        for join in scene.joins:
            x, (upper, lower) = self._column(join), scene.children(join)
            for child in (upper, lower):
                y, end = self.rows[child], self._column(child)
                arms[y, x:end] |= _RIGHT
                arms[y, x + 1 : end + 1] |= _LEFT
                canvas.styles[y, x + 1 : end + 1] = styles[child]
            arms[self.rows[upper] : self.rows[lower], x : x + 1] |= _DOWN
            arms[self.rows[upper] + 1 : self.rows[lower] + 1, x : x + 1] |= _UP
            canvas.styles[self.rows[upper] : self.rows[lower] + 1, x : x + 1] = styles[join]
        for y, tip in enumerate(scene.tips):
            arms[y, self._column(tip) : self._column(tip) + 1] |= _RIGHT
        canvas.characters[:] = _JUNCTIONS[arms]
        for y, tip in enumerate(scene.tips):
            x = self._column(tip) + 1
            canvas.text(x, y, ("┄" if scene.is_leaf(tip) else "━") * (self._right + 1 - x), styles[tip])
        if scene.above_cut:
            canvas.column(self._at(scene.cut_height), 0, canvas.height, "┊", self.theme.warning)
        return canvas

    def _write_label(self, y: int, label: str) -> None:
        scene, theme, tip = self.scene, self.theme, self.scene.tips[y]
        cluster, points = scene.cluster(tip), scene.window_set
        letter = scene.letter(tip), (theme.muted if cluster is None else theme.group(cluster)) | BOLD
        x = self.body.line(self._right + 2, y, [letter, (f" {label} ", PLAIN)])
        if self._timeline:
            self.body.text(x, y, "·" * self._timeline, theme.faint)
            leaves = scene.tree.leaves(tip)
            columns = np.minimum(x + points.middles[leaves] * self._timeline // len(points.grid), self.width - 1)
            self.body.characters[y, columns] = ord("■")
            self.body.styles[y, columns] = theme.muted if self._styles is None else self._styles[leaves]
            if scene.colouring and not theme.colours:
                marks = np.array([ord(mark) for mark in glyphs(scene.colouring)])
                self.body.characters[y, columns] = marks[scene.colouring.codes[leaves]]
        if not scene.is_lit(tip):
            self.body.styles[y, self._column(tip) + 1 :] = theme.faint

    def _draw_matrix(self) -> None:
        levels = correlation_levels(self.scene.correlations, self.scene.correlation_limits)
        self.body.paste(heat_map(levels.repeat(2, 0).repeat(self._cell, 1), self.theme), self.width - self._side)

    def _write_support(self) -> None:
        """Writes each branch's support: at the end of a folded branch, or on the emptier side of a join."""
        cost = 1 - np.isin(self.body.characters, [ord(plain) for plain in " ─━┄┊"])
        for node, y in self.rows.items():  # the tips come first
            if (share := self.scene.support_of(node)) is None:
                continue
            words, x = f"{100 * share:.0f}", self._column(node)
            last = self._right + 1 - len(words)
            sides = [at for at in (x - len(words), x + 1) if 0 <= at <= last and node in self.scene.joins] or [last]
            at = min(sides, key=lambda at: cost[y, at : at + len(words)].sum())
            cost[y, max(0, at - 1) : self.body.text(at, y, words, support_style(share, self.theme)) + 1] = 100

    def _axis_and_key(self) -> Canvas:
        scene, theme = self.scene, self.theme
        foot, free, top = Canvas(self.width, MARGIN_ROWS - 1), 0, float(scene.tree.heights[scene.tree.root])
        foot.text(0, 0, "─" * self._right, theme.faint)
        ticks = scene.scale.ticks(max(1, self._right // 8))
        for height, label in [(top, measure(top)), *sorted(ticks.items(), reverse=True)]:
            x = self._at(height)
            if (left := max(0, x - len(label) // 2)) >= free:
                foot.text(x, 0, "┬", theme.faint)
                free = foot.text(left, 1, label, theme.muted) + 1
        if scene.above_cut:
            foot.text(self._at(scene.cut_height), 0, "▲", theme.warning)
        if scene.sample:
            foot.line(self._right + 4, 1, [(_HINDSIGHT, theme.muted)])
        if self._cell > 0:
            key = correlation_legend(scene.correlation_limits, theme)
            foot.line(self.width - max(self._side, width_of(key)), 0, key)
        long, short = (HINDSIGHT, _HINDSIGHT) if scene.timeline else _SUPPORT
        remark = scene.sample.capitalize() or (long if len(long) < self.width - 44 else short)
        if not scene.timeline and scene.support is None:
            remark = ""
        # Clusters are lettered beside their branches, so only other colourings need a key.
        keyed = scene.colouring if scene.colouring and scene.colouring.title != "cluster" else None
        if keyed and keyed.own and not scene.sample:
            remark = short if scene.timeline else ""
        room = self.width - len(remark) - 1
        foot.line(0, 2, legend(keyed, theme, room - 2) if keyed else [], room - 2)
        foot.text(max(0, room), 2, remark, theme.warning if scene.sample else theme.muted)
        return foot
