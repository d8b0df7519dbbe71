"""Distance matrices beside SciPy's pdist, which fills half as many entries: it gives the condensed form."""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

from djia_tui.geometry.distances import DISTANCES, distance_matrix
from tests.benchmarks.harness import SIZES, Row, timed, windows

# The formulas that SciPy shares. The others are timed beside its Canberra, only to give a scale.
SCIPY_NAMES = {"canberra": "canberra", "euclidean": "euclidean", "manhattan": "cityblock"}


def rows(full):
    for n, name in [(266, "canberra"), (266, "euclidean"), *((3193, name) for name in DISTANCES)]:
        cut, metric = windows(*SIZES[n]), SCIPY_NAMES.get(name, "canberra")
        repeats = 15 if name in SCIPY_NAMES else 3
        ours, matrix = timed(partial(distance_matrix, cut, name), repeats)
        peer, condensed = timed(partial(pdist, cut, metric), repeats)
        equal = name not in SCIPY_NAMES or np.allclose(squareform(matrix), condensed, rtol=1e-12, atol=0)
        target = 3 if (n, name) == (3193, "canberra") else None
        yield Row(f"{name} distances, N = {n:,}", ours, peer, f"pdist's {metric}", target, equal_quality=equal)
        if target:
            peer, _ = timed(lambda cut=cut, metric=metric: squareform(pdist(cut, metric)), repeats)
            yield Row(f"{name} as a square, N = {n:,}", ours, peer, "pdist and squareform", None)
