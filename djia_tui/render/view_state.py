"""What is on screen, apart from the data."""

import shlex
from dataclasses import asdict, dataclass, field

import numpy as np

from djia_tui.embedding.coordinates import Coordinates
from djia_tui.methods import MAPS
from djia_tui.render.camera import Camera
from djia_tui.render.colouring import colour_name
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Origin
from djia_tui.settings import SPECS, Settings, as_text, flag
from djia_tui.text import printable
from djia_tui.windows.points import PointSet
from djia_tui.windows.selection import Selection


@dataclass(frozen=True)
class Mark:
    """The point to measure from, stored like the cursor as a time and a series."""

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
    colour: str | None = None
    """None is the default for the settings: see `colour_for`."""
    camera: Camera = field(default_factory=Camera)
    path: bool | None = None
    """None draws it only where it would not be a tangle."""
    clusters: int | None = None
    """None takes the number that the silhouette suggests."""
    refolded: frozenset[int] = frozenset()
    """The tree's joins that the user opened, and as negative numbers those they closed."""
    switches: frozenset[str] = frozenset()
    """The names of the views' toggles that the user has flipped from their defaults."""
    grid: str = "methods"
    panel: int = 0
    sort: str | None = None
    cursor_series: str | None = None
    """Of several series, the one that the cursor is on."""
    mark: Mark | None = None
    cursor_exact: bool = False
    """Whether `cursor` is a row that the user chose, and not just a window's middle."""
    regime_count: int = 3
    pinned: tuple[Pin, ...] = ()
    match: int = 0
    """Which of Similar's matches is drawn, from 0 for the nearest."""
    facing: tuple[float, ...] = ()
    """The matrix, by rows, that turns and mirrors a map of series to hold it still while its window moves."""

    @classmethod
    def first(cls, settings: Settings, method_given: bool = False) -> ViewState:
        """What to open on. Whoever names a map gets that map."""
        return cls(settings, "map" if method_given and settings.method in MAPS else settings.kind.first_view)

    @property
    def has_moved(self) -> bool:
        """Whether the user has chosen any point."""
        return bool(self.cursor or self.cursor_series or self.selection)

    def faced(self, coordinates: Coordinates) -> Coordinates:
        """A map as it is shown."""
        dims = coordinates.points.shape[1]
        turns = len(self.facing) == dims**2 and not self.settings.kind.in_time
        return coordinates.turned(np.reshape(self.facing, (dims, dims))) if turns else coordinates

    def window_in(self, window_set: PointSet) -> int:
        return window_set.locate(self.cursor, self.cursor_series)

    def mark_in(self, window_set: PointSet) -> int | None:
        return window_set.locate(self.mark.time, self.mark.series) if self.mark else None

    def colour_for(self, window_set: PointSet) -> str:
        """The name of the colouring in use."""
        return colour_name(window_set, self.colour)


def command_line(data: Dataset, view: ViewState) -> str:
    """The command that opens the same data with the same settings."""
    origin, settings = data.origin or Origin("-"), view.settings
    usual = Settings.of(data, objects=settings.objects)
    changed = {name: value for name in SPECS if (value := getattr(settings, name)) != getattr(usual, name)}
    flags = asdict(origin) | {name: as_text(value) for name, value in changed.items() if settings.applies(name)}
    flags |= {"path": None, "objects": settings.objects if len(data.names) > 1 else None}
    flags |= {"colour": view.colour, "clusters": view.clusters}
    words = [word for name, value in flags.items() if value for word in (flag(name), str(value))]
    return printable(shlex.join(["djia-tui", *origin.paths, *words]))
