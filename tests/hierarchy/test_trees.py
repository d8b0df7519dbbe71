"""Each way of building a tree, against SciPy or a slow version."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

from djia_tui import InputError, cluster
from djia_tui.methods import TREES
from djia_tui.runtime.progress import Cancelled
from tests import slow_trees


def scattered(size, rng):
    return squareform(pdist(rng.normal(size=(size, 3))))


def wandering(size, rng):
    return squareform(pdist(rng.normal(size=(size, 6)).cumsum(axis=0), "canberra"))


def lawless(size, rng):
    """No triangle inequality."""
    return squareform(rng.random(size * (size - 1) // 2) ** 3)


def spiked(size, rng):
    """A few pairs dwarf the rest, as under the divergence distance."""
    return squareform(np.minimum(rng.random(size * (size - 1) // 2) ** -4, 1e13 * rng.random(size * (size - 1) // 2)))


def narrowing(size, rng):
    """Every window's nearest is the next, which makes the longest chain of neighbours."""
    return squareform(pdist(np.cumsum(np.sort(rng.random(size))[::-1])[:, None]))


def tied(size, rng):
    return squareform(pdist(rng.integers(3, size=(size, 2)), "cityblock"))


UNTIED = [scattered, wandering, lawless, spiked, narrowing]


def matrices(make):
    return [make(size, np.random.default_rng(size)) for size in (2, 3, 4, 5, 6, 7, 18, 41, 120)]


def expected_distances(distances, method):
    if method == "nj":
        return slow_trees.neighbour_joining(distances)
    if method == "divisive":
        return slow_trees.divisive(distances)
    return squareform(cophenet(linkage(squareform(distances), method)))


@pytest.mark.parametrize("method", TREES)
@pytest.mark.parametrize("make", UNTIED)
def test_trees_match_their_definitions(make, method):
    for distances in matrices(make):
        rounding = 1e-12 * distances.max() if method == "nj" else 0
        found = cluster(distances, method).cophenetic()
        np.testing.assert_allclose(found, expected_distances(distances, method), rtol=1e-12, atol=rounding)


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_linkage_is_numbered_as_in_scipy_across_many_reports(method):
    distances = wandering(1500, np.random.default_rng(0))
    tree, expected = cluster(distances, method), linkage(squareform(distances), method)
    np.testing.assert_allclose(tree.heights[1500:], expected[:, 2], rtol=1e-12)
    assert (np.sort(tree.children) == expected[:, :2]).all() and (tree.counts[1500:] == expected[:, 3]).all()


def test_a_split_resumes_where_it_paused():
    line = np.random.default_rng(0).random(3000) + np.arange(3000) % 2 * 3
    tree = cluster(np.abs(line - line[:, None]), "divisive")
    assert (tree.cut(2) == np.arange(3000) % 2).all()
    assert all(tree.heights[node] == np.ptp(line[tree.leaves(node)]) for node in range(tree.root + 1))


@pytest.mark.parametrize("method", ["single", "complete", "divisive"])
def test_ties_give_the_same_tree_as_the_slow_version(method):
    for distances in matrices(tied):
        assert (cluster(distances, method).cophenetic() == expected_distances(distances, method)).all()


def test_average_heights_are_mean_distances_under_ties():
    for distances in matrices(tied):
        tree = cluster(distances, "average")
        means = [distances[np.ix_(tree.leaves(a), tree.leaves(b))].mean() for a, b in tree.children]
        np.testing.assert_allclose(tree.heights[tree.size :], means)


def test_neighbour_joining_recovers_an_additive_tree_with_duplicates():
    additive = slow_trees.drawn_paths(cluster(scattered(700, np.random.default_rng(0)), "nj"))
    picks = np.random.default_rng(0).integers(700, size=1500)
    distances = np.maximum(additive, additive.T)[np.ix_(picks, picks)]
    tree = cluster(distances, "nj")
    np.testing.assert_allclose(tree.cophenetic(), distances, atol=1e-10)
    assert tree.notes == ()


def test_rounding_makes_no_negative_branches():
    line = np.arange(1500) * 0.1
    tree = cluster(np.abs(line - line[:, None]), "nj")
    assert tree.notes == () and ":-" not in tree.newick(range(1500))


def test_rounding_moves_no_window_to_a_splinter():
    ones = 1 - np.eye(300)
    assert cluster(0.1 * ones, "divisive").counts[300:].tolist() == list(range(2, 301))


def test_neighbour_joining_is_rooted_at_the_midpoint():
    for distances in matrices(lawless) + matrices(wandering):
        tree = cluster(distances, "nj")
        assert tree.heights[tree.root] == pytest.approx(slow_trees.drawn_paths(tree).max() / 2)
        for side in tree.children[-1]:
            assert tree.heights[tree.leaves(side)].min() == pytest.approx(0, abs=1e-12)


def test_a_negative_branch_is_kept_and_counted():
    distances = squareform([1.0, 1.0, 4.0])
    tree = cluster(distances, "nj")
    assert tree.newick("abc") in ("(a:-1.0,b:2.0,c:2.0);", "(b:2.0,a:-1.0,c:2.0);")
    assert (tree.cophenetic() == distances).all() and tree.notes[0].startswith("1 of 3 branches is negative")


@pytest.mark.parametrize("method", TREES)
@pytest.mark.parametrize("value", [0.0, 0.1, 1.0])
@pytest.mark.parametrize("size", [1, 2, 3, 6, 1200])
def test_equal_distances_give_a_flat_tree(size, value, method):
    distances = value * (1 - np.eye(size))
    tree = cluster(distances, method)
    np.testing.assert_allclose(tree.cophenetic(), distances)
    assert tree.quality == {"cophenetic": None} and tree.suggested_cut() is None and tree.notes == ()
    assert tree.newick(range(size)).count(",") == size - 1 and len(set(tree.cut(3))) == min(3, size)
    assert np.isfinite(tree.unrooted()).all() and tree.neighbours().shape == (size, min(5, size - 1))


@pytest.mark.parametrize("method", TREES)
@pytest.mark.parametrize("scale", [2.0**1000, 2.0**-1000])
def test_the_scale_of_the_distances_changes_nothing_else(scale, method):
    distances = wandering(40, np.random.default_rng(0))
    plain, scaled = cluster(distances, method), cluster(distances * scale, method)
    np.testing.assert_allclose(scaled.cophenetic() / scale, plain.cophenetic())
    np.testing.assert_allclose(scaled.unrooted() / scale, plain.unrooted())
    assert scaled.quality == pytest.approx(plain.quality)
    assert scaled.suggested_cut() == pytest.approx(plain.suggested_cut())


@pytest.mark.parametrize("method", TREES)
def test_single_precision_distances_are_worked_on_in_double(method):
    narrow = wandering(90, np.random.default_rng(0)).astype(np.float32)
    narrow.flags.writeable = False
    tree, wide = cluster(narrow, method), cluster(narrow.astype(float), method)
    assert (tree.cophenetic() == wide.cophenetic()).all() and tree.quality == pytest.approx(wide.quality, rel=1e-12)


@pytest.mark.parametrize("method", TREES)
def test_building_reports_progress_and_can_be_cancelled(method):
    distances = wandering(2200, np.random.default_rng(0))
    distances.flags.writeable = False
    reports = []
    watched = cluster(distances, method, callback=reports.append)
    assert (watched.children == cluster(distances, method).children).all()
    assert len({report.done for report in reports}) >= 3 and all(0 <= (report.done or 0) <= 1 for report in reports)

    def cancel_midway(progress):
        if progress.stage.startswith(("Joining", "Splitting")) and progress.done:
            raise Cancelled

    with pytest.raises(Cancelled):
        cluster(distances, method, callback=cancel_midway)


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="Did you mean average"):
        cluster(np.zeros((3, 3)), "averge")
