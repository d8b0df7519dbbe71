"""From flags, and perhaps a stored view, to a series and a view of it."""

import os
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import Any

from djia_tui.errors import InputError, require_one_of
from djia_tui.render.colouring import COLOURINGS
from djia_tui.render.view_state import ViewState
from djia_tui.series.dates import typed_time
from djia_tui.series.loading import load
from djia_tui.series.panel import Dataset
from djia_tui.series.series import Origin
from djia_tui.settings import Settings
from djia_tui.storage.view_json import read_view


class Invocation:
    def __init__(
        self, given: Origin, stored: Path | None, colour: str | None, clusters: int | None, options: dict[str, Any]
    ) -> None:
        self._stored, self._options = read_view(stored) if stored else None, options
        view, origin = (self._stored.view, self._stored.origin) if self._stored else (ViewState(), Origin())
        if given.path or given.ticker or given.sample:
            # Naming the view's own file again must not change how it is read.
            if not (given.path and origin.paths in (("-",), tuple(map(os.path.abspath, given.paths)))):
                origin, self._stored = Origin(), self._stored and replace(self._stored, fingerprint=None)
        elif "-" in origin.paths:
            raise InputError(f"The view was made from standard input. Name the data too: FILE --view {stored}")
        self.origin = replace(origin, **{name: value for name, value in asdict(given).items() if value is not None})
        if colour is not None:
            require_one_of("colour", colour, COLOURINGS)
        settings = view.settings.with_options(options)
        if options.get("weights") is not None and not settings.applies("weights"):
            raise InputError("--weights serves only the generalized distance. Add --distance generalized.", "weights")
        self.view = replace(view, settings=settings, colour=colour or view.colour, clusters=clusters or view.clusters)

    def load(self, origin: Origin | None = None) -> Dataset:
        """Also settles what in `view` depends on the data, so read that afterwards."""
        data = load(**asdict(origin or self.origin))
        if self._stored is None:
            first = ViewState.first(Settings.of(data, **self._options), bool(self._options.get("method")))
            self.view = replace(self.view, settings=first.settings, tab=first.tab)
            return data
        if not _times_suit(self.view, data):
            self.view = replace(self.view, cursor=None, mark=None, selection=None)
        changes = self._stored.changes(data, self.view.settings)
        return replace(data, notes=(*changes, *data.notes)) if changes else data


def _times_suit(view: ViewState, data: Dataset) -> bool:
    """A view may be opened on other data, with row numbers where it had dates, or the reverse."""
    ranges = view.selection.ranges[:1] if view.selection else ()
    try:
        for time in filter(None, (view.cursor, view.mark.time if view.mark else None, *chain(*ranges))):
            typed_time(time, data.dates, "cursor")
    except InputError:
        return False
    return True
