"""The registry of distances. To add one, write its function in `metrics` and give it a row here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from djia_tui.errors import InputError


@dataclass(frozen=True)
class Metric:
    """Its formula is the function of the same name in `metrics`, which loads on first use because it brings numba."""

    title: str
    help: str
    in_generalized: bool = True
    copies: int = 2
    """How many copies of the windows it makes, at most."""
    relative: bool = False
    """Whether it divides by the values' size, and so grows where they are near 0."""
    growth: float = 0.0
    """It grows as the number of elements to this power, which is how it is scaled up for missing ones."""


DISTANCES = {
    "arccosine": Metric("Arccosine", "The angle between two windows, whatever their sizes.", relative=True),
    "canberra": Metric(
        "Canberra",
        "Adds up each day's gap as a share of that day's values. The paper's choice.",
        relative=True,
        growth=1,
    ),
    "dice": Metric("Dice", "Squared gaps as a share of the two windows' squared sizes.", relative=True),
    "divergence": Metric(
        "Divergence", "Squared relative gaps. It explodes where values are equal and opposite.", relative=True, growth=1
    ),
    "euclidean": Metric("Euclidean", "The straight-line distance. Large gaps count most.", copies=0, growth=0.5),
    "jaccard": Metric(
        "Jaccard", "Like Dice, with the same neighbours, but it spreads small distances out more.", relative=True
    ),
    "lorentzian": Metric(
        "Lorentzian", "Adds up the logarithms of the gaps, so one large gap counts for little.", growth=1
    ),
    "manhattan": Metric("Manhattan", "Adds up each day's gap.", copies=0, growth=1),
    "sorensen": Metric("Sørensen", "The sum of the gaps as a share of the two windows' sizes.", relative=True),
    "generalized": Metric(
        "Generalized", "A weighted blend of nine distances, each scaled to at most 1.", False, copies=6
    ),
    "correlation": Metric(
        "Correlation", "Small when two windows rise and fall together, whatever their levels.", False
    ),
}
GENERALIZED_PARTS = tuple(name for name, metric in DISTANCES.items() if metric.in_generalized)
"""The parts of the generalized distance, in the order of its weights."""


def scaled_weights(weights: Sequence[float] | None) -> tuple[float, ...]:
    """The generalized distance's weights, summing to 1; equal if none are given."""
    try:
        given = np.ones(len(GENERALIZED_PARTS)) if weights is None else np.array(weights, float)
    except (TypeError, ValueError):
        given = np.empty(0)
    if given.shape != (len(GENERALIZED_PARTS),):
        raise InputError(
            f"weights must be {len(GENERALIZED_PARTS)} numbers, one each for {', '.join(GENERALIZED_PARTS)}.", "weights"
        )
    if not (np.isfinite(given).all() and given.min() >= 0 and given.any()):
        raise InputError("weights must be finite and not negative, with at least one above 0.", "weights")
    given /= given.max()
    return tuple((given / given.sum()).tolist())
