"""Refusing work that is too large, before anything large is allocated."""

import math
from contextlib import suppress
from pathlib import Path

from djia_tui.errors import InputError
from djia_tui.geometry.distances import NINE, matrix_dtype
from djia_tui.geometry.methods import METHODS
from djia_tui.geometry.windows import step_for, window_count
from djia_tui.settings import Settings

MOST_WINDOWS = 20_000
MATRIX_CACHE = 1_000_000_000
"""The bytes of distance matrices that are kept for reuse."""
ALWAYS_FITS = 100_000_000
HEADROOM = 400_000_000  # for the libraries and kernels that are still to load
OWN_PROCESS = 300_000_000
_TRIFLE = 10_000_000
_MARGIN = 0.9  # so that a suggestion still fits when a little less is free
_CGROUP_FILES = (("memory.max", "memory.current"), ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes"))


def available_memory() -> int:
    """The least of what the machine, the container and the process's own limits leave."""
    import resource

    import psutil

    room = [psutil.virtual_memory().available]
    used = psutil.Process().memory_info()
    for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, getattr(used, "data", used.rss))):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            room.append(limit - taken)
    root = Path("/sys/fs/cgroup")
    for limit_file, usage_file in _CGROUP_FILES:
        with suppress(OSError, ValueError):
            stat = dict(line.split() for line in (root / limit_file).with_name("memory.stat").read_text().splitlines())
            usage = int((root / usage_file).read_text()) - int(stat.get("inactive_file", 0))
            room.append(int((root / limit_file).read_text()) - usage)
    return max(0, min(room))


def memory_needed(count: int, window: int, settings: Settings, have_matrix: bool = False) -> int:
    """The peak, in bytes, of making the distances and then the picture."""
    method, matrix = METHODS[settings.method], count**2 * matrix_dtype(count).itemsize
    # A setting of `count` or more is for the method to refuse, in its own words.
    per_window = sum(
        size * value for name, size in method.bytes_per.items() if (value := getattr(settings, name)) < count
    )
    working = int(method.copies * 4 * count**2 + per_window * count)
    if have_matrix:
        return working
    if settings.applies("weights"):  # the cache keeps what parts it can; any others are held one at a time
        kept = min(len(NINE), MATRIX_CACHE // max(matrix, 1))
        working = kept * matrix + max(working, matrix if kept < len(NINE) else 0)
    return matrix + working + 3 * 8 * count * window


def require_few_enough(length: int, window: int, settings: Settings) -> None:
    count = window_count(length, window, step_for(window, settings.overlap))
    if count > MOST_WINDOWS:
        problem = f"This gives {count:,} windows, and the limit is {MOST_WINDOWS:,}."
        raise _refusal(problem, length, window, settings, _room(settings))


def require_memory(length: int, window: int, settings: Settings, have_matrix: bool = False) -> None:
    count = window_count(length, window, step_for(window, settings.overlap))
    needed = memory_needed(count, window, settings, have_matrix)
    if needed > ALWAYS_FITS and needed > (room := _room(settings)):
        problem = f"{count:,} windows need {needed / 1e9:.2f} GB of memory, and {room / 1e9:.2f} GB is free."
        raise _refusal(problem, length, window, settings, room)


def _room(settings: Settings) -> int:
    return max(0, available_memory() - HEADROOM - OWN_PROCESS * METHODS[settings.method].own_process)


def _refusal(problem: str, length: int, window: int, settings: Settings, room: int) -> InputError:
    def fits(window: int, overlap: float) -> bool:
        count = window_count(length, window, step_for(window, overlap))
        return 0 < count <= MOST_WINDOWS and memory_needed(count, window, settings) <= max(_MARGIN * room, _TRIFLE)

    overlaps = (share / 100 for share in range(99, -1, -1) if share / 100 < settings.overlap)
    longer = (math.ceil(window * 1.05**power) for power in range(1, 300))
    overlap = next((overlap for overlap in overlaps if fits(window, overlap)), None)
    longer_window = next((longer_window for longer_window in longer if fits(longer_window, settings.overlap)), None)
    remedies = [f"overlap {overlap:g}"] if overlap is not None else []
    remedies += [f"window {longer_window}"] if longer_window else []
    remedy = " or ".join(remedies) or "a shorter span (start and end)"
    return InputError(f"{problem} It would fit with {remedy}.", "window" if overlap is None else "overlap")
