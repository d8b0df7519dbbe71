"""One-key changes of the settings and the colours."""

from enum import StrEnum, auto
from typing import Any

from djia_tui.errors import InputError
from djia_tui.formatting import counted
from djia_tui.presets import PRESETS, Preset
from djia_tui.render.colouring import COLOURINGS, colourings_for
from djia_tui.render.view_state import Pin
from djia_tui.render.words import settings_title
from djia_tui.series.bundled import PAPER_END, PAPER_START
from djia_tui.series.clock import clock_of
from djia_tui.series.dates import shown
from djia_tui.series.panel import Dataset
from djia_tui.settings import SPECS, Settings, titled
from djia_tui.text import listed
from djia_tui.tui.cursor import after
from djia_tui.tui.modes import mode_of
from djia_tui.tui.session import ONE_SERIES, Session
from djia_tui.tui.timeline import holds
from djia_tui.windows.points import POINT_KINDS
from djia_tui.windows.slicing import USUAL_WINDOW


class Span(StrEnum):
    PAPER = auto()
    ALL = auto()
    TYPED = auto()


def spans(data: Dataset) -> dict[str, Preset]:
    """The preset spans. With no start or end, bundled data gets the paper's span and other data gets everything."""

    def span(title: str, help: str, start: str | None = None, end: str | None = None) -> Preset:
        return Preset(title, help, {"start": start, "end": end})

    first, last = map(shown, data.dates[[0, -1]])
    paper, whole = ((), (first, last)) if data.bundled else ((PAPER_START, PAPER_END), ())
    typed = (first[:4], last[:4]) if clock_of(data.dates).has_years else (first, last)
    return {
        Span.PAPER: span("the paper's", f"{PAPER_START} to {PAPER_END}.", *paper),
        Span.ALL: span("everything", "All the rows there are.", *whole),
        Span.TYPED: span("start to end", "Type the start and the end in the form.", *typed),
    }


def span_holding(data: Dataset, settings: Settings, time: str) -> Preset | None:
    """A wider span that includes a typed time, or None. Series with no data at that time are left out."""
    members = data.members
    having = [member for member in members if holds(member.dates, time)]
    if len(having) < min(2, len(members)):
        return None
    first, last = shown(max(each.dates[0] for each in having)), shown(min(each.dates[-1] for each in having))
    if lost := [member.name for member in members if member not in having]:
        return Preset("", f"Use {first} to {last}, without {listed(lost, 4)}", {"start": first, "end": last})
    changes = spans(data)[Span.ALL].changes
    narrowed = changes != {"start": settings.start, "end": settings.end}
    return Preset("", f"Widen it to all the data, {first} to {last}", changes) if narrowed else None


def choose_span(session: Session, name: str) -> None:
    span = spans(session.series)[name]
    session.change(**span.changes)
    session.say(f"Span: {span.title}. {span.help}")


def step_setting(session: Session, name: str, direction: int) -> None:
    spec, current = SPECS[name], getattr(session.view.settings, name)
    if name == "window" and mode_of(session).step_window(direction):
        return
    if current is None:
        current = window_set.window if (window_set := session.known_window_set) else USUAL_WINDOW
    choose(session, name, after(tuple(spec.choices) or sorted({*spec.steps, current}), current, direction))


def choose(session: Session, name: str, value: Any) -> None:
    spec = SPECS[name]
    _change(session, {name: value})
    words = f"{spec.title}: {titled(name, value)}. {spec.choices[value].help if spec.choices else spec.help}"
    session.say(words if session.view.settings.applies(name) else "Trees are flat; the next map will have it.")


def _change(session: Session, changes: dict[str, Any]) -> None:
    kind = session.view.settings.kind
    if "objects" in changes and len(session.series.names) < POINT_KINDS[changes["objects"]].fewest_series:
        raise InputError(ONE_SERIES)
    if ignored := [SPECS[name].title for name in changes if name in kind.ignores]:
        raise InputError(
            f"{ignored[0]} has no meaning where points are {kind.title}. Press * to change the kind of point."
        )
    settings, data = session.view.settings, session.series
    if "objects" in changes and settings.method == settings.usual_method(data):
        changes = changes | {"method": settings.changed(**changes).usual_method(data)}
    session.change(**changes)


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
    _change(session, preset.changes)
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
    pin = Pin(view.settings.changed(window=session.window_set.window_setting(view.settings.window)))
    was_pinned = pin in view.pinned
    view.pinned = tuple(other for other in view.pinned if other != pin) if was_pinned else (*view.pinned, pin)
    view.grid, view.panel = "pinned", 0
    done = "Unpinned" if was_pinned else "Pinned"
    session.say(f"{done} {settings_title(view.settings)}. Press 3 to compare the {counted(len(view.pinned), 'pin')}.")
