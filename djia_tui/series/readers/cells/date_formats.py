"""How one shape of cell, such as "Jan 00, 0000 0:00 PM", writes a date and a time of day."""

import re
from dataclasses import dataclass
from functools import lru_cache

from djia_tui.series.readers.cells.shapes import shape_of
from djia_tui.series.readers.words import fold, is_date_filler, month_number

ORDERS = {
    "Ynn": ("ymd",),
    "nnY": ("dmy", "mdy"),
    "nnn": ("dmy", "mdy", "ymd"),
    "YMn": ("ymd",),
    "nMY": ("dmy",),
    "MnY": ("mdy",),
    "nMn": ("dmy", "ymd"),
    "Mnn": ("mdy",),
    "Yn": ("ym",),
    "nY": ("my",),
    "YM": ("ym",),
    "MY": ("my",),
    "Mn": ("my",),
    "YQ": ("yq",),
    "QY": ("qy",),
    "Y": ("y",),
    "8": ("ymd", "dmy", "mdy"),
    "6": ("ym", "ymd", "dmy", "mdy"),
}
"""What each form may mean. Y is four digits, n one or two, M a month's name, Q a quarter, 6 and 8 run together."""

_HALF = r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?)?"
_ZONE = r"\s*(?:[a-z]+/[a-z_]+|z|uhr|utc|gmt|[a-z]{1,3}[sde]t\b|[ecmp]t\b|jst|msk)?"
_OFFSET = r"\s*(?P<offset>[-+]00?:?(?:00)?)?(?:\s*[(\[].*[)\]])?"
# The groups H, M, S and f are named after strptime's directives.
_CLOCKS = [
    re.compile(pattern + _HALF + _ZONE + _OFFSET, re.IGNORECASE)
    for pattern in (
        r"(?:(?<=0)t|(?<!0))(?P<H>00?)[:：h](?P<M>00)(?:[:：](?P<S>00)(?:[.,:](?P<f>0{1,6})0*)?)?",
        r"(?:(?<=^0{8})[ t_-]?|^t)(?P<H>00)(?P<M>00)(?:(?P<S>00)(?P<f>000)?)?(?!0)",
        r"(?<=0000\s)(?P<H>00)\.(?P<M>00)(?:\.(?P<S>00))?",
        r"(?<=\s)(?P<H>00?)-?(?=\s?[ap]m\b)",
    )
]
_RUNS = {1: "n", 2: "n", 4: "Y", 6: "6", 8: "8"}


@dataclass(frozen=True)
class DateFormat:
    form: str
    """A key of ORDERS, or empty for a time of day alone."""
    punctuation: str
    """What stands between the parts, where all are numbers."""
    month: int
    """The number of the month that the shape names, or 0."""
    clock: re.Match[str] | None
    """The time of day and its zone, within the shape."""


@lru_cache(maxsize=8192)
def date_format(shape: str) -> DateFormat | None:
    if "0" not in shape or len(shape) > 80:
        return None
    clock = next(filter(None, (pattern.search(shape) for pattern in _CLOCKS)), None)
    written = f"{shape[: clock.start()]} {shape[clock.end() :]}" if clock else shape
    date = fold(written)
    # Folding makes digits of other characters, such as ².
    if date.count("0") != written.count("0") or re.search(r"[^\w\s,./'’()-]|\b[1-9]|^-", date):
        return None
    form, month = "", 0
    for word in re.findall(r"q0(?!0)|(?<!0)0q(?!0\b)|0+|[^\W\d_]+", date):
        if "0" in word:
            form += "Q" if "q" in word else _RUNS.get(len(word), "?")
        elif month_number(word):
            form, month = form.removeprefix("M") + "M", month_number(word)  # the first may be "mar.", a Tuesday
        elif not is_date_filler(word):
            return None
    if form not in ORDERS and (form or not clock):
        return None
    between = [] if month else re.findall(r"(?<=0)\D+(?=0)", date.strip())
    return DateFormat(form, "".join(between).replace(" ", ""), month, clock)


def has_date(text: str) -> bool:
    found = date_format(shape_of(text))
    return bool(found and found.form)


def has_time(text: str) -> bool:
    found = date_format(shape_of(text))
    return bool(found and found.clock)
