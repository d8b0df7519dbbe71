"""The registry of views, in the order of their number keys."""

from djia_tui.tui.views.chance import ChancePage
from djia_tui.tui.views.compare import ComparePage
from djia_tui.tui.views.map import MapPage
from djia_tui.tui.views.matrix import MatrixPage
from djia_tui.tui.views.page import Page
from djia_tui.tui.views.periods import PeriodsPage
from djia_tui.tui.views.quality import QualityPage
from djia_tui.tui.views.series import SeriesPage
from djia_tui.tui.views.similar import SimilarPage
from djia_tui.tui.views.tree import TreePage

PAGES: dict[str, type[Page]] = {
    "map": MapPage,
    "tree": TreePage,
    "compare": ComparePage,
    "series": SeriesPage,
    "matrix": MatrixPage,
    "quality": QualityPage,
    "periods": PeriodsPage,
    "similar": SimilarPage,
    "chance": ChancePage,
}
