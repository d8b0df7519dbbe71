"""The distance matrix as a heat map."""

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.render.numbers import measure
from djia_tui.render.terminal.canvas import Canvas
from djia_tui.render.terminal.heat import heat_legend, heat_map
from djia_tui.render.terminal.strip import period_ruler, periods_along
from djia_tui.render.theme import BOLD, REVERSE, Theme
from djia_tui.render.ticks import date_ticks
from djia_tui.render.words import brief_date
from djia_tui.windows.window_set import WindowSet

SAMPLES = 4  # a pixel is the mean of this many rows by this many columns


class MatrixPicture:
    """Near pairs are strong and far ones fade. `order` lists the windows along both axes; by default, in time."""

    def __init__(
        self,
        window_set: WindowSet,
        distances: Distances,
        width: int,
        height: int,
        theme: Theme,
        order: np.ndarray | None = None,
        selected: np.ndarray | None = None,
    ) -> None:
        self.theme, in_time = theme, order is None
        self.order = np.arange(len(window_set)) if order is None else order
        self._place = np.argsort(self.order)
        self.height = max(1, height - 3)
        row_dates = (
            date_ticks(window_set.dates, 3 * self.height) if in_time else self._sampled(window_set, self.height // 2)
        )
        self.left = 3 + max(map(len, row_dates.values()), default=0)
        self.width = max(1, width - self.left)
        across, down = self._along(self.width), self._along(self.height)

        samples = distances.pairs(*np.ix_(self._along(2 * self.height * SAMPLES), self._along(self.width * SAMPLES)))
        far = float(np.quantile(samples[::3, ::3], 0.9)) or float(samples.max()) or 1.0
        shares = (np.minimum(samples, far) / far).reshape(2 * self.height, SAMPLES, self.width, SAMPLES).mean((1, 3))
        heat = heat_map(1 - shares, theme)
        if selected is not None:
            rows, columns = selected[down], selected[across]
            for lit in (rows, columns):  # a short selection may fall between the windows that cells stand for
                lit[(self._place[selected] * len(lit)) // len(window_set)] = True
            outside = ~(rows[:, None] | columns)
            faded = heat_map(1 - shares, theme, "grey")
            heat.characters[outside], heat.styles[outside] = faded.characters[outside], faded.styles[outside]
        self.legend = heat_legend(f"far {measure(far)}+", "0 near", theme)

        self.canvas = Canvas(width, height).paste(heat, self.left, 1)
        top, side = (
            periods_along(window_set, len(axis)) if in_time else window_set.period_of[axis] for axis in (across, down)
        )
        self.canvas.paste(period_ruler(window_set, top, theme), self.left, 0)
        for y, period in enumerate(side.tolist()):
            new = y == 0 or period != side[y - 1]
            mark = window_set.periods.items[period].letter if new else "│"
            self.canvas.text(self.left - 2, y + 1, mark, theme.group(period) | BOLD * new)
        for place, label in row_dates.items():
            self.canvas.text(0, 1 + self._cell(place, self.height), label, theme.muted)
        free = 0
        for place, label in (
            date_ticks(window_set.dates, self.width) if in_time else self._sampled(window_set, width // 8)
        ).items():
            x = self.left + self._cell(place, self.width)
            if free <= x <= width - len(label):
                self.canvas.text(x, height - 2, "╵", theme.faint)
                free = self.canvas.text(x, height - 1, label, theme.muted) + 1

    def marked(self, cursor: int, neighbours: np.ndarray) -> Canvas:
        """A copy with the cursor on the diagonal and on the axes, and its neighbours numbered along its row."""
        canvas = self.canvas.copy()
        x, y = self._column(cursor), 1 + self._cell(self._place[cursor], self.height)
        for rank, window in reversed(list(enumerate(neighbours, 1))):
            canvas.text(self._column(window), y, str(rank), self.theme.accent | REVERSE | BOLD)
        canvas.text(x, y, "◉", REVERSE | BOLD)
        canvas.text(self.left - 1, y, "▸", BOLD)
        canvas.text(x, self.height + 1, "▲", BOLD)
        return canvas

    def window_at(self, x: int) -> int:
        return int(self._along(self.width)[np.clip(x - self.left, 0, self.width - 1)])

    def _along(self, count: int) -> np.ndarray:
        """The window at each of `count` even steps along an axis."""
        return self.order[((np.arange(count) + 0.5) * len(self.order) / count).astype(int)]

    def _cell(self, place: float, cells: int) -> int:
        return int((place + 0.5) * cells / len(self.order))

    def _column(self, window: int) -> int:
        return self.left + self._cell(self._place[window], self.width)

    def _sampled(self, window_set: WindowSet, count: int) -> dict[float, str]:
        places = ((np.arange(count) + 0.5) * len(window_set) / max(1, count)).astype(int).tolist()
        return {place: brief_date(window_set, window_set.start(self.order[place])) for place in places}
