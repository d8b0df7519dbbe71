"""From lists of values to a grid of settings, and from that to the rows that a sweep is to fill in."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from djia_tui.analysis import pipeline
from djia_tui.analysis.comparison import combinations
from djia_tui.analysis.sweep.rows import SweepRow
from djia_tui.analysis.sweep.sources import SweepSource
from djia_tui.errors import InputError, require_one_of
from djia_tui.presets import PRESETS
from djia_tui.series.choices import ALL
from djia_tui.series.dates import is_dated
from djia_tui.series.loading import load
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import names_a_file, periods_of
from djia_tui.series.series import Kind
from djia_tui.settings import ALIASES, SPECS, Settings


@dataclass(frozen=True)
class Plan:
    sources: Sequence[SweepSource]
    grid: Sequence[Settings]
    chance: bool

    @cached_property
    def rows(self) -> list[tuple[Dataset | None, SweepRow]]:
        """Each row, still without figures, with its data. A series that could not be read has one row and no data."""
        rows: list[tuple[Dataset | None, SweepRow]] = []
        for source in self.sources:
            if isinstance(data := source.data, InputError):
                rows.append((None, SweepRow(source.label, error=str(data))))
            else:
                rows += [(data, SweepRow(source.label, each, self._key(data, each))) for each in self.grid]
        return rows

    @cached_property
    def periods_files(self) -> dict[str, bytes]:
        """The contents of each. A bad one is refused before any work."""
        readable = [source.data for source in self.sources if not isinstance(source.data, InputError)]
        undated = readable and not any(is_dated(data.dates) for data in readable)
        trial, files = readable[0] if undated else load(), {}
        for path in filter(None, {each.periods for each in self.grid if names_a_file(each.periods)}):
            periods_of(trial, pipeline.grid(trial, Settings()), path)
            files[path] = Path(path).read_bytes()
        return files

    def _key(self, data: Dataset, settings: Settings) -> str:
        """Stored sweeps are resumed by it, so it must stay the same from one version to the next."""
        levels = [series.kind is Kind.LEVELS for series in data.members]
        periods = self.periods_files.get(settings.periods or "")
        return key_of(data.fingerprint, data.bundled, levels, self.chance, periods)


def key_of(*parts: object) -> str:
    # The letter keeps a spreadsheet from reading it as a number.
    return "k" + hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def settings_grid(options: Mapping[str, Any]) -> list[Settings]:
    """Every combination of the values given for settings and presets. A bad value is refused."""
    axes = {}
    for spelling, value in options.items():
        require_one_of("A setting", name := ALIASES.get(spelling, spelling), (*SPECS, *PRESETS))
        if value is not None:
            axes[name] = [value] if name == "weights" else _values(name, value)
    grid = combinations(Settings(), **axes)
    if "as_of" in axes and not any(settings.applies("as_of") for settings in grid):
        raise InputError("as_of applies only where points are series (--objects). To stop earlier, give end.", "as_of")
    return grid


def _values(name: str, value: Any) -> list[Any]:
    usual = tuple(PRESETS[name]) if name in PRESETS else SPECS[name].usual
    values: list[Any] = []
    for item in _items(value):
        everything = isinstance(item, str) and item.lower() == ALL
        if everything and not usual:
            raise InputError(f"{name} has no usual values for `all` to stand for. List the ones you want.", name)
        values += usual if everything else [item]
    if not values:
        raise InputError(f"{name} has no values. List some, with commas between them.", name)
    return values


def _items(value: Any) -> list[Any]:
    """The items of comma-separated text or of a collection; anything else is a list of one."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return list(value) if isinstance(value, Iterable) else [value]
