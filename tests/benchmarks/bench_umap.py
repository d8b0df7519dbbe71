"""UMAP beside umap-learn, both warm: with its defaults, and at large N with its fastest settings."""

import os
import subprocess
import sys
import tempfile
import time
import warnings

import numpy as np
from sklearn.manifold import trustworthiness

import djia_tui as dj
from tests.benchmarks.bench_tsne import embed_windows, faithfulness, shapes
from tests.benchmarks.harness import Row, cases, has, timed

TARGETS = {290: 1.5, 1062: 5, 3191: 5}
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


def from_matrix(case, count, warm):
    distances = np.array(case.matrix(count))
    ours, points = timed(lambda: dj.embed(distances, "umap").points, 2, warm)
    peer, expected = timed(lambda: by_umap_learn(distances), 1, warm)
    mine, theirs = (trustworthiness(distances, found, metric="precomputed") for found in (points, expected))
    detail, as_good = f"trustworthiness {mine:.4f} against {theirs:.4f}", mine >= theirs - SEED_SPREAD
    return Row(f"UMAP, N ≈ {count:,}", ours, peer, "umap-learn", TARGETS[count], detail, as_good, case=case.label)


def from_windows(count):
    import umap

    features, search = shapes(count), "rinnd" if has("rinnd") else "pynndescent"
    fastest = umap.UMAP(5, min_dist=0.2, compatibility_layout=False, nearest_neighbor_backend=search)
    maps = lambda rows: embed_windows(rows, "umap"), lambda rows: fastest.fit_transform(rows.astype(np.float32))
    found = []
    for draw in maps:
        draw(features[:33_000])  # enough for every kernel to be loaded
        seconds, points = timed(lambda draw=draw: draw(features), 1, warm=False)
        found.append((seconds, *faithfulness(features, points)))
    (ours, kept, trust), (peer, their_kept, their_trust) = found
    detail = (
        f"keeps {kept:.1%} of the 5 nearest against {their_kept:.1%}; trustworthiness {trust:.3f}, {their_trust:.3f}"
    )
    name = f"UMAP of {count:,} windows, neighbours included"
    return Row(
        name, ours, peer, f"umap-learn with {search}", 1, detail, kept >= their_kept and trust >= their_trust - 0.005
    )


def rows(full):
    for count, default_cases in (290, 9), (1062, 3), (3191, 1):
        for number, case in enumerate(cases()[: None if full else default_cases]):
            yield from_matrix(case, count, warm=not number and count < 3000)
    yield from_windows(100_000)
    yield Row("UMAP, first map of a run", seconds_to_run(OURS, {}), seconds_to_run(PEER, {}), "umap-learn", None)
    if full:
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            ours, peer = (
                seconds_to_run(OURS, {"NUMBA_CACHE_DIR": one}),
                seconds_to_run(PEER, {"NUMBA_CACHE_DIR": other}),
            )
        yield Row("UMAP, first map of an install", ours, peer, "umap-learn", 4)
