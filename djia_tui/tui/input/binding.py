"""The rows of the key table, from which Textual's bindings, the footer, the help and the palette are all made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from textual.binding import Binding

from djia_tui.render.theme import Theme

Run = Callable[[], object]
_ARROWS = {"←": "left", "→": "right", "↑": "up", "↓": "down"}
_SHOWN = {name: arrow for arrow, name in _ARROWS.items()} | {" ": "space", "pageup": "pgup", "pagedown": "pgdn"}
_SHOWN |= {"shift+left": "shift+←", "shift+down": "shift+↓", "shift+up": "shift+↑", "shift+right": "shift+→"}
_WAYS = {"left": (-1, 0), "down": (0, 1), "up": (0, -1), "right": (1, 0)}


@dataclass(frozen=True)
class Action:
    keys: Sequence[str]
    """Characters, or Textual's names for other keys. The first is the one shown."""
    title: str
    run: Run

    @property
    def label(self) -> str:
        return _SHOWN.get(self.keys[0], self.keys[0])

    @property
    def bindings(self) -> list[Binding]:
        return [_binding(name) for name in self.keys]


@cache
def _binding(name: str) -> Binding:
    key = {",": "comma", " ": "space"}.get(name, name)  # Textual takes these two for separators
    return next(iter(Binding.make_bindings([Binding(key, f"run_key({name!r})")])))


@dataclass(frozen=True)
class KeyGroup:
    help: str
    actions: Sequence[Action]
    hint: str = ""
    """A word for the footer, if it belongs there."""

    @property
    def label(self) -> str:
        labels = [action.label for action in self.actions]
        if labels[0].startswith("shift+"):
            return "shift+" + "".join(label[-1] for label in labels)
        return " ".join(labels) if len(labels) <= 4 else f"{labels[0]} to {labels[-1]}"

    @property
    def short_label(self) -> str:
        labels = [action.label for action in self.actions]
        return labels[0] if labels[-1] == labels[0].upper() else "".join(labels)


def key(keys: str | Sequence[str], help: str, run: Run, hint: str = "") -> KeyGroup:
    return KeyGroup(help, [Action([keys] if isinstance(keys, str) else keys, help, run)], hint)


def pair(keys: str, titles: str, run: Callable[[int], object], hint: str = "", first: int = 1) -> KeyGroup:
    """Two keys that step in opposite directions, such as `pair("j/down k/up", "Next/previous branch", step)`.

    A slash in `keys` separates keys that do the same. `run` is given `first` for the first key, and `-first` for the
    second.
    """
    both, _, rest = titles.partition(" ")
    actions = [
        Action(names.split("/"), f"{word.capitalize()} {rest}".strip(), partial(run, direction))
        for names, word, direction in zip(keys.split(), both.split("/"), (first, -first), strict=True)
    ]
    return KeyGroup(titles.replace("/", " or ", 1), actions, hint)


def ways(keys: str, help: str, run: Callable[[int, int], object], hint: str = "") -> KeyGroup:
    """Four keys, for left, down, up and right. `run` is given the step in x and in y."""
    named = zip(keys.split(), _WAYS.items(), strict=True)
    actions = [Action(names.split("/"), f"{help}: {way}", partial(run, *step)) for names, (way, step) in named]
    return KeyGroup(help, actions, hint)


def spelt(label: str, theme: Theme) -> str:
    """Names the arrow keys in ASCII mode, where an arrow would be drawn as `<` or `v` and read as that key."""
    return (
        "/".join(_ARROWS[arrow] for arrow in label if arrow in _ARROWS)
        if theme.ascii and label[0] in _ARROWS
        else label
    )


def action_for(name: str, rows: Sequence[KeyGroup]) -> Action | None:
    return next((action for row in rows for action in row.actions if name in action.keys), None)
