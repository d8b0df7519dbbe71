"""The keys that work in every view. Each view adds its own."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from djia_tui.tui import cursor, stepping
from djia_tui.tui.input import prompts
from djia_tui.tui.input.binding import Action, KeyGroup, key, pair
from djia_tui.tui.input.palette import show_palette

if TYPE_CHECKING:
    from djia_tui.tui.app import Explorer

_FIRST_HINTS = ("normalise", "window", "distance", "method", "time", "panels")


def _hints(hints: dict[str, str]) -> list[KeyGroup]:
    """For keys that the form's widgets handle themselves."""
    return [
        KeyGroup(hint, [Action([name], hint, lambda: None) for name in keys.split()], hint)
        for keys, hint in hints.items()
    ]


LIST_HINTS = _hints(
    {"up down": "field", "left right": "choice", "enter": "list", "s": "back", "?": "help", "q": "quit"}
)
TYPING_HINTS = _hints({"up down": "field", "enter": "done", "ctrl+c": "quit"})


def footer_rows(own: list[KeyGroup], shared: list[KeyGroup], on_map: bool) -> list[KeyGroup]:
    """A view's own keys matter most, except on the map, where it is the settings."""
    first = [row for row in shared if row.hint in _FIRST_HINTS]
    rest = [row for row in shared if row.hint not in _FIRST_HINTS]
    return [row for row in (first + own if on_map else own + first) + rest if row.hint]


def shared_keys(app: "Explorer") -> dict[str, list[KeyGroup]]:
    session, layout = app.session, app.display_state

    def setting(letter: str, name: str, noun: str) -> KeyGroup:
        run = partial(stepping.step_setting, session, name)
        return pair(f"{letter} {letter.upper()}", f"Next/previous {noun}", run, name)

    def preset(letter: str, kind: str, noun: str) -> KeyGroup:
        return pair(f"{letter} {letter.upper()}", f"Next/previous {noun}", partial(stepping.step_preset, session, kind))

    tabs = enumerate(layout.pages.items(), 1)
    views = [Action([str(n)], f"{page.title} view", partial(layout.show, name)) for n, (name, page) in tabs]
    return {
        "Settings": [
            setting("n", "normalise", "normalisation"),
            setting("w", "window", "window length"),
            setting("o", "overlap", "overlap"),
            setting("d", "distance", "distance"),
            setting("m", "method", "method"),
            key("v", "Switch between 2-D and 3-D", partial(stepping.step_setting, session, "dims", 1)),
            preset("a", "question", "question: level, pattern, regime"),
            preset("x", "experiment", "experiment, E1 to E12"),
            key(["s", "tab"], "Edit all settings in the form", app.toggle_form, "form"),
            key("u", "Back to the previous settings", session.go_back, "back"),
            key("P", "Pin these settings, to compare", partial(stepping.toggle_pin, session)),
        ],
        "Cursor and selection": [
            pair("left right", "Previous/next window", lambda by: layout.page.timeline().step(by), "time", first=-1),
            pair(
                "pageup pagedown", "Back/forward many windows", lambda by: layout.page.timeline().stride(by), first=-1
            ),
            pair(
                "home end",
                "First/last window",
                lambda end: layout.page.timeline().to_end(end),
                first=-1,
            ),
            pair("[ ]", "Previous/next period", lambda by: layout.page.timeline().step_period(by), first=-1),
            key("g", "Go to a date", partial(prompts.for_date, app), "date"),
            key("f", "Go to a nearest window, or a big jump", partial(prompts.for_place, app)),
            key(" ", "Play or pause history", app.toggle_play),
            key("r", "Start or end a range at the cursor", partial(cursor.mark_range, session)),
            key("R", "Select a typed date, year or range", partial(prompts.for_range, app)),
            key("S", "Select the period, or the tree's branch", lambda: layout.page.select_here()),
            key(["z", "escape"], "Clear the selection", lambda: layout.page.clear()),
        ],
        "Screen": [
            KeyGroup("Show a view", views),
            pair("c C", "Next/previous colouring", partial(stepping.step_colour, session), "colour"),
            key("b", "Show or hide the side panels", layout.toggle_panels, "panels"),
            key("i", "Show or hide the inspector", layout.toggle_inspector),
            key(
                "T",
                "Switch between dark and light",
                lambda: app.wear(replace(app.canvas_theme, dark=not app.canvas_theme.dark)),
            ),
            key("V", "Turn animation off or on", app.toggle_animation),
        ],
        "Files and help": [
            key("F", "Open a price file", partial(prompts.for_file, app)),
            key("I", "How the data was read, and all notes", partial(prompts.show_data, app)),
            key("e", "Export the picture, tables and view", partial(prompts.for_export, app), "export"),
            key("y", "Show the command line for this screen", partial(prompts.show_command, app)),
            key([":", "ctrl+p"], "Search every action and setting", partial(show_palette, app)),
            key("?", "Help", partial(prompts.show_help, app), "help"),
            key(["q", "ctrl+c"], "Quit", app.exit, "quit"),
        ],
    }
