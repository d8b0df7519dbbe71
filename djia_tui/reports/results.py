"""What the Python interface returns: an analysis' own result, joined to its figure."""

import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from djia_tui.analysis.chance.bootstrap import BranchSupport
from djia_tui.analysis.chance.permutation_test import Chance
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.analysis.result import Result
from djia_tui.analysis.similar import Similar
from djia_tui.render.figures.chance import chance_figure
from djia_tui.render.figures.fonts import missing_font_note
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.regimes import lanes_figure, regimes_figure
from djia_tui.render.figures.similar import similar_figure
from djia_tui.reports import report_of
from djia_tui.reports.study import Study
lazy from djia_tui.render.theme import Theme
lazy from djia_tui.reports.analysis import AnalysisReport

if TYPE_CHECKING:
    from djia_tui.render.figures.manuscript import ManuscriptFigure


class Drawable:
    """Mixed into a result's class, to give it the figure that its command writes."""

    @classmethod
    def joined(cls, found: object, **more: object) -> Self:
        """A copy of `found` in this class, which keeps whatever it has worked out."""
        result = object.__new__(cls)
        vars(result).update(vars(found), **more)
        return result

    def figure(self, width: float | None = None) -> ManuscriptFigure:
        """A new Matplotlib figure, `width` millimetres wide (80 to 300). It is not one of pyplot's."""
        figure = self._spec().drawn(width)
        if figure.missing:
            warnings.warn(missing_font_note(figure.missing), stacklevel=2)
        return figure

    def _repr_png_(self) -> bytes:
        return self.figure()._repr_png_()

    def _spec(self) -> FigureSpec:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Result, Drawable):
    study: Study = field(kw_only=True)

    @property
    def clusters(self) -> np.ndarray:
        """A number for each point, by the suggested cut of the tree. All are 0 where there are no groups."""
        return self.study.lazy.labels(None)

    def to_dict(self) -> dict[str, Any]:
        """What `run --json` prints."""
        return AnalysisReport(self.study, Theme()).to_dict()

    def _spec(self) -> FigureSpec:
        return report_of(self.study).figures()["figure"]


class DrawableChance(Chance, Drawable):
    def _spec(self) -> FigureSpec:
        return chance_figure(self)


class DrawableSupport(BranchSupport, Drawable):
    def _spec(self) -> FigureSpec:
        return chance_figure(self)


class DrawableSimilar(Similar, Drawable):
    def _spec(self) -> FigureSpec:
        return similar_figure(self, None)


class DrawableRegimes(Regimes, Drawable):
    def _spec(self) -> FigureSpec:
        return regimes_figure(self)


class DrawablePanelRegimes(PanelRegimes, Drawable):
    def __getitem__(self, name: str) -> DrawableRegimes:
        return DrawableRegimes.joined(super().__getitem__(name))

    def _spec(self) -> FigureSpec:
        return lanes_figure(self)
