"""Maps and trees of the windows of a price series.

Names load on first use, so importing the package costs almost nothing.
"""

from pkgutil import resolve_name
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "analyse": "analysis.api",
    "chance": "analysis.api",
    "cluster": "geometry.trees.tree",
    "distance_matrix": "geometry.distances",
    "embed": "geometry.maps.layout",
    "load": "series.loading",
    "similar": "analysis.api",
    "sweep": "analysis.sweep",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_HOMES[name]}:{name}")


def __dir__() -> list[str]:
    return __all__
