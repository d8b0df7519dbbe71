"""What is known of one series' regimes on its last row."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
lazy import pandas as pd

from djia_tui.analysis.regimes.forecast import Forecast
from djia_tui.analysis.regimes.labels import NAMES, USUAL_STATES, Labelling, forecast_for, labelling_of
from djia_tui.analysis.regimes.moves import PEGGED, UNLABELLED, WARM_UP, rows_unchanged
from djia_tui.analysis.regimes.own_numbers import NumbersInRegime, by_regime
from djia_tui.analysis.regimes.pace import wanders_at_first
from djia_tui.analysis.regimes.skill import Skill, share_words, skill_of
from djia_tui.analysis.result import FORMAT
from djia_tui.errors import InputError
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.calendar import Grid, grid_of
from djia_tui.series.clock import YEAR, clock_of
from djia_tui.series.dates import days_between, shown
from djia_tui.series.gaps import breaks_in
from djia_tui.series.known import first_rows
from djia_tui.series.labels import Labels
from djia_tui.series.quantity import SHORTEST_ANNUALISED
from djia_tui.series.series import Series
from djia_tui.series.summary import Summary, summarise, volatility_of

FORECAST_COLUMNS = ("forecast", "forecast_low", "forecast_high")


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
    """A year's worth; a row's, where the grid is not `annualised`."""
    standard_error: float | None
    """Of `change`, which a few rows decide."""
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
    forecast: Forecast
    shortfall: str = ""
    """Says that the data ends before the date that was asked for, if it does."""
    ended = left_out = ()
    """As for several series: one alone is neither."""

    def __repr__(self) -> str:
        return f"<Regimes: {self.series.name} is {self.current.regime} on {self.date}, since {self.current.since}>"

    def until(self, row: int) -> Regimes:
        """As they were known on an earlier row."""
        series, labelling = first_rows(self.series, row + 1), self.labelling.first(row + 1)
        _require_label(series, labelling)
        return Regimes(series, labelling, self.forecast.first(row + 1))

    def summed_up(self, callback: ProgressCallback) -> Self:
        """With the slow parts of the report worked out, for a caller that must not wait for them later."""
        for done, part in enumerate(parts := ("grid", "regimes", "skill")):
            callback(Progress("Summing up", done / len(parts)))
            getattr(self, part)
        return self

    @property
    def members(self) -> tuple[Regimes, ...]:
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
        return tuple(
            map(RegimeEpisode, self.labels[self.starts].tolist(), self.starts.tolist(), lasts.tolist(), strict=True)
        )

    @property
    def current(self) -> Current:
        label = self.labels[-1]
        return Current(self.names[label], self.time(self.starts[-1]), float(self.labelling.probabilities[-1, label]))

    @property
    def previous(self) -> str | None:
        """The regime on the row before the last."""
        return None if self.labels[-2] == UNLABELLED else self.names[self.labels[-2]]

    @property
    def likelier(self) -> str | None:
        """The likeliest regime, where the label lags behind it."""
        likeliest = int(self.labelling.probabilities[-1].argmax())
        return None if likeliest == self.labels[-1] else self.names[likeliest]

    @property
    def own_labels(self) -> Labels | None:
        """What `--labels` gave."""
        return self.series.labels

    def numbers_by_regime(self, own: Labels) -> list[NumbersInRegime]:
        return by_regime(own, self.series.dates, self.labels, self.names)

    @cached_property
    def grid(self) -> Grid:
        grid = grid_of(self.series)
        return grid if wanders_at_first(self.series) else grid.per_row()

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
            moves = np.diff(levels)
            paths = (levels[episode.first : episode.last + 2] for episode in self.episodes)
            falls = np.array([(path - np.maximum.accumulate(path)).min() for path in paths])
        steps = days_between(dates[:-1], dates[1:]) if grid.annualised else np.ones(len(moves))
        order, durations = self.labels[self.starts], np.diff(self.starts)

        def as_change(move: float) -> float | None:
            with np.errstate(over="ignore"):
                return _finite(grid.quantity.change_of(move))

        def regime(label: int, name: str) -> Regime:
            after, ended = self.labels[:-1] == label, order[:-1] == label
            following, time = np.bincount(order[1:][ended], minlength=len(self.names)), steps[after].sum()
            unit, volatility = YEAR if grid.annualised else 1, volatility_of(annual_moves[after])
            enough = time >= SHORTEST_ANNUALISED
            return Regime(
                name,
                float(np.mean(self.labels[self.starts[0] :] == label)),
                _finite(volatility),
                as_change(moves[after].sum() * unit / time) if enough else None,
                _finite(float(volatility) * float(unit / time) ** 0.5) if enough else None,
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
        return skill_of(self.labels, len(self.names), self.labelling.squares, self.forecast.ewma)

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
        if skill.p is None or skill.regimes is None or skill.trailing is None:
            return f"{name} has too few rows to tell whether it has regimes: only {skill.rows:,} can be scored."
        if not skill.proven:
            return f"{name} shows no regimes that {len(self.labels):,} rows can tell from chance (p = {skill.p:.2f})."
        return (
            f"{self.forecast.quantity.volatility.capitalize()} persists, and the labels track it (p = {skill.p:.3f}). "
            f"They explain {share_words(skill.regimes)} of its variance; an EWMA in {len(self.names)} classes, "
            f"{share_words(skill.trailing)}."
        )

    @property
    def own_notes(self) -> tuple[str, ...]:
        """Of the data, and of what the model made of it."""
        unchanged = rows_unchanged(self.series.values)
        last, rows = int(unchanged.argmax()), int(unchanged.max())
        still = (
            f"The value does not move from {self.time(last - rows)} to {self.time(last)} ({rows:,} rows), as under a "
            f"peg or with stale prices. After {PEGGED} such rows the label is calm."
        )
        dates = self.series.dates
        nights = (days_between(dates[:-1], dates[1:])[breaks_in(dates)] < 1).any()
        sessions = "The labels and the forecast leave out the moves between sessions." if nights else ""
        own = still if rows >= PEGGED else "", sessions, self.grid.quantity.caveat
        return (*self.series.notes, *self.grid.notes, *filter(None, own))

    @property
    def notes(self) -> tuple[str, ...]:
        return (*filter(None, [self.shortfall]), self.verdict, *self.own_notes)

    def to_frame(self) -> pd.DataFrame:
        """One row an observed date: `regime`, each regime's probability, and the forecast. The warm-up has none."""
        frame = dated_frame(self.series.dates, {"regime": self.labels}, self.names)
        figures = *self.labelling.probabilities.T, *self.forecast.volatilities()[1:]
        return frame.assign(**dict(zip((*self.names, *FORECAST_COLUMNS), figures, strict=True)))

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
            | {"probabilities": dict(zip(self.names, probabilities, strict=True))}
            | {"previous": self.previous, "likelier": self.likelier},
            "forecast": self.forecast.to_dict() | {"per": self.grid.per},
            "regimes": [
                {change if key == "change" else key: value for key, value in asdict(regime).items()}
                for regime in self.regimes
            ],
            "transitions": self.transitions.tolist(),
            "switches_a_year": self.switches_a_year,
            "episodes": self.episode_records(),
            "skill": asdict(self.skill),
            "notes": list(self.notes),
        } | self.own_numbers_dict(self.own_labels)

    def own_numbers_dict(self, own: Labels | None) -> dict[str, Any]:
        return {"labels": [asdict(each) for each in self.numbers_by_regime(own)]} if own else {}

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
    labelling = labelling_of(series, states, callback)
    _require_label(series, labelling)
    return Regimes(series, labelling, forecast_for(series, labelling, callback))


def dated_frame(dates: np.ndarray, columns: dict[str, np.ndarray], names: tuple[str, ...]) -> pd.DataFrame:
    """Columns of labels, as names."""
    words = pd.array(names, dtype="str")
    named = {column: words.take(labels, allow_fill=True) for column, labels in columns.items()}
    return pd.DataFrame(named, pd.Index(dates, name=clock_of(dates).noun))


def _require_label(series: Series, labelling: Labelling) -> None:
    """Refuses a series whose last row has no label."""
    if labelling.labels[-1] != UNLABELLED:
        return
    moves, last = np.count_nonzero(~np.isnan(labelling.squares)), shown(series.dates[-1])
    if len(series.values) > 1 and series.values.min() == series.values.max():
        raise InputError(f"{series.name} never moves up to {last}, so it has no volatility and no regimes.")
    raise InputError(
        f"{series.name} has too few rows for regimes: the first label needs {WARM_UP} moves from one row to the "
        f"next, and there are {moves:,} up to {last}."
    )


def _finite(value: Any) -> float | None:
    return float(value) if np.isfinite(value) else None
