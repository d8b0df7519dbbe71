"""Every use of umap-learn, its private parts included. Only the child process imports this."""

import importlib
import io
import os
import threading
from collections.abc import Callable

import numba
import numpy as np
from scipy.sparse import csr_matrix, diags, triu
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from djia_tui.embedding.umap.messages import MOST_SMALL, UmapJob, UmapLayout
from djia_tui.runtime.jit import configure_numba, library_kernels, temporary_cache

COMPILED_MODULES = ("umap.utils", "umap.layouts", "umap.label_prop", "umap.umap_")
"""The parts whose kernels a fit runs, each after those that it imports."""
_PARALLEL = {"_radial_table_adam_epoch"}
"""The one kernel that runs for long enough to repay compiling it for several cores."""
_UNCOMPILED = {"procrustes_align", "_fused_coarse_adam", "_fused_projection_order", "_fused_negative_force_ratio"}
"""These only call NumPy or other kernels, and would take half a minute to compile."""
REHEARSAL_SIZES = (64, 1025)
"""Map sizes at which umap-learn starts to use further kernels."""
_THREADS = int(os.environ.get("NUMBA_NUM_THREADS", "1"))
_SMOOTHING_ROUNDS = 40
_SMALL_MAP = {"negative_sample_rate": 9, "initial_alpha": 0.5}
"""With 9 negative samples instead of 5, and shorter steps, 200 epochs give as trustworthy a map as umap-learn's 500."""
_LARGE_MAP = {"gamma": 2.0, "good_initialization": True}
"""The multilevel start leaves only detail to settle. Stronger repulsion costs nothing, where more samples would."""


def load() -> None:
    """Imports umap with numba off, then reloads with numba on only the modules that a fit runs.

    A plain import would compile every optimiser and a neighbour search, which takes several times as long as a fit's.
    """
    configure_numba(NUMBA_DISABLE_JIT="1")
    try:
        importlib.import_module("umap")
    except RuntimeError:  # numba found nowhere to keep its cache
        configure_numba(NUMBA_CACHE_DIR=temporary_cache())
        importlib.import_module("umap")
    configure_numba(NUMBA_DISABLE_JIT="0")
    with library_kernels(_PARALLEL, _UNCOMPILED):
        for name in COMPILED_MODULES:
            importlib.reload(importlib.import_module(name))

    from tqdm.auto import tqdm

    tqdm.monitor_interval = 0  # its thread would wake an idle process
    tqdm.set_lock(threading.RLock())  # its own lock can start a further process


def rehearse(size: int) -> None:
    """Has numba compile or load the kernels that a fit of this size needs."""
    generator = np.random.default_rng(0)
    offsets = np.array([0, 1, 7, size // 3])
    distances = np.sort(generator.random((size, 4), np.float32)) * (offsets > 0)
    job = UmapJob((np.arange(size)[:, None] + offsets) % size, distances, distances[:, 2:], 2, 0.2, 0)
    fit(job, lambda *_: None, epochs=12)


class _EpochCounter(io.StringIO):
    """Stands in for the terminal under umap-learn's progress bar, which is its one way of reporting."""

    def __init__(self, report: Callable[[int], None]) -> None:
        super().__init__()
        self._report = report

    def write(self, text: str) -> int:
        if text.strip():
            self._report(int(text))
        return len(text)


def fit(job: UmapJob, report: Callable[[float, np.ndarray], None], epochs: int | None = None) -> UmapLayout:
    """The steps of `UMAP.fit`. `report` is given the share done and the points so far, and may raise to stop it."""
    from umap.layouts import optimize_layout_euclidean
    from umap.umap_ import find_ab_params, fuzzy_simplicial_set, make_epochs_per_sample

    size, count = job.neighbours.shape
    large, state = size > MOST_SMALL, np.random.RandomState(job.seed)
    last_epoch = epochs or int(np.clip(4_000_000 / size, 40, 200))
    numba.set_num_threads(_THREADS if large else 1)  # the map is the same on any number
    a, b = find_ab_params(1.0, job.min_dist)
    # Both values of compatibility_layout give this graph, but True has five fewer kernels to compile.
    graph = fuzzy_simplicial_set(
        job.distances, count, state, "euclidean", {}, job.neighbours, job.distances, compatibility_layout=True
    )[0].tocsr()
    edges = triu(graph, 1, format="coo")
    graph.data[graph.data < graph.data.max() / last_epoch] = 0  # too weak to be sampled in any epoch
    graph.eliminate_zeros()

    # Numbering neighbours close together keeps them in the processor's cache.
    order = reverse_cuthill_mckee(graph, symmetric_mode=True) if large else np.arange(size)
    points, places = _start(job, graph, (a, b), state)[order], np.argsort(order)
    graph = graph[order][:, order].sorted_indices()
    counter = _EpochCounter(lambda epoch: report(epoch / last_epoch, points[places]))
    optimize_layout_euclidean(
        points,
        points,
        head=None,
        tail=None,
        n_epochs=last_epoch,
        n_vertices=size,
        epochs_per_sample=make_epochs_per_sample(graph.data, last_epoch),
        a=a,
        b=b,
        rng_state=None,
        random_state=state,
        csr_indptr=graph.indptr,
        csr_indices=graph.indices,
        csr_data=graph.data,
        optimizer="adam",
        tqdm_kwds={"disable": False, "file": counter, "bar_format": "{n}", "mininterval": 0.03, "leave": False},
        negative_selection_range=size,
        **(_LARGE_MAP if large else _SMALL_MAP),
    )
    components = connected_components(graph, directed=False, return_labels=False)
    return UmapLayout(
        points[places], np.array([edges.row, edges.col]), edges.data, (float(a), float(b)), int(components)
    )


def _start(job: UmapJob, graph: csr_matrix, curve: tuple[float, float], state: np.random.RandomState) -> np.ndarray:
    from umap.label_prop import recursive_init

    points = job.coordinates
    if len(points) > MOST_SMALL:
        points = recursive_init(graph, points.astype(np.float32), *curve, job.dims, random_state=state)
    else:
        # Averaging along the edges dissolves the heaps around the landmarks, which could pass for clusters.
        averaging = diags(1 / graph.sum(axis=1).A1) @ graph
        for _ in range(_SMOOTHING_ROUNDS):
            points = (points + averaging @ points) / 2
    points = points - points.mean(axis=0)
    spread = 1.1 * np.log10(len(points))  # about that of a settled map
    return (points * (spread / (points.std() or 1)) + state.normal(0, 0.01, points.shape)).astype(np.float32, order="C")
