"""view.json: a view, and what it was a view of. Every released format stays readable."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from djia_tui.errors import InputError, require_one_of
from djia_tui.render.camera import MOST_ZOOM, Camera
from djia_tui.render.colouring import CLUSTER_LETTERS, COLOURINGS
from djia_tui.render.view_state import Mark, Pin, Source, ViewState
from djia_tui.series.dates import ROW_NUMBER, typed_date
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import BUILT_IN, PeriodSource
from djia_tui.series.series import Kind, Origin
from djia_tui.settings import Settings
from djia_tui.storage.files import inputs_of
from djia_tui.text import printable
from djia_tui.windows.selection import Selection
from djia_tui.windows.slicing import Align, Window

FORMAT = 3
LARGEST_FILE = 50_000_000  # a selection of scattered windows takes some 60 bytes for each
Reader = Callable[[Any], Any]


@dataclass(frozen=True)
class StoredView:
    view: ViewState
    origin: Origin
    fingerprint: str | None = None
    periods_fingerprint: str | None = None
    labels_fingerprint: str | None = None

    def changes(self, data: Dataset, settings: Settings) -> tuple[str, ...]:
        """A sentence for each file that is no longer as it was when the view was saved."""
        notes = []
        if self.fingerprint not in (None, data.fingerprint):
            notes.append("The data has changed since this view was saved.")
        same_file = settings.periods == self.view.settings.periods
        if same_file and self.periods_fingerprint not in (None, _periods_fingerprint(settings)):
            notes.append(printable(f"The periods file, {settings.periods}, has changed since this view was saved."))
        same_file = data.origin is not None and data.origin.labels == self.origin.labels
        if same_file and data.labels and self.labels_fingerprint not in (None, data.labels.fingerprint):
            notes.append(printable(f"The labels file, {self.origin.labels}, has changed since this view was saved."))
        return tuple(notes)


def view_text(view: ViewState, data: Dataset) -> str:
    source = asdict(data.origin or Origin("-")) | {"fingerprint": data.fingerprint}
    about: dict[str, Any] = {
        "format": FORMAT,
        "source": source,
        "periods_fingerprint": _periods_fingerprint(view.settings),
    }
    about["labels_fingerprint"] = data.labels and data.labels.fingerprint
    state = {name: value for name, value in asdict(view, dict_factory=_spelt).items() if name in _READERS}
    return json.dumps(about | state, indent=1, default=sorted) + "\n"


def _spelt(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: str(value) if value is Window.USUAL else value for name, value in fields}


def files_read(view: ViewState, origin: Origin | None) -> list[str]:
    """The files that a view and its pins depend on."""
    pinned = (inputs_of(pin.source.origin if pin.source else None, pin.settings) for pin in view.pinned)
    return list(chain(inputs_of(origin, view.settings), *pinned))


def read_view(path: Path) -> StoredView:
    where = printable(str(path))
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError("it is far too large")
        stored = _of(dict)(json.loads(path.read_text("utf-8-sig")))
        if stored["format"] == 1:
            stored = _from_format_1(stored)
        if stored["format"] in (1, 2):
            stored = _from_format_2(stored)
        elif stored["format"] != FORMAT:
            raise ValueError(f"its format is {stored['format']!r}, and this version reads formats 1 to {FORMAT}")
        source = _of(dict)(stored["source"])
        fingerprints = (
            _optional(_of(str))(source.pop("fingerprint")),
            _optional(_of(str))(stored["periods_fingerprint"]),
            _optional(_of(str))(stored["labels_fingerprint"]),
        )
        view = ViewState(**{name: read(stored[name]) for name, read in _READERS.items()})
        return StoredView(view, _origin(source), *fingerprints)
    except OSError as error:
        raise InputError(f"{where} cannot be read: {error.strerror}.", "view") from error
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else printable(str(error)).rstrip(".")
        raise InputError(f"{where} is not a usable view: {cause}. Export the view again.", "view") from error


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Says outright what format 1 took for granted, since the defaults have changed."""

    def from_the_start(settings: Any) -> dict[str, Any]:
        return _of(dict)(settings) | {"align": Align.START}

    source, switches = _of(dict)(stored["source"]), _each(_of(str), set)(stored["switches"])
    switches = switches - {"log"} if "log" in switches else switches | {"linear"}
    if stored["tab"] == "similar" and "own distance" not in switches:
        switches.add("by shape")
    return stored | {
        "source": source | ({"kind": Kind.PRICES.value} if source["path"] else {}),
        "periods_fingerprint": None,
        "settings": from_the_start(stored["settings"]),
        "pinned": [{"settings": from_the_start(pin), "source": None} for pin in _of(list)(stored["pins"])],
        "switches": list(switches),
        "selection": stored["selection"] and _of(dict)(stored["selection"]) | {"series": []},
        "cursor_series": None,
        "cursor_exact": False,
        "mark": None,
        "regime_count": ViewState.regime_count,
    }


def _from_format_2(stored: dict[str, Any]) -> dict[str, Any]:
    """Says outright what formats 1 and 2 took for granted.

    The market was kept, series had their r as colour, detected periods were trends, and windows ignored cycles.
    """

    def as_it_was(settings: Any, origin: Any) -> dict[str, Any]:
        settings, origin = dict(_of(dict)(settings)), _of(dict)(origin)
        objects, periods = settings.get("objects", "windows"), settings.get("periods")
        dow = not any(origin.get(name) for name in ("path", "ticker", "sample"))
        if objects == "series":
            settings["market"] = "keep"
        if periods == PeriodSource.AUTO or (periods is None and not dow):
            settings["periods"] = PeriodSource.TRENDS.value
        if objects == "windows" and settings.get("window") is None and not dow and origin.get("kind") != Kind.PRICES:
            settings["window"] = Window.USUAL
        return settings

    def pin_as_it_was(pin: dict[str, Any]) -> dict[str, Any]:
        origin = _of(dict)(pin["source"])["origin"] if pin["source"] else stored["source"]
        return pin | {"settings": as_it_was(pin["settings"], origin or {})}

    of_series = _of(dict)(stored["settings"]).get("objects") == "series"
    pins = map(_of(dict), _of(list)(stored["pinned"]))
    return (
        {"match": ViewState.match, "facing": []}
        | stored
        | {
            "labels_fingerprint": None,
            "settings": as_it_was(stored["settings"], stored["source"]),
            "pinned": list(map(pin_as_it_was, pins)),
            "colour": stored["colour"] or ("correlation" if of_series else None),
        }
    )


def _periods_fingerprint(settings: Settings) -> str | None:
    if settings.periods is None or settings.periods in BUILT_IN:
        return None
    try:
        with open(settings.periods, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:  # the analysis says why it cannot be read
        return None


def _of(kind: type, least: float = -math.inf, most: float = math.inf) -> Reader:
    def read(value: Any) -> Any:
        value = float(value) if kind is float and type(value) is int else value
        if type(value) is not kind or (isinstance(value, int | float) and not least <= value <= most):
            raise ValueError(f"{str(value)[:40]!r} is out of place")
        return value

    return read


def _optional(read: Reader) -> Reader:
    return lambda value: None if value is None else read(value)


def _each(read: Reader, collect: type = tuple) -> Reader:
    return lambda values: collect(map(read, _of(list)(values)))


def _record(kind: type, **readers: Reader) -> Reader:
    return lambda value: kind(**{name: read(_of(dict)(value)[name]) for name, read in readers.items()})


def _words(value: Any) -> str:
    return printable(_of(str)(value))


def _time(value: Any) -> str:
    if not ROW_NUMBER.fullmatch(_of(str)(value)):
        typed_date(value, "a date")
    return value


def _range(value: Any) -> tuple[str, str]:
    start, end = _each(_time)(value)
    return start, end


def _origin(value: Any) -> Origin:
    def text_or_several(part: Any) -> Any:
        return _each(_of(str))(part) if isinstance(part, list) else _optional(_of(str))(part)

    return Origin(**{name: text_or_several(part) for name, part in _of(dict)(value).items()})


def _settings(value: Any) -> Settings:
    return Settings().changed(**_of(dict)(value))


def _colour(value: Any) -> str:
    require_one_of("colour", value, COLOURINGS)
    return value


_CAMERA_LIMITS = {"yaw": (0, 360), "pitch": (-90, 90), "zoom": (1, MOST_ZOOM), "across": (-2, 2), "up": (-2, 2)}
_source = _record(Source, name=_words, origin=_optional(_origin))
_READERS: dict[str, Reader] = {
    "settings": _settings,
    "tab": _of(str),
    "cursor": _optional(_time),
    "cursor_series": _optional(_words),
    "cursor_exact": _of(bool),
    "regime_count": _of(int, 2, 5),
    "mark": _optional(_record(Mark, time=_optional(_time), series=_optional(_words))),
    "selection": _optional(
        _record(Selection, label=_words, ranges=_each(_range), whole=_optional(_range), series=_each(_words))
    ),
    "colour": _optional(_colour),
    "camera": _record(Camera, **{name: _of(float, *limits) for name, limits in _CAMERA_LIMITS.items()}),
    "path": _optional(_of(bool)),
    "clusters": _optional(_of(int, 1, len(CLUSTER_LETTERS))),
    "refolded": _each(_of(int), frozenset),
    "switches": _each(_of(str), frozenset),
    "grid": _of(str),
    "pinned": _each(_record(Pin, settings=_settings, source=_optional(_source))),
    "panel": _of(int, 0),
    "match": _of(int, 0),
    "facing": _each(_of(float, -1.001, 1.001)),
    "sort": _optional(_of(str)),
}
