"""The sentences of the regimes and their forecast. Each claims only what was tested."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from djia_tui.analysis.regimes.forecast import EWMA_DECAY
from djia_tui.analysis.regimes.moves import AHEAD, COVERAGE, LEAVE_BELOW, UNLABELLED, WARM_UP
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.analysis.regimes.skill import share_words
from djia_tui.formatting import counted
from djia_tui.series.clock import clock_of
from djia_tui.text import listed
lazy from djia_tui.analysis.regimes.hmm import DEGREES_OF_FREEDOM

RANGE = f"{COVERAGE:.0%} range"


def when(time: np.datetime64) -> str:
    return clock_of(time).at(time)


def headline(found: Regimes) -> tuple[str, str, str]:
    """The opening sentence: what comes before the regime's name, the name, and the rest.

    Labels that have not passed their test get no name. No probability is given, as the model's are too sure.
    """
    dates, name, skill = found.series.dates, found.series.name, found.skill
    opening = f"On {when(dates[-1])} {name}"
    if skill.p is None:
        return f"{opening} has too few rows to tell whether it has regimes.", "", ""
    if not skill.proven:
        return f"{opening} shows no regimes that {len(dates):,} rows can tell from chance (p = {skill.p:.2f}).", "", ""
    rival = f", but {found.likelier} is now likelier" if found.likelier else ""
    return f"{opening} is ", found.current.regime, f", since {when(dates[found.starts[-1]])}{rival}."


def range_words(found: Regimes) -> str:
    now, written = found.forecast.latest, found.forecast.quantity.unsigned
    return written(None) if now.low is None else f"{written(now.low).removesuffix('%')}–{written(now.high)}"


def outlook(found: Regimes) -> tuple[str, str, str]:
    """The forecast's sentence: what comes before its figure, the figure, and the rest."""
    forecast = found.forecast
    now, words = forecast.latest, forecast.quantity
    if forecast.why_none:
        return f"There is no forecast: {forecast.why_none}.", "", ""
    past = "" if now.recent is None else f"last {AHEAD} rows {words.unsigned(now.recent)}, "
    opening = f"{words.volatility.capitalize()} {found.grid.per}: {past}next {AHEAD} "
    return opening, words.unsigned(now.volatility), f" ({RANGE} {range_words(found)})."


def record_sentence(found: Regimes) -> str:
    skill, words = found.forecast.skill, found.forecast.quantity
    if skill.forecast is None or skill.ewma is None:
        return f"The forecast has no record here yet: only {counted(skill.rows, 'row')} can be scored."
    return (
        f"The forecast has explained {share_words(skill.forecast)} of the variance of coming {words.volatility}, "
        f"and an EWMA {share_words(skill.ewma)}. Its range held {skill.held:.0%} of the time."
    )


def census(found: PanelRegimes) -> str:
    """The opening sentences for several series. Each series is counted once."""
    top, ended = found.names[-1], [one.series.name for one in found.ended]
    proven = [one for one in found.current_members if one.skill.proven]
    unproven = [one.series.name for one in found.current_members if not one.skill.proven]
    parts = _counts(found.names, {one.series.name: one.labels[-1] for one in proven})
    for word, names in (("unproven", unproven), ("ended earlier", ended)):
        parts += [f"{len(names):,} {word} ({listed(names, 4)})"] if names else []
    warning = _likelier(top, [one.series.name for one in proven if one.likelier == top])
    return f"On {when(found.panel.dates[-1])}, of {len(found.members):,} series: {', '.join(parts)}.{warning}"


def labels_on(found: PanelRegimes, column: int) -> str:
    """What the lanes show on one of their dates, whether or not each series has passed its test."""
    labels = {one.series.name: label for one, label in zip(found.members, found.labels[:, column], strict=True)}
    unknown = sum(label == UNLABELLED for label in labels.values())
    parts = [*_counts(found.names, labels), *([f"{unknown:,} with none"] if unknown else [])]
    day, top = found.panel.dates[column], len(found.names) - 1
    lagging = [one for one in found.members if UNLABELLED < labels[one.series.name] < top]
    odds = {one: one.labelling.probabilities[np.searchsorted(one.series.dates, day, "right") - 1] for one in lagging}
    nearly = [one.series.name for one in lagging if odds[one].argmax() == top]
    return f"Labels that day: {', '.join(parts)}.{_likelier(found.names[top], nearly)}"


def _likelier(regime: str, series: Sequence[str]) -> str:
    return f" {regime.capitalize()} is now likelier for {listed(series)}." if series else ""


def _counts(names: Sequence[str], labels: dict[str, int]) -> list[str]:
    """How many series have each label, with the names of those that have the highest."""
    counts = Counter(labels.values())
    parts = [f"{counts[label]:,} {name}" for label, name in enumerate(names) if counts[label]]
    if top := [series for series, label in labels.items() if label == len(names) - 1]:
        parts[-1] += f" ({listed(top)})"
    return parts


def agreement_sentence(found: PanelRegimes) -> str:
    if (means := found.agreement.means) is None:
        return "No two of these series have a label on the same date."
    who = "They" if len(found.members) == 2 else "On average, two of them"
    return f"{who} have the same label on {means[0]:.0%} of their dates; unrelated series would average {means[1]:.0%}."


def method_sentence(found: Regimes | PanelRegimes) -> str:
    return (
        f"Regimes are the {counted(len(found.names), 'state')} of a hidden Markov model of zero-mean Student-t moves "
        f"({DEGREES_OF_FREEDOM} degrees of freedom), first fitted on {WARM_UP} moves and then refitted on all earlier "
        f"ones. A label holds until its probability falls below {LEAVE_BELOW}, and uses no later row."
    )


FORECAST_METHOD = (
    "The forecast is a regression of log volatility on exponential means of the moves and their sizes, refitted with "
    f"the regimes on outcomes known by then. Its range follows the quantiles of past errors. The EWMA's decay is "
    f"{EWMA_DECAY}."
)
