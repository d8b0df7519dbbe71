"""t-SNE from a distance matrix, p and the start included, beside openTSNE and scikit-learn on every core."""

from functools import partial

import numpy as np
import openTSNE
from sklearn.manifold import TSNE

import djia_tui as dj
from djia_tui.embedding.tsne.affinities import affinities
from djia_tui.embedding.tsne.perplexity import kl_divergence
from djia_tui.runtime.progress import no_callback
from tests.benchmarks.harness import LARGE, SIZES, Row, timed, windows

PERPLEXITY = 5.0
SHARED = {"perplexity": PERPLEXITY, "early_exaggeration": 5, "metric": "precomputed", "n_jobs": -1, "random_state": 0}


def open_tsne(method, matrix, dims):
    return openTSNE.TSNE(dims, initialization="spectral", negative_gradient_method=method, **SHARED).fit(matrix)


def scikit_learn(matrix, dims):
    return TSNE(dims, init="random", **SHARED).fit_transform(matrix)


BARNES_HUT = {"openTSNE Barnes-Hut": partial(open_tsne, "bh")}
FFT = {"openTSNE FFT": partial(open_tsne, "fft")}
SCIKIT_LEARN = {"scikit-learn": scikit_learn}


def compared(window_set, dims, peers, target):
    """Our time beside the fastest peer's, and our KL beside the lowest of theirs."""
    matrix = dj.distance_matrix(windows(*window_set), "canberra")
    gaussians = affinities(matrix, PERPLEXITY, np.random.default_rng(0), no_callback).gaussians

    def judged(points):
        return kl_divergence(np.asarray(points), PERPLEXITY, gaussians, matrix, no_callback)

    ours, layout = timed(lambda: dj.embed(matrix, "tsne", dims), repeats=1 if window_set == LARGE else 3)
    times, kls, writable = {}, [], matrix.copy()
    for name, peer in peers.items():
        times[name], points = timed(partial(peer, writable, dims), 3 if len(matrix) < 500 else 1, warm=False)
        kls.append(judged(points))
    fastest, our_kl = min(times, key=times.get), judged(layout.points)
    name, detail = f"t-SNE {dims}-D, N = {len(matrix):,}", f"KL {our_kl:.3f}, peers' lowest {min(kls):.3f}"
    return Row(name, ours, times[fastest], fastest, target, detail, our_kl <= min(kls))


def rows(full):
    for window_set in SIZES.values():
        # openTSNE's FFT method has a fixed cost that pays off only above about 10,000 points.
        yield compared(window_set, 2, BARNES_HUT | SCIKIT_LEARN, 5)
    yield compared(LARGE, 2, BARNES_HUT | FFT, 2)
    for window_set in SIZES.values() if full else ():
        yield compared(window_set, 3, BARNES_HUT | SCIKIT_LEARN, None)
