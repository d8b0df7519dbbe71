"""Numbers as people write them. One decimal mark serves a column, and a cell that defies it is refused."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from djia_tui.series.readers.cells.blanks import is_missing
from djia_tui.series.readers.cells.shapes import by_shape, part, shape_of
from djia_tui.series.readers.containers.table import BadCell, quoted

MARKS = {".": "decimal point", ",": "decimal comma"}
_SIGNS = "$€£¥₹₩₽₺₪₫฿₿¢￥"
_UNIT = rf"[A-Z]{{0,3}}[{_SIGNS}]|[A-Z]{{3}}|Rs\.?|Rp|kr\.?|Fr\."
_DRESSED = re.compile(
    rf"'?(?P<before>[-+−–(]?)\s*(?P<prefix>[A-Z]{{0,3}}[{_SIGNS}]|(?:{_UNIT})(?=\s|0+[.,]0))?\s*(?P<sign>[-+−–(]?)"
    r"(?P<core>[.,]?0(?:[0.,'’\s]*0)?[.,]?)(?:(?P<power>[eE][-+]?0{1,3})|(?P<scale>[KkMB](?![A-Za-zč])))?"
    rf"\s*(?P<suffix>{_UNIT}|%|zł|Kč|Ft|p|元|円|원|руб\.?)?(?P<after>[-)]?)"
)
_CORES = {
    mark: re.compile(rf"(?:0*|0{{1,3}}(?P<group>[{other}'’\s])(?:000?(?P=group))*000)(?P<decimals>[{mark}]0*)?")
    for mark, other in (".,", ",.")
}
_LONE_ZERO = re.compile(r"\D*0([.,])\d")  # the mark in 0,125 cannot set off thousands
_SCALES = {"K": b"e3", "k": b"e3", "M": b"e6", "B": b"e9"}


@dataclass(frozen=True)
class _NumberFormat:
    decimals: dict[str, int]
    """The number of decimals under each decimal mark that the shape allows."""
    negative: bool
    unit: str
    match: re.Match[str]


@lru_cache(maxsize=4096)
def _format(shape: str) -> _NumberFormat | None:
    match = _DRESSED.fullmatch(shape)
    if not match or (signs := match["before"] + match["sign"] + match["after"]) not in ("", "()", *"+-−–"):
        return None
    cores = {mark: pattern.fullmatch(match["core"]) for mark, pattern in _CORES.items()}
    decimals = {mark: len(core["decimals"] or mark) - 1 for mark, core in cores.items() if core}
    if not decimals:
        return None
    unit = (match["prefix"] or "") + (match["suffix"] or "")
    return _NumberFormat(decimals, signs not in ("", "+"), unit, match)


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


def rough(text: str, mark: str) -> float:
    """One cell's size, for comparing columns; NaN if it is no number."""
    form = _format(shape_of(text))
    if form is None or mark not in form.decimals:
        return np.nan
    return abs(float(_floats(np.array([text.encode()]), form, mark)[0]))


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray
    """NaN where a cell is blank."""
    mark: str
    unit: str = ""
    assumed: int | None = None
    """Where nothing in the file settles the decimal mark, the position of the first cell that depends on it."""


def parse(cells: np.ndarray, elsewhere: str | None, customary: str) -> Numbers:
    """Read a column by the decimal mark it shows, else the one seen `elsewhere` in the file, else the `customary`."""
    if cells.dtype.kind == "f":
        return Numbers(cells, elsewhere or customary)
    formats = [(rows, _format(shape)) for shape, rows in by_shape(cells) if not is_missing(shape)]
    known = [(rows, form) for rows, form in formats if form]
    votes: Counter[str] = Counter()
    units: Counter[str] = Counter()
    for rows, form in known:
        units[form.unit] += len(rows)
        if len(form.decimals) == 1:
            votes[min(form.decimals)] += len(rows)
    mark = votes.most_common(1)[0][0] if votes else elsewhere
    unit = next((unit for unit, _ in units.most_common() if unit and _may_be_unit(unit, units)), "")
    ambiguous = [rows for rows, form in known if len(set(form.decimals.values())) == 2]
    assumed = None
    if mark is None and ambiguous:
        mark = _smoother_mark(cells, known)
        assumed = None if mark else int(ambiguous[0][0])
    mark = mark or customary

    faults = {}
    for rows, found in formats:
        if found is None:
            faults[rows[0]] = "is not a number. Correct it, or leave it blank."
        elif mark not in found.decimals:
            faults[rows[0]] = f"does not have the {MARKS[mark]} of the other rows. Write them all one way."
        elif found.unit not in ("", unit):
            faults[rows[0]] = "has a unit that the other rows do not. Write them all in one unit."
    if not faults:
        values = _values(cells, known, mark)
        faults = dict.fromkeys(np.flatnonzero(np.isinf(values))[:1], "is too large to compute with. Correct it.")
    if faults:
        raise BadCell(min(faults), f"{quoted(cells[min(faults)])} {faults[min(faults)]}")
    return Numbers(values, mark, unit, assumed)


def _may_be_unit(unit: str, units: Counter[str]) -> bool:
    """A currency sign may be on any rows; letters or a per cent sign on a few rows change their meaning."""
    return unit[-1] in _SIGNS or units[unit] > units[""]


def _smoother_mark(cells: np.ndarray, known: list[tuple[np.ndarray, _NumberFormat]]) -> str | None:
    """Where 998 is followed by 1.002, or 26 by 26.125, one reading is continuous and the other leaps 1000-fold."""
    roughness = {}
    for mark in MARKS:
        sizes = np.abs(_values(cells, known, mark))
        roughness[mark] = np.abs(np.diff(np.log(sizes[(sizes > 0) & (sizes < np.inf)]))).sum()
    return min(roughness, key=roughness.__getitem__) if abs(roughness["."] - roughness[","]) > 3 else None


def _values(cells: np.ndarray, known: list[tuple[np.ndarray, _NumberFormat]], mark: str) -> np.ndarray:
    values = np.full(len(cells), np.nan)
    for rows, form in known:
        values[rows] = _floats(cells[rows], form, mark)
    return values


def _floats(cells: np.ndarray, form: _NumberFormat, mark: str) -> np.ndarray:
    """Cells of one shape, rewritten without their signs, units and thousands marks for NumPy to convert."""
    match = form.match
    texts = part(cells, match.string, match.start("core"), match.end("power" if match["power"] else "core"))
    for thousands in set(match["core"]) - {"0", mark}:
        texts = np.strings.replace(texts, thousands.encode(), b"")
    if mark == ",":
        texts = np.strings.replace(texts, b",", b".")
    with np.errstate(over="ignore"):
        sizes: np.ndarray = (texts + np.bytes_(_SCALES.get(match["scale"], b""))).astype(float)
    return -sizes if form.negative else sizes
