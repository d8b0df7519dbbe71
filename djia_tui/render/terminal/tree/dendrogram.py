"""A folded tree with one branch a row, a height axis, and a label for each branch."""

import numpy as np
from rich.cells import cell_len, set_cell_size

from djia_tui.analysis.chance.bootstrap import FIRM
from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.formatting import counted, measure
from djia_tui.render.scenes.dendrogram import HINDSIGHT, TreeScene, tree_scene
from djia_tui.render.terminal.parts.canvas import Canvas, Line, clipped
from djia_tui.render.terminal.parts.legend import glyphs, legend, measure_line
from djia_tui.render.theme import BOLD, PLAIN, REVERSE, Theme
from djia_tui.render.view_state import ViewState
from djia_tui.render.words import letters_of

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JUNCTIONS = np.array([ord(character) for character in " │││─╯╮┤─╰╭├─┴┬┼"], np.uint32)
MARGIN_ROWS = 4  # the heading, the axis and the key
_FAIR = 0.7
_HINDSIGHT = "Clusters use hindsight"
_SUPPORT = "Numbers: the % of resampled trees with that group", "Numbers are % support"


def cut_line(clusters: int, suggested: tuple[int, float] | None, theme: Theme) -> Line:
    advice = f"silhouette suggests {suggested[0]} ({suggested[1]:.2f})" if suggested else "silhouette suggests none"
    return [("┊ ", theme.warning), (counted(clusters, "cluster"), BOLD), (f" · {advice}", theme.muted)]


def support_style(share: float, theme: Theme) -> int:
    return theme.good | BOLD if share >= FIRM else PLAIN if share >= _FAIR else theme.muted


def dendrogram_panel(lazy: LazyResult, view: ViewState, width: int, height: int, theme: Theme) -> Canvas:
    scene = tree_scene(lazy, view, height - 2 - MARGIN_ROWS)
    page = TreePicture(scene, width - 2, theme).page(0, len(scene.tips) + MARGIN_ROWS)
    own = measure_line("cophenetic", lazy.of_tree.measure("cophenetic"), theme)
    return page.framed(theme, "Dendrogram", own, cut_line(scene.clusters, lazy.suggested_cut, theme))


class TreePicture:
    """A dendrogram in three columns: the branches, their labels and, for dated points, a timeline."""

    def __init__(self, scene: TreeScene, width: int, theme: Theme) -> None:
        self.scene, self.width, self.theme = scene, width, theme
        self.rows = {tip: row for row, tip in enumerate(scene.tips)}
        for join in reversed(scene.joins):
            middle = sum(self.rows[child] for child in scene.children(join)) // 2
            self.rows[join] = middle if scene.timeline else scene.seam(join)
        self._styles = scene.colouring.styles(theme)[scene.colouring.codes] if scene.colouring else None
        self._heading, *labels = self._labels()
        self._timeline = width // 6 if scene.timeline and width >= 70 else 0
        self._right = max(4, width - cell_len(self._heading) - 5 - self._timeline)
        """The column after the branches."""
        self.body = self._branches()
        for row, label in enumerate(labels):
            self._write_label(row, label)
        self._write_support()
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
            body.styles[rows.min() : rows.max() + 1, self._right + 3 : self.width - self._timeline - 1] = REVERSE
            body.text(self._column(marked), self.rows[marked], "◉", BOLD)
        shown = min(body.height - top, height - MARGIN_ROWS)
        canvas = Canvas(self.width, height).paste(Canvas(self.width, shown).paste(body, 0, -top), 0, 1)
        above, below = top, body.height - top - shown
        more = (f"↑{above}  " if above > 0 else "") + (f"↓{below}  " if below > 0 else "")
        title = f"height ({scene.scale.name})" if scene.scale.name else "height"
        canvas.line(0, 0, [(more, theme.accent), (title, theme.muted)], self._right + 2)
        canvas.text(self._right + 4, 0, f"{self._heading} when" if self._timeline else self._heading, theme.muted)
        return canvas.paste(self._foot, 0, 1 + shown)

    def _labels(self) -> list[str]:
        """The heading and each tip's label, all of one width."""
        scene, points = self.scene, self.scene.window_set
        words = [points.branch_heading]
        most = max(23, 2 * self.width // 5)
        words += [scene.words(tip, most) for tip in scene.tips]
        wide = min(max(map(cell_len, words)), most)
        columns = [[set_cell_size(clipped(each, wide), wide) for each in words]]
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
        long, short = (HINDSIGHT, _HINDSIGHT) if scene.timeline else _SUPPORT
        remark = scene.sample.capitalize() or (long if len(long) < self.width - 44 else short)
        room = self.width - len(remark) - 1
        foot.line(0, 2, legend(scene.colouring, theme, room - 2) if scene.colouring else [], room - 2)
        foot.text(max(0, room), 2, remark, theme.warning if scene.sample else theme.muted)
        return foot
