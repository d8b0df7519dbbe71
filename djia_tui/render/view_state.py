"""What is on screen, apart from the data, and its stored form: view.json."""

import json
import math
import shlex
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from djia_tui.errors import InputError, require_one_of
from djia_tui.render.camera import MOST_ZOOM, Camera
from djia_tui.render.colouring import CLUSTER_LETTERS, COLOURINGS
from djia_tui.series.dates import typed_date
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Origin
from djia_tui.settings import SPECS, Settings, as_text, flag
from djia_tui.text import printable
from djia_tui.windows.selection import Selection
from djia_tui.windows.window_set import WindowSet

FORMAT = 1
LARGEST_FILE = 5_000_000


@dataclass(frozen=True)
class Mark:
    """A point to measure from, held as the cursor is."""

    time: str | None
    series: str | None = None


@dataclass(frozen=True)
class Source:
    """Data other than that on screen."""

    name: str
    origin: Origin | None


@dataclass(frozen=True)
class Pin:
    settings: Settings
    source: Source | None = None
    """None while it is of the data on screen."""


@dataclass
class ViewState:
    settings: Settings = field(default_factory=Settings)
    tab: str = "map"
    cursor: str | None = None
    """A date or row number; None is the last window."""
    selection: Selection | None = None
    colour: str | None = "time"
    """None is the question's own: see `colour_for`."""
    camera: Camera = field(default_factory=Camera)
    path: bool | None = None
    """None draws it only where it would not be a tangle."""
    clusters: int | None = None
    """None takes the number that the silhouette suggests."""
    refolded: frozenset[int] = frozenset()
    """The tree's joins that the user opened, and as negative numbers those they closed."""
    switches: frozenset[str] = frozenset()
    """The views' own two-way choices that are not at their defaults."""
    grid: str = "methods"
    pins: tuple[Settings, ...] = ()
    panel: int = 0
    sort: str | None = None
    cursor_series: str | None = None
    """Of several series, the one that the cursor is on."""
    mark: Mark | None = None
    pinned: tuple[Pin, ...] = ()

    def window_in(self, window_set: WindowSet) -> int:
        return window_set.locate(self.cursor, self.cursor_series)

    def mark_in(self, window_set: WindowSet) -> int | None:
        return window_set.locate(self.mark.time, self.mark.series) if self.mark else None

    def colour_for(self, window_set: WindowSet) -> str:
        """The name of the colouring in use."""
        return self.colour or "time"

    def to_json(self, series: Dataset) -> str:
        state = asdict(self) | {"refolded": sorted(self.refolded), "switches": sorted(self.switches)}
        source = asdict(series.origin or Origin("-")) | {"fingerprint": series.fingerprint}
        return json.dumps({"format": FORMAT, "source": source} | state, indent=1) + "\n"


def read_view(path: Path) -> tuple[ViewState, Origin, str]:
    """A stored view, where its series came from, and that series' fingerprint."""
    where = printable(str(path))
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError("it is far too large")
        stored = _of(dict)(json.loads(path.read_text("utf-8-sig")))
        if stored["format"] != FORMAT:
            raise ValueError(f"its format is {stored['format']!r}, and this version reads format {FORMAT}")
        source = {key: _optional(_of(str))(value) for key, value in _of(dict)(stored["source"]).items()}
        fingerprint = source.pop("fingerprint")
        return ViewState(**{name: read(stored[name]) for name, read in _READERS.items()}), Origin(**source), fingerprint
    except OSError as error:
        raise InputError(f"{where} cannot be read: {error.strerror}.", "view") from error
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else printable(str(error)).rstrip(".")
        raise InputError(f"{where} is not a usable view: {cause}. Export the view again.", "view") from error


def command_line(series: Dataset, view: ViewState) -> str:
    """The command that opens the same series with the same settings."""
    origin, settings = asdict(series.origin or Origin("-")), view.settings
    changed = {name: value for name in SPECS if (value := getattr(settings, name)) != getattr(Settings, name)}
    flags = origin | {name: as_text(value) for name, value in changed.items() if settings.applies(name)}
    flags |= {"colour": view.colour if view.colour != ViewState.colour else None, "clusters": view.clusters}
    words = ["djia-tui", *filter(None, [flags.pop("path")])]
    return printable(
        shlex.join(words + [word for name, value in flags.items() if value for word in (flag(name), str(value))])
    )


def _of(kind: type, least: float = -math.inf, most: float = math.inf) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        value = float(value) if kind is float and type(value) is int else value
        if type(value) is not kind or (isinstance(value, int | float) and not least <= value <= most):
            raise ValueError(f"{str(value)[:40]!r} is out of place")
        return value

    return read


def _optional(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else read(value)


def _each(read: Callable[[Any], Any], collect: type = tuple) -> Callable[[Any], Any]:
    return lambda values: collect(map(read, _of(list)(values)))


def _date(value: Any) -> str:
    typed_date(_of(str)(value), "a date")
    return value


def _range(value: Any) -> tuple[str, str]:
    start, end = _each(_date)(value)
    return start, end


def _selection(value: Any) -> Selection:
    label = printable(_of(str)(value["label"]))
    return Selection(label, _each(_range)(value["ranges"]), _optional(_range)(value["whole"]))


def _settings(value: Any) -> Settings:
    return Settings().changed(**_of(dict)(value))


def _camera(value: Any) -> Camera:
    limits = {"yaw": (0, 360), "pitch": (-90, 90), "zoom": (1, MOST_ZOOM), "across": (-2, 2), "up": (-2, 2)}
    return replace(Camera(), **{name: _of(float, *limits[name])(value[name]) for name in limits})


def _colour(value: Any) -> str:
    require_one_of("colour", value, COLOURINGS)
    return value


_READERS: dict[str, Callable[[Any], Any]] = {
    "settings": _settings,
    "tab": _of(str),
    "cursor": _optional(_date),
    "selection": _optional(_selection),
    "colour": _optional(_colour),
    "camera": _camera,
    "path": _optional(_of(bool)),
    "clusters": _optional(_of(int, 1, len(CLUSTER_LETTERS))),
    "refolded": _each(_of(int), frozenset),
    "switches": _each(_of(str), frozenset),
    "grid": _of(str),
    "pins": _each(_settings),
    "panel": _of(int, 0),
    "sort": _optional(_of(str)),
}
