"""t-SNE beside the fastest of scikit-learn-intelex, openTSNE and scikit-learn on every core, distances included."""

import pickle
import resource
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.distances.dense import DenseDistances, as_distances
from djia_tui.distances.matrix_free import MatrixFreeDistances
from djia_tui.embedding.tsne.affinities import affinities
from djia_tui.embedding.tsne.kl_divergence import kl_divergence
from djia_tui.runtime.progress import no_callback
from djia_tui.settings import Settings
from tests.benchmarks.harness import INTELEX_PYTHON, Row, cases, has, simulated, timed

PERPLEXITY = 5.0
SHARED = {"perplexity": PERPLEXITY, "n_jobs": -1, "random_state": 0}
FROM_MATRIX = SHARED | {"early_exaggeration": 5, "metric": "precomputed"}
THEIR_METRICS = {"canberra": "canberra", "manhattan": "manhattan", "euclidean": "euclidean", "correlation": "euclidean"}
"""Between shapes, our correlation distance is a multiple of the Euclidean."""


def open_tsne(matrix, dims):
    """Its FFT method has a fixed cost that pays off only above about 10,000 points."""
    from openTSNE import TSNE

    return TSNE(dims, initialization="spectral", negative_gradient_method="bh", **FROM_MATRIX).fit(matrix)


def scikit_learn(matrix, dims):
    from sklearn.manifold import TSNE

    return TSNE(dims, init="random", **FROM_MATRIX).fit_transform(matrix)


def intelex(data, repeats, **options):
    """Its seconds and its map, or None if it is missing or aborts. It speeds up only 2-D maps."""
    if not has("sklearnex"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "job")
        file.write_bytes(pickle.dumps((data.astype(np.float32), SHARED | options, repeats)))
        script = Path(__file__).with_name("intelex_tsne.py")
        if status := subprocess.run([INTELEX_PYTHON, "-P", script, file], capture_output=True).returncode:
            print(f"scikit-learn-intelex ended with status {status} at N = {len(data):,}.")
            return None
        return pickle.loads(file.read_bytes())


def beside_peers(case, count, dims, target):
    """Our time beside the fastest peer's, and our KL beside the lowest. A peer's matrix costs it what ours costs us."""
    features = case.features(count)
    measuring, matrix = timed(partial(dj.distance_matrix, features, case.distance))
    distances = as_distances(matrix)
    gaussians = affinities(distances, PERPLEXITY, np.random.default_rng(0), no_callback).gaussians

    def judged(points):
        return kl_divergence(np.asarray(points, float), PERPLEXITY, gaussians, distances, no_callback)

    ours, layout = timed(lambda: dj.embed(DenseDistances(dj.distance_matrix(features, case.distance)), "tsne", dims))
    runs = [
        (name, measuring, timed(partial(peer, matrix.copy(), dims), 1, warm=False))
        for name, peer in {"openTSNE": open_tsne, "scikit-learn": scikit_learn}.items()
    ]
    if dims == 2:
        runs.append(("scikit-learn-intelex", measuring, intelex(matrix, 3, init="random", **FROM_MATRIX)))
        if metric := THEIR_METRICS.get(case.distance):
            runs.append(("scikit-learn-intelex", 0, intelex(features, 3, early_exaggeration=5, metric=metric)))
    peer, fastest = min((before + run[0], name) for name, before, run in runs if run)
    our_kl, lowest = judged(layout.points), min(judged(run[1]) for *_, run in runs if run)
    name, detail = f"t-SNE {dims}-D, N ≈ {count:,}", f"KL {our_kl:.3f}, peers' lowest {lowest:.3f}"
    return Row(name, ours, peer, fastest, target, detail, our_kl <= lowest, case=case.label)


def shapes(count):
    """Windows of 60 from a simulated series, each overlapping half of the next."""
    settings = Settings(window=60, overlap=0.5, normalise="shape", distance="euclidean")
    return pipeline.window_set(simulated(30 * (count + 1)), settings).features


def embed_windows(features, method):
    return dj.embed(MatrixFreeDistances(features, "euclidean"), method).points


def faithfulness(features, points, sample=4000):
    """For a sample of windows: the share of their 5 nearest that the map keeps, and trustworthiness."""
    n, squares, tree = len(features), np.einsum("nd,nd->n", features, features), KDTree(points)
    ranks = []
    for some in np.array_split(np.arange(0, n, n // sample), sample // 20):
        rows = squares - 2 * features[some] @ features.T
        for row, mapped in zip(rows, tree.query(points[some], 6)[1][:, 1:], strict=True):
            ranks += [np.count_nonzero(row < row[j]) for j in mapped]
    return np.mean(np.array(ranks) <= 5), 1 - np.maximum(np.array(ranks) - 5, 0).mean() * 2 / (2 * n - 16)


def _large(count):
    features = shapes(count)
    embed_windows(features[:30_000], "tsne")
    seconds, points = timed(lambda: embed_windows(features, "tsne"), 1, warm=False)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, faithfulness(features, points)[0]


def large(count):
    """Seconds, peak memory and the share of neighbours kept, in a process of its own."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_large, count).result()


def rows(full):
    for count, default_cases in (290, 9), (1062, 3), (3191, 1):
        for case in cases()[: None if full else default_cases]:
            yield beside_peers(case, count, 2, 6)

    seconds, memory, kept = large(100_000)
    peer, fastest = None, "openTSNE FFT"
    detail, as_good = f"{memory:.2f} GB; keeps {kept:.1%} of each window's 5 nearest", memory < 1
    if full:
        from openTSNE import TSNE

        features, method = shapes(100_000), TSNE(neighbors="annoy", negative_gradient_method="fft", **SHARED)
        peer, points = timed(lambda: np.asarray(method.fit(features)), 1, warm=False)
        if (run := intelex(features, 1)) and run[0] < peer:
            (peer, points), fastest = run, "scikit-learn-intelex"
        theirs = faithfulness(features, points)[0]
        detail, as_good = f"{detail}, against {theirs:.1%}", as_good and kept >= theirs
    yield Row("t-SNE of 100,000 windows, neighbours included", seconds, peer, fastest, 5, detail, as_good)

    if full:
        longer, memory, kept = large(1_000_000)
        detail = f"{longer / seconds:.1f} times as long; {memory:.1f} GB; keeps {kept:.1%}"
        yield Row("t-SNE of 1,000,000 windows", longer, 15 * seconds, "15 × our 100,000", 1, detail, memory < 6)
        for count in 290, 1062, 3191:
            yield beside_peers(cases()[0], count, 3, None)
