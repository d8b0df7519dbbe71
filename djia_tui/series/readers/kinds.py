"""What a column of numbers holds: prices, returns or levels. Returns are compounded into prices."""

from typing import NamedTuple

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


def missing_codes(values: np.ndarray) -> np.ndarray:
    """Where a value is a code such as -999, and is far below every other."""
    if not (suspect := values <= -99).any():
        return suspect
    coded = np.isin(values, _MISSING_CODES)
    others = values[~coded & ~np.isnan(values)]
    return coded & (values < 2 * others.min()) if len(others) else coded


class Verdict(NamedTuple):
    kind: Kind
    reason: str
    guessed: bool = False
    """Whether the values alone spoke against prices, so that the user should be told."""


def judge(heading: str, times: np.ndarray, values: np.ndarray) -> Verdict:
    """The kind of values in order of time. A % sign in the cells counts as part of the heading."""
    low = np.count_nonzero(values <= 0) / len(values)
    priced, named = words.names_prices(heading), words.names_returns(heading)
    if (named or low > 0.1) and _move_like_returns(values, named):
        unit = _unit(heading, times, values) if named or "%" in heading or not words.names_levels(heading) else None
        if unit and named:
            return Verdict(unit, "by the heading and the values")
        if unit:
            return Verdict(unit, "as they change sign often and have no memory", "%" not in heading)
    if low > 0.01:
        return Verdict(Kind.LEVELS, f"as {low:.0%} of the values are at or below zero")
    if priced:
        return Verdict(Kind.PRICES, "by the heading")
    if words.names_levels(heading):
        return Verdict(Kind.LEVELS, "by the % sign" if "%" in heading else "by the heading")
    if _swing(values):
        return Verdict(Kind.LEVELS, "as the values swing back and forth more than prices do", True)
    return Verdict(Kind.PRICES, "as the values are positive and move as prices do")


def compounded(heading: str, kind: Kind, times: np.ndarray, returns: np.ndarray) -> np.ndarray:
    """An index that is 100 before the first row."""
    fractions = returns / 100 if kind is Kind.PERCENT else returns
    with np.errstate(all="ignore"):
        index = 100 * np.cumprod(np.exp(fractions) if words.names_logarithms(heading) else 1 + fractions)
    if (wrong := ~((index > 0) & (index < np.inf))).any():
        row = wrong.argmax()
        raise InputError(
            f"As {kind}, the values compound to {index[row]:.3g} at {shown(times[row])}, where the value is "
            f"{returns[row]:g}. Give another --kind.",
            "kind",
        )
    return index


def _move_like_returns(values: np.ndarray, named: bool) -> bool:
    """Returns change sign often and hardly depend on the last row. Under their own name, less is asked of them."""
    if len(values) < _FEWEST_ROWS:
        return named and bool(values.min() < 0 or values.max() < 0.5)
    turns = np.mean((values[1:] < 0) != (values[:-1] < 0))
    return bool(turns > (0.02 if named else 0.2)) and abs(_autocorrelation(values)) < (0.7 if named else 0.35)


def _unit(heading: str, times: np.ndarray, values: np.ndarray) -> Kind | None:
    """Fractions or percent, by the volatility that each would mean. None if neither is credible."""
    if values.min() <= -100 or values.max() > 10**4:
        return None
    if "%" in heading or words.names_percent(heading):
        return Kind.PERCENT
    timed = is_dated(times) and len(times) > 1
    volatility = values.std() * (365.25 * (len(times) - 1) / days_between(times[0], times[-1]) if timed else 252) ** 0.5
    if values.min() <= -1 or (timed and volatility >= _PERCENT_FROM):
        # Without a % sign, a vendor's Change is in points.
        return Kind.PERCENT if volatility <= _PERCENT_UP_TO and not words.names_changes(heading) else None
    if volatility <= _FRACTIONS_UP_TO:
        return Kind.RETURNS
    typical = float(f"{np.abs(values).mean():.2g}")
    raise ChoiceNeeded(
        f"These seem to be returns, but {typical:g} may mean {100 * typical:g}% (returns) or {typical:g}% (percent).",
        "kind",
        [kind.value for kind in (Kind.RETURNS, Kind.PERCENT, Kind.LEVELS)],
    )


def _swing(values: np.ndarray) -> bool:
    """Whether large moves are the rule and tend to be undone, as those of wind speeds and counts are."""
    recent = values[-1000:]
    logs = np.log(recent[recent > 0])
    moves = logs[1:] - logs[:-1]
    large = len(moves) >= _FEWEST_ROWS and bool(2 * np.count_nonzero(np.abs(moves) > 0.1) > len(moves))
    return large and _autocorrelation(moves) < -0.1 - 1 / len(moves) ** 0.5


def _autocorrelation(values: np.ndarray) -> float:
    scaled = values / (np.abs(values).max() or 1)
    centred = scaled - scaled.mean()
    return float(centred[1:] @ centred[:-1] / (centred @ centred or 1))
