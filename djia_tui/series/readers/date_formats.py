"""Where the parts of a date and time are in one shape of cell, such as "Jan 00, 0000 0:00 PM"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from djia_tui.series.readers.shapes import digit_span, shape_of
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

_ZONE = r"\s*(?:[a-z]+/[a-z_]+|z|uhr|utc|gmt|[a-z]{1,3}[sde]t\b|[ecmp]t\b|jst|msk)?"
_OFFSET = r"\s*(?:(?P<sign>[-+])(?P<offset_hour>00?):?(?P<offset_minute>00)?)?(?:\s*[(\[].*[)\]])?"
_CLOCKS = [
    re.compile(pattern + r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?)?" + _ZONE + _OFFSET)
    for pattern in (
        r"(?:(?<=0)t|(?<!0))(?P<hour>00?)[:h](?P<minute>00)(?::(?P<second>00)(?:[.,:](?P<fraction>0+))?)?",
        r"(?:(?<=^0{8})[ t_-]?|^t)(?P<hour>00)(?P<minute>00)(?:(?P<second>00)(?P<fraction>000)?)?(?!0)",
        r"(?<=0000 )(?P<hour>00)\.(?P<minute>00)(?:\.(?P<second>00))?",
        r"(?<= )(?P<hour>00?)-?(?=\s?[ap]m\b)",
    )
]
_SECONDS = {"hour": 3600, "minute": 60, "second": 1}
_RUNS = {1: "n", 2: "n", 4: "Y", 6: "6", 8: "8"}


@dataclass(frozen=True)
class DateFormat:
    form: str
    """A key of ORDERS, or empty for a time of day alone."""
    punctuation: str
    """What stands between the parts, where all are numbers."""
    parts: tuple[slice | int, ...]
    """The digits of each part, or the number of a named month."""
    clock: dict[str, tuple[slice, int]]
    """The digits of the hour, minute and second, with the seconds in one of each."""
    fraction: slice | None
    """The first six decimals of the second."""
    half: str
    offset: tuple[tuple[slice, int], ...] | None
    """The digits of the UTC offset, likewise. Empty for UTC itself, and None where the cell does not say."""


@lru_cache(maxsize=8192)
def date_format(shape: str) -> DateFormat | None:
    if "0" not in shape or len(shape) > 80:
        return None
    text = fold(shape)
    if text.count("0") != shape.count("0"):  # folding makes digits of other characters
        return None
    clock, fraction, half, offset = {}, None, "", None
    match = next(filter(None, (pattern.search(text) for pattern in _CLOCKS)), None)
    date = text
    if match:
        spans = {name: digit_span(text, *match.span(name)) for name, found in match.groupdict().items() if found}
        clock = {name: (spans[name], size) for name, size in _SECONDS.items() if name in spans}
        if "fraction" in spans:
            fraction = slice(spans["fraction"].start, min(spans["fraction"].stop, spans["fraction"].start + 6))
        sign = -1 if match["sign"] == "-" else 1
        if re.search(r"z|utc|gmt", match[0]) or match["sign"]:
            offset = tuple((spans[key], sign * _SECONDS[key[7:]]) for key in spans if key.startswith("offset_"))
        half = match["half"] or ""
        date = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    found = _date_parts(date, text)
    if found is None or not (found[0] in ORDERS or (clock and not found[0])):
        return None
    form, parts = found
    between = re.findall(r"(?<=0)\D+(?=0)", date.strip()) if "M" not in form else []
    return DateFormat(form, "".join(between).replace(" ", ""), parts, clock, fraction, half, offset)


def _date_parts(date: str, whole: str) -> tuple[str, tuple[slice | int, ...]] | None:
    if re.search(r"[^\w\s,./'’()-]|\b[1-9]", date) or date.startswith("-"):
        return None
    letters: list[str] = []
    parts: list[slice | int] = []
    for token in re.finditer(r"q0(?!0)|(?<!0)0q(?!0\b)|0+|[^\W\d_]+", date):
        word = token[0]
        if "0" in word:
            letters.append("Q" if "q" in word else _RUNS.get(len(word), "?"))
            parts.append(digit_span(whole, *token.span()))
        elif month := month_number(word):
            if letters[:1] == ["M"]:  # "mar." is also a Tuesday
                del letters[0], parts[0]
            letters.append("M")
            parts.append(month)
        elif not is_date_filler(word):
            return None
    return "".join(letters), tuple(parts)


def has_date(text: str) -> bool:
    found = date_format(shape_of(text))
    return bool(found and found.form)


def has_time(text: str) -> bool:
    found = date_format(shape_of(text))
    return bool(found and found.clock)
