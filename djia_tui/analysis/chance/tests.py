"""Which test of chance suits some settings, and which of the settings it depends on."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from djia_tui.analysis import pipeline
from djia_tui.analysis.chance.bootstrap import BranchSupport, branch_support
from djia_tui.analysis.chance.permutation_test import Chance, memory_test
from djia_tui.methods import METHODS
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.panel import Dataset
from djia_tui.settings import SPECS, Settings
from djia_tui.windows.points import PointSet

ChanceResult = Chance | BranchSupport


class ChanceTest(NamedTuple):
    run: Callable[[PointSet, Settings, ProgressCallback], ChanceResult]
    of_tree: bool
    """Whether it tests the tree. If not, it tests the distances, whatever is drawn of them."""
    named_by: tuple[str, ...]
    """The settings in its title."""
    figures: tuple[str, ...]
    """Those that a sweep keeps. The first ranks its rows."""


TESTS = {
    "memory": ChanceTest(
        memory_test, False, ("normalise", "distance"), ("p", "memory", "shuffled_median", "low", "high")
    ),
    "support": ChanceTest(branch_support, True, ("method", "distance"), ("support", "firm")),
}


def chance_test_for(settings: Settings) -> ChanceTest:
    return TESTS[settings.kind.chance_test]


@lru_cache(64)
def tested(settings: Settings) -> Settings:
    """The test's identity: equal for settings that differ only in what is not tested."""
    drawing = {name for method in METHODS.values() for name in method.parameters}
    unused = {name for name in SPECS if name in drawing or not settings.applies(name)} - {"seed"}
    method = settings.as_tree.method if chance_test_for(settings).of_tree else None
    return settings.changed(**dict.fromkeys(unused), method=method, periods=None, period_count=None)


def chance_test(data: Dataset, settings: Settings, callback: ProgressCallback = no_callback) -> ChanceResult:
    settings = tested(settings)
    points = pipeline.points(data, settings.changed(method=None))  # no picture is made, so none needs room
    result, cycle = chance_test_for(settings).run(points, settings, callback), points.grid.cycle
    if isinstance(result, Chance) and cycle and points.step == round(round(points.step / cycle) * cycle):
        return replace(result, cycle=points.grid.cycle_phrase)
    return result
