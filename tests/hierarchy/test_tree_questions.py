"""What a finished tree can be asked: its shape, cuts, measures, exports and layout."""

import gc
import itertools
import re
import weakref

import numpy as np
import pytest
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_score

from djia_tui import InputError, cluster
from djia_tui.hierarchy.tree import Tree
from djia_tui.methods import TREES
from tests.hierarchy.test_trees import lawless, scattered, tied, wandering


@pytest.fixture(
    scope="module",
    params=itertools.product(TREES, [wandering, lawless, tied]),
    ids=lambda case: f"{case[0]}-{case[1].__name__}",
)
def case(request):
    method, make = request.param
    distances = make(45, np.random.default_rng(1))
    return distances, cluster(distances, method)


def test_the_arrays_describe_one_tree(case):
    _, tree = case
    assert sorted(tree.order) == list(range(45)) and tree.parents[tree.root] == -1 and tree.heights.min() == 0
    for node, (a, b) in enumerate(tree.children, tree.size):
        assert max(a, b) < node == tree.parents[a] == tree.parents[b]
        assert tree.heights[node] >= max(tree.heights[a], tree.heights[b])
        assert list(tree.leaves(node)) == [*tree.leaves(a), *tree.leaves(b)]
        assert tree.leaves(a).mean() <= tree.leaves(b).mean()


def test_every_cut_has_its_number_of_clusters_in_time_order(case):
    _, tree = case
    for k in range(1, 48):
        nodes, labels = tree.cut_nodes(k), tree.cut(k)
        assert list(dict.fromkeys(labels)) == list(range(min(k, 45)))
        assert [sorted(tree.leaves(node)) for node in nodes] == [list(np.flatnonzero(labels == i)) for i in set(labels)]
        assert (tree.heights[nodes[nodes >= 45]] <= tree.cut_height(k)).all()
        assert (tree.heights[tree.parents[nodes]] >= tree.cut_height(k)).all()


@pytest.mark.parametrize("k", [0, -1, 2.5, "3"])
def test_a_senseless_cut_is_refused(k):
    with pytest.raises(InputError, match="1 or more"):
        cluster(1 - np.eye(4)).cut(k)


def test_the_suggested_cut_has_the_best_silhouette(case):
    distances, tree = case
    scores = {k: silhouette_score(distances, tree.cut(k), metric="precomputed") for k in range(2, 21)}
    if max(scores.values()) <= 0:
        assert tree.suggested_cut() is None
    else:
        k, score = tree.suggested_cut()
        assert score == pytest.approx(scores[k]) and score == pytest.approx(max(scores.values()))


def test_cophenetic_is_pearsons_correlation(case):
    distances, tree = case
    expected = np.corrcoef(squareform(distances), squareform(tree.cophenetic()))[0, 1]
    assert tree.quality == {"cophenetic": pytest.approx(expected, abs=1e-12)}


def test_cophenetic_is_undefined_when_only_the_tree_is_flat():
    steps = np.arange(9.0)
    assert cluster(np.abs(steps - steps[:, None]), "single").measure("cophenetic") is None


def test_pair_distances_are_the_matrix_entries(case):
    _, tree = case
    assert (tree.pair_distances(*np.indices((45, 45))) == tree.cophenetic()).all()


def test_neighbours_are_the_nearest_in_the_tree(case):
    _, tree = case
    apart = tree.cophenetic() + np.diag(np.full(45, np.inf))
    found = tree.neighbours(5)
    assert (np.take_along_axis(apart, found, 1) == np.sort(apart)[:, :5]).all()
    assert all(len(set(row)) == 5 for row in found)


def test_tied_neighbours_are_no_nearer_in_time_than_chance():
    found = cluster(1 - np.eye(900)).neighbours(5)
    assert np.abs(found - np.arange(900)[:, None]).mean() == pytest.approx(300, rel=0.05)
    assert found.mean() == pytest.approx(450, rel=0.05)


def test_newick_paths_are_the_tree_distances(case):
    _, tree = case
    paths, open_groups, latest = np.zeros((45, 45)), [], []
    for token in re.findall(r"[()]|:[^,)]+|\d+", tree.newick(range(45))):
        if token == "(":
            open_groups.append([])
        elif token == ")":
            latest = open_groups.pop()
        elif token[0] == ":":
            inside = np.isin(np.arange(45), latest)
            paths += float(token[1:]) * (inside != inside[:, None])
            open_groups[-1] += latest
        else:
            latest = [int(token)]
    np.testing.assert_allclose(paths, tree.cophenetic(), atol=1e-12)


def test_newick_labels_stay_text():
    text = cluster(np.zeros((5, 5))).newick(["2008-09-22", "it's (a:b);", "a_b", "x\n\x1b[0m", ""])
    assert all(label in text for label in ["2008-09-22:", "'it''s (a:b);':", "'a_b':", "'x  [0m':", "'':"])
    with pytest.raises(InputError, match="5 leaves but 2 labels"):
        cluster(np.zeros((5, 5))).newick(["a", "b"])


def test_the_unrooted_layout_keeps_branch_lengths_and_crosses_no_branches(case):
    _, tree = case
    points = tree.unrooted()
    assert np.ptp(points[:, 0]) >= np.ptp(points[:, 1]) and np.corrcoef(points[:45, 0], np.arange(45))[0, 1] >= 0
    starts, ends = points[:-1] @ [1, 1j], points[tree.parents[:-1]] @ [1, 1j]
    drawn = tree.heights[tree.parents[:-1]] - tree.heights[:-1]
    np.testing.assert_allclose(abs(ends - starts), drawn / (2 if tree.record.branches is None else 1), atol=1e-12)
    sides = [((end[:, None] - starts) * (ends - starts).conj()).imag for end in (starts, ends)]
    straddles = sides[0] * sides[1] < -1e-12
    assert not (straddles & straddles.T).any()


def test_a_record_keeps_measures_but_not_the_matrix():
    distances = scattered(200, np.random.default_rng(0))
    tree = cluster(distances, "nj")
    record, answers, matrix = tree.record, (tree.quality, tree.suggested_cut()), weakref.ref(distances)
    del tree, distances
    gc.collect()
    assert matrix() is None and 0 < record.nbytes < 200 * 200
    rejoined = Tree(np.zeros((200, 200)), record)
    assert (rejoined.quality, rejoined.suggested_cut()) == answers
