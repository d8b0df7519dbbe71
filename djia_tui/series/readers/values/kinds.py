"""What a table's numbers are: prices, returns or levels. A column has its table's kind unless it plainly differs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.dates import days_between, is_dated, shown
from djia_tui.series.readers import words
from djia_tui.series.series import Kind

_MISSING_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999)
_FEWEST_ROWS = 20
"""Fewer say nothing by themselves about how a series moves."""
# Volatility a year, were the values fractions: up to 90% they are. From 300% (3% in percent) they are not.
_FRACTIONS_UP_TO, _PERCENT_FROM, _PERCENT_UP_TO = 0.9, 3, 200
_MOST_PEERS = 30
AS_ASKED = "as asked"


def missing_codes(values: np.ndarray) -> np.ndarray:
    """Where a value is a code such as -999, and is far below every other."""
    if not (suspect := values <= -99).any():
        return suspect
    coded = np.isin(values, _MISSING_CODES)
    others = values[~coded & ~np.isnan(values)]
    return coded & (values < 2 * others.min()) if len(others) else coded


def peers(count: int) -> range:
    """The positions of the series by which a table of so many is judged."""
    return range(0, count, 1 + (count - 1) // _MOST_PEERS)


class Verdict(NamedTuple):
    kind: Kind
    reason: str
    guessed: bool = False
    """Whether the user should be told, since the values could well be something else."""
    since: Any = None
    """For levels that would be prices but for negative values: the date from which that shows."""


def as_asked(kind: str | None) -> Verdict | None:
    return None if kind is None else Verdict(Kind(kind), AS_ASKED)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one series' heading and values suggest."""

    heading: str
    """A % sign in the cells counts as part of it."""
    times: np.ndarray
    values: np.ndarray

    @cached_property
    def size(self) -> float:
        return float(np.median(np.abs(self.values)))

    @cached_property
    def deviation(self) -> float:
        with np.errstate(all="ignore"):
            return float(self.values.std())

    @cached_property
    def volatility(self) -> float:
        """A year, if the values are returns as fractions."""
        timed = is_dated(self.times) and len(self.times) > 1
        rate = 365.25 * (len(self.times) - 1) / days_between(self.times[0], self.times[-1]) if timed else 252
        return float(self.deviation * rate**0.5)

    @cached_property
    def sign_changes(self) -> float:
        negative = self.values < 0
        return np.count_nonzero(negative[1:] != negative[:-1]) / max(1, len(negative) - 1)

    @cached_property
    def negative_since(self) -> Any:
        """The date on which the negative values become too many for a price with an accident, such as oil in 2020."""
        rows = np.flatnonzero(self.values < 0)
        if len(rows) <= len(self.values) / 100:
            return None
        return self.times[rows[np.argmax(np.arange(1, len(rows) + 1) > (rows + 1) / 100)]]

    @cached_property
    def may_be_returns(self) -> bool:
        if self.values.min() <= -100 or self.values.max() > 10**4 or self.volatility > _PERCENT_UP_TO:
            return False
        return not words.names_unit(self.heading)

    @cached_property
    def like_returns(self) -> bool:
        """Returns change sign often and hardly depend on the last row. Under their own name, less is asked of them."""
        named = words.names_returns(self.heading)
        if len(self.values) < _FEWEST_ROWS:
            return named and bool(self.values.min() < 0 or self.values.max() < 0.5) and self.may_be_returns
        turning, memory = (0.02, 0.7) if named else (0.2, 0.35)
        return self.sign_changes > turning and self.may_be_returns and abs(_autocorrelation(self.values)) < memory

    @cached_property
    def swings(self) -> bool:
        """Whether large moves are the rule and tend to be undone, as those of wind speeds and counts are."""
        first = self.values[:1000]  # later rows must not change the answer
        moves = np.diff(np.log(first[first > 0]))
        large = len(moves) >= _FEWEST_ROWS and bool(2 * np.count_nonzero(np.abs(moves) > 0.1) > len(moves))
        return large and _autocorrelation(moves) < -0.1 - 1 / len(moves) ** 0.5

    @cached_property
    def reaches_zero(self) -> bool:
        """Whether its zeros are values: it comes to them in large steps, or mostly stands still as a set rate does."""
        if self.values.all():
            return False
        positive, zeros = self.values > 0, self.values == 0
        if len(moves := np.abs(np.diff(np.log(self.values[positive])))) < 2:
            return True
        near = np.unique(np.cumsum(positive)[zeros])[:, None] + np.arange(-4, 3)
        return bool(moves.take(near, mode="clip").mean() > 0.2 or np.median(moves) == 0)


class TableKind:
    """What most of a table's series are, and so what each of them is."""

    def __init__(self, series: Sequence[Evidence]) -> None:
        self._series, headings = series, [one.heading for one in series]
        self._named_levels = all(map(words.names_levels, headings)) or _most(map(words.is_quantity, headings))
        self._amounts = self._named_levels or all(map(words.names_amounts, headings))
        self._returns = [one for one in series if one.like_returns and not self._is_amount(one)]
        self._spread = float(np.median([one.deviation for one in self._returns])) if self._returns else 0
        self._mostly_returns = _most(map(self._moves_with_returns, series))

    def verdict(self, own: Evidence) -> Verdict:
        heading, alone = own.heading, len(self._series) < 2
        # A bill's return is never negative, but it is small beside the others' moves.
        if self._moves_with_returns(own) or (self._mostly_returns and own.size < self._spread and own.may_be_returns):
            return self._as_returns(own)
        if words.names_unit(heading) or words.names_percent_sign(heading) or words.is_rate_code(heading):
            return Verdict(Kind.LEVELS, "by the % sign" if words.names_percent_sign(heading) else "by the heading")
        priced = words.names_prices(heading) and (alone or words.is_field(heading))
        if self._named_levels and not priced:
            if alone and words.is_bare_rate(heading):
                return Verdict(Kind.LEVELS, "as Rate most often means an interest rate and not an exchange rate", True)
            return Verdict(Kind.LEVELS, "by the heading" if alone else "by the table's headings")
        if own.negative_since is not None:
            return Verdict(Kind.LEVELS, "as some are negative", not self._amounts, own.negative_since)
        if priced:
            return Verdict(Kind.PRICES, "by the heading")
        if self._lively or (own.reaches_zero and own.swings):
            return Verdict(Kind.LEVELS, "as they swing back and forth, or come to zero, as prices do not", True)
        if self._signed_since is not None:
            return Verdict(Kind.LEVELS, "as some are negative", True, self._signed_since)
        if words.is_quantity(heading):
            return Verdict(Kind.PRICES, "like the rest of the table, as the heading has no unit such as (%)", True)
        return Verdict(Kind.PRICES, "as the values are positive and move as prices do")

    def _is_amount(self, own: Evidence) -> bool:
        """Whether a heading such as PnL rules out compounding. Without a % sign, a vendor's Change is in points."""
        if words.names_percent_sign(own.heading) and not self._named_levels:
            return False
        if words.names_changes(own.heading) and (own.values.min() <= -1 or own.volatility >= _PERCENT_FROM):
            return all(words.names_changes(one.heading) for one in self._series)
        return self._amounts and not words.names_returns(own.heading)

    def _moves_with_returns(self, own: Evidence) -> bool:
        """Beside evident returns, smooth ones such as a hedge fund's need only change sign and be of their size."""
        if self._is_amount(own):
            return False
        alike = own.sign_changes > 0.02 and own.deviation < 10 * self._spread and own.may_be_returns
        return own.like_returns or (alike and _autocorrelation(own.values) < 0.85)

    def _as_returns(self, own: Evidence) -> Verdict:
        """One unit serves the table: beside others in percent, a quiet column only looks like fractions."""
        returns = self._returns or [own]
        volatility = np.quantile([one.volatility for one in returns], 0.75)
        marked = any(words.names_percent(one.heading) for one in (own, *returns))
        lowest = min(one.values.min() for one in returns)
        if marked or lowest < -1 or (is_dated(own.times) and volatility >= _PERCENT_FROM):
            kind = Kind.PERCENT
        elif volatility <= _FRACTIONS_UP_TO:
            kind = Kind.RETURNS
        else:
            size = float(f"{np.abs(own.values).mean():.2g}")
            raise ChoiceNeeded(
                f"These seem to be returns, but {size:g} may mean {100 * size:g}% (returns) or {size:g}% (percent).",
                "kind",
                [kind.value for kind in (Kind.RETURNS, Kind.PERCENT, Kind.LEVELS)],
            )
        if all(words.names_returns(one.heading) for one in returns):
            return Verdict(kind, "by the heading and the values")
        return Verdict(kind, "as they change sign often and have no memory", not marked)

    @cached_property
    def _lively(self) -> bool:
        return _most(one.swings or one.reaches_zero for one in self._series)

    @cached_property
    def _signed_since(self) -> Any:
        """The date from which positive series are levels for lying among signed ones, as long yields do."""
        signed = [one for one in self._series if one.negative_since is not None and not self._moves_with_returns(one)]
        if 5 * len(signed) < len(self._series):
            return None
        top = np.median([one.values.max() for one in signed])
        among = _most(one.size < top for one in self._series if one.negative_since is None)
        return min(one.negative_since for one in signed) if among else None


def compounded(heading: str, kind: Kind, times: np.ndarray, returns: np.ndarray) -> np.ndarray:
    """An index that is 100 before the first row."""
    fractions = returns / 100 if kind is Kind.PERCENT else returns
    with np.errstate(all="ignore"):
        index = 100 * np.cumprod(np.exp(fractions) if words.names_log_returns(heading) else 1 + fractions)
    if (wrong := ~((index > 0) & (index < np.inf))).any():
        row = wrong.argmax()
        raise InputError(
            f"As {kind}, the values compound to {index[row]:.3g} at {shown(times[row])}, where the value is "
            f"{returns[row]:g}. Give another --kind.",
            "kind",
        )
    return index


def _most(flags: Iterable[bool]) -> bool:
    votes = list(flags)
    return 2 * sum(votes) > len(votes)


def _autocorrelation(values: np.ndarray) -> float:
    scaled = values / (np.abs(values).max() or 1)
    centred = scaled - scaled.mean()
    return float(centred[1:] @ centred[:-1] / (centred @ centred or 1))
