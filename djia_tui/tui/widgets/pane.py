"""The widget that shows a canvas, and sends the terminal only the cells that changed."""

import numpy as np
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from djia_tui.render.terminal.parts.ascii import in_ascii
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import Theme

WORTH_SKIPPING = 12  # unchanged cells, against the cost of moving the terminal's cursor past them


class Pane(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.canvas = Canvas(0, 0)
        self._strips: dict[int, Strip] = {}
        self._ascii = False

    def show(self, canvas: Canvas, theme: Theme) -> None:
        """Repaints the cells that differ from the last canvas. The caller must not change `canvas` afterwards."""
        canvas.styles, self._ascii = theme.filled(canvas.styles), theme.ascii
        old, self.canvas = self.canvas, canvas
        if old.styles.shape != canvas.styles.shape:
            self._strips.clear()
            self.refresh()
            return
        changed = (old.characters != canvas.characters) | (old.styles != canvas.styles)
        rows = changed.any(1)
        changed[rows & ~(old.characters.all(1) & canvas.characters.all(1))] = True  # wide characters must not be split
        for row in np.flatnonzero(rows).tolist():
            self._strips.pop(row, None)
        y, x = np.nonzero(changed)
        if len(x):
            firsts = np.flatnonzero((np.diff(y, prepend=-1) > 0) | (np.diff(x, prepend=0) > WORTH_SKIPPING))
            lasts = np.append(firsts[1:], len(x)) - 1
            runs = zip(x[firsts].tolist(), y[firsts].tolist(), x[lasts].tolist(), strict=True)
            self.refresh(*(Region(left, row, right - left + 1, 1) for left, row, right in runs))

    def render_line(self, y: int) -> Strip:
        if y >= self.canvas.height:
            return Strip.blank(self.size.width, self.rich_style)
        if y not in self._strips:
            segments = self.canvas.segments(y)
            self._strips[y] = Strip(in_ascii(segments) if self._ascii else segments, self.canvas.width)
        return self._strips[y]

    def render_lines(self, crop: Region) -> list[Strip]:
        # A pane has no border or padding, so Textual's pass over every segment for styles can be skipped.
        blank = self.rich_style
        return [self.render_line(y).crop_extend(crop.x, crop.right, blank) for y in crop.line_range]
