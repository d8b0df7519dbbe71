"""Distance matrices beside SciPy's pdist, which fills half as many entries: it gives the condensed form."""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

from djia_tui.distances.dense import distance_matrix
from djia_tui.distances.registry import DISTANCES
from tests.benchmarks.harness import SIZES, Row, timed, windows

# The formulas that SciPy shares. The others are timed beside its Canberra, only to give a scale.
SCIPY_NAMES = {"canberra": "canberra", "euclidean": "euclidean", "manhattan": "cityblock"}


def rows(full):
    for n, name in [(266, "canberra"), (266, "euclidean"), *((3193, name) for name in DISTANCES)]:
        window_set, metric = windows(*SIZES[n]), SCIPY_NAMES.get(name, "canberra")
        repeats = 15 if name in SCIPY_NAMES else 3
        ours, matrix = timed(partial(distance_matrix, window_set, name), repeats)
        peer, condensed = timed(partial(pdist, window_set, metric), repeats)
        equal = name not in SCIPY_NAMES or np.allclose(squareform(matrix), condensed, rtol=1e-12, atol=0)
        target = 3 if (n, name) == (3193, "canberra") else None
        yield Row(f"{name} distances, N = {n:,}", ours, peer, f"pdist's {metric}", target, equal_quality=equal)
        if target:
            peer, _ = timed(lambda window_set=window_set, metric=metric: squareform(pdist(window_set, metric)), repeats)
            yield Row(f"{name} as a square, N = {n:,}", ours, peer, "pdist and squareform", None)
