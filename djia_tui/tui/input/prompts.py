"""The actions that open a dialog about what is on screen."""

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import App

from djia_tui.errors import InputError, Problem
from djia_tui.formatting import measure
from djia_tui.presets import Preset
from djia_tui.render.theme import BOLD
from djia_tui.render.view_state import command_line
from djia_tui.settings import SPECS, as_text
from djia_tui.text import printable
from djia_tui.tui import cursor
from djia_tui.tui.display import Display
from djia_tui.tui.input.binding import KeyGroup
from djia_tui.tui.input.paths import typed_setting
from djia_tui.tui.inspector import notes_of
from djia_tui.tui.jobs import Waiting, if_ready
from djia_tui.tui.modes import mode_of
from djia_tui.tui.stepping import span_holding
from djia_tui.tui.timeline import OutsideSpan
from djia_tui.tui.widgets.dialogs import Ask, Item, Pick, TextDialog
lazy from djia_tui.analysis.description import describe
lazy from djia_tui.render.terminal import analysis as report
lazy from djia_tui.render.terminal.parts.tables import text
lazy from djia_tui.tui.widgets.help import help_parts


class Prompts:
    def __init__(self, app: App[Problem], display: Display) -> None:
        self.app, self.display, self.session = app, display, display.session

    def for_time(self) -> object:
        offers: list[Pick[bool]] = []

        def go(typed: str) -> None:
            try:
                self.display.page.timeline().go_to(typed)
            except Waiting:
                self.display.defer(f"going to {printable(typed)}", lambda: self.display.page.timeline().go_to(typed))
            except OutsideSpan as error:
                if not (wider := span_holding(self.session.series, self.session.view.settings, typed)):
                    raise
                pick = Pick("Widen the span?", str(error), [Item(wider.help, True), Item("Keep the span", False)])
                offers.append(pick.then(lambda widen: self._widen(wider, typed) if widen else None))

        ask = Ask("Go to", self.session.clock.one_example, go)
        return self.app.push_screen(ask.then(lambda _: offers and self.app.push_screen(offers[0])))

    def for_selection(self) -> object:
        mode = mode_of(self.session)
        return self.app.push_screen(Ask("Select", mode.selection_prompt, mode.select_typed))

    def for_setting(self, name: str) -> object:
        session, spec = self.session, SPECS[name]
        now = as_text(getattr(session.view.settings, name))
        ask = Ask(spec.title, spec.help, lambda text: session.change(**{name: typed_setting(name, text)}), now)
        return self.app.push_screen(ask)

    def for_series(self) -> object:
        view, names = self.session.view, cursor.series_names(self.session)
        current = names.index(view.cursor_series) if view.cursor_series in names else 0
        pick = Pick("Go to a series", "The cursor moves to it.", [Item(name, name) for name in names], current)
        return self.app.push_screen(pick.then(partial(setattr, view, "cursor_series")))

    def for_place(self) -> None:
        session = self.session

        def places() -> list[tuple[int, str, str]]:
            near = zip(*(column.tolist() for column in session.likest), strict=True)
            found = [
                (index, f"nearest {rank}", f"distance {measure(far)}") for rank, (index, far) in enumerate(near, 1)
            ]
            jumps = if_ready(lambda: session.lazy.jumps) or ()
            return found + [(jump.window + 1, "jump into", f"×{measure(jump.drawn)} the median step") for jump in jumps]

        words = "The most like the selection" if session.view.selection else "The nearest by the true distance"
        self._visit(
            "Go to",
            lambda: f"{words}, then the path's biggest jumps." if len(session.window_set.followed) else f"{words}.",
            places,
        )

    def for_unusual(self) -> None:
        def places() -> list[tuple[int, str, str]]:
            window_set, unusual = self.session.window_set, self.session.lazy.unusual
            events = [event.name if (event := window_set.event_in(index)) else "" for index in unusual.top]
            scores = [f"score {measure(float(unusual.scores[index]))}" for index in unusual.top]
            return [(index, f"{at + 1}.", f"{scores[at]}  {events[at]}") for at, index in enumerate(unusual.top)]

        words = "Those farthest from the five most like them. The score is that mean distance."
        self._visit("Unusual", lambda: f"{words} {self.session.lazy.unusual.caveat}".strip(), places)

    def show_data(self) -> object:
        described = describe(self.session.series, self.session.view.settings)
        described["notes"] = list(dict.fromkeys([*described["notes"], *notes_of(self.session)]))
        if points := self.session.known_window_set:
            cut = " · ".join([*points.span_phrases, *points.row_phrases])
            described["reading"] = described["reading"] | {"on screen": cut}
        return self.app.push_screen(TextDialog("The data", list(report.description(described, self.display.theme))))

    def show_command(self) -> object:
        self.app.copy_to_clipboard(line := command_line(self.session.series, self.session.view))
        words = "It is on the clipboard too, if your terminal allows that. An export (e) also keeps the cursor."
        return self.app.push_screen(
            TextDialog("Command line", [text(line, BOLD), "", text(words, self.display.theme.muted)])
        )

    def show_help(self, keys: Mapping[str, list[KeyGroup]]) -> object:
        parts = help_parts(self.display.page, self.display.page_keys, keys, self.display.width, self.display.theme)
        return self.app.push_screen(TextDialog("Help", list(parts), wide=True))

    def _visit(self, heading: str, words: Callable[[], str], places: Callable[[], list[tuple[int, str, str]]]) -> None:
        """Offers a list of points to go to, once ready. `places` gives (point, text before its title, text after)."""

        def show() -> None:
            window_set = self.session.window_set
            items = [Item(f"{lead}  {window_set.title(at)}  {tail}", at) for at, lead, tail in places()]
            if not items:
                raise InputError(f"There is no other {window_set.kind.noun} to go to.")
            self.app.push_screen(Pick(heading, words(), items).then(partial(cursor.move_to, self.session)))

        self.display.defer("making the list", show)

    def _widen(self, span: Preset, typed: str) -> None:
        self.session.anchor = None
        self.session.change(**span.changes)
        self.display.defer("widening the span", lambda: self.display.page.timeline().go_to(typed))
