"""The values of the settings that were left to suit the data."""

from djia_tui.settings import Settings
from djia_tui.windows.points import PointSet
from djia_tui.windows.slicing import alignment

USUAL_NEIGHBOURS = 5
"""The paper's perplexity for t-SNE, and its number of neighbours for UMAP."""


def resolved(settings: Settings, window_set: PointSet) -> Settings:
    """With the values that were used in place of those left to suit the data."""
    return settings.changed(
        window=window_set.window_setting(settings.window),
        align=alignment(window_set.series, window_set.grid, settings.align),
        market=window_set.market or None,
        perplexity=settings.perplexity or max(1, min(USUAL_NEIGHBOURS, len(window_set) / 2)),
        neighbours=settings.neighbours or max(2, min(USUAL_NEIGHBOURS, len(window_set) // 2)),
    )
