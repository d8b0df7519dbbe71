"""The files that hold a regime report."""

import numpy as np

from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.render.caption import captioned, data_sentence
from djia_tui.render.figures.output import FORMATS, FigureSpec, figure_files
from djia_tui.render.figures.regimes import regimes_figure
from djia_tui.series.calendar import Grid
from djia_tui.series.series import Series
from djia_tui.storage.files import csv_text, table_text

NAMES = ("regimes.csv", "episodes.csv", *(f"figure.{suffix}" for suffix in FORMATS), "caption.txt")


def regime_tables(found: Regimes | PanelRegimes) -> dict[str, str]:
    frame, several = found.to_frame(), isinstance(found, PanelRegimes)
    episodes = [
        ({"series": member.series.name} if several else {}) | record
        for member in found.members
        for record in member.episode_records()
    ]
    # Only the header can hold a user's text.
    rows = csv_text([[frame.index.name, *frame.columns]]) + frame.to_csv(header=False, lineterminator="\n")
    return {"regimes.csv": rows, "episodes.csv": table_text(episodes)}


def regime_files(found: Regimes | PanelRegimes) -> dict[str, str | bytes]:
    spec = regimes_figure(found)
    return {**regime_tables(found), **figure_files(spec), "caption.txt": regime_caption(found, spec)}


def regime_caption(found: Regimes | PanelRegimes, spec: FigureSpec) -> str:
    data = " ".join(_data_sentence(member.series) for member in found.members)
    return captioned(spec.caption, data, " ".join(found.own_notes))


def _data_sentence(series: Series) -> str:
    """Of the observed rows, as regimes use no filled ones."""
    return data_sentence(series, Grid(series.dates, series.values, np.ones(len(series.dates), bool)))
