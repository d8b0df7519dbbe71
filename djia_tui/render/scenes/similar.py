"""What the picture of similar stretches shows."""

from dataclasses import dataclass

import numpy as np

from djia_tui.analysis.similar import Similar
from djia_tui.render.scenes.prices import outline
from djia_tui.render.ticks import Ticks, round_ticks
from djia_tui.windows.normalise import standardised

_WIDEST_HORIZON = 3  # windows; a longer one is squeezed into that width, so that the query can be seen


@dataclass(frozen=True, eq=False)
class Path:
    """A curve in the picture. Both x (rows) and y (change) are measured from the stretch's last row."""

    x: np.ndarray
    y: np.ndarray


@dataclass(frozen=True, eq=False)
class SimilarScene:
    query: Path
    before: tuple[Path, ...]
    """The matches. A search by shape ignores the size of moves, so its matches are rescaled to the query's size."""
    after: tuple[Path, ...]
    """What followed each, at its true size."""
    rescaled: bool
    window: int
    horizon: int

    @classmethod
    def of(cls, found: Similar, columns: int) -> SimilarScene:
        """Builds the scene, thinning each path to what `columns` columns can show."""
        window, rescaled = found.window, found.settings.normalise == "shape"
        squeeze = _squeeze(window, found.horizon)

        def path(levels: np.ndarray, origin: int, across: float = 1, up: float = 1) -> Path:
            rows, heights = outline(levels, columns)
            x = np.concatenate([[0], rows, [len(levels) - 1]])
            y = (np.concatenate([levels[:1], heights, levels[-1:]]) - levels[origin]) * up
            with np.errstate(over="ignore"):
                return Path((x - origin) * across, np.nan_to_num(found.quantity.change_of(y)))

        query, before, after = found.grid.levels[found.query :], [], []
        size = _spread(query)
        for levels in map(found.levels, found.matches):
            factor = size / (_spread(levels[:window]) or np.inf) if rescaled else 1
            before.append(path(levels[:window], window - 1, up=factor))
            after.append(path(levels[window - 1 :], 0, across=squeeze))
        return cls(path(query, window - 1), tuple(before), tuple(after), rescaled, window, found.horizon)

    @property
    def ends(self) -> tuple[float, float]:
        return 1 - self.window, self.horizon * _squeeze(self.window, self.horizon)

    def ticks(self, most: int) -> Ticks:
        """At most `most` ticks, labelled in rows from the query's end."""
        if (squeeze := _squeeze(self.window, self.horizon)) == 1:
            return round_ticks(*self.ends, most)
        later = round_ticks(0, self.horizon, max(1, 3 * most // 4))
        return round_ticks(self.ends[0], 0, max(1, most // 4)) | {at * squeeze: label for at, label in later.items()}


def _squeeze(window: int, horizon: int) -> float:
    return min(1, _WIDEST_HORIZON * window / horizon)


def _spread(values: np.ndarray) -> float:
    return float(np.ptp(values) / (np.ptp(standardised(values)) or np.inf))


def query_title(found: Similar) -> str:
    dates = found.grid.clock.many(f"{found.start} → {found.end}")
    return f"Like {found.name}, {dates}" if found.several else f"Like {dates}"
