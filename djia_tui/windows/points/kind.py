"""What is known of a kind of point before there is any data."""

from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True, kw_only=True)
class PointKind:
    """The defaults suit stretches of time."""

    title: str
    """Its plural, and its name in the `objects` setting."""
    noun: str
    help: str
    distance: str
    """The default."""
    market: str | None = None
    """The default. None leaves it to the data."""
    ignores: tuple[str, ...]
    """The settings that have no effect on it."""
    fewest_series: int = 1
    few: int = 0
    """With at most this many series, the default map is one that keeps small distances."""
    first_view: Literal["map", "tree"] = "map"
    for_more: str = "a shorter window, more overlap"
    """How to get more of them."""
    feature_copies: float = 1.15
    """The peak memory of cutting its features, in multiples of their size."""
    most_bytes: float = np.inf
    """A limit on an analysis' memory, however much is free."""

    in_time: bool = True
    """Whether each point has its own place in time. If not, time moves a trailing window that all share."""
    chance_test: Literal["memory", "support"] = "memory"
    groups: Literal["episodes", "members"] = "episodes"
    """What is listed of a cluster or a selection."""
    matrices: tuple[Literal["distances", "correlations", "typical"], ...] = ("distances",)
    """The pages of the Matrix view."""
    lacks: tuple[str, ...] = ()
    """The colourings and measures that mean nothing for it."""
    unusual: str = "unusual"
    most_unusual: str = "Most unusual"
    starred: int = 3
    """How many unusual points a map marks."""
    farthest: int = 0
    """How many of the points least like the cursor's are listed."""
    hints: tuple[str, ...] = ("time", "points", "date")
    """The first of the explorer's footer."""
