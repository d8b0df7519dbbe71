"""Gives every map the same orientation, whatever its method."""

import numpy as np

from djia_tui.distances.matrices import unit_scale


def oriented(points: np.ndarray) -> np.ndarray:
    """The points, centred and turned to their principal axes, with time running left to right.

    Axis m takes the sign that agrees with a cosine of m half-waves over the span, ending high. That is the shape which
    the m-th axis of a path through time tends to have, and it does not depend on the number of windows.
    """
    n, dims = points.shape
    scale = unit_scale(np.abs(points).max())
    centred = np.asarray(points, float) * scale
    centred -= centred.mean(axis=0)
    turn = np.linalg.eigh(np.einsum("na,nb->ab", centred, centred))[1][:, ::-1]
    # Column by column, so that points which coincide still do, to the last bit.
    turned = sum(centred[:, [axis]] * turn[axis] for axis in range(dims))
    time_left = 1 - (np.arange(n) + 0.5) / n
    waves = np.cos(np.pi * np.outer(time_left, np.arange(1, dims + 1)))
    waves[:, 0] = 0.5 - time_left
    return turned * np.where((turned * waves).sum(axis=0) < 0, -1, 1) / scale
