"""UMAP beside umap-learn's defaults, both warm; with `full`, also the first map of a new install."""

import os
import subprocess
import sys
import tempfile
import time
import warnings

import numpy as np
from sklearn.manifold import trustworthiness

import djia_tui as dj
from tests.benchmarks.harness import SIZES, Row, timed, windows

TARGETS = {266: 1.5, 1063: 1.5, 3193: 3}
SEED_SPREAD = 0.002
"""Twice the standard deviation of umap-learn's own trustworthiness from seed to seed, at N = 266."""

FIRST_MAP = "import numpy as np; x = np.random.default_rng(0).random(266); D = abs(x - x[:, None]); "
OURS = FIRST_MAP + "import djia_tui; djia_tui.embed(D, 'umap')"
PEER = FIRST_MAP + "import umap; umap.UMAP(5, min_dist=0.2, metric='precomputed', random_state=0).fit(D)"


def by_umap_learn(distances):
    import umap

    with warnings.catch_warnings(action="ignore"):
        return umap.UMAP(5, min_dist=0.2, metric="precomputed", random_state=0).fit_transform(distances)


def seconds_to_run(code, environment):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], env=os.environ | environment, check=True)
    return time.perf_counter() - began


def rows(full):
    for size, setting in SIZES.items():
        distances = np.array(dj.distance_matrix(windows(*setting), "canberra"))
        ours, points = timed(lambda distances=distances: dj.embed(distances, "umap").points)
        peer, expected = timed(lambda distances=distances: by_umap_learn(distances), warm=size == min(SIZES))
        mine, theirs = (trustworthiness(distances, found, metric="precomputed") for found in (points, expected))
        detail = f"trustworthiness {mine:.4f} against {theirs:.4f}"
        yield Row(f"UMAP, N = {size:,}", ours, peer, "umap-learn", TARGETS[size], detail, mine >= theirs - SEED_SPREAD)
    yield Row("UMAP, first map of a run", seconds_to_run(OURS, {}), seconds_to_run(PEER, {}), "umap-learn", None)
    if full:
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            ours, peer = (
                seconds_to_run(OURS, {"NUMBA_CACHE_DIR": one}),
                seconds_to_run(PEER, {"NUMBA_CACHE_DIR": other}),
            )
        yield Row("UMAP, first map of an install", ours, peer, "umap-learn", None)
