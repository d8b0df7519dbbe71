"""Branch support for a tree of series: Felsenstein's (1985) bootstrap, over circular blocks of dates."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.copy_distances import by_product, correlation_distances
from djia_tui.analysis.chance.groups_test import GroupsTest, groups_test
from djia_tui.analysis.chance.replicates import COPIES, SIGNIFICANT, each_copy, passes
from djia_tui.distances.dense import matrix_of
from djia_tui.distances.matrices import read_only
from djia_tui.errors import InputError
from djia_tui.hierarchy.record import TreeRecord
from djia_tui.methods import TREES
from djia_tui.runtime.blas import one_blas_thread
from djia_tui.runtime.cache import Cache
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.settings import Settings
from djia_tui.windows.normalise import standardised
from djia_tui.windows.points import PointSet

FIRM = 1 - SIGNIFICANT
"""The least support of a group that counts as more than chance."""
FEWEST_RETURNS = 10

_known = Cache(20_000_000)


class Group(NamedTuple):
    node: int
    names: tuple[str, ...]
    support: float


@dataclass(frozen=True, eq=False)
class BranchSupport:
    support: np.ndarray
    """For each node, the share of resampled histories whose tree has its group; NaN if every tree must have it."""
    record: TreeRecord
    names: tuple[str, ...]
    method: str
    block: int
    """The rows in a resampled block."""
    groups_test: GroupsTest
    """Series that merely follow the market most closely are a firm branch too, so support alone proves no group."""
    notes: tuple[str, ...] = ()
    copies = COPIES

    def __repr__(self) -> str:
        return f"<BranchSupport: {self.sentence}>"

    @property
    def nbytes(self) -> int:
        return self.support.nbytes + self.record.nbytes

    @cached_property
    def groups(self) -> list[Group]:
        """Best supported first, then smallest. An unrooted tree's branch is named by its smaller side."""
        record, groups = self.record, {}
        for node in np.flatnonzero(~np.isnan(self.support)).tolist():
            inside = np.zeros(len(self.names), bool)
            inside[record.order[record.starts[node] :][: record.counts[node]]] = True
            if record.branches is not None and 2 * inside.sum() + inside[0] > len(inside):
                inside = ~inside
            names = tuple(self.names[leaf] for leaf in record.order[inside[record.order]])
            groups[names] = Group(node, names, float(self.support[node]))  # both sides of the root are one branch
        return sorted(groups.values(), key=lambda group: (-group.support, len(group.names)))

    @property
    def mean(self) -> float:
        return float(np.mean([group.support for group in self.groups] or 0))

    @property
    def firm(self) -> int:
        return sum(group.support >= FIRM for group in self.groups)

    @property
    def real(self) -> bool:
        return self.firm > 0 and self.groups_test.real

    @property
    def sentence(self) -> str:
        count = len(self.groups)
        if not count:
            return f"Nothing to test: every tree of {len(self.names)} series has the same groups."
        if not self.groups_test.real:
            return f"No sign of more than chance. {self.groups_test.sentence}"
        verdict = "More than chance" if self.real else "There are groups, but their edges are unsure"
        groups = f"{self.firm or 'none'} of the tree's {count:,} branches" if count > 1 else "the tree's one branch"
        recur = "recur" if self.firm > 1 else "recurs" if self.real or count > 1 else "does not recur"
        return f"{verdict}: {groups} {recur} in at least {FIRM:.0%} of {COPIES} resampled histories."

    @property
    def brief(self) -> tuple[str, str]:
        return "firm branches", f"{self.firm} of {len(self.groups)}" if self.groups_test.real else "no groups"

    @property
    def figures(self) -> dict[str, float]:
        """What a sweep compares: the mean support, and the share of the groups that are firm."""
        return {"support": self.mean, "firm": self.firm / max(1, len(self.groups))}

    def to_dict(self) -> dict[str, Any]:
        return self.figures | {
            "real": self.real,
            "method": self.method,
            "copies": COPIES,
            "block": self.block,
            "groups": [{"series": list(group.names), "support": group.support} for group in self.groups],
            "sentence": self.sentence,
            "notes": list(self.notes),
        }


def branch_support(window_set: PointSet, settings: Settings, callback: ProgressCallback = no_callback) -> BranchSupport:
    """For the tree of `settings.method`, or of average linkage where that is a map."""
    if window_set.window < FEWEST_RETURNS:
        raise InputError(
            f"Resampling needs at least {FEWEST_RETURNS} returns, and there are {window_set.window}. "
            "Choose a longer window or span.",
            "window",
        )
    return _known.get(
        _key(window_set, settings), lambda inner: _bootstrap(window_set, settings.as_tree, inner), callback
    )


def support_is_known(window_set: PointSet, settings: Settings) -> bool:
    return _key(window_set, settings) in _known


def _key(window_set: PointSet, settings: Settings) -> Hashable:
    settings = settings.as_tree
    return pipeline.distances_key(window_set, settings), settings.method, settings.seed


def resampled_rows(count: int, block: int, random: np.random.Generator) -> np.ndarray:
    """The circular block bootstrap (Politis and Romano, 1992). Blocks keep calm and stormy days together."""
    starts = random.integers(count, size=-(-count // block))
    return (starts[:, None] + np.arange(block)).ravel()[:count] % count


def _bootstrap(window_set: PointSet, settings: Settings, callback: ProgressCallback) -> BranchSupport:
    tree, returns = pipeline.result_of(window_set, settings, callback).tree, window_set.features
    assert tree is not None
    (count, rows), build = returns.shape, TREES[settings.method].load()
    block, formula = round(rows ** (1 / 3)), window_set.formula(settings.distance)
    quick = by_product(returns, formula)
    by_day = np.ascontiguousarray(standardised(returns).T, np.float32)
    tags = np.random.default_rng(0).integers(2**62, size=(count,))
    ours = _group_hashes(tree.record, tags)

    def recurring(number: int, inner: ProgressCallback) -> np.ndarray:
        random = np.random.default_rng([settings.seed, number])
        order = random.permutation(count)  # or ties, which fall by order, would make the same groups every time
        days = resampled_rows(rows, block, random)
        if quick:  # weights save the third of the days that are repeats
            drawn = np.flatnonzero((times := np.bincount(days)) > 0)
            roots, weighted = np.sqrt(times[drawn], dtype=np.float32), by_day.take(drawn, axis=0)
            weighted *= roots[:, None]
            matrix = correlation_distances(weighted.T, roots)
        else:
            matrix = matrix_of(returns.take(days, axis=1), formula, settings.weights, inner)
        record = build(read_only(matrix[order].take(order, axis=1)), callback=inner)
        theirs = np.sort(_group_hashes(record, tags[order]))
        return theirs.take(theirs.searchsorted(ours), mode="clip") == ours

    work = count * rows * (count + 200) // (8 if quick else 2) * passes(settings)
    with one_blas_thread():
        support = np.mean(each_copy(recurring, work, "Resampling", callback), axis=0)
    support[(tree.counts == 1) | (tree.counts >= count - (tree.record.branches is not None))] = np.nan
    tested = groups_test(window_set, settings, callback)
    return BranchSupport(support, tree.record, window_set.names, settings.method, block, tested)


def _group_hashes(record: TreeRecord, tags: np.ndarray) -> np.ndarray:
    """For each node, the XOR of its leaves' random tags. In an unrooted tree, a group and the rest hash alike."""
    running = np.bitwise_xor.accumulate(np.concatenate([np.zeros(1, tags.dtype), tags[record.order]]))
    hashes = running[record.starts + record.counts] ^ running[record.starts]
    return hashes if record.branches is None else np.minimum(hashes, hashes ^ running[-1])
