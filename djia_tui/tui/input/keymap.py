"""The keys that work in every view. Each view adds its own."""

from collections.abc import Callable
from functools import partial

from djia_tui.tui import cursor, stepping
from djia_tui.tui.input.binding import Action, KeyGroup, Run, key, pair
from djia_tui.tui.input.palette import commands
from djia_tui.tui.input.prompts import Prompts
from djia_tui.tui.widgets.dialogs import Item, Pick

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


class Keymap:
    def __init__(self, prompts: Prompts, toggle_form: Run, perform: Callable[[Run], object]) -> None:
        self._prompts, self._display, self._perform = prompts, prompts.display, perform
        self.shared = _shared_keys(prompts, toggle_form, self._show_palette, lambda: prompts.show_help(self.shared))
        self._shared_rows = [row for group in self.shared.values() for row in group]

    @property
    def rows(self) -> list[KeyGroup]:
        """The key table as it stands: the view's own keys, then the shared ones."""
        return (
            [*self._display.page_keys, *self._shared_rows] if self._display.session.opened else self._shared_rows[-1:]
        )

    @property
    def hints(self) -> list[KeyGroup]:
        """For the footer. A view's own keys matter most, except on the map, where it is the settings."""
        own, first = self._display.page_keys, [row for row in self._shared_rows if row.hint in _FIRST_HINTS]
        rest = [row for row in self._shared_rows if row.hint not in _FIRST_HINTS]
        return [row for row in (first + own if self._display.on_map else own + first) + rest if row.hint]

    def _show_palette(self) -> object:
        def chosen(run: Run | None) -> None:
            if run:
                app.call_later(self._perform, run)

        items = [Item(title, run, help) for title, help, run in commands(self._prompts, self.rows)]
        pick, app = Pick("Search", "Every action of this view, and every setting.", items), self._prompts.app
        return app.push_screen(pick, chosen)


def _shared_keys(prompts: Prompts, toggle_form: Run, show_palette: Run, show_help: Run) -> dict[str, list[KeyGroup]]:
    session, display = prompts.session, prompts.display

    def setting(letter: str, name: str, noun: str) -> KeyGroup:
        run = partial(stepping.step_setting, session, name)
        return pair(f"{letter} {letter.upper()}", f"Next/previous {noun}", run, name)

    def preset(letter: str, kind: str, noun: str) -> KeyGroup:
        return pair(f"{letter} {letter.upper()}", f"Next/previous {noun}", partial(stepping.step_preset, session, kind))

    tabs = enumerate(display.pages.items(), 1)
    views = [Action([str(n)], f"{page.title} view", partial(display.show, name)) for n, (name, page) in tabs]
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
            key(["s", "tab"], "Edit all settings in the form", toggle_form, "form"),
            key("u", "Back to the previous settings", session.go_back, "back"),
            key("P", "Pin these settings, to compare", partial(stepping.toggle_pin, session)),
        ],
        "Cursor and selection": [
            pair("left right", "Previous/next window", lambda by: display.page.timeline().step(by), "time", first=-1),
            pair(
                "pageup pagedown", "Back/forward many windows", lambda by: display.page.timeline().stride(by), first=-1
            ),
            pair(
                "home end",
                "First/last window",
                lambda end: display.page.timeline().to_end(end),
                first=-1,
            ),
            pair("[ ]", "Previous/next period", lambda by: display.page.timeline().step_period(by), first=-1),
            key("g", "Go to a date", prompts.for_date, "date"),
            key("f", "Go to a nearest window, or a big jump", prompts.for_place),
            key(" ", "Play or pause history", display.toggle_play),
            key("r", "Start or end a range at the cursor", partial(cursor.mark_range, session)),
            key("R", "Select a typed date, year or range", prompts.for_range),
            key("S", "Select the period, or the tree's branch", lambda: display.page.select_here()),
            key(["z", "escape"], "Clear the selection", lambda: display.page.clear()),
        ],
        "Screen": [
            KeyGroup("Show a view", views),
            pair("c C", "Next/previous colouring", partial(stepping.step_colour, session), "colour"),
            key("b", "Show or hide the side panels", display.toggle_panels, "panels"),
            key("i", "Show or hide the inspector", display.toggle_inspector),
            key("T", "Switch between dark and light", display.toggle_theme),
            key("V", "Turn animation off or on", partial(stepping.toggle_animation, session)),
        ],
        "Files and help": [
            key("F", "Open a price file", prompts.for_file),
            key("I", "How the data was read, and all notes", prompts.show_data),
            key("e", "Export the picture, tables and view", prompts.for_export, "export"),
            key("y", "Show the command line for this screen", prompts.show_command),
            key([":", "ctrl+p"], "Search every action and setting", show_palette),
            key("?", "Help", show_help, "help"),
            key(["q", "ctrl+c"], "Quit", prompts.app.exit, "quit"),
        ],
    }
