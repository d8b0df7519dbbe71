"""The files of `paper --out`: vector figures with their coordinates and captions, and the tables."""

from collections.abc import Sequence
from dataclasses import asdict

from djia_tui.analysis.paper.claims import claims_of
from djia_tui.analysis.paper.reproduction import FIGURES, Paper
from djia_tui.render.camera import Camera
from djia_tui.render.caption import captioned, data_sentence, settings_sentence
from djia_tui.render.figures.map import grid_figure
from djia_tui.render.figures.output import figure_files
from djia_tui.render.figures.prices import distribution_figure, price_figure
from djia_tui.render.scenes.grid import Facet
from djia_tui.render.scenes.paper import NUMBERS, figure_facets, figure_title
from djia_tui.render.scenes.prices import price_scene
from djia_tui.runtime.progress import Progress, ProgressCallback
from djia_tui.storage.exports import periods_text
from djia_tui.storage.files import table_text

FORMATS = ("pdf", "svg")
FILES = (
    *(f"figure-{number:02}.{suffix}" for number in NUMBERS for suffix in FORMATS),
    *(f"figure-{number:02}.csv" for number in FIGURES),
    *("caption.txt", "table-1.csv", "table-2.csv", "claims.csv"),
)


def paper_files(paper: Paper, callback: ProgressCallback) -> dict[str, str | bytes]:
    window_set, files = paper.window_set, dict[str, str | bytes]()
    specs = {1: price_figure(price_scene(window_set)), 2: distribution_figure(window_set)}
    for number in FIGURES:
        facets = figure_facets(paper, number)
        used = settings_sentence(*(facet.run.settings for facet in facets))
        specs[number] = grid_figure(facets, Camera(), f"{figure_title(number).replace(' · ', ', ')}. {used}")
        files[f"figure-{number:02}.csv"] = _coordinates_text(facets)
    for number, spec in specs.items():
        callback(Progress("Writing the figures", (number - 1) / len(NUMBERS)))
        files |= figure_files(spec, f"figure-{number:02}", FORMATS)
    captions = (f"Figure {number}. {spec.caption}" for number, spec in specs.items())
    return files | {
        "caption.txt": captioned(*captions, data_sentence(window_set.series, window_set.grid)),
        "table-1.csv": periods_text(window_set),
        "table-2.csv": table_text(paper.experiments()),
        "claims.csv": table_text([asdict(claim) for claim in claims_of(paper)]),
    }


def _coordinates_text(facets: Sequence[Facet]) -> str:
    """One row a point, where it is drawn. A flat tree beside a map in 3-D has a z of 0."""
    dims = max(facet.scene.points.shape[1] for facet in facets)
    return table_text(
        [
            {"panel": facet.title.replace(" · ", ", "), "start": points.start(i), "end": points.end(i)}
            | {"period": points.period(i).name}
            | dict(zip("xyz"[:dims], [*place, 0.0], strict=False))
            for facet in facets
            for points in [facet.run.window_set]
            for i, place in enumerate(facet.scene.points.tolist())
        ]
    )
