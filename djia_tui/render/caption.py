"""A figure's caption: what it shows, the data, the settings, and what to cite."""

import textwrap

from djia_tui import __version__
from djia_tui.analysis.windowing import resolved
from djia_tui.formatting import counted
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import shown
from djia_tui.series.panel import Dataset
from djia_tui.settings import SPECS, Settings, titled
from djia_tui.text import printable
from djia_tui.windows.points import PointSet

CITATION = (
    "A. M. Lopes and J. A. Tenreiro Machado, Dynamical Analysis of the Dow Jones Index Using Dimensionality "
    "Reduction and Visualization, Entropy 23(5), 600, 2021, doi:10.3390/e23050600."
)
_IN_THE_DATA = ("start", "end", "periods", "period_count")


def analysis_sentences(window_set: PointSet, settings: Settings) -> list[str]:
    used = settings_sentence(resolved(settings, window_set))
    data = data_sentence(window_set.series, window_set.grid)
    return [data, f"{used} {window_set.count_sentence}", " ".join(window_set.notes)]


def captioned(*paragraphs: str) -> str:
    """The paragraphs wrapped to 100 columns, followed by the version and the citation."""
    credit = f"Made with djia-tui {__version__}, after {CITATION}"
    wrapped = (
        textwrap.fill(printable(paragraph), 100, break_long_words=False, break_on_hyphens=False)
        for paragraph in (*paragraphs, credit)
        if paragraph
    )
    return "\n\n".join(wrapped) + "\n"


def data_sentence(data: Dataset, grid: Grid) -> str:
    names = f" ({', '.join(grid.names_or(data.name))})" if len(grid.members) > 1 else ""
    name = "daily closes of the Dow Jones Industrial Average" if data.bundled else data.name + names
    filled = f", of which {grid.filled:,} had no value and were filled in" if grid.filled else ""
    return f"Data: {name}, {shown(grid.dates[0])} to {shown(grid.dates[-1])}; {counted(len(grid), grid.unit)}{filled}."


def settings_sentence(*grid: Settings) -> str:
    """Every setting that has an effect. One that a grid varies is listed panel by panel."""
    phrases = []
    for name, spec in SPECS.items():
        values = [titled(name, getattr(each, name)) if each.applies(name) else "" for each in grid]
        if name not in _IN_THE_DATA and (used := set(values) - {""}):
            listed = used.pop() if len(used) == 1 else " / ".join(value or "–" for value in values)
            phrases.append(f"{spec.title.lower()} {listed}")
    return f"Settings: {', '.join(phrases)}."
