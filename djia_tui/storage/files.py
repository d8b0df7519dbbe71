"""Writing results: whole or not at all, and never over something else unasked."""

import csv
import io
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from djia_tui.errors import InputError
from djia_tui.runtime.stopping import uninterrupted
from djia_tui.series.periods import names_a_file
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
from djia_tui.text import listed, printable

_FORMULA = tuple("=+-@")


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def table_text(records: Sequence[Mapping[str, Any]]) -> str:
    """CSV with a column for every key of any record."""
    header = list(dict.fromkeys(key for record in records for key in record))
    return csv_text([header, *([record.get(key) for key in header] for record in records)])


def inputs_of(origin: Origin | None, *settings: Settings) -> list[str]:
    """The files that analyses read. A view.json is not among them: an export may bring it up to date."""
    periods = {each.periods for each in settings if names_a_file(each.periods)}
    bundled = resources.files("djia_tui.data") / "periods.csv"  # in a checkout, --out data would reach it
    named = (*origin.paths, origin.labels) if origin else ()
    return [*filter(None, (*named, *periods)), str(bundled)]


def replaced(folder: Path, names: Iterable[str]) -> list[str]:
    """Those of `names` that the folder holds already."""
    return [name for name in names if os.path.lexists(folder / name)]


def require_free(folder: Path, names: Iterable[str], overwrite: bool = False, inputs: Iterable[str] = ()) -> None:
    """Refuses early, so that no long work is spent on results that could not be kept."""
    taken, read = replaced(folder, names), {_identity(path) for path in inputs} - {None}
    for name in taken:
        if _identity(str(folder / name)) in read:
            raise _refusal(folder / name, "is read by this analysis, so it is never written over")
        if (folder / name).is_dir():
            raise _refusal(folder / name, "is a folder, so a file cannot take its place")
    if taken and not overwrite:
        raise InputError(
            f"{printable(str(folder))} already has {listed(taken, 12)}. "
            "Choose another folder, or allow overwriting (--overwrite).",
            "out",
        )
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise _refusal(nearest, "is read-only" if nearest.is_dir() else "is not a folder")


def write_files(
    folder: Path, files: Mapping[str, str | bytes], overwrite: bool = False, inputs: Collection[str] = ()
) -> None:
    """Writes all of `files` or none, and never over one of `inputs`."""
    require_free(folder, files, overwrite, inputs)
    uninterrupted(lambda: _write_all(folder, files, overwrite, inputs))


def _write_all(folder: Path, files: Mapping[str, str | bytes], overwrite: bool, inputs: Collection[str]) -> None:
    with writing_to(folder), ExitStack() as cleanup:
        folder.mkdir(parents=True, exist_ok=True)
        drafts = Path(cleanup.enter_context(TemporaryDirectory(".part", ".", folder, ignore_cleanup_errors=True)))
        for name, contents in files.items():
            with (drafts / name).open("wb") as file:
                file.write(_encoded(name, contents) if isinstance(contents, str) else contents)
                file.flush()
                os.fsync(file.fileno())
        require_free(folder, files, overwrite, inputs)
        _move_all(list(files), drafts, folder)


def _encoded(name: str, text: str) -> bytes:
    """Excel reads CSV as UTF-8 only after a byte-order mark. ASCII needs none, and some programs trip on one."""
    return text.encode("utf-8-sig" if name.endswith(".csv") and not text.isascii() else "utf-8")


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Could not write to {printable(str(path))}: {error.strerror}.", "out") from error


def _move_all(names: Sequence[str], drafts: Path, folder: Path) -> None:
    """Old files wait beside their places until the last rename, which is atomic, has succeeded."""
    old = {name: folder / f".{name}{drafts.stem}.old" for name in replaced(folder, names[:-1])}
    with ExitStack() as undo:
        for name in names:
            target = folder / name
            if name in old:
                target.replace(old[name])
                undo.callback(old[name].replace, target)
            (drafts / name).replace(target)
            if name != names[-1]:
                undo.callback(target.unlink)
        undo.pop_all()
    for path in old.values():
        path.unlink()


def _identity(path: str) -> tuple[int, int] | None:
    """The same for every name and link of one file. Standard input may be a file too."""
    try:
        found = os.stat(0 if path == "-" else os.path.expanduser(path))
    except OSError, ValueError:
        return None
    return found.st_dev, found.st_ino


def _refusal(path: Path, reason: str) -> InputError:
    return InputError(f"{printable(str(path))} {reason}. Choose another folder.", "out")
