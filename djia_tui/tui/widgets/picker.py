"""Choosing a file of prices or labels, by typing or by walking through folders."""

import os
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from djia_tui.series.loading import SUFFIXES
from djia_tui.series.series import Origin
from djia_tui.text import printable
from djia_tui.tui.input.paths import typed_path
from djia_tui.tui.widgets.dialogs import Item, Pick, matching

MOST_SCANNED = 20_000
SAMPLES: list[Item[Origin | str]] = [
    Item("(the bundled DJIA)", Origin()),
    Item("(the bundled currencies: the ECB's reference rates)", Origin(sample="currencies")),
]


def listing(folder: str, typed: str) -> list[str]:
    """The names in a folder that contain `typed`, or match it as a pattern: data files, then folders with a slash."""
    part = typed.lower()

    def wanted(name: str) -> bool:
        found = fnmatchcase(name, part) if "*" in part else part in name
        return found and (part.startswith(".") or not name.startswith("."))

    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            found = [each for each in islice(entries, MOST_SCANNED) if wanted(each.name.lower())]
            names = [f"{each.name}/" if each.is_dir() else each.name for each in found]
    except OSError, ValueError:
        return []
    offered = [name for name in names if name == typed or name.lower().endswith(("/", *SUFFIXES))]
    return sorted(
        offered, key=lambda name: (name != typed, name.endswith("/"), not name.lower().startswith(part), name.lower())
    )


class FilePicker(Pick[Origin | str]):
    """Choosing a file closes it with an Origin. Choosing a folder puts that folder's path in the input."""

    placeholder = "a path, or a pattern such as prices/*.csv"
    heading, wanted = "Open data", "CSV, TSV, Excel or Parquet"
    one_file = False
    """Whether to offer neither several files together nor the bundled data."""

    def __init__(self) -> None:
        super().__init__(self.heading, f"{self.wanted}, from {printable(str(Path.cwd()))}", ())

    def items_for(self, typed: str) -> list[Item[Origin | str]]:
        typed = typed_path(typed)
        folder, start = os.path.split(typed)
        names = listing(folder, start)
        items: list[Item[Origin | str]] = []
        files = [os.path.join(folder, name) for name in names if not name.endswith("/")]
        for name in names if start else [*names, "../"]:
            path = os.path.join(folder, name)
            items.append(Item(name, path if name.endswith("/") else Origin(_whole(path))))
        if len(files) > 1 and start not in names and not self.one_file:
            together = Item[Origin | str](f"(these {len(files):,} files together)", Origin(tuple(map(_whole, files))))
            items.insert(0 if "*" in start else len(files), together)
        items += [] if self.one_file else matching(SAMPLES, typed)
        return items or [Item(typed, Origin(_whole(typed)))]

    def choose(self, value: Origin | str) -> None:
        if isinstance(value, Origin):
            self.close(value)
        else:
            self.entry.value = os.path.normpath(value).rstrip("/") + "/"
            self.entry.cursor_position = len(self.entry.value)


class LabelsPicker(FilePicker):
    placeholder = "a path"
    heading, wanted = "Open labels", "A table of names or dates, each with a word or number"
    one_file = True


def _whole(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
