"""Numbers as people write them. One decimal mark serves a column, and a cell that defies it is refused."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from djia_tui.series.readers.shapes import ShapeGroup, digit_span, groups, shape_of
from djia_tui.series.readers.table import BadCell, quoted
from djia_tui.series.readers.words import is_missing

MARKS = {".": "decimal point", ",": "decimal comma"}
_SIGNS = "$€£¥₹₩₽₺₪₫฿₿¢￥"
_UNIT = rf"[A-Z]{{0,3}}[{_SIGNS}]|[A-Z]{{3}}|Rs\.?|Rp|kr\.?|Fr\."
_DRESSED = re.compile(
    rf"'?(?P<before>[-+−–(]?)\s*(?P<prefix>[A-Z]{{0,3}}[{_SIGNS}]|(?:{_UNIT})(?=\s|0+[.,]0))?\s*(?P<sign>[-+−–(]?)"
    r"(?P<core>[.,]?0(?:[0.,'’\s]*0)?[.,]?)(?:[eE](?P<power>[-+]?0{1,3}))?(?P<scale>[KkMB](?![A-Za-zč]))?"
    rf"\s*(?P<suffix>{_UNIT}|%|zł|Kč|Ft|p|元|円|원|руб\.?)?(?P<after>[-)]?)"
)
_CORES = {
    mark: re.compile(rf"(?:0*|0{{1,3}}(?P<group>[{other}'’\s])(?:000?(?P=group))*000)(?P<decimals>[{mark}]0*)?")
    for mark, other in (".,", ",.")
}
_PLAIN = {mark: re.compile(rf"-?\d+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?") for mark in MARKS}
_LONE_ZERO = re.compile(r"\D*0([.,])\d")  # which no group of thousands follows
_SCALES = {None: 0, "K": 3, "k": 3, "M": 6, "B": 9}


@dataclass(frozen=True)
class _NumberFormat:
    decimals: dict[str, int]
    """The number of decimals under each decimal mark that the shape allows."""
    digits: slice
    negative: bool
    power_sign: int
    scale: int
    unit: str


@lru_cache(maxsize=4096)
def _format(shape: str) -> _NumberFormat | None:
    match = _DRESSED.fullmatch(shape)
    if not match or (signs := match["before"] + match["sign"] + match["after"]) not in ("", "()", *"+-−–"):
        return None
    cores = {mark: pattern.fullmatch(match["core"]) for mark, pattern in _CORES.items()}
    decimals = {mark: len(core["decimals"] or mark) - 1 for mark, core in cores.items() if core}
    if not decimals:
        return None
    power_sign = -1 if "-" in (match["power"] or "") else 1
    unit = (match["prefix"] or "") + (match["suffix"] or "")
    digits = digit_span(shape, *match.span("core"))
    return _NumberFormat(decimals, digits, signs not in ("", "+"), power_sign, _SCALES[match["scale"]], unit)


def is_number(text: str) -> bool:
    return _format(shape_of(text)) is not None


def evident_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark of most cells that can have only one."""
    votes: list[str] = []
    for text in texts:
        form = _format(shape_of(text))
        if form and len(form.decimals) == 1:
            votes += form.decimals
        elif form and (leading := _LONE_ZERO.match(text)):
            votes.append(leading[1])
    return max(dict.fromkeys(votes), key=votes.count, default=None)


def are_plain(texts: list[str], mark: str) -> bool:
    return all(map(_PLAIN[mark].fullmatch, texts))


def rough(text: str, mark: str) -> float:
    """One cell's size, for comparing columns; NaN if it is no number."""
    form = _format(shape_of(text))
    if form is None or mark not in form.decimals:
        return np.nan
    digits = re.sub("[^0-9]", "", text)[form.digits]
    return float(f"{digits}e{form.scale - form.decimals[mark]}")


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray
    """NaN where a cell is blank."""
    mark: str
    unit: str = ""
    assumed: int | None = None
    """The position of a cell that nothing in the file shows how to read, if the column is all like that."""


def parse(cells: np.ndarray, elsewhere: str | None, customary: str) -> Numbers:
    """Read a column by the decimal mark it shows, else the one seen `elsewhere` in the file, else the `customary`."""
    if cells.dtype.kind == "f":
        return Numbers(cells, elsewhere or customary)
    spelt = [(group, _format(group.shape)) for group in groups(cells) if not is_missing(group.shape)]
    known = [(group, form) for group, form in spelt if form]
    votes: Counter[str] = Counter()
    units: Counter[str] = Counter()
    for group, form in known:
        units[form.unit] += len(group.rows)
        if len(form.decimals) == 1:
            votes[min(form.decimals)] += len(group.rows)
    mark = votes.most_common(1)[0][0] if votes else elsewhere
    unit = next((unit for unit, _ in units.most_common() if unit and _may_be_unit(unit, units)), "")
    open_ones = [group for group, form in known if len(set(form.decimals.values())) == 2]
    assumed = None
    if mark is None and open_ones:
        mark = _smoother_mark(known, len(cells))
        assumed = None if mark else int(open_ones[0].rows[0])
    mark = mark or customary

    faults = {}
    for group, found in spelt:
        if found is None:
            faults[group.rows[0]] = "is not a number. Correct it, or leave it blank."
        elif mark not in found.decimals:
            faults[group.rows[0]] = f"does not have the {MARKS[mark]} of the other rows. Write them all one way."
        elif found.unit not in ("", unit):
            faults[group.rows[0]] = "has a unit that the other rows do not. Write them all in one unit."
    if not faults:
        values = _values(known, mark, len(cells))
        faults = dict.fromkeys(np.flatnonzero(np.isinf(values))[:1], "is too large to compute with. Correct it.")
    if faults:
        raise BadCell(min(faults), f"{quoted(cells[min(faults)])} {faults[min(faults)]}")
    return Numbers(values, mark, unit, assumed)


def _may_be_unit(unit: str, units: Counter[str]) -> bool:
    """A currency sign may be on any rows; letters or a per cent sign on a few rows change their meaning."""
    return unit[-1] in _SIGNS or units[unit] > units[""]


def _smoother_mark(known: list[tuple[ShapeGroup, _NumberFormat]], length: int) -> str | None:
    """Where 998 is followed by 1.002, or 26 by 26.125, one reading is continuous and the other leaps 1000-fold."""
    roughness = {}
    for mark in MARKS:
        sizes = np.abs(_values(known, mark, length))
        roughness[mark] = np.abs(np.diff(np.log(sizes[(sizes > 0) & (sizes < np.inf)]))).sum()
    return min(roughness, key=roughness.__getitem__) if abs(roughness["."] - roughness[","]) > 3 else None


def _values(known: list[tuple[ShapeGroup, _NumberFormat]], mark: str, length: int) -> np.ndarray:
    values = np.full(length, np.nan)
    for group, form in known:
        shift = form.scale - form.decimals[mark]
        if len(group.digits) == form.digits.stop <= 15 and shift <= 0:
            sizes = group.integers(form.digits) / 10.0**-shift  # both exact, so the quotient is correctly rounded
        else:
            powers = form.power_sign * group.integers(slice(form.digits.stop, None)) + shift
            digits = (group.digits[form.digits] + ord("0")).T.copy().view(f"S{form.digits.stop}")[:, 0]
            with np.errstate(over="ignore"):
                sizes = (digits + np.bytes_(b"e") + powers.astype("S5")).astype(float)
        values[group.where] = -sizes if form.negative else sizes
    return values
