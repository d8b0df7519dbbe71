"""Refusing work that is too large, before anything large is allocated."""

import math

from djia_tui.distances.dense import MOST_DENSE, matrix_dtype
from djia_tui.distances.registry import DISTANCES
from djia_tui.errors import InputError
from djia_tui.methods import METHODS, TREES
from djia_tui.runtime.memory import available_memory
from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet
from djia_tui.windows.slicing import step_for, window_count

MOST_WINDOWS = 1_000_000
MATRIX_PAYS = 5000
"""Above this many windows, maps work without the matrix."""
MATRIX_CACHE = 1_000_000_000
"""The bytes of distance matrices that are kept for reuse."""
ALWAYS_FITS = 100_000_000  # bytes below which free memory is not checked
HEADROOM = 400_000_000  # for the libraries and kernels that are still to load
OWN_PROCESS = 300_000_000  # bytes for a method that runs in a child process
_SEARCH_BYTES = 1000  # for each window, in the neighbour search's graphs
_TRIFLE = 10_000_000  # bytes that a suggestion may need even when no memory seems free
_MARGIN = 0.9  # so that a suggestion still fits when a little less is free


def most_windows(settings: Settings) -> int:
    return MOST_DENSE if settings.method in TREES else MOST_WINDOWS


def needs_matrix(count: int, settings: Settings) -> bool:
    return count <= MATRIX_PAYS or settings.method in TREES


def memory_needed(count: int, width: int, settings: Settings, have_matrix: bool = False) -> int:
    """The peak, in bytes, of making the distances and then the picture."""
    method, matrix = METHODS[settings.method], count**2 * matrix_dtype(count).itemsize
    # A setting of `count` or more is left out, so that the method refuses it with its own, clearer message.
    per_window = sum(
        size * value for name, size in method.bytes_per.items() if (value := getattr(settings, name) or 5) < count
    )
    working = int(method.copies * 4 * count**2 + per_window * count)
    if have_matrix:
        return working
    features = int(8 * count * width * (settings.kind.feature_copies + DISTANCES[settings.distance].copies))
    if not needs_matrix(count, settings):
        return working + features + _SEARCH_BYTES * count
    if parts := len(DISTANCES[settings.distance].parts):
        # The cache keeps as many of a blend's parts as fit. The others are held one at a time.
        kept = min(parts, MATRIX_CACHE // max(matrix, 1))
        working = kept * matrix + max(working, matrix if kept < parts else 0)
    return matrix + working + features


def require_few_enough(window_set: PointSet, settings: Settings) -> None:
    if len(window_set) > (most := most_windows(settings)):
        limit = "the limit for a tree" if settings.method in TREES else "the limit"
        problem = f"This gives {len(window_set):,} {window_set.kind.title}, and {limit} is {most:,}."
        raise _refusal(problem, window_set, settings, _room(settings))


def require_memory(window_set: PointSet, settings: Settings, have_matrix: bool = False) -> None:
    needed = memory_needed(len(window_set), window_set.width, settings, have_matrix)
    if needed > ALWAYS_FITS and needed > (room := _room(settings)):
        many = f"{len(window_set):,} {window_set.kind.title}"
        bound = f"the limit for {settings.objects}" if room == settings.kind.most_bytes else "free"
        problem = f"{many} need {needed / 1e9:.2f} GB of memory, and {room / 1e9:.2f} GB is {bound}."
        raise _refusal(problem, window_set, settings, room)


def _room(settings: Settings) -> int:
    reserved = HEADROOM + (OWN_PROCESS if METHODS[settings.method].own_process else 0)
    free = max(0, available_memory() - reserved)
    return int(min(free, settings.kind.most_bytes))


def _refusal(problem: str, window_set: PointSet, settings: Settings, room: int) -> InputError:
    """The error for `problem`, suggesting the nearest overlap and window length that would fit in `room` bytes."""
    length, window = len(window_set.grid), window_set.window

    def fits(window: int, overlap: float) -> bool:
        count = len(window_set.names) * window_count(length, window, step_for(window, overlap))
        width = window_set.width_for(window)
        return 0 < count <= most_windows(settings) and memory_needed(count, width, settings) <= max(
            _MARGIN * room, _TRIFLE
        )

    overlaps = (share / 100 for share in range(99, -1, -1) if share / 100 < settings.overlap)
    longer = (math.ceil(window * 1.05**power) for power in range(1, 300))
    overlap = next((overlap for overlap in overlaps if fits(window, overlap)), None)
    longer_window = next((longer_window for longer_window in longer if fits(longer_window, settings.overlap)), None)
    remedies = [f"overlap {overlap:g}"] if overlap is not None else []
    remedies += [f"window {longer_window}"] if longer_window else []
    remedy = " or ".join(remedies) or "a shorter span (start and end)"
    return InputError(f"{problem} It would fit with {remedy}.", "window" if overlap is None else "overlap")
