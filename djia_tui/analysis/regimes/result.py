"""What is known of one series' regimes on its last row."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from djia_tui.analysis.regimes.labels import NAMES, USUAL_STATES, Labelling, labelling_of
from djia_tui.analysis.regimes.moves import PEGGED, UNLABELLED, WARM_UP, rows_unchanged
from djia_tui.analysis.regimes.skill import Skill, skill_of
from djia_tui.analysis.result import FORMAT
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.calendar import Grid, grid_of
from djia_tui.series.clock import YEAR, clock_of
from djia_tui.series.dates import days_between, shown
from djia_tui.series.known import first_rows
from djia_tui.series.quantity import SHORTEST_ANNUALISED
from djia_tui.series.series import Series
from djia_tui.series.summary import Summary, summarise, volatility_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Current:
    regime: str
    since: str
    probability: float


@dataclass(frozen=True)
class RegimeEpisode:
    """An unbroken run of one label, from row `first` to row `last`."""

    label: int
    first: int
    last: int

    @property
    def rows(self) -> int:
        return self.last - self.first + 1


@dataclass(frozen=True)
class Regime:
    """Its figures are of the moves that came after its labels. They are None until there are enough of those."""

    name: str
    share: float
    volatility: float | None
    change: float | None
    """A year's worth; a row's, in an undated series."""
    worst_fall: float | None
    """Within one episode."""
    median_duration: float | None
    """In rows, of the episodes that have ended."""
    episodes: int
    followed_by: dict[str, int]


@dataclass(frozen=True, eq=False)
class Regimes:
    """A label for each row of a series, from that row and earlier ones, and what the labels amount to."""

    series: Series
    labelling: Labelling

    def __repr__(self) -> str:
        return f"<Regimes: {self.series.name} is {self.current.regime} on {self.date}, since {self.current.since}>"

    def until(self, row: int) -> "Regimes":
        """As they were known on an earlier row."""
        return _labelled(first_rows(self.series, row + 1), self.labelling.first(row + 1))

    def summed_up(self, callback: ProgressCallback) -> Self:
        """With the slow parts of the report worked out, for a caller that must not wait for them later."""
        for done, part in enumerate(parts := ("grid", "regimes", "skill")):
            callback(Progress("Summing up", done / len(parts)))
            getattr(self, part)
        return self

    @property
    def members(self) -> tuple["Regimes", ...]:
        return (self,)

    @property
    def names(self) -> tuple[str, ...]:
        """From the least volatile regime to the most."""
        return NAMES[self.labelling.probabilities.shape[1]]

    @property
    def labels(self) -> np.ndarray:
        """For each row, an index into `names`; -1 in the warm-up."""
        return self.labelling.labels

    @property
    def date(self) -> str:
        return self.time(-1)

    def time(self, row: int) -> str:
        return shown(self.series.dates[row])

    @cached_property
    def starts(self) -> np.ndarray:
        """The first row of each episode."""
        return np.flatnonzero(np.diff(self.labels, prepend=UNLABELLED))

    @cached_property
    def episodes(self) -> tuple[RegimeEpisode, ...]:
        lasts = np.append(self.starts[1:], len(self.labels)) - 1
        return tuple(map(RegimeEpisode, self.labels[self.starts].tolist(), self.starts.tolist(), lasts.tolist()))

    @property
    def current(self) -> Current:
        label = self.labels[-1]
        return Current(self.names[label], self.time(self.starts[-1]), float(self.labelling.probabilities[-1, label]))

    @cached_property
    def grid(self) -> Grid:
        return grid_of(self.series)

    @cached_property
    def _grid_rows(self) -> np.ndarray:
        return np.flatnonzero(self.grid.observed)

    def summary(self, episode: RegimeEpisode) -> Summary:
        """Of the moves into its rows, so from the close before it to its last."""
        return summarise(self.grid, int(self._grid_rows[episode.first - 1]), int(self._grid_rows[episode.last]))

    @cached_property
    def regimes(self) -> tuple[Regime, ...]:
        grid, dates = self.grid, self.series.dates
        levels, annual_moves = grid.levels[self._grid_rows], grid.annual_moves[self._grid_rows[1:]]
        with np.errstate(over="ignore"):
            moves, days = np.diff(levels), days_between(dates[:-1], dates[1:])
            paths = (levels[episode.first : episode.last + 2] for episode in self.episodes)
            falls = np.array([(path - np.maximum.accumulate(path)).min() for path in paths])
        order, durations = self.labels[self.starts], np.diff(self.starts)

        def as_change(move: float) -> float | None:
            with np.errstate(over="ignore"):
                return _finite(grid.quantity.change_of(move))

        def regime(label: int, name: str) -> Regime:
            after, ended = self.labels[:-1] == label, order[:-1] == label
            following, time = np.bincount(order[1:][ended], minlength=len(self.names)), days[after].sum()
            unit = YEAR if grid.annualised else 1
            return Regime(
                name,
                float(np.mean(self.labels[self.starts[0] :] == label)),
                _finite(volatility_of(annual_moves[after])),
                as_change(moves[after].sum() * unit / time) if time >= SHORTEST_ANNUALISED else None,
                as_change(falls[order == label].min()) if after.any() else None,
                float(np.median(durations[ended])) if ended.any() else None,
                int(np.count_nonzero(order == label)),
                {other: int(count) for other, count in zip(self.names, following, strict=True) if other != name},
            )

        return tuple(regime(label, name) for label, name in enumerate(self.names))

    @property
    def transitions(self) -> np.ndarray:
        """The share of each regime's rows whose next row has each label. One never seen is never left."""
        labels, states = self.labels[self.starts[0] :].astype(int), len(self.names)
        counts = np.bincount(labels[:-1] * states + labels[1:], minlength=states**2).reshape(states, states)
        counts += np.diag(counts.sum(axis=1) == 0)
        return counts / counts.sum(axis=1, keepdims=True)

    @cached_property
    def skill(self) -> Skill:
        return skill_of(self.labelling)

    @property
    def switches_a_year(self) -> float | None:
        days = float(days_between(*self.series.dates[[self.starts[0], -1]]))
        return (
            (len(self.starts) - 1) * YEAR / days if self.grid.clock.has_years and days >= SHORTEST_ANNUALISED else None
        )

    @property
    def verdict(self) -> str:
        """Whether to believe the labels."""
        skill, name = self.skill, self.series.name
        if skill.p is None:
            return f"{name} has too few rows to tell whether its regimes are real: only {skill.rows:,} can be scored."
        own, baseline = f"{skill.regimes:.0%}", f"{skill.trailing:.0%}"
        explained = f"explain {own} of the variance of coming volatility; trailing volatility, {baseline}."
        if skill.no_better_than_chance:
            return (
                f"{name} shows no regimes that its {len(self.labels):,} rows can tell from chance (p = {skill.p:.2f}). "
                f"The labels {explained}"
            )
        return f"The regimes beat chance (p = {skill.p:.3f}): they {explained}"

    @property
    def own_notes(self) -> tuple[str, ...]:
        """Of the data, and of what the model made of it."""
        unchanged = rows_unchanged(self.series.values)
        last, rows = int(unchanged.argmax()), int(unchanged.max())
        still = (
            f"The value does not move from {self.time(last - rows)} to {self.time(last)} ({rows:,} rows), as under a "
            f"peg or with stale prices. After {PEGGED} such rows the label is calm."
        )
        own = still if rows >= PEGGED else "", self.grid.quantity.caveat
        return (*self.series.notes, *self.grid.notes, *filter(None, own))

    @property
    def notes(self) -> tuple[str, ...]:
        return (self.verdict, *self.own_notes)

    def to_frame(self) -> "pd.DataFrame":
        """One row an observed date: `regime`, which is missing in the warm-up, then each regime's probability."""
        frame = dated_frame(self.series.dates, {"regime": self.labels}, self.names)
        return frame.assign(**dict(zip(self.names, self.labelling.probabilities.T, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        """What `djia-tui regimes --json` prints."""
        ratios, probabilities = self.grid.positive, self.labelling.probabilities[-1].tolist()
        change = ("annual_" if self.grid.annualised else "mean_") + self.grid.quantity.keys.change
        return {
            "format": FORMAT,
            "series": {"name": self.series.name, "first": self.time(0), "last": self.date},
            "ratios": ratios,
            "current": {"date": self.date}
            | asdict(self.current)
            | {"probabilities": dict(zip(self.names, probabilities, strict=True))},
            "regimes": [
                {change if key == "change" else key: value for key, value in asdict(regime).items()}
                for regime in self.regimes
            ],
            "transitions": self.transitions.tolist(),
            "switches_a_year": self.switches_a_year,
            "episodes": self.episode_records(),
            "skill": asdict(self.skill),
            "notes": list(self.notes),
        }

    def episode_records(self) -> list[dict[str, Any]]:
        return [self._episode_record(episode) for episode in self.episodes]

    def _episode_record(self, episode: RegimeEpisode) -> dict[str, Any]:
        summary = self.summary(episode)
        return {
            "regime": self.names[episode.label],
            "start": self.time(episode.first),
            "end": self.time(episode.last),
            "rows": episode.rows,
            summary.quantity.keys.change: _finite(summary.change),
            "volatility": summary.volatility,
            "worst_fall": _finite(summary.drawdown),
        }


def regimes_of(series: Series, states: int = USUAL_STATES, callback: ProgressCallback = no_callback) -> Regimes:
    return _labelled(series, labelling_of(series, states, callback))


def dated_frame(dates: np.ndarray, columns: dict[str, np.ndarray], names: tuple[str, ...]) -> "pd.DataFrame":
    """Columns of labels, as names."""
    import pandas as pd

    words = pd.array(names, dtype="str")
    named = {column: words.take(labels, allow_fill=True) for column, labels in columns.items()}
    return pd.DataFrame(named, pd.Index(dates, name=clock_of(dates).noun))


def _labelled(series: Series, labelling: Labelling) -> Regimes:
    """Refuses a series whose last row has no label."""
    if labelling.labels[-1] != UNLABELLED:
        return Regimes(series, labelling)
    moves, last = np.count_nonzero(~np.isnan(labelling.squares)), shown(series.dates[-1])
    if len(series.values) > 1 and series.values.min() == series.values.max():
        raise InputError(f"{series.name} never moves up to {last}, so it has no volatility and no regimes.")
    raise InputError(
        f"{series.name} has too few rows for regimes: the first label needs {WARM_UP} moves from one row to the "
        f"next, and there are {moves:,} up to {last}."
    )


def _finite(value: Any) -> float | None:
    return float(value) if np.isfinite(value) else None
