"""Maps and trees of the windows of a price series.

Names load on first use, so importing the package costs almost nothing.
"""

lazy from djia_tui.api import (
    InputError,
    analyse,
    chance,
    cluster,
    distance_matrix,
    embed,
    load,
    regimes,
    similar,
    sweep,
)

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


def __dir__() -> list[str]:
    return __all__
