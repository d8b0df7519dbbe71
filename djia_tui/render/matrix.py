"""The distance matrix as a heat map."""

import numpy as np

from djia_tui.analysis.cut import Cut
from djia_tui.render.canvas import Canvas
from djia_tui.render.heat import heat_legend, heat_map
from djia_tui.render.look import BOLD, REVERSE, Look
from djia_tui.render.numbers import measure
from djia_tui.render.strip import period_ruler, periods_along
from djia_tui.render.ticks import date_ticks
from djia_tui.render.words import brief_date

SAMPLES = 4  # a pixel is the mean of this many rows by this many columns


class MatrixPicture:
    """Near pairs are strong and far ones fade. `order` lists the windows along both axes; by default, in time."""

    def __init__(
        self,
        cut: Cut,
        distances: np.ndarray,
        width: int,
        height: int,
        look: Look,
        order: np.ndarray | None = None,
        selected: np.ndarray | None = None,
    ) -> None:
        self.look, in_time = look, order is None
        self.order = np.arange(len(cut)) if order is None else order
        self._place = np.argsort(self.order)
        self.height = max(1, height - 3)
        row_dates = date_ticks(cut.dates, 3 * self.height) if in_time else self._sampled(cut, self.height // 2)
        self.left = 3 + max(map(len, row_dates.values()), default=0)
        self.width = max(1, width - self.left)
        across, down = self._along(self.width), self._along(self.height)

        samples = distances[np.ix_(self._along(2 * self.height * SAMPLES), self._along(self.width * SAMPLES))]
        far = float(np.quantile(samples[::3, ::3], 0.9)) or float(samples.max()) or 1.0
        shares = (np.minimum(samples, far) / far).reshape(2 * self.height, SAMPLES, self.width, SAMPLES).mean((1, 3))
        heat = heat_map(1 - shares, look)
        if selected is not None:
            rows, columns = selected[down], selected[across]
            for lit in (rows, columns):  # a short selection may fall between the windows that cells stand for
                lit[(self._place[selected] * len(lit)) // len(cut)] = True
            outside = ~(rows[:, None] | columns)
            faded = heat_map(1 - shares, look, "grey")
            heat.characters[outside], heat.inks[outside] = faded.characters[outside], faded.inks[outside]
        self.legend = heat_legend(f"far {measure(far)}+", "0 near", look)

        self.canvas = Canvas(width, height).paste(heat, self.left, 1)
        top, side = (periods_along(cut, len(axis)) if in_time else cut.period_of[axis] for axis in (across, down))
        self.canvas.paste(period_ruler(cut, top, look), self.left, 0)
        for y, period in enumerate(side.tolist()):
            new = y == 0 or period != side[y - 1]
            mark = cut.periods.items[period].letter if new else "│"
            self.canvas.text(self.left - 2, y + 1, mark, look.group(period) | BOLD * new)
        for place, label in row_dates.items():
            self.canvas.text(0, 1 + self._cell(place, self.height), label, look.muted)
        free = 0
        for place, label in (date_ticks(cut.dates, self.width) if in_time else self._sampled(cut, width // 8)).items():
            x = self.left + self._cell(place, self.width)
            if free <= x <= width - len(label):
                self.canvas.text(x, height - 2, "╵", look.faint)
                free = self.canvas.text(x, height - 1, label, look.muted) + 1

    def marked(self, cursor: int, neighbours: np.ndarray) -> Canvas:
        """A copy with the cursor on the diagonal and on the axes, and its neighbours numbered along its row."""
        canvas = self.canvas.copy()
        x, y = self._column(cursor), 1 + self._cell(self._place[cursor], self.height)
        for rank, window in reversed(list(enumerate(neighbours, 1))):
            canvas.text(self._column(window), y, str(rank), self.look.accent | REVERSE | BOLD)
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

    def _sampled(self, cut: Cut, count: int) -> dict[float, str]:
        places = ((np.arange(count) + 0.5) * len(cut) / max(1, count)).astype(int).tolist()
        return {place: brief_date(cut, cut.start(self.order[place])) for place in places}
