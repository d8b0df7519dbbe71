"""A grid of characters and styles: the one surface that the explorer, the commands and the exports draw on."""

import io
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment

from djia_tui.render.theme import BOLD, PLAIN, Theme, from_rich, to_rich
from djia_tui.render.words import clipped

SPACE = ord(" ")
BRAILLE = 0x2800
DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint32)
_console = Console(file=io.StringIO(), color_system="truecolor", markup=False, highlight=False, emoji=False)

Line = Iterable[tuple[str, int]]
"""Pieces of text, each with its style."""


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


class Canvas:
    """A grid of characters and their styles. Anything drawn outside it is clipped."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = max(0, width), max(0, height)
        self.characters = np.full((self.height, self.width), SPACE, np.uint32)
        self.styles = np.zeros((self.height, self.width), np.int64)

    @classmethod
    def of(cls, renderable: RenderableType, width: int) -> Canvas:
        """Any Rich renderable, as tall as it needs."""
        lines = _console.render_lines(renderable, _console.options.update_width(max(1, width)), pad=False)
        canvas = cls(width, len(lines))
        for y, line in enumerate(lines):
            canvas.line(0, y, [(segment.text, from_rich(segment.style)) for segment in line])
        return canvas

    def copy(self) -> Canvas:
        return Canvas(self.width, self.height).paste(self)

    def paste(self, other: Canvas, x: int = 0, y: int = 0) -> Canvas:
        left, top = max(0, x), max(0, y)
        right, bottom = min(self.width, x + other.width), min(self.height, y + other.height)
        if left < right and top < bottom:
            source = np.s_[top - y : bottom - y, left - x : right - x]
            self.characters[top:bottom, left:right] = other.characters[source]
            self.styles[top:bottom, left:right] = other.styles[source]
        return self

    def overlay(self, other: Canvas, allowed: np.ndarray | bool = True) -> None:
        """Copies the non-blank cells of a canvas of the same size onto this one."""
        drawn = (other.characters != SPACE) & allowed
        np.copyto(self.characters, other.characters, where=drawn)
        np.copyto(self.styles, other.styles, where=drawn)

    def padded(self) -> Canvas:
        """With a blank column on either side."""
        return Canvas(self.width + 2, self.height).paste(self, 1)

    def scrolled(self, height: int, row: int, theme: Theme, fixed: int = 0) -> Canvas:
        """A page of `height` rows centred on `row`, keeping the first `fixed` rows on top. Arrows mark hidden rows."""
        top = self.top_for(height, row, fixed)
        page = Canvas(self.width, height).paste(self, 0, -top).paste(Canvas(self.width, fixed).paste(self))
        if top > 0:
            page.text(self.width - 1, fixed, "↑", theme.accent)
        if top + height < self.height:
            page.text(self.width - 1, height - 1, "↓", theme.accent)
        return page

    def top_for(self, height: int, row: int, fixed: int) -> int:
        """How many rows `scrolled` skips."""
        return max(0, min(row - (height + fixed) // 2, self.height - height))

    def dimmed(self, theme: Theme) -> Canvas:
        canvas = self.copy()
        canvas.styles[:] = theme.faint
        canvas.characters[canvas.characters == ord("▀")] = ord("░")  # a heat map would become a solid wall
        return canvas

    def text(self, x: int, y: int, text: str, style: int = PLAIN) -> int:
        """Writes text, and gives the column after it."""
        if cell_len(text) != len(text):
            text = "".join(character + "\0" * (size - 1) for character in text if (size := cell_len(character)))
        left, right = max(0, x), min(self.width, x + len(text))
        if 0 <= y < self.height and left < right:
            visible = text[left - x : right - x].encode("utf-32-le", "replace")
            self.characters[y, left:right] = np.frombuffer(visible, np.uint32)
            self.styles[y, left:right] = style
        return x + len(text)

    def line(self, x: int, y: int, line: Line, width: int | None = None) -> int:
        """Writes pieces of text, cut short with an ellipsis past `width`."""
        stop = self.width if width is None else x + width
        for text, style in line:
            x = self.text(x, y, clipped(text, stop - x), style)
        return x

    def column(self, x: int, top: int, bottom: int, character: str, style: int) -> None:
        """A vertical rule behind whatever is drawn already."""
        if 0 <= x < self.width:
            rows = np.arange(max(0, top), min(self.height, bottom))
            rows = rows[self.characters[rows, x] == SPACE]
            self.characters[rows, x], self.styles[rows, x] = ord(character), style

    def dots(self, x: np.ndarray, y: np.ndarray, styles: int | np.ndarray) -> None:
        """Braille dots, two across and four down a cell. They join other dots and replace other characters."""
        inside = (x >= 0) & (x < 2 * self.width) & (y >= 0) & (y < 4 * self.height)
        x, y = x[inside].astype(np.intp), y[inside].astype(np.intp)
        cells = (y >> 2) * self.width + (x >> 1)
        characters = self.characters.reshape(-1)
        characters[cells[characters[cells] >> 8 != BRAILLE >> 8]] = BRAILLE
        np.bitwise_or.at(characters, cells, DOT_BITS[y & 3, x & 1])
        self.styles.reshape(-1)[cells] = styles[inside] if isinstance(styles, np.ndarray) else styles

    def strokes(self, starts: np.ndarray, ends: np.ndarray, styles: int | np.ndarray) -> None:
        """Straight lines of dots between pairs of (x, y) dot positions, clipped before they are traced."""
        along = ends - starts
        with np.errstate(all="ignore"):
            near, far = -starts / along, (np.array([2 * self.width, 4 * self.height]) - starts) / along
        enter = np.fmax.reduce(np.fmin(near, far), 1, initial=0).clip(0, 1)
        leave = np.fmin.reduce(np.fmax(near, far), 1, initial=1).clip(0, 1)
        counts = np.where(leave > enter, np.abs(along).max(1, initial=0) * (leave - enter) + 2, 0).astype(np.intp)
        counts = np.minimum(counts, 2 * self.width + 4 * self.height)
        which = np.repeat(np.arange(len(counts)), counts)
        share = (np.arange(len(which)) - (np.cumsum(counts) - counts)[which]) / (counts[which] - 1)
        x, y = (starts[which] + along[which] * (enter[which] + share * (leave - enter)[which])[:, None]).T
        self.dots(x, y, styles[which] if isinstance(styles, np.ndarray) else styles)

    def framed(
        self, theme: Theme, title: str = "", aside: Line = (), foot: Line = (), style: int | None = None
    ) -> Canvas:
        """In a border that carries a title and an aside on top, and a line at the foot. The aside is never cut."""
        frame = Canvas(self.width + 2, self.height + 2)
        frame.styles[:] = theme.faint if style is None else style
        frame.characters[[0, -1]], frame.characters[:, [0, -1]] = ord("─"), ord("│")
        frame.characters[[0, 0, -1, -1], [0, -1, 0, -1]] = [ord(corner) for corner in "╭╮╰╯"]
        room = self.width - 2
        if aside := list(aside):
            size = min(width_of(aside), room - 2)
            frame.label(self.width - size - 2, 0, aside, size)
            room -= size + 3
        frame.label(2, 0, [(title, BOLD if style is None else BOLD | style)], room - 2)
        frame.label(2, frame.height - 1, foot, self.width - 4)
        return frame.paste(self, 1, 1)

    def label(self, x: int, y: int, line: Line, width: int) -> None:
        """A line of at most `width`, with a space on either side."""
        if width > 0 and width_of(line := list(line)):
            self.text(self.line(self.text(x, y, " "), y, line, width), y, " ")

    def segments(self, y: int) -> list[Segment]:
        characters, styles = self.characters[y], self.styles[y]
        text = characters.tobytes().decode("utf-32-le")
        if "\0" in text or cell_len(text) != len(text):
            text = _with_whole_characters(text)
        edges = [0, *(np.flatnonzero(styles[1:] != styles[:-1]) + 1).tolist(), self.width]
        return [
            Segment(text[left:right].replace("\0", ""), to_rich(int(styles[left])))
            for left, right in pairwise(edges)
            if left < right
        ]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for y in range(self.height):
            yield from self.segments(y)
            yield Segment.line()

    def __str__(self) -> str:
        return "\n".join("".join(part.text for part in self.segments(y)).rstrip() for y in range(self.height))


def _with_whole_characters(text: str) -> str:
    """Blanks each half of a wide character whose other half was cut off or drawn over."""
    cells = list(text)
    for x, character in enumerate(text):
        if character == "\0":
            cells[x] = character if x and cell_len(text[x - 1]) == 2 else " "
        elif cell_len(character) == 2 and text[x + 1 : x + 2] != "\0":
            cells[x] = " "
    return "".join(cells)


def stacked(*canvases: Canvas) -> Canvas:
    whole, y = Canvas(max(c.width for c in canvases), sum(c.height for c in canvases)), 0
    for canvas in canvases:
        whole.paste(canvas, 0, y)
        y += canvas.height
    return whole


def beside(*canvases: Canvas) -> Canvas:
    whole, x = Canvas(sum(c.width for c in canvases), max(c.height for c in canvases)), 0
    for canvas in canvases:
        whole.paste(canvas, x, 0)
        x += canvas.width
    return whole


def shares(total: int, parts: int) -> list[int]:
    """Whole sizes that add up to a total and differ by at most one."""
    return [total * (part + 1) // parts - total * part // parts for part in range(parts)]
