"""Several series' regimes on one time line, and how often they agree."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from djia_tui.analysis.regimes.labels import USUAL_STATES, share_of
from djia_tui.analysis.regimes.moves import UNLABELLED
from djia_tui.analysis.regimes.result import Regimes, dated_frame, regimes_of
from djia_tui.analysis.result import FORMAT
from djia_tui.errors import InputError
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.dates import days_between, is_dated, shown
from djia_tui.series.gaps import LONGEST_HOLIDAY
from djia_tui.series.labels import Labels
from djia_tui.series.panel import Panel
from djia_tui.text import listed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Agreement:
    """For each pair of series, over the dates on which both have a label. NaN where there are none."""

    observed: np.ndarray
    """The share of those dates on which the labels are the same."""
    by_chance: np.ndarray
    """That share if the two were independent, as in Cohen's kappa."""

    @classmethod
    def of(cls, labels: np.ndarray, states: int) -> Agreement:
        known = (labels != UNLABELLED).astype(float)
        shared, same, expected = known @ known.T, 0, 0
        for label in range(states):
            has = (labels == label).astype(float)
            while_known = has @ known.T
            same, expected = same + has @ has.T, expected + while_known * while_known.T
        with np.errstate(invalid="ignore"):
            return cls(same / shared, expected / shared**2)

    @property
    def pairs(self) -> np.ndarray:
        """Those that share a date, as K×2, from the one that agrees most."""
        pairs = np.argwhere(np.triu(~np.isnan(self.observed), 1))
        return pairs[np.argsort(-self.observed[*pairs.T], kind="stable")]

    @property
    def means(self) -> tuple[float, float] | None:
        """Of `observed` and `by_chance`, over the pairs."""
        pairs = self.pairs.T
        return (float(self.observed[*pairs].mean()), float(self.by_chance[*pairs].mean())) if pairs.size else None


@dataclass(frozen=True, eq=False)
class PanelRegimes:
    """Each series is labelled by itself, from all of its own history."""

    panel: Panel
    members: tuple[Regimes, ...]
    labels: np.ndarray
    """One row a member, over the panel's dates."""
    left_out: tuple[str, ...]
    shortfall: str = ""
    """Says that the data ends before the date that was asked for, if it does."""

    def __repr__(self) -> str:
        return f"<PanelRegimes: {len(self.members):,} series on {self.date}>"

    def __getitem__(self, name: str) -> Regimes:
        return {member.series.name: member for member in self.members}[name]

    @property
    def names(self) -> tuple[str, ...]:
        """From the least volatile regime to the most."""
        return self.members[0].names

    @property
    def date(self) -> str:
        return shown(self.panel.dates[-1])

    @cached_property
    def ended(self) -> tuple[Regimes, ...]:
        """The series whose data stops too early to have a label on the last date."""
        return tuple(one for one, label in zip(self.members, self.labels[:, -1], strict=True) if label == UNLABELLED)

    @property
    def current_members(self) -> tuple[Regimes, ...]:
        return tuple(one for one in self.members if one not in self.ended)

    @property
    def own_labels(self) -> Labels | None:
        return self.panel.labels

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement.of(self.labels, len(self.names))

    @property
    def verdict(self) -> str:
        """Which series' labels not to believe, if any."""
        unproven = [one for one in self.members if not one.skill.proven]
        doubts = {
            "No regimes beyond chance in": [one.series.name for one in unproven if one.skill.p is not None],
            "Too few rows to test the regimes of": [one.series.name for one in unproven if one.skill.p is None],
        }
        return " ".join(f"{words} {listed(names)}." for words, names in doubts.items() if names)

    @property
    def own_notes(self) -> tuple[str, ...]:
        reason = f"Left out, as too short or flat to have regimes: {listed(self.left_out)}."
        return (*self.panel.notes, reason) if self.left_out else self.panel.notes

    @property
    def notes(self) -> tuple[str, ...]:
        return (*filter(None, [self.shortfall, self.verdict]), *self.own_notes)

    def to_frame(self) -> pd.DataFrame:
        """One row for each date of any series, and one column of regimes a series."""
        columns = {member.series.name: labels for member, labels in zip(self.members, self.labels, strict=True)}
        return dated_frame(self.panel.dates, columns, self.names)

    def episode_records(self) -> list[dict[str, Any]]:
        return [{"series": one.series.name} | record for one in self.members for record in one.episode_records()]

    def to_dict(self) -> dict[str, Any]:
        """What `djia-tui regimes --json` prints for several series."""
        mean, by_chance = self.agreement.means or (None, None)
        tables = {
            name: [[None if math.isnan(share) else share for share in row] for row in table.tolist()]
            for name, table in asdict(self.agreement).items()
        }
        return {
            "format": FORMAT,
            "date": self.date,
            "members": [one.to_dict() | one.own_numbers_dict(self.own_labels) for one in self.members],
            "ended": [one.series.name for one in self.ended],
            "agreement": {"names": [member.series.name for member in self.members]}
            | {"mean": mean, "mean_by_chance": by_chance}
            | tables,
            "notes": list(self.notes),
        }


def _held(found: Regimes, dates: np.ndarray) -> np.ndarray:
    """A label holds through a holiday, or until the next row is well overdue, whether or not one comes."""
    own = found.series.dates
    latest = (np.searchsorted(own, dates, "right") - 1).clip(0)
    last_step = days_between(own[(latest - 1).clip(0)], own[latest])
    patience = np.maximum(LONGEST_HOLIDAY, 1.5 * last_step) if is_dated(own) else 0
    return np.where(days_between(own[latest], dates) <= patience, found.labels[latest], UNLABELLED)


def panel_regimes(panel: Panel, states: int = USUAL_STATES, callback: ProgressCallback = no_callback) -> PanelRegimes:
    members, refusals = [], {}
    for index, series in enumerate(panel.members):
        try:
            members.append(regimes_of(series, states, share_of(callback, index, len(panel.members))))
        except InputError as error:
            refusals[series.name] = error
    if not members:
        raise refusals[panel.names[0]]
    labels = np.array([_held(member, panel.dates) for member in members])
    return PanelRegimes(panel, tuple(members), labels, tuple(refusals))
