"""Writing results: whole or not at all, and never over something else unasked."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from djia_tui.errors import InputError
from djia_tui.text import printable


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def table_text(records: Sequence[Mapping[str, Any]]) -> str:
    """CSV with a column for every key of any record."""
    header = list(dict.fromkeys(key for record in records for key in record))
    return csv_text([header, *([record.get(key) for key in header] for record in records)])


def require_free(folder: Path, names: Iterable[str], overwrite: bool = False) -> None:
    """Refuses early, so that no long work is spent on results that could not be kept."""
    if taken := [name for name in names if not overwrite and os.path.lexists(folder / name)]:
        raise InputError(
            f"{printable(str(folder))} already has {', '.join(taken[:3])}{' and more' * (len(taken) > 3)}. "
            "Choose another folder, or allow overwriting (--overwrite).",
            "out",
        )
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        reason = "is read-only" if nearest.is_dir() else "is not a folder"
        raise InputError(f"{printable(str(nearest))} {reason}. Choose another folder.", "out")


def write_files(folder: Path, texts: Mapping[str, str], overwrite: bool = False) -> None:
    """No file takes its name until all are safely on disk."""
    require_free(folder, texts, overwrite)
    drafts = {name: folder / f".{name}.{os.getpid()}.part" for name in texts}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, draft in drafts.items():
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(texts[name])
                file.flush()
                os.fsync(file.fileno())
        require_free(folder, texts, overwrite)
        for name, draft in drafts.items():
            draft.replace(folder / name)
    except OSError as error:
        raise InputError(f"Could not write to {printable(str(folder))}: {error.strerror}.", "out") from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
