"""`e`: ask for a folder, wait for the picture, ask before replacing anything, and write on a worker."""

import itertools
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from textual.app import App

from djia_tui.analysis.lazy_result import on_the_spot
from djia_tui.errors import InputError, Problem
from djia_tui.reports import report_of
from djia_tui.reports.analysis import AnalysisReport
from djia_tui.reports.study import Study
from djia_tui.runtime.progress import ProgressCallback
from djia_tui.storage.files import replaced, require_free, write_files
from djia_tui.storage.view_json import files_read
from djia_tui.text import listed, printable
from djia_tui.tui.display import Display
from djia_tui.tui.input.paths import typed_path
from djia_tui.tui.jobs import Job
from djia_tui.tui.widgets.dialogs import Ask, Item, Pick

NAMES = AnalysisReport.file_names


def ask_to_export(app: App[Problem], display: Display) -> object:
    """The prompt opens whatever is going on, so that a folder's name is never taken for keys."""
    display.playing = False

    def check(typed: str) -> None:
        if display.problem or display.cramped or display.page.inapplicable:
            raise InputError("There is no picture to export. Leave this empty to cancel.")
        Export(app, display, typed).check(NAMES)

    free = next(name for number in itertools.count(1) if not os.path.lexists(name := f"djia-tui-{number}"))
    ask = Ask("Export", f"A folder for {', '.join(NAMES)}.", check, free)
    return app.push_screen(ask.then(lambda typed: Export(app, display, typed).start()))


class Export:
    def __init__(self, app: App[Problem], display: Display, typed: str) -> None:
        self._app, self._display, self._session = app, display, display.session
        typed = typed_path(typed)
        self._folder, self._shown = Path(os.path.expanduser(typed)), printable(typed)
        self._inputs = files_read(self._session.view, self._session.series.origin)
        self._subject = self._on_screen()
        self._allowed: set[str] = set()
        """The files that the user has agreed to replace."""

    def check(self, names: Sequence[str]) -> None:
        require_free(self._folder, names, overwrite=True, inputs=self._inputs)

    def start(self) -> None:
        self._confirm(NAMES, lambda: self._display.defer("the export waits for the picture", self._take, lasting=True))

    def _on_screen(self) -> object:
        return self._session.series, self._session.view.settings, self._display.page

    def _confirm(self, names: Sequence[str], then: Callable[[], None]) -> None:
        def answered(agreed: bool) -> None:
            if agreed:
                self._allowed.update(taken)
                then()
            else:
                self._session.say("Nothing was exported.")

        if taken := [name for name in replaced(self._folder, names) if name not in self._allowed]:
            words = f"In {self._shown}, this would replace {listed(taken, len(taken))}."
            self._app.push_screen(
                Pick("Replace?", words, [Item("Keep", False), Item("Replace", True)]).then(
                    answered, lambda: answered(False)
                )
            )
        else:
            then()

    def _take(self) -> None:
        """Reads all that the worker needs from the screen. Raises Waiting until that is complete."""
        if self._on_screen() != self._subject:
            raise InputError("Nothing was exported, as the view changed before its picture was finished.")
        session, theme = self._session, self._display.theme
        picture, data, view = self._display.finished_picture(), session.series, replace(session.view)
        study = session.study
        report = AnalysisReport(study, theme, on_screen=(picture, report_of(study).exhibit()))
        self.check(names := report.names)

        def write(callback: ProgressCallback) -> str:
            own = replace(report, study=Study(data, view, on_the_spot(callback)))
            files, note = own.exhibit().drawn(callback, apart=True)  # Matplotlib here would slow the keys
            write_files(self._folder, files, bool(self._allowed), self._inputs)
            return note

        def written(job: Job) -> None:
            words = job.error or f"Wrote {len(names)} files to {self._shown}. {job.value}".strip()
            session.say(str(words), warns=bool(job.error or job.value))

        self._confirm(names, lambda: session.jobs.start_chore("exporting", write, written))
