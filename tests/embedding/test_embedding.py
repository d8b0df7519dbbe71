"""What every map has: its orientation, its measures and its record."""

import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import trustworthiness

from djia_tui.distances.dense import distance_matrix
from djia_tui.embedding.alignment import oriented
from djia_tui.embedding.embedding import Embedding, EmbeddingRecord, embed
from djia_tui.embedding.fit import Fit
from djia_tui.errors import InputError
from djia_tui.measures import MEASURES
from djia_tui.methods import METHODS
from djia_tui.runtime.progress import Cancelled

WALK = np.random.default_rng(0).normal(0.3, size=(800, 4)).cumsum(axis=0)
MATRIX = distance_matrix(WALK, "lorentzian")
SMALL = MATRIX[::8, ::8]
POINTS = WALK[:, :2]


def cancel(progress):
    raise Cancelled


def stresses(factor):
    true = squareform(MATRIX)
    errors = (true - factor * pdist(POINTS)) ** 2
    return {
        "stress": errors.sum() ** 0.5,
        "normalised_stress": (errors.sum() / (true @ true)) ** 0.5,
        "sammon_stress": (errors / true).sum() / true.sum(),
    }


@pytest.mark.parametrize("name", ["stress", "normalised_stress", "sammon_stress"])
def test_stresses_follow_their_definitions(name):
    assert Embedding(MATRIX, EmbeddingRecord(Fit(POINTS))).measure(name) == pytest.approx(stresses(1)[name])
    best = minimize_scalar(lambda factor: stresses(factor)[name], (0.01, 1)).fun
    assert Embedding(MATRIX * 1e200, EmbeddingRecord(Fit(POINTS, free_scale=True))).measure(name) == pytest.approx(
        best * (1e200 if name == "stress" else 1)
    )


def test_rank_measures_match_scikit_learn():
    layout, mapped = Embedding(MATRIX, EmbeddingRecord(Fit(POINTS))), squareform(pdist(POINTS))
    trust = trustworthiness(MATRIX, POINTS, metric="precomputed")
    assert layout.measure("trustworthiness") == pytest.approx(trust, abs=1e-12)
    continuity = Embedding(distance_matrix(WALK, "euclidean"), EmbeddingRecord(Fit(POINTS))).measure("continuity")
    assert continuity == pytest.approx(trustworthiness(mapped, WALK, metric="precomputed"), abs=1e-12)
    np.testing.assert_array_equal(layout.neighbours(), mapped.argsort()[:, 1:6])
    np.testing.assert_allclose(layout.pair_distances(*np.triu_indices(800, 1)), pdist(POINTS))


def test_distortion_singles_out_a_misplaced_point():
    moved = POINTS.copy()
    moved[10] = moved[-1] + 50
    distortion = Embedding(squareform(pdist(POINTS)), EmbeddingRecord(Fit(moved))).distortion()
    assert 0.9 < distortion[10] <= 1 and np.delete(distortion, 10).max() < 0.15 and distortion.min() == 0


def test_undefined_measures_are_none():
    few, alike = embed(SMALL[:4, :4], "mds"), embed(np.zeros((30, 30)), "mds")
    assert few.quality["trustworthiness"] is None and few.neighbours().shape == (4, 3) and not few.distortion().any()
    assert alike.quality == dict.fromkeys(alike.measure_names) | {"stress": 0}


def test_a_record_keeps_its_measures_but_not_the_matrix():
    matrix = SMALL.copy()
    layout, held = embed(matrix, "sammon"), weakref.ref(matrix)
    quality, record = layout.quality, layout.record
    del layout, matrix
    assert held() is None
    again = Embedding(SMALL, record)
    assert {name: again.measure(name, cancel) for name in quality} == quality
    again.neighbours()
    assert record.nbytes >= again.points.nbytes + sum(np.asarray(value).nbytes for value in record.known.values())


def test_measures_are_lazy_and_survive_a_cancellation():
    def own(distances, callback):
        callback(None)
        return np.float32(len(distances))

    layout = Embedding(MATRIX, EmbeddingRecord(Fit(POINTS, measures={"kl": own})))
    for name in layout.measure_names:
        with pytest.raises(Cancelled):
            layout.measure(name, cancel)
    assert layout.quality["kl"] == 800 and {type(value) for value in layout.quality.values()} == {float}


def test_orientation_undoes_any_rigid_motion():
    expected = oriented(WALK[:, :3])
    np.testing.assert_allclose(pdist(expected), pdist(WALK[:, :3]), atol=1e-9)
    assert expected[0, 0] < expected[-1, 0] and (np.diff(expected.std(axis=0)) < 0).all()
    for seed in range(8):
        turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3))).Q
        np.testing.assert_allclose(oriented(WALK[:, :3] @ turn + seed), expected, atol=1e-8)


def test_fewer_windows_or_another_method_do_not_flip_the_picture():
    first, second = embed(SMALL, "sammon", 3).points[::2], embed(SMALL[::2, ::2], "mds", 3).points
    assert all(np.corrcoef(a, b)[0, 1] > 0.8 for a, b in zip(first.T, second.T, strict=True))


def test_frames_settle_on_the_final_points_and_watching_changes_nothing():
    frames, shares = [], []

    def callback(progress):
        if progress.frame:
            frames.append(progress.frame())
            shares.append(progress.done)

    layout = embed(SMALL, "sammon", callback=callback)
    assert np.array_equal(frames[-1], layout.points) and not np.allclose(frames[0], layout.points)
    assert np.array_equal(layout.points, embed(SMALL, "sammon").points) and not layout.points.flags.writeable
    assert shares == sorted(shares) and shares[-1] == 1


def test_threads_get_the_same_bits():
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: embed(distance_matrix(WALK), "mds").points, range(3))
    assert all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize(
    ("arguments", "setting"),
    [
        ({"method": "average"}, "method"),
        ({"method": "tsne", "dims": 4}, "dims"),
        ({"method": "mds", "dims": 7}, "dims"),
        ({"dims": 2.5}, "dims"),
        ({"seed": -1}, "seed"),
        ({"method": "mds", "perplexity": 5}, "perplexity"),
    ],
)
def test_bad_settings_are_named(arguments, setting):
    with pytest.raises(InputError, match=setting) as caught:
        embed(SMALL, **arguments)
    assert caught.value.setting == setting


def test_every_measure_says_which_way_is_better():
    assert {method.measure for method in METHODS.values()} | set(embed(SMALL, "mds").quality) <= MEASURES.keys()
    for measure in MEASURES.values():
        assert measure.help.endswith("Lower is better." if measure.lower_is_better else "Higher is better.")


def test_a_second_process_loads_cached_kernels_without_the_compiler():
    code = """
import sys
from djia_tui.distances.dense import distance_matrix
from djia_tui.embedding.embedding import embed
assert "numba" not in sys.modules
layout = embed(distance_matrix([[k % 7, k % 5, k] for k in range(40)]), "sammon")
print(layout.quality, layout.points.tobytes().hex(), "scipy.linalg" in sys.modules)
"""
    first, second = (subprocess.check_output([sys.executable, "-c", code], text=True).split() for _ in range(2))
    assert first[:-1] == second[:-1] and second[-1] == "False"
