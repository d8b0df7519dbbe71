"""Groups of real stocks beside their sectors, their time beside a tuned script, and the export of thousands of series.

The panels are ../shared/panels/{dow30,sp452}.csv.gz, each with NAME_sectors.csv. Their rows are skipped without them.
"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.stats import rankdata
from sklearn.metrics import adjusted_rand_score, silhouette_score

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.chance import groups_test
from tests.benchmarks.bench_several import market
from tests.benchmarks.harness import Row, timed
from tests.terminal import COMMAND

PANELS = Path(__file__).resolve().parents[3] / "shared" / "panels"


def plain_groups(path):
    """The same steps, with the same early stop, in single precision where that is safe."""

    def best_cut(scores):
        mean = scores.mean(axis=0)
        common = np.outer(scores @ mean / (mean @ mean), mean)
        distances = np.sqrt(np.clip(1 - np.corrcoef(scores - common, dtype=np.float32), 0, 2))
        np.fill_diagonal(distances, 0)
        joins = linkage(squareform(distances, checks=False), "average")
        cuts = [fcluster(joins, k, "maxclust") for k in range(2, 21)]
        silhouettes = [silhouette_score(distances, cut, metric="precomputed") for cut in cuts]
        return cuts[np.argmax(silhouettes)], max(silhouettes), common

    ranks = rankdata(np.diff(np.log(pd.read_csv(path, index_col=0).dropna().to_numpy()), axis=0).T, axis=1)
    scores = ((ranks - ranks.mean(axis=1, keepdims=True)) / ranks.std(axis=1, keepdims=True)).astype(np.float32)
    (labels, real, common), random, rival = best_cut(scores), np.random.default_rng(0), 0
    for number in range(1, groups_test.COPIES + 1):
        signs = 2 * random.integers(2, size=scores.shape, dtype=np.int8) - 1
        rival = max(rival, best_cut(common + signs * (scores - common))[1])
        if real <= groups_test.MARGIN * rival:
            return 0 * labels
        if number >= groups_test.FEWEST_COPIES and real > groups_test.CLEAR * rival:
            break
    return labels


def our_groups(path):
    pipeline.forget()
    groups_test._known.clear()
    result = dj.analyse(dj.load(path, column="all"), method="average")
    return pd.Series(result.clusters, result.names)


def of_stocks(name):
    path, sectors = PANELS / f"{name}.csv.gz", pd.read_csv(PANELS / f"{name}_sectors.csv", index_col=0).sector
    ours, found = timed(partial(our_groups, path))
    score = adjusted_rand_score(sectors[found.index], found)
    detail = f"adjusted Rand index {score:.2f}"
    yield Row(f"groups of {name}, short of its sectors", 1 - score, 0.4, "an index of 0.60", 1, detail, unit="")
    if name == "sp452":
        peer, expected = timed(partial(plain_groups, path))
        same = adjusted_rand_score(found, expected) > 0.99
        yield Row(
            "452 stocks, file to groups", ours, peer, "a tuned script", 2, "the same groups" if same else "", same
        )


def exported(count):
    with tempfile.TemporaryDirectory() as folder:
        command = [*COMMAND, "run", market(Path(folder, "closes.csv"), count, 1500), "--column", "all"]
        plain, written = (
            timed(partial(subprocess.check_output, [*command, *flags]), 1, warm=not flags)[0]
            for flags in ([], ["--out", Path(folder, "out")])
        )
    detail = f"{written / plain:.1f} times as long"
    return Row(f"run --out of {count:,} series", written, 3 * plain, "3 × the time without", 1, detail)


def rows(full):
    for name in ("dow30", "sp452") if PANELS.exists() else ():
        yield from of_stocks(name)
    yield from map(exported, (2000, 5000) if full else (2000,))
