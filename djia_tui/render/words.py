"""The phrases that title and describe pictures."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import count

import numpy as np
from rich.cells import cell_len, set_cell_size

from djia_tui.analysis.chance.tests import chance_test_for, tested
from djia_tui.methods import TREES
from djia_tui.settings import SPECS, Settings, titled
from djia_tui.windows.points import PointSet

_SHORT = {"window": "W ", "overlap": "α ", "normalise": "", "distance": "", "method": ""}
_LEAST_NAME = 7


def setting_phrase(name: str, settings: Settings) -> str:
    value = getattr(settings, name)
    if name == "dims":
        return f"{value}-D"
    return _SHORT.get(name, name.replace("_", " ") + " ") + (titled(name, value) or "default")


def settings_title(settings: Settings, names: Sequence[str] = ("method", "distance", "normalise")) -> str:
    return " · ".join(setting_phrase(name, settings) for name in names if settings.applies(name))


def experiment_title(name: str, settings: Settings) -> str:
    return f"{name} · {settings_title(settings, ('window', 'overlap'))}"


def differing(grid: Sequence[Settings]) -> list[str]:
    """The settings whose values tell a grid's members apart."""
    names = sorted(SPECS, key=lambda name: name != "method")
    return [name for name in names if len({getattr(each, name) for each in grid if each.applies(name)}) > 1]


def map_title(settings: Settings, zoom: float = 1.0) -> str:
    names = ["method", "distance", "normalise"]
    if settings.parameters.get("dims") == 3:
        names.append("dims")
    title = settings_title(settings, names)
    return f"{title} · zoom ×{zoom:.3g}" if zoom > 1 else title


def tree_title(window_set: PointSet | None, settings: Settings) -> str:
    return " · ".join([settings_title(settings.as_tree), *(window_set.market_words if window_set else ())])


def mark_sentences(window_set: PointSet, settings: Settings, mark: str = "mark") -> list[str]:
    near = "Those on near branches" if settings.method in TREES else "Those close together"
    return window_set.mark_sentences(mark, near, settings.distance)


def chance_title(settings: Settings) -> str:
    return settings_title(tested(settings), chance_test_for(settings).named_by)


def clipped(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def distinct(names: Sequence[str], width: int) -> list[str]:
    """Names cut to `width`, and still told apart. Words that all start with go, if they would take half of it."""
    if len(set(names)) > 1 and 3 < width < max(map(cell_len, names)):
        start = _shared_start(names).rfind(" ") + 1
        if 2 * start > width:
            return [f"…{rest}" for rest in _kept_apart([name[start:] for name in names], width - 1)]
    return _kept_apart(names, width)


def _shared_start(names: Collection[str]) -> str:
    """Of names that are not all the same."""
    first, last = min(names), max(names)
    return first[: next(at for at in count() if first[at : at + 1] != last[at : at + 1])]


def _kept_apart(names: Sequence[str], width: int) -> list[str]:
    """Names that would look alike once cut keep their start and the place where they differ."""
    short, alike = [clipped(name, width) for name in names], defaultdict[str, list[int]](list)
    for index, each in enumerate(short):
        alike[each].append(index)
    for indices in alike.values():
        if len(whole := {names[index] for index in indices}) > 1 and width > 3:
            shared, room = _shared_start(whole), width - width // 3 - 1
            # From the start of the word in which they part, if that leaves room to see them part.
            word = shared.rfind(" ") + 1
            start = word if cell_len(shared[word:]) < room - 1 else len(shared)
            tails = _kept_apart([names[index][start:] for index in indices], room)
            for index, tail in zip(indices, tails, strict=True):
                short[index] = clipped(names[index], width - max(map(cell_len, tails))) + tail
    return short


def fitted(phrase: str, names: Sequence[str], width: int) -> str:
    """Cuts a phrase to `width`. One of `names` in it gives way first, and stays distinct from the others."""
    if (excess := cell_len(phrase) - width) > 0 and (held := [name for name in names if name in phrase]):
        name = max(held, key=len)
        room = max(cell_len(name) - excess, min(width, _LEAST_NAME))
        phrase = phrase.replace(name, _short_forms(tuple(names), room)[name], 1)
    return clipped(phrase, width)


@lru_cache(maxsize=64)
def _short_forms(names: tuple[str, ...], width: int) -> dict[str, str]:
    return dict(zip(names, distinct(names, width), strict=True))


def first_fitting(phrases: Iterable[str], width: int) -> str:
    """The first phrase that fits in `width`, or the last if none does."""
    phrase = ""
    for phrase in phrases:
        if cell_len(phrase) <= width:
            break
    return phrase


def letters_of(window_set: PointSet, windows: np.ndarray) -> str:
    """The periods that some windows lie in, with runs as ranges: `A–D K`."""
    indices = np.unique(window_set.period_of[windows])
    runs = np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)
    letters = [[window_set.periods.items[index].letter for index in run] for run in runs]
    return " ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else " ".join(run) for run in letters)
