"""From one series or several, and a date, to their regimes."""

from djia_tui.analysis.regimes.labels import USUAL_STATES
from djia_tui.analysis.regimes.result import Regimes, regimes_of
from djia_tui.analysis.regimes.several import PanelRegimes, panel_regimes
from djia_tui.runtime.progress import ProgressCallback, no_callback
from djia_tui.series.known import known_on
from djia_tui.series.panel import Dataset, Panel


def find_regimes(
    data: Dataset, states: int = USUAL_STATES, date: object = None, callback: ProgressCallback = no_callback
) -> Regimes | PanelRegimes:
    if isinstance(data, Panel):
        return panel_regimes(known_on(data, date), states, callback)
    return regimes_of(known_on(data, date), states, callback)
