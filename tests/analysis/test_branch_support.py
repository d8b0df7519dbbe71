import json
import re

import numpy as np
import pytest

import djia_tui as dj
from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.bootstrap import resampled_rows
from djia_tui.analysis.chance.replicates import COPIES
from djia_tui.analysis.chance.tests import chance_test
from djia_tui.methods import TREES
from djia_tui.runtime.progress import Cancelled
from djia_tui.settings import Settings
from tests.analysis.test_chance import correlated, panel_of

SECTORS = panel_of(np.vstack([correlated(seed, 3, 200) for seed in range(3)]))


def groups_of(tree, leaves, unrooted):
    found = [frozenset(leaves[tree.leaves(node)]) for node in range(tree.root + 1)]
    return [frozenset(leaves) - group if unrooted and 0 in group else group for group in found]


@pytest.mark.parametrize(("method", "distance"), [("average", "correlation"), ("nj", "manhattan")])
def test_support_is_the_share_of_resampled_trees_with_the_group(method, distance):
    result, found = (run(SECTORS, method=method, distance=distance) for run in (dj.analyse, dj.chance))
    ours, counts = groups_of(result.tree, np.arange(9), method == "nj"), np.zeros(17)
    for number in range(1, COPIES + 1):
        random = np.random.default_rng([0, number])
        order = random.permutation(9)
        history = result.windows[order][:, resampled_rows(199, found.block, random)]
        theirs = groups_of(dj.cluster(dj.distance_matrix(history, distance), method), order, method == "nj")
        counts += [group in theirs for group in ours]
    tested = ~np.isnan(found.support)
    assert found.support[tested] == pytest.approx(counts[tested] / COPIES) and (counts[~tested] == COPIES).all()
    assert len(found.groups) == (6 if method == "nj" else 7)


@pytest.mark.parametrize("method", [*TREES, "tsne"])
def test_planted_sectors_are_the_firm_groups(method):
    found = dj.chance(SECTORS, method=method)
    printed = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    best = [sorted(group["series"]) for group in printed["groups"][:3]]
    assert sorted(best) == [["s0", "s1", "s2"], ["s3", "s4", "s5"], ["s6", "s7", "s8"]]
    assert found.real and found.firm == 3 and found.sentence.startswith("More than chance: 3 of the tree's")
    assert printed["method"] == method.replace("tsne", "average") and 0.5 < printed["support"] < 1


def test_independent_walks_have_no_firm_group():
    found = [dj.chance(panel_of(correlated(seed, 6, 150, loading=0))) for seed in range(12)]
    assert sum(each.real for each in found) <= 1 and found[0].sentence.startswith("No sign of more than chance")


@pytest.mark.parametrize("method", TREES)
def test_ties_give_no_support(method):
    assert not dj.chance(panel_of(np.tile(np.random.default_rng(0).normal(size=50), (5, 1))), method=method).real


@pytest.mark.parametrize(("count", "method"), [(2, "average"), (3, "nj")])
def test_too_few_series_leave_nothing_to_test(count, method):
    found = dj.chance(panel_of(correlated(0, count)), objects="series", method=method)
    assert found.sentence.startswith("Nothing to test") and found.figures == {"support": 0, "firm": 0}


def test_too_few_returns_are_refused():
    with pytest.raises(dj.InputError, match="at least 10 returns"):
        dj.chance(SECTORS, window=5)


def test_only_the_trailing_window_is_resampled():
    returns = np.hstack([correlated(0, 4, 100, loading=0), np.vstack([correlated(seed, 2, 100, 3) for seed in (1, 2)])])
    panel = panel_of(returns)
    assert dj.chance(panel, window=99).firm == 2
    assert dj.chance(panel, window=99, as_of=str(panel.dates[99])).firm == 0


def test_blocks_are_runs_of_rows_and_favour_none():
    random = np.random.default_rng(0)
    rows = np.array([resampled_rows(20, 3, random) for _ in range(2000)])
    assert (np.diff(rows[:, :18].reshape(-1, 3)) % 20 == 1).all()
    assert np.bincount(rows.ravel()) == pytest.approx(2000, rel=0.1)


@pytest.mark.parametrize("method", ["average", "nj"])
def test_newick_carries_each_groups_support(method):
    tree, found = dj.analyse(SECTORS, method=method).tree, dj.chance(SECTORS, method=method)
    text = tree.newick(SECTORS.names, found.support)
    assert sorted(map(int, re.findall(r"\)(\d+):", text))) == sorted(int(100 * group.support) for group in found.groups)
    assert re.sub(r"\)\d+", ")", text) == tree.newick(SECTORS.names)
    with pytest.raises(dj.InputError, match="17 nodes but 2 supports"):
        tree.newick(SECTORS.names, [1, 1])


def test_it_can_be_cancelled():
    def cancel(progress):
        if progress.stage == "Resampling" and progress.done:
            raise Cancelled

    pipeline.forget()
    with pytest.raises(Cancelled):
        chance_test(SECTORS, Settings(objects="series", seed=1), cancel)
