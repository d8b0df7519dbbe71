"""The form as it stands until it is entered: the main settings, and any other that differs from its default."""

from collections.abc import Sequence
from typing import NamedTuple

from djia_tui.render.terminal.inspector import BoxRow, box
from djia_tui.render.terminal.parts.canvas import Canvas
from djia_tui.render.theme import BOLD, PLAIN, Theme
from djia_tui.settings import Settings
from djia_tui.tui.widgets.fields import Field

MAIN = {
    "objects": "*",
    "question": "a",
    "normalise": "n",
    "window": "w",
    "overlap": "o",
    "distance": "d",
    "market": " ",
    "method": "m",
}
"""The fields that are always in sight, each with the key that steps it."""
_DEFAULTS = Settings()
_SETTINGS_OF = {"span": ("start", "end"), "experiment": (), "as_of": ()}
"""Where a field is not the setting of its name. `as_of` is on the border, so that moving in time shifts no box."""


class FoldedForm(NamedTuple):
    canvas: Canvas
    fields: list[str]
    """The name of each row's field."""


def folded_form(fields: Sequence[Field], settings: Settings, width: int, theme: Theme) -> FoldedForm:
    shown = [field for field in fields if (field.name in MAIN or _is_changed(field, settings)) and field.applies()]
    foot = f"as of {settings.as_of}" if settings.as_of and settings.applies("as_of") else ""
    canvas = box("Settings", [_row(field, theme) for field in shown], width, theme, foot)
    return FoldedForm(canvas, [field.name for field in shown])


def _is_changed(field: Field, settings: Settings) -> bool:
    names = _SETTINGS_OF.get(field.name, [field.name.partition("-")[0]])
    return any(getattr(settings, name) != getattr(_DEFAULTS, name) for name in names)


def _row(field: Field, theme: Theme) -> BoxRow:
    value = field.value()
    words = field.choices[value].title if value in field.choices else value or field.placeholder()
    key = MAIN.get(field.name, " "), theme.accent | BOLD
    return [key, (f" {field.title:<9} ", theme.muted), (words, PLAIN)], []
