"""The registry of views, in the order of their keys."""

from djia_tui.tui.pages.chance import ChancePage
from djia_tui.tui.pages.compare import ComparePage
from djia_tui.tui.pages.map import MapPage
from djia_tui.tui.pages.matrix import MatrixPage
from djia_tui.tui.pages.page import Page
from djia_tui.tui.pages.periods import PeriodsPage
from djia_tui.tui.pages.quality import QualityPage
from djia_tui.tui.pages.regimes import RegimesPage
from djia_tui.tui.pages.series import SeriesPage
from djia_tui.tui.pages.similar import SimilarPage
from djia_tui.tui.pages.tree import TreePage

TAB_KEYS = "123456789E"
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
    "regimes": RegimesPage,
}
