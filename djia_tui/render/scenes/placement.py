"""Greedy point-feature label placement on a grid, for character cells and for the printed page alike."""

from functools import cache

import numpy as np


class Placer:
    """Gives each label the nearest free box to its point, with a free cell at either end.

    A row of the grid is one integer with a bit for each cell, so trying a place costs one `&`.
    """

    def __init__(self, taken: np.ndarray, aspect: float = 1.0) -> None:
        """`aspect` is a cell's height over its width."""
        self.height, self.width = taken.shape
        self._aspect = aspect
        self._rows = [int.from_bytes(row, "little") << 1 for row in np.packbits(taken, axis=1, bitorder="little")]

    def claim(self, x: int, y: int) -> bool:
        """Takes one cell, if it and those beside it are free."""
        free = not self._rows[y] & (0b111 << x)
        if free:
            self.take(x, y)
        return free

    def take(self, left: int, top: int, width: int = 1, height: int = 1) -> None:
        if left >= 0:
            for y in range(max(0, top), min(self.height, top + height)):
                self._rows[y] |= ((1 << width) - 1) << (left + 1)

    def place(
        self, x: int, y: int, width: int, height: int = 1, reach: int = 4, touching: bool = True
    ) -> tuple[int, int] | None:
        """Takes a box within `reach` cell widths of a point, and gives its left and top; None if there is no room.

        With `touching`, the point itself may stand in for the free cell at one end.
        """
        rows, padded, own = self._rows, (1 << (width + 2)) - 1, touching << (x + 1)
        for across, down in _offsets(width, height, reach, self._aspect):
            left, top = x + across, y + down
            if 0 <= left <= self.width - width and 0 <= top <= self.height - height:
                wanted = padded << left
                for row in range(top, top + height):
                    if rows[row] & (wanted & ~own if row == y else wanted):
                        break
                else:
                    self.take(left, top, width, height)
                    return left, top
        return None


@cache
def _offsets(width: int, height: int, reach: int, aspect: float) -> list[list[int]]:
    """Offsets from a point to a label's corner, best first: nearest, then level with the point, then to its right."""
    rows = int(reach / aspect)
    left, top = np.mgrid[-width + 1 - reach : reach + 1, -height + 1 - rows : rows + 1].reshape(2, -1)
    gap = np.hypot(np.clip(0, left, left + width - 1), aspect * np.clip(0, top, top + height - 1))
    aside = np.abs(top + (height - 1) / 2) / height
    off_centre = 0.6 * np.abs(left + (width - 1) / 2) / width + 2 * np.minimum(aside, 0.6)
    order = np.argsort(gap + off_centre + 0.01 * (left < 0), kind="stable")
    order = order[(gap[order] > 0) & (gap[order] <= reach)]
    return np.column_stack([left, top])[order].tolist()
