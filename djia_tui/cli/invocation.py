"""From flags, and perhaps a stored view, to a series and a view of it."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from djia_tui.errors import InputError, require_one_of
from djia_tui.presets import expanded
from djia_tui.render.colouring import COLOURINGS
from djia_tui.render.view_state import ViewState, read_view
from djia_tui.series.loading import load
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Origin
from djia_tui.settings import Settings


class Invocation:
    def __init__(
        self, given: Origin, stored: Path | None, colour: str | None, clusters: int | None, options: dict[str, Any]
    ) -> None:
        view, origin, self._fingerprint = read_view(stored) if stored else (ViewState(), Origin(), "")
        if given.path or given.ticker or given.sample:
            origin = Origin()
        elif origin.path == "-":
            raise InputError(f"The view was made from standard input. Name the data too: FILE --view {stored}")
        self.origin = replace(origin, **{name: value for name, value in asdict(given).items() if value is not None})
        if colour is not None:
            require_one_of("colour", colour, COLOURINGS)
        self._stored, self._options = stored is not None, options
        settings = view.settings.changed(**expanded(options))
        if options.get("weights") is not None and not settings.applies("weights"):
            raise InputError("--weights serves only the generalized distance. Add --distance generalized.", "weights")
        self.view = replace(view, settings=settings, colour=colour or view.colour, clusters=clusters or view.clusters)

    def load(self, origin: Origin | None = None) -> Dataset:
        """Also settles what in `view` depends on the data, so read that afterwards."""
        origin = origin or self.origin
        series = load(**asdict(origin))
        if not self._stored:
            self.view = replace(self.view, settings=Settings.of(series, **self._options))
        if origin.path != self.origin.path or self._fingerprint in ("", series.fingerprint):
            return series
        return replace(series, notes=("The data has changed since this view was saved.", *series.notes))
