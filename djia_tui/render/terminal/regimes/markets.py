"""One line a market: the brief, and the report on several series."""

from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.regimes.moves import AHEAD
from djia_tui.analysis.regimes.result import Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.analysis.regimes.skill import share_words
from djia_tui.formatting import UNDEFINED, percent
from djia_tui.render.scenes.regime_words import RANGE, agreement_sentence, census, range_words
from djia_tui.render.scenes.regimes import LaneScene
from djia_tui.render.terminal.analysis import notes
from djia_tui.render.terminal.parts.tables import table, text
from djia_tui.render.terminal.regimes.charts import lanes_plot
from djia_tui.render.terminal.regimes.tables import named, own_numbers, short_name
from djia_tui.render.theme import BOLD, PLAIN, Theme
from djia_tui.series.notes import DatedNote, SummaryNote, notes_between
from djia_tui.text import listed

_EXTREME_PAIRS = 3
_UNPROVEN = "A ? label may be only chance."


def brief(found: Regimes | PanelRegimes, theme: Theme) -> Iterator[RenderableType]:
    """Changes come first, then the markets where another regime is likelier; each from the most stressed down."""

    def urgency(one: Regimes) -> tuple[int, ...]:
        highest = max(one.labels[-1], one.names.index(one.likelier or one.current.regime))
        return one not in found.ended, one.previous != one.current.regime, bool(one.likelier), highest

    built = table(theme, "series", "date", "regime", "likelier", "recent", "forecast", RANGE, left=range(4), gap=2)
    for one in sorted(found.members, key=urgency, reverse=True):
        if one in found.ended:
            built.add_row(
                text(short_name(found, one), BOLD),
                text(one.date, theme.warning),
                text("ended", theme.warning),
                *[text("")] * 4,
            )
            continue
        before = text("")
        if one.previous != one.current.regime:
            before = (named(one, one.previous, theme) if one.previous else text("none")) + text(" → ")
        likelier = named(one, one.likelier, theme) if one.likelier else text("")
        built.add_row(
            text(short_name(found, one), BOLD),
            text(one.date),
            before + _regime(one, theme),
            likelier,
            *_volatilities(one),
        )
    built.expendable = [built.columns[6], built.columns[4]]
    yield built
    yield text(_legend(found), theme.muted)
    if found.left_out:
        yield text(f"Left out, as too short or flat to have regimes: {listed(found.left_out)}.", theme.warning)
    yield from notes(_fresh_notes(found), theme)
    yield from own_numbers(found, theme)


def _fresh_notes(found: Regimes | PanelRegimes) -> Iterator[str]:
    """Those on the last rows, such as a likely split: it would drive the forecast."""
    for one in found.members:
        for note in notes_between(one.series, one.series.dates[-AHEAD], None):
            if isinstance(note, DatedNote | SummaryNote):
                yield f"{one.series.name}: {note}"


def of_several(found: PanelRegimes, width: int, theme: Theme, everything: bool) -> Iterator[RenderableType]:
    yield text(census(found))
    yield text(agreement_sentence(found), theme.muted)
    yield lanes_plot(LaneScene.of(found), width, len(found.members) + 4, theme).canvas
    yield _members_table(found, theme)
    record = "Skill is the share of its variance that the forecast has explained, beside an EWMA's; p tests the labels."
    yield text(f"{_legend(found)}\n{record}", theme.muted)
    yield from own_numbers(found, theme)
    if len(pairs := found.agreement.pairs) > 1:
        some = not everything and len(pairs) > 2 * _EXTREME_PAIRS
        yield ""
        yield _pairs_table(found, np.delete(pairs, np.s_[_EXTREME_PAIRS:-_EXTREME_PAIRS], 0) if some else pairs, theme)
        if some:
            yield text(f"The most and least alike of {len(pairs):,} pairs; --all lists them all.", theme.muted)


def _regime(one: Regimes, theme: Theme) -> Text:
    return named(one, one.current.regime, theme) if one.skill.proven else text(f"{one.current.regime}?", theme.muted)


def _volatilities(one: Regimes) -> list[Text]:
    now, written = one.forecast.latest, one.forecast.quantity.unsigned
    return [text(written(now.recent)), text(written(now.volatility), BOLD), text(range_words(one))]


def _legend(found: Regimes | PanelRegimes) -> str:
    current = [one for one in found.members if one not in found.ended]
    units: dict[str, list[str]] = {}
    for one in found.members:
        units.setdefault(f"{one.forecast.quantity.volatility} {one.grid.per}", []).append(one.series.name)
    usual, *others = sorted(units, key=lambda unit: -len(units[unit]))
    sentences = [f"Recent and forecast are the {usual} of the last {AHEAD} rows and the next {AHEAD}."]
    sentences += [f"For {listed(units[unit])}, they are the {unit}." for unit in others]
    if not all(one.skill.proven for one in current):
        sentences.append(_UNPROVEN)
    for reason in dict.fromkeys(one.forecast.why_none for one in current if one.forecast.why_none):
        sentences.append(f"There is no forecast where {reason}.")
    return " ".join(sentences)


def _members_table(found: PanelRegimes, theme: Theme) -> Table:
    headings = "series", "regime", "since", "likelier", "recent", "forecast", RANGE, "skill", "EWMA", "p"
    built = table(theme, *headings, left=range(4), gap=2)
    built.expendable = [built.columns[headings.index(name)] for name in ("p", "EWMA", "skill", "since")]
    for one in found.members:
        now = [text("ended", theme.warning), text(one.date, theme.warning), *[text("")] * 4]
        if one not in found.ended:
            likelier = text("")
            if one.likelier:
                likelier = named(one, one.likelier, theme) + text(f" {one.labelling.probabilities[-1].max():.0%}")
            now = [_regime(one, theme), text(one.current.since), likelier, *_volatilities(one)]
        skill, record = one.skill, one.forecast.skill
        p = text(UNDEFINED if skill.p is None else f"{skill.p:.3f}", PLAIN if skill.proven else theme.warning)
        shares = (UNDEFINED if share is None else share_words(share) for share in (record.forecast, record.ewma))
        built.add_row(text(short_name(found, one), BOLD), *now, *map(text, shares), p)
    return built


def _pairs_table(found: PanelRegimes, pairs: np.ndarray, theme: Theme) -> Table:
    built, agreement = table(theme, "pair", "", "agree", "if unrelated", left=(0, 1), gap=2), found.agreement
    for pair in pairs:
        names = (text(short_name(found, found.members[index])) for index in pair)
        built.add_row(*names, text(percent(agreement.observed[*pair]), BOLD), text(percent(agreement.by_chance[*pair])))
    return built
