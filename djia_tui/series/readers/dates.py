"""A column of dates, written out or as counts since an epoch. One format serves it all."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from djia_tui.errors import ChoiceNeeded
from djia_tui.series.readers.date_formats import ORDERS, DateFormat, date_format
from djia_tui.series.readers.shapes import ShapeGroup, groups, run_starts
from djia_tui.series.readers.table import BadCell, quoted

_PARTS = {"y": "year", "m": "month", "d": "day", "q": "quarter"}
_CLOCK_LIMITS = {"hour": 24, "minute": 59, "second": 60}
_NO_DAY = np.datetime64("NaT", "D")
_SERIALS = (10_000, 80_000)  # 1927 to 2119
_EPOCH_UNITS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
_LATEST = 10**10  # seconds, in 2286
_PLAUSIBLE = (4e8, 4e9)  # seconds, 1982 to 2096: a count with a digit more or less is outside
_RUN_TOGETHER = re.compile(r"(?:18|19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?")


@dataclass(frozen=True)
class Dates:
    stamps: np.ndarray
    """As the clock on the wall showed them; row numbers, where there are no dates."""
    description: str
    offsets: np.ndarray | None = None
    """From UTC, where the rows give them."""

    def __getitem__(self, rows: np.ndarray) -> "Dates":
        return replace(self, stamps=self.stamps[rows], offsets=None if self.offsets is None else self.offsets[rows])


def parse(cells: np.ndarray, spelt: list[tuple[ShapeGroup, DateFormat | None]], wanted: str | None) -> Dates:
    """`spelt` is `spell(cells)`, and `wanted` the order that the user gave."""
    styles: Counter[tuple[str, str]] = Counter()
    for group, found in spelt:
        if found and found.form:
            styles[found.form, found.punctuation] += len(group.rows)
    style = styles.most_common(1)[0][0] if styles else None
    odd = [group.rows[0] for group, found in spelt if not found or (found.form, found.punctuation) != style]
    if odd or style is None:
        row = min(odd, default=0)
        raise BadCell(row, f"{quoted(cells[row])} is not a date like those of the other rows. Write them all one way.")
    form, known = style[0], [(group, found) for group, found in spelt if found]
    parts = np.ones((len(form), len(cells)), np.int32)
    for group, found in known:
        for part, source in zip(parts, found.parts, strict=True):
            part[group.where] = source if isinstance(source, int) else group.integers(source)
        if group.shape == "0000.0":  # October, 1871.10, stored as a number
            parts[1, group.where] *= 10
    # Intraday rows repeat their day, which is worked out once.
    starts = np.flatnonzero(np.append(True, (parts[:, 1:] != parts[:, :-1]).any(axis=0)))
    try:
        order, days = _settle(form, parts[:, starts], wanted, cells[starts])
    except BadCell as fault:
        raise BadCell(starts[fault.position], fault.problem, fault.setting) from None
    stamps = np.repeat(days, np.diff(starts, append=len(cells)))
    description = _spelt_out(order) + ", two-digit years" * _short_years(form, order)
    return with_clock(Dates(stamps, description), cells, known)


def parse_runs(cells: np.ndarray, wanted: str | None) -> Dates | None:
    """Once for each run of equal cells, as in a long table. None if runs are short, or a cell is no date."""
    if len(starts := run_starts(cells)) < len(cells) / 4:
        with suppress(BadCell):
            firsts = parse(cells[starts], spell(cells[starts]), wanted)
            repeat = partial(np.repeat, repeats=np.diff(starts, append=len(cells)))
            return Dates(
                repeat(firsts.stamps), firsts.description, None if firsts.offsets is None else repeat(firsts.offsets)
            )
    return None


def spell(cells: np.ndarray) -> list[tuple[ShapeGroup, DateFormat | None]]:
    return [(group, date_format(group.shape)) for group in groups(cells)]


def with_clock(dates: Dates, cells: np.ndarray, known: list[tuple[ShapeGroup, DateFormat]]) -> Dates:
    """Add the times of day that the cells hold."""
    if not any(found.clock for _, found in known):
        return dates
    times = np.zeros(len(cells), np.int32)
    offsets = np.zeros(len(cells), "m8[s]") if any(found.offset is not None for _, found in known) else None
    for group, found in known:
        for name, (span, size) in found.clock.items():
            count, twelve_hour = group.integers(span), name == "hour" and found.half
            if (wrong := count > (12 if twelve_hour else _CLOCK_LIMITS[name])).any():
                row = group.rows[wrong.argmax()]
                raise BadCell(row, f"{quoted(cells[row])} has no such time of day. Correct it.")
            times[group.where] += (count % 12 + 12 * (found.half == "p") if twelve_hour else count) * size
        if offsets is not None and found.offset:
            offsets.view(np.int64)[group.where] = sum(group.integers(span) * size for span, size in found.offset)
    if dates.stamps.dtype == "M8[D]":
        ticks = dates.stamps.view(np.int64) * 86400  # numpy's own conversion is several times slower
        ticks += times
        stamps = ticks.view("M8[s]")
    else:
        stamps = dates.stamps + times.astype("m8[s]")
    for group, found in known:
        if decimals := found.fraction:
            stamps = stamps.astype("M8[us]", copy=False)
            stamps[group.where] += (group.integers(decimals) * 10 ** (6 - decimals.stop + decimals.start)).astype(
                "m8[us]"
            )
    shifted = any(found.offset for _, found in known)
    return Dates(stamps, dates.description + ", as written before the UTC offset" * shifted, offsets)


def _settle(form: str, parts: np.ndarray, wanted: str | None, cells: np.ndarray) -> tuple[str, np.ndarray]:
    """The one order of the parts that makes every row a date, and those dates."""
    orders = ORDERS[form]
    if wanted and len(orders) > 1:
        if wanted not in orders:
            raise BadCell(0, f"{quoted(cells[0])} cannot be {wanted}. Try --date-order {orders[0]}.", "date_order")
        orders = (wanted,)
    readings = {}
    for order in orders:
        readings[order] = days = _days(form, order, parts)
        if (form, order) in (("8", "ymd"), ("6", "ym")) and not np.isnat(days).any():
            return order, days
    valid = {order: days for order, days in readings.items() if not np.isnat(days).any()}
    likeliest = min(readings, key=lambda order: (_turns(readings[order]), np.isnat(readings[order]).sum()))
    # Three short numbers nearly always make some date year first; that counts only if the dates then run in order.
    if "ymd" in readings and len(readings) > 1 and _short_years(form, "ymd"):
        fewest = _turns(readings[likeliest])
        valid = {order: days for order, days in valid.items() if _turns(days) <= 2 * fewest}
    if not valid:
        order = min(readings, key=lambda order: (np.isnat(readings[order]).sum() or np.inf, order != likeliest))
        remedy = "Correct it, or give another --date-order." if wanted else "Correct it."
        row = int(np.isnat(readings[order]).argmax())
        problem = f"{quoted(cells[row])} is no date in the order {_spelt_out(order)}. {remedy}"
        raise BadCell(row, problem, "date_order" if wanted else None)
    order, days = next(iter(valid.items()))
    if form == "Mn" and 2 * np.count_nonzero(np.diff(parts[0])) < len(days) - 1:
        raise BadCell(0, f"{quoted(cells[0])} seems to be a day without a year. Export the dates with their years.")
    if form != "nMn" and any((other != days).any() for other in valid.values()):
        row = int(np.any([other != days for other in valid.values()], axis=0).argmax())
        meanings = " or ".join(f"{days[row]} ({order})" for order, days in valid.items())
        raise ChoiceNeeded(
            f"Day and month cannot be told apart in its dates: {quoted(cells[row])} may be {meanings}.",
            "date_order",
            list(valid),
            f"Choose with --date-order {' or '.join(valid)}.",
        )
    return order, days


def _spelt_out(order: str) -> str:
    return "-".join(_PARTS[letter] for letter in order)


def _turns(days: np.ndarray) -> int:
    """The number of steps that go against the run of the dates, a step to or from a non-date being one."""
    earlier, later = days[:-1], days[1:]
    return int(min((~(later >= earlier)).sum(), (~(later <= earlier)).sum()))


def _short_years(form: str, order: str) -> bool:
    return "Y" not in form and form != "8" and (form, order) != ("6", "ym")


def _days(form: str, order: str, parts: np.ndarray) -> np.ndarray:
    """The dates under one order, NaT where there is none."""
    short, named = _short_years(form, order), dict(zip(order, parts, strict=False))
    if form in "68":
        rest = parts[0]
        for letter in reversed(order):
            rest, named[letter] = np.divmod(rest, 10**4 if letter == "y" and not short else 100)
    year, one = named["y"], np.ones_like(parts[0])
    month, day = 3 * named["q"] - 2 if "q" in named else named.get("m", one), named.get("d", one)
    if not short:
        return _calendar(year, month, day)
    tomorrow = np.datetime64("today") + np.timedelta64(1, "D")  # it may be tomorrow where the file was made
    year = year + np.int32(2000)
    year = year - 100 * (_calendar(year, month, one) + (day - 1).astype("m8[D]") > tomorrow)
    return _calendar(_across_centuries(year), month, day)


def _across_centuries(years: np.ndarray) -> np.ndarray:
    """In a series over a century long, the years before the leap from this century back to the last are earlier."""
    leaps = np.flatnonzero(np.abs(np.diff(years)) >= 99)
    if len(leaps) != 1:
        return years
    before = np.arange(len(years)) <= leaps[0]
    earlier = before if years[leaps[0]] > years[leaps[0] + 1] else ~before
    return years - 100 * earlier if np.ptp(years[~earlier]) > 1 else years


def _calendar(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    firsts = np.arange("1000-01", "2300-02", dtype="M8[M]").astype("M8[D]")
    months = (year - 1000) * 12 + month - 1
    real = (month >= 1) & (month <= 12) & (day >= 1) & (months >= 0) & (months < len(firsts) - 1)
    days = firsts.take(months, mode="clip") + (day - 1).astype("m8[D]")
    return np.where(real & (days < firsts.take(months + 1, mode="clip")), days, _NO_DAY)


def is_run_together(text: str) -> bool:
    """Whether a cell is like 20200102, with or without a time."""
    return _RUN_TOGETHER.fullmatch(text) is not None


def count_in(text: str) -> float:
    return abs(float(text.replace(",", "."))) if re.fullmatch(r"-?\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?", text) else 0.0


def is_serial(text: str) -> bool:
    return _SERIALS[0] <= count_in(text) < _SERIALS[1]


def is_epoch(text: str) -> bool:
    return count_in(text) >= 10**8


def are_counts(sample: list[str]) -> bool:
    if all(map(is_run_together, sample)):
        return False
    return 2 * sum(is_epoch(text) or is_serial(text) for text in sample) > len(sample) / 2


def from_counts(counts: np.ndarray) -> Dates:
    """A spreadsheet's days since 1900, or seconds or finer since 1970."""
    sizes = np.abs(counts)
    typical = np.quantile(sizes[:: max(1, len(sizes) // 1000)], 0.75, method="lower")
    if typical < 10**8:
        wrong = (counts < 61) | (counts >= _SERIALS[1])  # spreadsheets disagree about the days before March 1900
        microseconds, description = np.rint((counts - 25569) * 86400) * 10**6, "spreadsheet day numbers"
    else:
        unit = next((unit for unit, rate in _EPOCH_UNITS.items() if typical < _LATEST * rate), "nanoseconds")
        wrong = sizes >= _LATEST * _EPOCH_UNITS[unit]
        # A count in a coarser unit would pass for a day in January 1970.
        if (early := sizes < 3e6 * _EPOCH_UNITS[unit]).any() and not (~early & (sizes < typical / 20)).any():
            wrong |= early
        microseconds, description = np.rint(counts * (10**6 / _EPOCH_UNITS[unit])), f"{unit} since 1970, in UTC"
        for other, rate in _EPOCH_UNITS.items() if wrong.any() else ():
            if (fitting := wrong & (counts >= _PLAUSIBLE[0] * rate) & (counts < _PLAUSIBLE[1] * rate)).any():
                microseconds[fitting], wrong = np.rint(counts[fitting] * (10**6 / rate)), wrong & ~fitting
                description = f"{other} and {description}"
    if wrong.any():
        row = int(wrong.argmax())
        problem = f"{counts[row]:.15g} is not a date like those of the other rows ({description}). Correct it."
        raise BadCell(row, problem)
    offsets = None if typical < 10**8 else np.zeros(len(counts), "m8[s]")
    return Dates(microseconds.astype(np.int64).view("M8[us]"), description, offsets)
