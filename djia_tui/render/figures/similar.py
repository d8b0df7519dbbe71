"""Similar stretches, for a manuscript."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
lazy from matplotlib.ticker import FuncFormatter

from djia_tui.analysis.similar import CAVEAT, Outcomes, Similar
from djia_tui.analysis.similar_record import TrackRecord
from djia_tui.render.figures.key import add_legend
from djia_tui.render.figures.output import FigureSpec
from djia_tui.render.figures.prices import label_ends
from djia_tui.render.figures.style import FAINT, INK, MUTED, group_colour
from djia_tui.render.figures.text import fitted
from djia_tui.render.scenes.similar import SimilarScene
from djia_tui.settings import as_text, titled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 1000


def similar_figure(found: Similar, record: TrackRecord | None, marked: int = 0) -> FigureSpec:
    scene, words, settings = SimilarScene.of(found, _COLUMNS), found.grid.quantity, found.settings

    def followed(after: Outcomes) -> str:
        volatility = found.quantity.unsigned(after.volatility)
        median, low, high = map(words.signed, (after.median, after.low, after.high))
        spread = f" ({after.coverage:.0%} range {low} to {high})" if after.coverage else ""
        return f"a median {words.change} of {median}{spread} and {words.volatility} of {volatility}"

    among = f", among {len(found.grids):,} series" if found.several else ""
    weighted = settings.weights and settings.applies("weights")
    rescaling = "Left of 0 the matches are scaled to the query's size; what followed is at its true size."
    sentences = (
        f"The {len(found.matches)} earlier stretches of {found.window:,} rows most like {found.name} from "
        f"{found.start} to {found.end}{among}, by the "
        f"{titled('distance', settings.distance)} distance under the {titled('normalise', settings.normalise)} "
        f"normalisation, and the {found.horizon:,} rows that followed each.",
        f"Its weights are {as_text(settings.weights)}." if weighted else "",
        rescaling if scene.rescaled else "",
        f"The matches were followed by {followed(found.typical)}, and all {found.baseline.count:,} stretches by "
        f"{followed(found.baseline)}.",
        record.sentence if record else "",
        "Skill is the R² of log volatility, walked forward." if record and not record.untested else "",
        *found.warnings,
        CAVEAT,
    )
    return FigureSpec(partial(_draw, found, scene, marked), " ".join(filter(None, sentences)), (7.0, 4.0))


def _draw(found: Similar, scene: SimilarScene, marked: int, figure: Figure) -> None:
    axes, lines, labels = figure.subplots(), [], []
    names = list(found.grids)
    short = dict(zip(names, fitted(names, 1.2), strict=True))
    axes.axhline(0, color=FAINT, linewidth=0.5)
    axes.axvline(0, color=MUTED, linewidth=0.5, linestyle=":")
    for index, (match, before, after) in enumerate(zip(found.matches, scene.before, scene.after, strict=True)):
        shade, chosen = group_colour(index), index == marked
        axes.plot(before.x, before.y, color=shade, linewidth=1.2 if chosen else 0.5, alpha=1 if chosen else 0.45)
        lines += axes.plot(after.x, after.y, color=shade, linewidth=1.4 if chosen else 0.7)
        name = f"{short[match.series]} " if found.several else ""
        labels.append(f"{index + 1}. {name}{match.end}, then {found.quantity.signed(match.next_return)}")
    query = axes.plot(scene.query.x, scene.query.y, color=INK, linewidth=1.6)
    ticks = scene.ticks(8)
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set(xlim=scene.ends, xlabel=f"{found.grid.unit.capitalize()}s from the stretch's end")
    axes.set_ylabel(f"{found.grid.quantity.change.capitalize()} from the stretch's end")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: found.quantity.tick(value)))
    numbers, ends = [str(index + 1) for index in range(len(lines))], np.array([each.y[-1] for each in scene.after])
    label_ends(axes, numbers, ends, figure.get_figheight() - 0.6, marked)
    add_legend(figure, [*query, *lines], [f"Query: {short[found.name]} to {found.end}", *labels])
