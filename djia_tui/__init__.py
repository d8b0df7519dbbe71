"""Maps and trees of the windows of a price series.

Names load on first use, so importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "analyse",
    "chance",
    "cluster",
    "distance_matrix",
    "embed",
    "load",
    "regimes",
    "similar",
    "sweep",
]

if TYPE_CHECKING:
    from djia_tui.api import InputError, analyse, chance, cluster, distance_matrix, embed, load, regimes, similar, sweep
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.api"), name)


def __dir__() -> list[str]:
    return __all__
