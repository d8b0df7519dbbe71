"""The registry of distances. To add one, write its function in `metrics` and give it a row here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from djia_tui.errors import InputError

GENERALIZED_PARTS = (
    "arccosine",
    "canberra",
    "dice",
    "divergence",
    "euclidean",
    "jaccard",
    "lorentzian",
    "manhattan",
    "sorensen",
)
"""The paper's nine distances, in the order of the generalized distance's weights."""


@dataclass(frozen=True)
class Metric:
    """A plain distance, or a blend of plain ones.

    A plain distance's formula is the function of the same name in `metrics`, which loads late because it imports numba.
    """

    title: str
    help: str
    parts: tuple[str, ...] = ()
    """The distances that it blends, in the order of its weights. Empty for a plain distance."""
    copies: int = 2
    """How many copies of the windows it makes, at most."""
    relative: bool = False
    """Whether it divides by the values' size, and so grows where they are near 0."""
    growth: float = 0.0
    """The distance grows as (number of elements) ** growth. Pairs with missing elements are scaled up by this rule."""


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
        "Generalized",
        "A weighted blend of nine distances, each scaled to at most 1.",
        parts=GENERALIZED_PARTS,
        copies=6,
    ),
    "correlation": Metric("Correlation", "Small when two windows rise and fall together, whatever their levels."),
    "rank": Metric("Rank", "Like Correlation, but of ranks (Spearman), so a few huge moves cannot rule it.", copies=7),
}


def weighted_parts(name: str, weights: Sequence[float] | None) -> dict[str, float]:
    """The share of each part of a blend, leaving out those with no weight. Empty for a plain distance."""
    parts = DISTANCES[name].parts
    if not parts:
        return {}
    return {part: share for part, share in zip(parts, scaled_weights(weights, parts), strict=True) if share}


def scaled_weights(weights: Sequence[float] | None, parts: Sequence[str] = GENERALIZED_PARTS) -> tuple[float, ...]:
    """A blend's weights, checked and scaled to sum to 1. They are equal if none are given."""
    try:
        given = np.ones(len(parts)) if weights is None else np.array(weights, float)
    except TypeError, ValueError:
        given = np.empty(0)
    if given.shape != (len(parts),):
        raise InputError(f"weights must be {len(parts)} numbers, one each for {', '.join(parts)}.", "weights")
    if not (np.isfinite(given).all() and given.min() >= 0 and given.any()):
        raise InputError("weights must be finite and not negative, with at least one above 0.", "weights")
    given /= given.max()
    return tuple((given / given.sum()).tolist())
