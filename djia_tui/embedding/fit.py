"""What a map method returns.

A method is `function(distances, *, dims, callback, **its other registry parameters) -> Fit`. It is given `Distances`
and checked parameters. While it optimises, it reports `Progress(stage, done, frame=lambda: points_so_far)`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from djia_tui.distances.protocol import Distances
from djia_tui.runtime.progress import ProgressCallback

OwnMeasure = Callable[[Distances, ProgressCallback], float | None]
"""Takes the distances, which it must not keep: a cached map outlives its matrix."""


@dataclass(frozen=True)
class Fit:
    points: np.ndarray
    losses: Sequence[tuple[int, float]] = ()
    """The optimiser's (step, loss) pairs."""
    notes: Sequence[str] = ()
    measures: Mapping[str, OwnMeasure] = field(default_factory=dict)
    """The method's own measures of its final points, computed on first use."""
    free_scale: bool = False
    """Whether the map's units mean nothing, so that each stress is taken after the rescaling that minimises it."""
