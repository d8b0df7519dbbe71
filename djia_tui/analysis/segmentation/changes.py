"""Changes of behaviour in a series of levels: of its pattern, its level or its trend."""

from bisect import insort
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

import numpy as np

from djia_tui.analysis.segmentation import patterns
from djia_tui.analysis.segmentation.pieces import Pieces, fitted, is_step, pieces_of
from djia_tui.analysis.segmentation.profile import STAGE, Profiles
from djia_tui.analysis.segmentation.steady import only_steady_cycles
from djia_tui.analysis.segmentation.window import window_for
from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
from djia_tui.series.cycles import cycle_of
from djia_tui.series.periods import LETTERS
from djia_tui.windows.normalise import standardised


class Reason(StrEnum):
    """Why a boundary is there."""

    PATTERN = "pattern"
    """Windows find their nearest shapes on their own side of it."""
    LEVEL = "level"
    """Pieces fit better with a break there, and a step better than a bend."""
    TREND = "trend"
    """Likewise, but a bend fits better than a step."""
    COUNT = "count"
    """It passed no test, and only makes up the count that was asked for."""


@dataclass(frozen=True, eq=False)
class Changes:
    rows: tuple[int, ...]
    """The first row of each period but the first, ascending. Empty where nothing changes."""
    reasons: tuple[Reason, ...]
    """One for each of `rows`."""
    by_pieces: bool
    """Whether no change of pattern was found, and the boundaries are those of flat or straight pieces."""
    window: int
    """Shapes were compared over this many rows, and over twice as many."""
    score_rows: np.ndarray
    """Evenly spaced, and at most 1,500."""
    scores: np.ndarray
    """The evidence for a change of pattern at each of `score_rows`. NaN near the ends, and all along a short series."""

    threshold = 1.0
    """Every change of pattern reaches this. So may its flanks, and a drift or a beat that was not kept."""

    @property
    def nbytes(self) -> int:
        return self.score_rows.nbytes + self.scores.nbytes + 100 * len(self.rows)


def find_changes(values: np.ndarray, callback: ProgressCallback = no_callback, count: int | None = None) -> Changes:
    """Finds where some finite, evenly spaced values change their behaviour. The same values give the same answer.

    With `count` there are that many periods, or one a row if there are fewer rows. Otherwise there are at most 52.
    """
    callback(Progress(STAGE))
    values = standardised(np.asarray(values, float))
    cycle = cycle_of(values)
    window = window_for(values, cycle)
    profiles = Profiles(values, window, callback)
    edges = patterns.pattern_edges(profiles, len(LETTERS))
    if len(edges) > 2 and cycle and only_steady_cycles(values, callback):
        edges = [0, profiles.blocks]
    callback(Progress(STAGE))
    pieces = pieces_of(values) if len(edges) == 2 else None
    if pieces and len(pieces.edges) > 2:
        by_pieces, found = True, _of_pieces(values, pieces, count)
    else:
        by_pieces, found = False, _of_patterns(values, profiles, edges, count, callback)
    rows = _halved(sorted(found), len(values), count or 0)
    reasons = tuple(found.get(row, Reason.COUNT) for row in rows)
    score_rows = profiles.stride * np.arange(profiles.blocks)
    return Changes(tuple(rows), reasons, by_pieces, window, score_rows, patterns.evidence(profiles, edges))


def _of_patterns(
    values: np.ndarray, profiles: Profiles, edges: list[int], count: int | None, callback: ProgressCallback
) -> dict[int, Reason]:
    most = count or len(LETTERS)
    if len(edges) - 1 > most:
        edges = patterns.pruned(profiles, edges, most)
    rows = patterns.boundary_rows(profiles, edges, values, callback)
    steps = _steps_within(values, rows, profiles.window, callback)[: most - 1 - len(rows)] if rows else []
    weak = patterns.next_best(profiles, edges, count - len(steps)) if count else []
    found = {block * profiles.stride: Reason.COUNT for block in weak}
    return found | dict.fromkeys(steps, Reason.LEVEL) | dict.fromkeys(rows, Reason.PATTERN)


def _of_pieces(values: np.ndarray, pieces: Pieces, count: int | None) -> dict[int, Reason]:
    edges = pieces.edges
    found = {
        row: Reason.LEVEL if not pieces.sloped or is_step(values, first, row, stop) else Reason.TREND
        for first, row, stop in zip(edges, edges[1:], edges[2:], strict=False)
    }
    if not count or count == len(edges) - 1:
        return found
    return {row: found.get(row, Reason.COUNT) for row in fitted(values, count, pieces.sloped).edges[1:-1]}


def _steps_within(values: np.ndarray, rows: list[int], window: int, callback: ProgressCallback) -> list[int]:
    """Shapes are blind to the level, so each period of one pattern is searched for steps, away from its ends."""
    steps = []
    for first, stop in pairwise([0, *rows, len(values)]):
        callback(Progress(STAGE))
        if stop - first < 12 * window:
            continue
        inner = standardised(values[first + window : stop - window])
        pieces = pieces_of(inner, shortest=5 * window)
        steps += [] if pieces.sloped else [first + window + row for row in pieces.edges[1:-1]]
    return steps


def _halved(rows: list[int], length: int, count: int) -> list[int]:
    """Halves the longest period until there are `count`, for when nothing else has room for a split."""
    while len(rows) + 1 < min(count, length):
        first, stop = max(pairwise([0, *rows, length]), key=lambda ends: ends[1] - ends[0])
        insort(rows, (first + stop) // 2)
    return rows
