"""The whole `paper` command, beside its 48 experiment panels alone by scikit-bio, scikit-learn and umap-learn."""

import subprocess
import tempfile
import warnings

from scipy.spatial.distance import pdist, squareform

from djia_tui.presets import EXPERIMENTS
from tests.benchmarks.harness import Row, nj_by_peer, timed, windows
from tests.terminal import COMMAND


def whole_command(*options):
    subprocess.run([*COMMAND, "paper", *options], stdout=subprocess.DEVNULL, check=True)


def by_libraries(experiments):
    import umap
    from sklearn.manifold import MDS, TSNE

    for preset in experiments:
        matrix = squareform(pdist(windows(**preset.changes), "canberra"))
        nj_by_peer(matrix)
        MDS(3, metric="precomputed", init="classical_mds", n_init=1).fit(matrix)
        TSNE(3, perplexity=5, early_exaggeration=5, metric="precomputed", init="random", n_jobs=-1).fit(matrix.copy())
        with warnings.catch_warnings(action="ignore"):
            umap.UMAP(n_neighbors=5, n_components=3, min_dist=0.2, metric="precomputed").fit(matrix)


def rows(full):
    ours, _ = timed(whole_command, repeats=1)
    peer = None
    if full:
        by_libraries([EXPERIMENTS["E1"]])  # so that their imports and compiling are not counted
        peer, _ = timed(lambda: by_libraries(EXPERIMENTS.values()), repeats=1, warm=False)
    yield Row("djia-tui paper", ours, peer, "the three libraries", 5)
    if full:
        with tempfile.TemporaryDirectory() as folder:
            written, _ = timed(lambda: whole_command("--out", folder), repeats=1, warm=False)
        yield Row("djia-tui paper --out, with 11 figures as PDF and SVG", written, peer, "the three libraries", None)
        yield Row("djia-tui paper --out", written, ours, "without --out", None)
