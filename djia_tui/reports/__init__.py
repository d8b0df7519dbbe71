"""Reports: each answer's figure, tables, caption, dict and printed form. Commands and views both go through these."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from djia_tui.reports.report import Report
    from djia_tui.reports.study import Study

VIEWS = ("map", "tree", "compare", "series", "matrix", "quality", "periods", "similar", "chance", "regimes")
"""In the order of their keys. The view `tree` is `reports.tree.of_view`, drawn by `tui.pages.tree.TreePage`."""
TAB_KEYS = "123456789E"


def report_of(study: Study) -> Report:
    """That of the view which is up. Each is imported when first asked for, so that none delays the map."""
    tab = study.view.tab if study.view.tab in VIEWS else VIEWS[0]
    return import_module(f"{__name__}.{tab}").of_view(study)
