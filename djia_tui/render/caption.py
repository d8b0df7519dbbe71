"""A figure's caption: what it shows, the data, the settings, and what to cite."""

import textwrap

from djia_tui import __version__
from djia_tui.analysis.windowing import resolved
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.numbers import counted
from djia_tui.series.basket import Basket
from djia_tui.series.calendar import Grid
from djia_tui.series.dates import shown
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import PeriodSource
from djia_tui.settings import SPECS, Settings, titled
from djia_tui.text import printable
from djia_tui.windows.window_set import WindowSet

CITATION = (
    "A. M. Lopes and J. A. Tenreiro Machado, Dynamical Analysis of the Dow Jones Index Using Dimensionality "
    "Reduction and Visualization, Entropy 23(5), 600, 2021, doi:10.3390/e23050600."
)
_IN_THE_DATA = ("start", "end", "periods", "period_count")
_PERIODS = {PeriodSource.PAPER: "those of the paper", PeriodSource.AUTO: "detected", PeriodSource.FILE: "from a file"}


def caption_text(spec: FigureSpec, window_set: WindowSet, settings: Settings) -> str:
    """For a figure of one analysis."""
    used = settings_sentence(resolved(settings, window_set))
    parts = [data_sentence(window_set.series, window_set.grid), f"{used} {windows_sentence(window_set)}"]
    return captioned(spec.caption, *parts, " ".join(window_set.notes))


def captioned(*paragraphs: str) -> str:
    """Any paragraphs, then the version and the citation."""
    credit = f"Made with djia-tui {__version__}, after {CITATION}"
    wrapped = (
        textwrap.fill(printable(paragraph), 100, break_long_words=False, break_on_hyphens=False)
        for paragraph in (*paragraphs, credit)
        if paragraph
    )
    return "\n\n".join(wrapped) + "\n"


def data_sentence(data: Dataset, grid: Grid) -> str:
    names = f" ({', '.join(grid.names)})" if isinstance(grid, Basket) else ""
    name = "daily closes of the Dow Jones Industrial Average" if data.bundled else data.name + names
    filled = f", of which {grid.filled:,} had no value and were filled in" * bool(grid.filled)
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


def windows_sentence(window_set: WindowSet) -> str:
    count = f"That gives {len(window_set):,} {window_set.kind.title}"
    if not window_set.timed:
        return f"{count}, each over {window_set.start(0)} to {window_set.end(0)}."
    source = _PERIODS[window_set.periods.source]
    periods = counted(len(window_set.periods.items), "period")
    return f"{count}, {counted(window_set.step, 'row')} apart, in {periods} ({source})."
