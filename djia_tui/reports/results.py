"""What the Python interface returns: an analysis' own result, joined to its report."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from djia_tui.analysis.result import Result
from djia_tui.reports.study import Study


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Result):
    study: Study = field(kw_only=True)

    @classmethod
    def of(cls, study: Study) -> "Analysis":
        found = study.lazy.result
        return cls(found.settings, found.window_set, found.pairwise, found.embedding, study=study)

    @property
    def clusters(self) -> np.ndarray:
        """A number for each point, by the suggested cut of the tree. All are 0 where there are no groups."""
        return self.study.lazy.labels(None)

    def to_dict(self) -> dict[str, Any]:
        """What `run --json` prints."""
        from djia_tui.render.theme import Theme
        from djia_tui.reports.analysis import AnalysisReport

        return AnalysisReport(self.study, Theme()).to_dict()
