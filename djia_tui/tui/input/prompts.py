"""The actions that open a dialog."""

import itertools
import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual.app import App

from djia_tui.analysis.description import describe
from djia_tui.analysis.lazy_result import LazyResult, on_the_spot
from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.render.numbers import measure
from djia_tui.render.scenes.map import jumps_of
from djia_tui.render.terminal import report
from djia_tui.render.terminal.inspector import window_dates
from djia_tui.render.terminal.tables import text
from djia_tui.render.theme import BOLD
from djia_tui.render.view_state import command_line
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Origin
from djia_tui.settings import SPECS, as_text
from djia_tui.storage.exports import NAMES, export_texts
from djia_tui.storage.files import require_free, write_files
from djia_tui.text import printable
from djia_tui.tui import cursor
from djia_tui.tui.display import Display
from djia_tui.tui.input.binding import KeyGroup
from djia_tui.tui.inspector import notes_of
from djia_tui.tui.jobs import Job, if_ready
from djia_tui.tui.widgets.dialogs import Ask, Item, Pick, Reading
from djia_tui.tui.widgets.help import help_parts
from djia_tui.tui.widgets.picker import FilePicker


class Prompts:
    def __init__(self, app: App[str], display: Display, read: Callable[[Origin], Dataset]) -> None:
        self.app, self.display, self.session, self._read = app, display, display.session, read

    def for_date(self) -> Awaitable[object]:
        return self.app.push_screen(
            Ask("Go to", "A date such as 2008-10-10, 2008-10 or 2008.", self.display.page.timeline().go_to)
        )

    def for_range(self) -> Awaitable[object]:
        words = "A year or month such as 2008, or two dates such as 2007-10 2009-03."
        return self.app.push_screen(Ask("Select", words, partial(cursor.select_dates, self.session)))

    def for_setting(self, name: str) -> Awaitable[object]:
        session, spec = self.session, SPECS[name]
        now = as_text(getattr(session.view.settings, name))
        return self.app.push_screen(Ask(spec.title, spec.help, lambda value: session.change(**{name: value}), now))

    def for_place(self) -> Awaitable[object]:
        session, window_set = self.session, self.session.window_set
        true = session.lazy.distances.row(session.window)
        places = [
            (int(near), f"nearest {rank}", f"distance {measure(float(true[near]))}")
            for rank, near in enumerate(session.nearest, 1)
        ]
        jumps = if_ready(lambda: jumps_of(session.lazy)) or []
        places += [(jump.window + 1, "jump into", f"×{measure(jump.drawn)} the median step") for jump in jumps]
        lines = [
            f"{kind}  {window_dates(window_set, window)}  {window_set.period(window).letter}  {size}"
            for window, kind, size in places
        ]
        if not places:
            raise InputError("There is no other window to go to.")

        def go(choice: int | None) -> None:
            if choice is not None:
                cursor.move_to(session, places[choice][0])

        words = "The nearest windows by the true distance, then the path's biggest jumps."
        return self.app.push_screen(Pick("Go to", words, [Item(line, index) for index, line in enumerate(lines)]), go)

    def for_export(self) -> Awaitable[object]:
        session, picture, theme = self.session, self.display.picture, self.display.theme
        if picture is None or session.jobs.running:
            raise InputError("The picture is not finished, so it cannot be exported yet.")
        series, view = session.series, replace(session.view)

        def export(typed: str | None, overwrite: bool = False) -> None:
            if typed is None:
                return
            folder = _folder(typed)

            def write(callback: ProgressCallback) -> None:
                lazy = LazyResult(series, view.settings, on_the_spot(callback))
                write_files(folder, export_texts(lazy, view, picture, theme), overwrite)

            def written(task: Job) -> None:
                session.say(str(task.error or f"Wrote {len(NAMES)} files to {printable(typed)}."), bool(task.error))

            if not overwrite and any(os.path.lexists(folder / name) for name in NAMES):
                question = Pick(
                    "Overwrite?",
                    f"{printable(typed)} holds an export already.",
                    [Item("Keep it", False), Item("Overwrite it", True)],
                )
                self.app.push_screen(question, lambda choice: export(typed, True) if choice else None)
            else:
                self.session.jobs.start_chore("exporting", write, written)

        def check(typed: str) -> None:
            require_free(_folder(typed), NAMES, overwrite=True)

        free = next(name for number in itertools.count(1) if not os.path.lexists(name := f"djia-tui-{number}"))
        return self.app.push_screen(Ask("Export", f"A folder for {', '.join(NAMES)}.", check, free), export)

    def for_file(self) -> Awaitable[object]:
        return self.app.push_screen(
            FilePicker(), lambda origin: self.open_origin(origin) if isinstance(origin, Origin) else None
        )

    def open_origin(self, origin: Origin) -> None:
        def loaded(task: Job) -> None:
            if task.error is None:
                self.display.open(task.value)
            elif isinstance(task.error, ChoiceNeeded):
                self.for_choice(origin, task.error)
            else:
                self.app.push_screen(
                    Reading("Cannot open it", [str(task.error)]), lambda _: self._give_up(str(task.error))
                )

        self.session.jobs.start_chore("reading the file", lambda _: self._read(origin), loaded)

    def for_choice(self, origin: Origin, question: ChoiceNeeded) -> None:
        def chosen(choice: str | None) -> None:
            if choice is None:
                self._give_up(str(question))
            else:
                self.open_origin(replace(origin, **{str(question.setting): choice}))

        self.app.push_screen(
            Pick("Which one?", question.question, [Item(each, each) for each in question.choices]), chosen
        )

    def show_data(self) -> Awaitable[object]:
        session = self.session
        described = describe(session.series, session.view.settings)
        described["notes"] = list(dict.fromkeys([*described["notes"], *notes_of(session)]))
        return self.app.push_screen(Reading("The data", list(report.description(described, self.display.theme))))

    def show_command(self) -> Awaitable[object]:
        line = command_line(self.session.series, self.session.view)
        self.app.copy_to_clipboard(line)
        words = "It is on the clipboard too, if your terminal allows that. An export (e) also keeps the cursor."
        return self.app.push_screen(
            Reading("Command line", [text(line, BOLD), "", text(words, self.display.theme.muted)])
        )

    def show_help(self, keys: Mapping[str, list[KeyGroup]]) -> Awaitable[object]:
        parts = help_parts(self.display.page, keys, self.display.width, self.display.theme)
        return self.app.push_screen(Reading("Help", list(parts), wide=True))

    def _give_up(self, reason: str) -> None:
        """With no data to fall back on, there is nothing to stay for."""
        if not self.session.opened:
            self.app.exit(reason)


def _folder(typed: str) -> Path:
    return Path(os.path.expanduser(typed))
