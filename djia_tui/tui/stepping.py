"""One-key changes of the settings and the colours."""

from collections.abc import Sequence
from typing import Any

from djia_tui.presets import PRESETS
from djia_tui.render.colouring import COLOURINGS, colourings_for
from djia_tui.render.numbers import counted
from djia_tui.render.view_state import Pin
from djia_tui.render.words import settings_title
from djia_tui.settings import SPECS, titled
from djia_tui.tui.session import Session
from djia_tui.windows.slicing import USUAL_WINDOW


def after(values: Sequence[Any], current: Any, direction: int) -> Any:
    """The next or previous of some values, round and round; from the nearer end if `current` is not one of them."""
    place = values.index(current) if current in values else -(direction > 0)
    return values[(place + direction) % len(values)]


def step_setting(session: Session, name: str, direction: int) -> None:
    spec, current = SPECS[name], getattr(session.view.settings, name)
    if current is None:
        current = window_set.window if (window_set := session.known_window_set) else USUAL_WINDOW
    choose(session, name, after(tuple(spec.choices) or sorted({*spec.steps, current}), current, direction))


def choose(session: Session, name: str, value: Any) -> None:
    spec = SPECS[name]
    session.change(**{name: value})
    words = f"{spec.title} {titled(name, value)}. {spec.choices[value].help if spec.choices else spec.help}"
    session.say(words if session.view.settings.applies(name) else "Trees are flat; the next map will have it.")


def preset_of(session: Session, kind: str) -> str | None:
    """The preset that the settings amount to."""
    values = session.view.settings.to_dict() | (
        {"window": window_set.window} if (window_set := session.known_window_set) else {}
    )
    return next((name for name, preset in PRESETS[kind].items() if preset.changes.items() <= values.items()), None)


def step_preset(session: Session, kind: str, direction: int) -> None:
    choose_preset(session, kind, after(tuple(PRESETS[kind]), preset_of(session, kind), direction))


def choose_preset(session: Session, kind: str, name: str) -> None:
    preset = PRESETS[kind][name]
    session.change(**preset.changes)
    session.say(f"{preset.title}. {preset.help}")


def step_colour(session: Session, direction: int) -> None:
    choose_colour(session, after(colourings_for(session.window_set), session.colour, direction))


def choose_colour(session: Session, name: str) -> None:
    session.view.colour = name
    session.say(f"Colour by {name}. {COLOURINGS[name].help}")


def toggle_animation(session: Session) -> None:
    session.animation = not session.animation
    session.say("Maps settle as you watch." if session.animation else "Maps appear when they are done.")


def toggle_pin(session: Session) -> None:
    view = session.view
    pin = Pin(view.settings if session.trailing else view.settings.changed(window=session.window_set.window))
    was_pinned = pin in view.pinned
    view.pinned = tuple(other for other in view.pinned if other != pin) + (pin,) * (not was_pinned)
    view.grid, view.panel = "pinned", 0
    done = "Unpinned" if was_pinned else "Pinned"
    session.say(f"{done} {settings_title(view.settings)}. Press 3 to compare the {counted(len(view.pinned), 'pin')}.")
