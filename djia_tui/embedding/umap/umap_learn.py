"""Every use of umap-learn, its private parts included. Only the child process imports this."""

import importlib
import io
import os
import threading
from collections.abc import Callable

import numba
import numpy as np

from djia_tui.embedding.umap.messages import UmapJob, UmapLayout
from djia_tui.runtime.jit import temporary_cache

COMPILED_MODULES = ("umap.utils", "umap.layouts", "umap.umap_")
"""The parts whose kernels a fit runs, each after those that it imports."""
REHEARSAL_SIZES = (64, 1025, 4096)
"""umap-learn uses further kernels from each of these numbers of points."""
EPOCHS = ((1024, 250), (10_000, 500), (np.inf, 200))
"""By the most points. These are umap-learn's own, except that under Adam a small map has settled in half of them."""


def load() -> None:
    try:
        _import_umap()
    except RuntimeError:  # numba found nowhere to keep its cache
        _configure_numba(NUMBA_CACHE_DIR=temporary_cache())
        _import_umap()

    from tqdm.auto import tqdm

    tqdm.monitor_interval = 0  # its thread would wake an idle process
    tqdm.set_lock(threading.RLock())  # its own lock can start a further process


def _configure_numba(**variables: str) -> None:
    os.environ.update(variables)
    numba.config.reload_config()


def _import_umap() -> None:
    """A plain import would also compile a neighbour search and a start that are never used, which doubles the wait."""
    _configure_numba(NUMBA_DISABLE_JIT="1")
    importlib.import_module("umap")
    _configure_numba(NUMBA_DISABLE_JIT="0")
    for name in COMPILED_MODULES:
        importlib.reload(importlib.import_module(name))


def rehearse(size: int) -> None:
    """Has numba compile or load the kernels that a fit of this size needs."""
    generator = np.random.default_rng(0)
    offsets = np.array([0, 1, 7, size // 3])
    distances = np.sort(generator.random((size, 4), np.float32)) * (offsets > 0)
    job = UmapJob((np.arange(size)[:, None] + offsets) % size, distances, distances, None, 2, 0.2, 0)
    fit(job, lambda done: None, epochs=12)


class _EpochCounter(io.StringIO):
    """Stands in for the terminal under umap-learn's progress bar, which is its one way of reporting."""

    def __init__(self, report: Callable[[int], None]) -> None:
        super().__init__()
        self._report = report

    def write(self, text: str) -> int:
        if text.strip():
            self._report(int(text))
        return len(text)


def fit(job: UmapJob, report: Callable[[float], None], epochs: int | None = None) -> UmapLayout:
    """`report` is given the share done, and may raise to stop the fit."""
    from scipy.sparse import triu
    from scipy.sparse.csgraph import connected_components
    from umap.umap_ import find_ab_params, fuzzy_simplicial_set, simplicial_set_embedding

    size, count = job.neighbours.shape
    last_epoch = epochs or next(number for most, number in EPOCHS if size <= most)
    state = np.random.RandomState(job.seed)
    a, b = find_ab_params(1.0, job.min_dist)
    # Both values of compatibility_layout give this graph, but True has five fewer kernels to compile.
    graph = fuzzy_simplicial_set(
        job.landmarks, count, state, "euclidean", {}, job.neighbours, job.distances, compatibility_layout=True
    )[0]
    counter = _EpochCounter(lambda epoch: report(epoch / last_epoch))
    points, _ = simplicial_set_embedding(
        job.landmarks,
        graph,
        n_components=job.dims,
        initial_alpha=1.0,
        a=a,
        b=b,
        gamma=1.0,
        negative_sample_rate=5,
        n_epochs=last_epoch,
        init="spectral" if job.start is None else job.start,
        random_state=state,
        metric="euclidean",
        metric_kwds={},
        densmap=False,
        densmap_kwds={},
        output_dens=False,
        optimizer="adam",
        init_rescale="isotropic",
        tqdm_kwds={"disable": False, "file": counter, "bar_format": "{n}", "mininterval": 0.03, "leave": False},
    )
    edges = triu(graph, 1, format="coo")
    # An edge too weak to be sampled in any epoch holds nothing together.
    components = connected_components(graph >= graph.max() / last_epoch, return_labels=False)
    return UmapLayout(points, np.array([edges.row, edges.col]), edges.data, (float(a), float(b)), int(components))
