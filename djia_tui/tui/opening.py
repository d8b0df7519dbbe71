"""Opening a file in the explorer: shows its data, or else the reader's question or error."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from textual.app import App

from djia_tui.analysis.labels import point_labels
from djia_tui.errors import ChoiceNeeded, Problem
from djia_tui.series.choices import ALL, ENCODINGS, KINDS, SeriesChoice
from djia_tui.series.loading import with_labels
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Origin
from djia_tui.tui.display import Display
from djia_tui.tui.session import Opening, Read
from djia_tui.tui.widgets.dialogs import Item, Pick, TextDialog
from djia_tui.tui.widgets.picker import FilePicker, LabelsPicker

_HEADINGS = {"column": "Which one?", "encoding": "Which encoding?", "kind": "What are the values?"}
_MEANINGS: dict[str | None, Mapping[Any, str]] = {"encoding": ENCODINGS, "kind": KINDS}


class ReaderQuestion(Pick[str]):
    """The reader's choices. A list of series, or an encoding that is not offered, can be typed."""

    def __init__(self, question: ChoiceNeeded) -> None:
        self._question, meanings = question, _MEANINGS.get(question.setting, {})
        items = [Item(f"{each:<11} {meanings[each]}" if each in meanings else each, each) for each in question.choices]
        words, current = question.question, 0
        if isinstance(question, SeriesChoice):
            items.insert(0, Item("(all of them)", ALL))
            words, current = f"{words} For a few, type their names with commas.", 1
        super().__init__(_HEADINGS.get(str(question.setting), "Which way?"), words, items, current)

    def items_for(self, typed: str) -> list[Item[str]]:
        may_type = self._question.setting == "encoding" or (isinstance(self._question, SeriesChoice) and "," in typed)
        found = list(super().items_for(typed))
        return [Item(typed, typed.strip())] if may_type and not found else found


@dataclass(frozen=True)
class _Labelling:
    """Reads labels for data that is open already. The origin's path is the labels file."""

    data: Dataset

    def __call__(self, origin: Origin) -> tuple[Dataset, None]:
        return with_labels(self.data, origin.path, origin.date_order, origin.encoding), None


class Opener:
    def __init__(self, app: App[Problem], display: Display) -> None:
        self._app, self._display, self._session = app, display, display.session
        self._asked: tuple[Opening, ChoiceNeeded] | None = None

    def pick_file(self) -> object:
        return self._pick(FilePicker())

    def pick_labels(self) -> object:
        return self._pick(LabelsPicker(), _Labelling(self._session.series))

    def _pick(self, picker: FilePicker, *read: Read) -> object:
        def chosen(origin: Origin | str) -> None:
            if isinstance(origin, Origin):
                self._asked = None
                self._session.start_opening(origin, *read)

        return self._app.push_screen(picker.then(chosen))

    def follow(self) -> None:
        """If a file has finished being read, shows its data, question or error."""
        if (opening := self._session.opening) is None or not opening.job.done.is_set():
            return
        self._session.opening, error, asked = None, opening.job.error, self._asked
        if error is None and isinstance(opening.read, _Labelling):
            self._show_labels(opening.job.value[0])
        elif error is None:
            self._display.open(*opening.job.value)
        elif isinstance(error, ChoiceNeeded):
            self._ask(opening, error)
        elif asked:  # another answer may do
            self._app.push_screen(TextDialog("Cannot open it", [str(error)]).then(cancelled=lambda: self._ask(*asked)))
        elif self._session.opened:
            self._app.push_screen(TextDialog("Cannot open it", [str(error)]))
        else:
            self._app.exit(error)

    def _show_labels(self, data: Dataset) -> None:
        session, history = self._session, [*self._session.history]
        points = session.known_window_set
        self._display.open(data, replace(session.view, colour="labels"))
        session.history += history
        if points is not None and (labels := point_labels(replace(points, series=data))):
            shown = [f"Colour by {labels.title}."] if labels.known.any() else []
            session.say(" ".join([*shown, *labels.notes]), warns=not shown)

    def _ask(self, opening: Opening, question: ChoiceNeeded) -> None:
        def answered(choice: str) -> None:
            self._session.start_opening(replace(opening.origin, **{str(question.setting): choice}), opening.read)

        def give_up() -> None:
            if not self._session.opened:  # with no data to fall back on, there is nothing to stay for
                self._app.exit(question)

        self._asked = opening, question
        self._app.push_screen(ReaderQuestion(question).then(answered, give_up))
