"""A column of dates, written out or as counts since an epoch. This settles the one format, and pandas parses."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from djia_tui.errors import ChoiceNeeded
from djia_tui.series.readers.cells.date_formats import ORDERS, DateFormat, date_format
from djia_tui.series.readers.cells.shapes import by_shape, distinct, part
from djia_tui.series.readers.containers.table import BadCell, quoted

Formats = list[tuple[np.ndarray, DateFormat | None]]
"""The positions of the cells of each shape, with its format if it is a date or a time."""

_PARTS = {"y": "year", "m": "month", "d": "day", "q": "quarter"}
_HOUR = np.timedelta64(3600, "s")
_CLOCK_UNITS = {"H": ("m8[h]", 24), "M": ("m8[m]", 59), "S": ("m8[s]", 61)}  # 24:00 ends a day, and seconds leap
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

    def __getitem__(self, rows: np.ndarray) -> Dates:
        return replace(self, stamps=self.stamps[rows], offsets=None if self.offsets is None else self.offsets[rows])


def spell(cells: np.ndarray) -> Formats:
    return [(rows, date_format(shape)) for shape, rows in by_shape(cells)]


def parse(cells: np.ndarray, formats: Formats, wanted: str | None) -> Dates:
    """`formats` is `spell(cells)`, and `wanted` the order that the user gave."""
    styles: Counter[tuple[str, str]] = Counter()
    days = cells.copy()
    for rows, found in formats:
        if found and found.form:
            styles[found.form, found.punctuation] += len(rows)
        if found and (clock := found.clock):
            own, shape = cells[rows], clock.string
            day = part(own, shape, 0, clock.start())
            days[rows] = day + np.bytes_(b" ") + part(own, shape, clock.end()) if shape[clock.end() :] else day
    style = styles.most_common(1)[0][0] if styles else None
    odd = [rows[0] for rows, found in formats if not found or (found.form, found.punctuation) != style]
    if odd or style is None:
        row = min(odd, default=0)
        raise BadCell(row, f"{quoted(cells[row])} is not a date like those of the other rows. Write them all one way.")
    codes, texts = distinct(days)
    order, stamps = _settle(style[0], _in_numbers(texts), codes, wanted, cells)
    years = ", two-digit years" if _short_years(style[0], order) else ""
    return with_clock(Dates(stamps, _spelt_out(order) + years), cells, formats)


def _in_numbers(days: np.ndarray) -> list[str]:
    """Each date's parts as numbers between slashes: "2 janv. 2020" is "2/1/2020"."""
    numbered = np.empty(len(days), object)
    for shape, rows in by_shape(days):
        own, found = days[rows], date_format(shape)
        parts = [part(own, shape, *digits.span()) for digits in re.finditer("0+", shape)]
        if found and found.month:
            parts.insert(found.form.index("M"), np.full(len(rows), b"%d" % found.month))
        elif shape == "0000.0":  # October, 1871.10, stored as a number
            parts[1] = parts[1] + np.bytes_(b"0")
        numbered[rows] = [*map(b"/".join, zip(*(piece.tolist() for piece in parts), strict=True))]
    return [*map(bytes.decode, numbered)]


def with_clock(dates: Dates, cells: np.ndarray, formats: Formats) -> Dates:
    """Add the times of day and the UTC offsets that the cells hold."""
    clocks = [(rows, found.clock) for rows, found in formats if found and found.clock]
    if not clocks:
        return dates
    times, offsets = np.zeros(len(cells), "m8[us]"), np.zeros(len(cells), "m8[s]")
    for rows, clock in clocks:
        times[rows] = _times_of_day(cells[rows], clock)
        if clock["offset"]:
            codes, texts = distinct(part(cells[rows], clock.string, *clock.span("offset")))
            offsets[rows] = np.array([_offset(text.decode()) for text in texts])[codes]
    if (wrong := np.isnat(times)).any():
        raise BadCell(int(wrong.argmax()), f"{quoted(cells[wrong.argmax()])} has no such time of day. Correct it.")
    if any(clock["offset"] for _, clock in clocks):
        return Dates(dates.stamps + times, f"{dates.description}, as written before the UTC offset", offsets)
    in_utc = any(re.search("(?i)z|utc|gmt", clock[0]) for _, clock in clocks)
    return Dates(dates.stamps + times, dates.description, offsets if in_utc else None)


def _times_of_day(cells: np.ndarray, clock: re.Match[str]) -> np.ndarray:
    """The time since midnight in cells of one shape, NaT where there is no such time."""
    units = [*filter(clock.groupdict().get, _CLOCK_UNITS)]
    codes, texts = distinct(part(cells, clock.string, clock.start("H"), clock.end(units[-1])))
    times, shape, first = np.zeros(len(texts), "m8[us]"), clock.string[clock.start("H") :], clock.start("H")
    for unit in units:
        code, most = _CLOCK_UNITS[unit]
        counts = part(texts, shape, clock.start(unit) - first, clock.end(unit) - first).astype(int)
        times += counts.astype(code)
        times[counts > most] = "NaT"
    if clock["half"]:
        noon = 12 * _HOUR
        times[times >= noon + _HOUR] = "NaT"
        times[times >= noon] -= noon
        if clock["half"] in "Pp":
            times += noon
    if not clock.groupdict().get("f"):
        return times[codes]
    # Kept apart so that there are at most 86,400 distinct times.
    fractions, digits = distinct(part(cells, clock.string, *clock.span("f")))
    microseconds = digits.astype(int) * 10 ** (6 - len(clock["f"]))
    return times[codes] + microseconds.astype("m8[us]")[fractions]


def _offset(text: str) -> np.timedelta64:
    """Of text such as +9, -0500 or +05:30."""
    digits = text[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return np.timedelta64((60 * hours + minutes) * (-1 if text[0] == "-" else 1), "m")


def _settle(
    form: str, texts: list[str], codes: np.ndarray, wanted: str | None, cells: np.ndarray
) -> tuple[str, np.ndarray]:
    """The one order of the parts that makes every row a date, and the rows' dates. `codes` index `texts`."""
    orders = ORDERS[form]
    if wanted and len(orders) > 1:
        if wanted not in orders:
            raise BadCell(0, f"{quoted(cells[0])} cannot be {wanted}. Try --date-order {orders[0]}.", "date_order")
        orders = (wanted,)
    readings = {}
    for order in orders:
        readings[order] = days = _days(form, order, texts, codes)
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
    if form == "Mn" and 2 * sum(a.split("/")[0] != b.split("/")[0] for a, b in pairwise(texts)) < len(texts) - 1:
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


def _days(form: str, order: str, texts: list[str], codes: np.ndarray) -> np.ndarray:
    """The rows' dates under one order, NaT where there is none."""
    short = _short_years(form, order)
    directives = {"y": "%y" if short else "%Y", "m": "%m", "q": "%m", "d": "%d"}
    pattern = ("" if form in "68" else "/").join(directives[letter] for letter in order)
    starts = np.flatnonzero(np.diff(codes, prepend=-1))  # intraday rows repeat their day
    parsed = pd.to_datetime(texts, format=pattern, errors="coerce", cache=False)[codes[starts]]
    real = (parsed.year >= 1000) & (parsed.year < 2300) & (parsed.month <= (4 if "q" in order else 12))
    known = parsed[real]
    added = np.zeros(len(known), int)  # months
    if "q" in order:
        added = 2 * (known.month.to_numpy() - 1)
    elif short:
        tomorrow = pd.Timestamp.today() + pd.Timedelta(days=1)  # it may be tomorrow where the file was made
        years = known.year.to_numpy()
        added = 12 * (_across_centuries(years - 100 * (known > tomorrow)) - years)
    days = np.full(len(starts), "NaT", "M8[D]")
    days[real] = (known.to_numpy("M8[M]") + added.astype("m8[M]")).astype("M8[D]")
    days[real] += (known.day.to_numpy() - 1).astype("m8[D]")
    return np.repeat(days, np.diff(starts, append=len(codes)))


def _across_centuries(years: np.ndarray) -> np.ndarray:
    """Two-digit years of a series over a century long leap back once. Move those before the leap back 100 years."""
    leaps = np.flatnonzero(np.abs(np.diff(years)) >= 99)
    if len(leaps) != 1:
        return years
    before = np.arange(len(years)) <= leaps[0]
    earlier = before if years[leaps[0]] > years[leaps[0] + 1] else ~before
    return years - 100 * earlier if np.ptp(years[~earlier]) > 1 else years


def is_run_together(text: str) -> bool:
    """Whether a cell is like 20200102, with or without a time."""
    return _RUN_TOGETHER.fullmatch(text) is not None


def count_in(text: str) -> float:
    """The size of a plain number, and 0 for any other text."""
    return abs(float(text.replace(",", "."))) if re.fullmatch(r"-?\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?", text) else 0.0


def is_serial(text: str) -> bool:
    return _SERIALS[0] <= count_in(text) < _SERIALS[1]


def is_epoch(text: str) -> bool:
    return count_in(text) >= 10**8


def are_counts(sample: list[str]) -> bool:
    """Whether numeric dates count days or seconds from an epoch, unlike 20200102 or 1995."""
    if all(map(is_run_together, sample)):
        return False
    return 2 * sum(is_epoch(text) or is_serial(text) for text in sample) > len(sample) / 2


def are_epoch_times(counts: np.ndarray) -> bool:
    """Whether numbers under no heading are seconds or finer since 1970, going by the latest of them."""
    return any(_PLAUSIBLE[0] * rate <= counts.max() < _PLAUSIBLE[1] * rate for rate in _EPOCH_UNITS.values())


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
