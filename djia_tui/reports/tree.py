"""The dendrogram, and the episodes or members of its clusters."""

import numpy as np

from djia_tui.analysis.lazy_result import LazyResult
from djia_tui.render.figures.dendrogram import dendrogram_figure
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.scenes.episodes import episode_records
from djia_tui.reports.map import MapReport
from djia_tui.storage.files import table_text

EPISODES = "episodes"


class TreeReport(MapReport):
    @property
    def lazy(self) -> LazyResult:
        return self.study.lazy.of_tree

    @property
    def labels(self) -> np.ndarray:
        """The clusters of the tree's own points, which at a large size are a sample."""
        return self.study.cached(self.lazy.tree.cut, self.lazy.cluster_count(self.study.view.clusters))

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.file_names, "episodes.csv") if EPISODES in self.study.view.switches else self.file_names

    def figure(self) -> FigureSpec:
        return dendrogram_figure(self.study.lazy, self.study.view)

    def tables(self) -> dict[str, str]:
        if EPISODES not in self.study.view.switches:
            return {}
        return {"episodes.csv": table_text(episode_records(self.lazy.window_set, self.labels))}


of_view = TreeReport
