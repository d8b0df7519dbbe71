"""The kinds of object that a point can stand for, and the ends that windows can be counted from."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Objects(StrEnum):
    WINDOWS = auto()
    SERIES = auto()
    STATES = auto()


class Align(StrEnum):
    START = auto()
    END = auto()


@dataclass(frozen=True)
class Choice:
    title: str
    help: str


@dataclass(frozen=True)
class ObjectKind(Choice):
    noun: str
    """For one of them; the title is for several."""
    distance: str
    """The default."""
    ignores: tuple[str, ...]
    """The settings that have no effect on it."""
    for_more: str = "a shorter window, more overlap"
    """How to get more of them."""


OBJECTS: dict[str, ObjectKind] = {
    Objects.SERIES.value: ObjectKind(
        "series",
        "A point is one series: which move together?",
        "series",
        "correlation",
        ("normalise", "overlap", "align"),
        "more series",
    ),
    Objects.STATES.value: ObjectKind(
        "states",
        "A point is a stretch of the whole basket, described by its correlations.",
        "state",
        "manhattan",
        ("normalise", "as_of"),
    ),
    Objects.WINDOWS.value: ObjectKind(
        "windows", "A point is one window of one series, as in the paper.", "window", "canberra", ("as_of",)
    ),
}
ALIGNMENTS: dict[str, Choice] = {
    Align.END.value: Choice("end", "The last window ends on the last row, so the latest days are on the map."),
    Align.START.value: Choice("start", "The first window begins on the first row, as in the paper."),
}
