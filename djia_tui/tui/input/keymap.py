"""The keys that work in every view. Each view adds its own."""

from functools import partial
from typing import NamedTuple

from djia_tui.reports import TAB_KEYS
from djia_tui.tui import cursor, stepping
from djia_tui.tui.input.binding import Action, KeyGroup, Run, key, pair
from djia_tui.tui.input.prompts import Prompts
from djia_tui.tui.pages import PAGES
from djia_tui.tui.widgets.dialogs import Item, Pick
lazy from djia_tui.tui.exporting import ask_to_export
lazy from djia_tui.tui.input.palette import commands

MOST_HINTS = 7
"""In the footer, beside help and quit."""


def _hints(hints: dict[str, str]) -> list[KeyGroup]:
    """Footer rows with no action, for keys that the form's widgets bind themselves."""
    return [
        KeyGroup(hint, [Action([name], hint, lambda: None) for name in keys.split()], hint)
        for keys, hint in hints.items()
    ]


LIST_HINTS = _hints(
    {"up down": "field", "left right": "choice", "enter": "list", "s": "back", "?": "help", "q": "quit"}
)
TYPING_HINTS = _hints({"up down": "field", "enter": "done", "ctrl+c": "quit"})


class AppActions(NamedTuple):
    """What only the app can do."""

    toggle_form: Run
    pick_file: Run
    pick_labels: Run
    suspend: Run


class Keymap:
    def __init__(self, prompts: Prompts, actions: AppActions) -> None:
        self._prompts, self._display = prompts, prompts.display
        self.shared = _shared_keys(prompts, actions, self._show_palette, lambda: prompts.show_help(self.shared))
        self._shared_rows = [row for group in self.shared.values() for row in group]
        self._by_hint = {row.hint: row for row in self._shared_rows}

    @property
    def rows(self) -> list[KeyGroup]:
        """The key table as it stands: the view's own keys, then the shared ones."""
        return (
            [*self._display.page_keys, *self._shared_rows] if self._display.session.opened else self._shared_rows[-1:]
        )

    @property
    def hints(self) -> list[KeyGroup]:
        """The footer's rows, in order. A view's own come first, except on the map, where a new user starts."""
        session, own = self._display.session, [row for row in self._display.page_keys if row.hint]
        if not session.opened:
            return [self._by_hint["quit"]]
        several = len(session.series.names) > 1
        if not self._display.page.uses_settings:
            first, last = ["time", "date", *(["series"] if several else [])], ["export"]
        else:
            names = [name for name in session.view.settings.kind.hints if several or name not in ("points", "series")]
            first, last = (names, []) if self._display.tab == "map" else ([], names[:2])
            last = [name for name in (*last, "settings", "export") if name != "time" or self._display.page.in_time]
        before, after, always = ([self._by_hint[name] for name in names] for names in (first, last, ("help", "quit")))
        return [*[*before, *own, *after][:MOST_HINTS], *always]

    def _show_palette(self) -> object:
        items = [Item(title, run, help) for title, help, run in commands(self._prompts, self.rows)]
        pick = Pick("Search", "Every action of this view, and every setting.", items)
        return self._prompts.app.push_screen(pick.then(lambda run: run()))


def _shared_keys(prompts: Prompts, actions: AppActions, show_palette: Run, show_help: Run) -> dict[str, list[KeyGroup]]:
    session, display = prompts.session, prompts.display

    def setting(letter: str, name: str, noun: str) -> KeyGroup:
        run = partial(stepping.step_setting, session, name)
        return pair(f"{letter} {letter.upper()}", f"Next/previous {noun}", run)

    def preset(letter: str, kind: str, noun: str) -> KeyGroup:
        return pair(
            f"{letter} {letter.upper()}", f"Next/previous {noun}", partial(stepping.step_preset, session, kind), kind
        )

    def export() -> object:
        return ask_to_export(prompts.app, display)

    tabs = zip(TAB_KEYS, PAGES, strict=True)
    views = [Action([letter], f"{name.title()} view", partial(display.show, name)) for letter, name in tabs]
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
            key(
                "*",
                "Next kind of point: series, states, windows",
                partial(stepping.step_setting, session, "objects", 1),
                "points",
            ),
            key(["s", "tab"], "Edit all settings in the form", actions.toggle_form, "settings"),
            key("u", "Back to the previous settings", session.go_back),
            key("P", "Pin these settings, to compare", partial(stepping.toggle_pin, session)),
        ],
        "Cursor and selection": [
            pair("left right", "Back/forward in time", lambda by: display.page.timeline().step(by), "time", first=-1),
            pair("pageup pagedown", "Back/forward many steps", lambda by: display.page.timeline().stride(by), first=-1),
            pair(
                "home end",
                "First/last step",
                lambda end: display.page.timeline().to_end(end),
                first=-1,
            ),
            pair("[ ]", "Previous/next period", lambda by: display.page.timeline().step_period(by), first=-1),
            key("g", "Go to a date", prompts.for_time, "date"),
            pair("( )", "Previous/next series", partial(cursor.step_series, session), "series", first=-1),
            key("/", "Find a series by name", prompts.for_series),
            key("f", "Go to a nearest point, or a big jump", prompts.for_place),
            key("U", "Go to an unusual point", prompts.for_unusual),
            key(".", "Mark or unmark a point to measure from", partial(cursor.toggle_mark, session)),
            key(",", "Swap the cursor and the mark", partial(cursor.swap_with_mark, session)),
            key(" ", "Play or pause history", display.toggle_play, "play"),
            key("r", "Start or end a range at the cursor", lambda: display.page.mode.mark_range()),
            key("R", "Select typed dates, or series by name", prompts.for_selection),
            key("S", "Select the period, series or branch", lambda: display.page.select_here()),
            key(["z", "escape"], "Clear the selection and the mark", lambda: display.page.clear()),
        ],
        "Screen": [
            KeyGroup("Show a view", views[:9]),
            *(KeyGroup(f"Show the {view.title}", [view]) for view in views[9:]),
            pair("c C", "Next/previous colouring", partial(stepping.step_colour, session)),
            key("b", "Show or hide the side column", display.toggle_panels),
            key("i", "Show or hide the inspector", display.toggle_inspector),
            key("T", "Switch between dark and light", display.toggle_theme),
            key("V", "Turn animation off or on", partial(stepping.toggle_animation, session)),
        ],
        "Files and help": [
            key("F", "Open a file, several, or a sample", actions.pick_file),
            key("#", "Open your own labels, to colour by", actions.pick_labels),
            key("I", "How the data was read, and all notes", prompts.show_data),
            key("e", "Export the figure, tables and view", export, "export"),
            key("y", "Show the command line for this screen", prompts.show_command),
            key([":", "ctrl+p"], "Search every action and setting", show_palette),
            key("?", "Help", show_help, "help"),
            key("ctrl+z", "Suspend; fg comes back", actions.suspend),
            key(["q", "ctrl+c"], "Quit", prompts.app.exit, "quit"),
        ],
    }
