"""Choosing a price file, by typing or by walking through folders."""

import os
from itertools import islice
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from djia_tui.series.loading import SUFFIXES
from djia_tui.series.series import Origin
from djia_tui.text import printable
from djia_tui.tui.widgets.dialogs import Dialog, line_input

MOST_SCANNED, MOST_LISTED = 20_000, 300
BUNDLED, CANCEL = "(the bundled DJIA)", "(cancel)"


def listing(typed: str) -> list[str]:
    """The paths that complete a typed one: price files, then folders, which end in a slash."""
    folder, start = os.path.split(typed)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            names = [
                entry.name + "/" * entry.is_dir()
                for entry in islice(entries, MOST_SCANNED)
                if entry.name.lower().startswith(start.lower()) and (start or not entry.name.startswith("."))
            ]
    except (OSError, ValueError):
        return []
    offered = [name for name in names if name == start or name.lower().endswith(("/", *SUFFIXES))]
    offered.sort(key=lambda name: (name != start, name.endswith("/"), name.lower()))
    return [os.path.join(folder, name) for name in offered[:MOST_LISTED] + ["../"] * (not start)]


class FilePicker(Dialog[Origin]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]

    def __init__(self) -> None:
        super().__init__("Open a price file", "type or ↑↓ · enter: open · esc: cancel")
        self._paths: list[str] = []
        self._listed: str | None = None

    def compose(self) -> ComposeResult:
        where = Static(Content(f"CSV, TSV, Excel or Parquet, from {printable(str(Path.cwd()))}"), classes="help")
        yield self.framed(where, line_input(placeholder="path"), OptionList(compact=True))

    def on_mount(self) -> None:
        self.query_one(OptionList).can_focus = False
        self._list("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._list(event.value)
        self._open(self.query_one(OptionList).highlighted or 0)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._open(event.option_index)

    def action_move(self, direction: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = ((options.highlighted or 0) + direction) % len(self._paths)

    def _list(self, typed: str) -> None:
        if typed != self._listed:
            self._listed, self._paths = typed, [*(listing(typed) or filter(None, [typed])), BUNDLED, CANCEL]
            names = (
                path[len(os.path.dirname(typed)) :].lstrip("/") if path.startswith(os.path.dirname(typed)) else path
                for path in self._paths
            )
            self.query_one(OptionList).set_options([Content(printable(name)) for name in names]).highlighted = 0

    def _open(self, index: int) -> None:
        path = self._paths[index]
        if path.endswith("/"):
            entry = self.query_one(Input)
            entry.value = os.path.normpath(path).rstrip("/") + "/"
            entry.cursor_position = len(entry.value)
        else:
            self.close(
                None
                if path == CANCEL
                else Origin()
                if path == BUNDLED
                else Origin(os.path.abspath(os.path.expanduser(path)))
            )
