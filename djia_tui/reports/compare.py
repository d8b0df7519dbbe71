"""Several pictures side by side, with a table of their measures."""

from collections.abc import Mapping, Sequence

import numpy as np

from djia_tui.analysis.comparison import RunSummary
from djia_tui.errors import Fault, InputError, Problem
from djia_tui.formatting import counted
from djia_tui.measures import MEASURES
from djia_tui.render.camera import Camera
from djia_tui.render.caption import data_sentence, settings_sentence
from djia_tui.render.colouring import colouring_of
from djia_tui.render.figures.map import grid_figure
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.scenes.grid import Facet, borrowed, by_shared_time, facet_of, shared_axis
from djia_tui.render.terminal.map.panels import common_grain, facet_scatter, tiled
from djia_tui.render.terminal.parts.canvas import Canvas, stacked
from djia_tui.render.terminal.parts.legend import legend, measure_line
from djia_tui.reports.comparisons import COMPARISONS, Comparison, Entry, run_of
from djia_tui.reports.map import MapReport
from djia_tui.reports.report import Sheet
from djia_tui.settings import SPECS, Settings, as_text
from djia_tui.storage.files import table_text


class CompareReport(MapReport):
    @property
    def comparison(self) -> Comparison:
        return COMPARISONS.get(self.study.view.grid, COMPARISONS["methods"])

    @property
    def entries(self) -> list[Entry]:
        return self.comparison.entries(self.study)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.file_names, "compare.csv") if self.entries else self.file_names

    def facets(self, entries: Sequence[Entry], runs: Mapping[int, RunSummary]) -> dict[int, Facet]:
        """In the current picture's colours, unless some panel shows other data; then only time is shared."""
        view, cached, points = self.study.view, self.study.cached, self.lazy.window_set
        if all(not (entry.copy or entry.source) and _span(entry.settings) == _span(view.settings) for entry in entries):
            own = colouring_of(self.lazy, view.colour, view.clusters)
            colours = {index: cached(borrowed, own, points, run.window_set) for index, run in runs.items()}
        else:
            axis = cached(shared_axis, *(run.window_set for run in runs.values())) if runs else np.empty(0)
            colours = {index: cached(by_shared_time, run.window_set, axis) for index, run in runs.items()}
        facets = {}
        for index, run in runs.items():
            selection = view.selection if run.window_set.grid.clock is points.grid.clock else None
            facets[index] = cached(facet_of, entries[index].label, run, runs.get(0), colours[index], selection)
        return facets

    def figure(self) -> FigureSpec:
        if not (facets := self._facets):
            return super().figure()
        opening = f"{counted(len(facets), 'picture')}, titled by what differs."
        if any(facet.run.matches(facets[0].run) for facet in facets[1:]):
            opening += " Each that shares dates or series with the first is turned and mirrored to match it."
        return grid_figure(facets, self.study.view.camera, opening)

    def picture(self, sheet: Sheet) -> Canvas | None:
        if not (facets := self._facets):
            return None
        columns, theme, turned = (
            max(1, min(3 if len(facets) > 4 else 2, len(facets), sheet.width // 38)),
            sheet.theme,
            self.study.view.camera,
        )
        size = sheet.width // columns - 2, max(11, sheet.height // -(-len(facets) // columns) - 3)
        grain, camera = common_grain(facets, *size), Camera(turned.yaw, turned.pitch)
        panels = [
            facet_scatter(facet, facets[0], size, grain, camera, theme).canvas.framed(
                theme, facet.title, foot=measure_line(*facet.measure, theme)
            )
            for facet in facets
        ]
        key = Canvas(sheet.width, 1)
        key.line(1, 0, legend(facets[0].scene.colouring, theme, sheet.width - 2))
        return stacked(tiled(panels, columns), key)

    def sentences(self) -> list[str]:
        entries, runs = self.entries, self._runs
        if not runs:
            return super().sentences()
        real = [run.window_set for index, run in runs.items() if not entries[index].copy]
        data = dict.fromkeys(data_sentence(each.series, each.grid) for each in real)
        shuffled = "A shuffled copy has the same moves in a random order." if len(real) < len(runs) else ""
        return [*data, shuffled, settings_sentence(*(run.settings for run in runs.values()))]

    def tables(self) -> dict[str, str]:
        entries, runs, rows = self.entries, self._runs, []
        names = [name for name in MEASURES if any(name in run.quality for run in runs.values())]
        for index, entry in enumerate(entries):
            run = runs.get(index)
            settings = run.settings if run else entry.settings
            rows.append(
                {"panel": entry.label, "series": (entry.source or self.study.data).name, "shuffled": entry.copy}
                | {name: as_text(getattr(settings, name)) if settings.applies(name) else "" for name in SPECS}
                | {"points": run and len(run.window_set)}
                | {name: run and run.quality.get(name) for name in names}
                | ({"like_first": run and run.agreement_with(runs[0])} if 0 in runs else {})
                | {"error": "" if run else str(self._outcome(entry))}
            )
        return {"compare.csv": table_text(rows)} if rows else {}

    @property
    def _facets(self) -> list[Facet]:
        return list(self.facets(self.entries, self._runs).values())

    @property
    def _runs(self) -> dict[int, RunSummary]:
        """Those that did not fail, by their entry's place."""
        outcomes = enumerate(map(self._outcome, self.entries))
        return {index: run for index, run in outcomes if isinstance(run, RunSummary)}

    def _outcome(self, entry: Entry) -> RunSummary | Problem:
        try:
            return run_of(self.study, entry)
        except (InputError, Fault) as error:
            return error


def _span(settings: Settings) -> tuple[str | None, ...]:
    return settings.start, settings.end, settings.objects, settings.as_of


of_view = CompareReport
