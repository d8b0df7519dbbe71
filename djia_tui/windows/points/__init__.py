"""The kinds of point. To add one, write a `PointSet` in a file of its own and list it here."""

from djia_tui.windows.points.kind import PointKind
from djia_tui.windows.points.point_set import PointSet
from djia_tui.windows.points.series import WholeSeries
from djia_tui.windows.points.states import States
from djia_tui.windows.points.windows import Windows

POINT_SETS: dict[str, type[PointSet]] = {each.kind.title: each for each in (WholeSeries, States, Windows)}
POINT_KINDS: dict[str, PointKind] = {name: each.kind for name, each in POINT_SETS.items()}
