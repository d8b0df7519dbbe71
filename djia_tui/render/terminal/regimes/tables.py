"""The regime report: its sentences and tables."""

from collections.abc import Iterator, Sequence

import numpy as np
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.regimes.result import Regime, RegimeEpisode, Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.formatting import UNDEFINED, counted, percent
from djia_tui.render.scenes.regimes import (
    RECENT,
    LaneScene,
    RegimeScene,
    agreement_sentence,
    census,
    certainty,
    headline,
)
from djia_tui.render.terminal.parts.canvas import clipped
from djia_tui.render.terminal.parts.tables import signed, table, text
from djia_tui.render.terminal.regimes.charts import lanes_plot, price_plot
from djia_tui.render.theme import BOLD, PLAIN, Theme

LATEST_EPISODES = 10
_EXTREME_PAIRS = 3


def opening(found: Regimes, theme: Theme) -> list[Text]:
    """The current regime and the verdict on its skill. A verdict of no better than chance comes first."""
    before, name, after = headline(found)
    now = text(before) + _named(found, name, theme, BOLD) + text(after)
    if found.skill.no_better_than_chance:
        return [text(found.verdict, theme.warning), now]
    return [now, text(found.verdict, theme.warning if found.skill.p is None else theme.muted)]


def regimes_table(found: Regimes, theme: Theme) -> Table:
    words = found.grid.quantity
    headings = "share", words.volatility, f"{words.change} {found.grid.per}", "worst fall", "lasts", "then"
    built = table(theme, "regime", *headings, left=(0, 6), gap=2)

    def then(regime: Regime) -> Text:
        name, total = max(regime.followed_by, key=regime.followed_by.__getitem__), sum(regime.followed_by.values())
        if not total:
            return text(UNDEFINED)
        return _named(found, name, theme) + text(f" {regime.followed_by[name]:,}/{total:,}", theme.muted)

    for regime in found.regimes:
        built.add_row(
            _named(found, regime.name, theme, BOLD),
            text(percent(regime.share)),
            text(words.unsigned(regime.volatility)),
            signed(regime.change, words, theme),
            text(words.signed(regime.worst_fall)),
            text(UNDEFINED if regime.median_duration is None else counted(round(regime.median_duration), "row")),
            then(regime),
        )
    return built


def episodes_table(found: Regimes, episodes: Sequence[RegimeEpisode], theme: Theme) -> Table:
    words = found.grid.quantity
    headings = "start", "end", "rows", words.volatility, words.change, "worst fall"
    built = table(theme, "episode", *headings, left=(0, 1, 2), gap=2)
    for episode in episodes:
        summary = found.summary(episode)
        built.add_row(
            _named(found, found.names[episode.label], theme),
            text(found.time(episode.first)),
            text(found.time(episode.last)),
            text(f"{episode.rows:,}"),
            text(summary.quantity.unsigned(summary.volatility)),
            signed(summary.change, summary.quantity, theme),
            text(summary.quantity.signed(summary.drawdown)),
        )
    return built


def _named(found: Regimes, name: str, theme: Theme, style: int = PLAIN) -> Text:
    return text(name, theme.rank(found.names.index(name), len(found.names)) | style)


def of_one(found: Regimes, width: int, theme: Theme, everything: bool) -> Iterator[RenderableType]:
    yield from opening(found, theme)
    switches = found.switches_a_year
    pace = [] if switches is None else [(f"{switches:.1f} switches a year", theme.muted)]
    yield price_plot(RegimeScene.of(found), width, 16, theme, f"{found.series.name} by regime", pace).canvas
    if len(found.labels) > 4 * RECENT:
        recent = RegimeScene.of(found, slice(-RECENT, None))
        yield price_plot(recent, width, 11, theme, f"The last {RECENT} rows").canvas
    yield regimes_table(found, theme)
    yield text("These are of the moves that came after each label. A regime lasts its median episode.", theme.muted)
    episodes = found.episodes if everything else found.episodes[-LATEST_EPISODES:]
    yield from ("", episodes_table(found, episodes, theme))
    if len(episodes) < len(found.episodes):
        yield text(
            f"The latest {len(episodes)} of {len(found.episodes):,} episodes; --all lists them all.", theme.muted
        )


def of_several(found: PanelRegimes, width: int, theme: Theme, everything: bool) -> Iterator[RenderableType]:
    sentences = [text(census(found)), text(agreement_sentence(found), theme.muted)]
    if found.verdict:
        all_in_doubt = all(member.skill.no_better_than_chance for member in found.members)
        sentences.insert(0 if all_in_doubt else 2, text(found.verdict, theme.warning))
    yield from sentences
    yield lanes_plot(LaneScene.of(found), width, len(found.members) + 4, theme).canvas
    yield _members_table(found, theme)
    yield text(
        "Skill is the share of coming volatility that the labels explain, beside trailing volatility's.", theme.muted
    )
    if len(pairs := found.agreement.pairs) > 1:
        some = not everything and len(pairs) > 2 * _EXTREME_PAIRS
        yield from (
            "",
            _pairs_table(found, np.delete(pairs, np.s_[_EXTREME_PAIRS:-_EXTREME_PAIRS], 0) if some else pairs, theme),
        )
        if some:
            yield text(f"The most and least alike of {len(pairs):,} pairs; --all lists them all.", theme.muted)


def _members_table(found: PanelRegimes, theme: Theme) -> Table:
    ends = ["until"] if any(member.date != found.date for member in found.members) else []
    headings = "regime", "since", *ends, "probability", "volatility", "skill", "trailing", "p"
    built = table(theme, "series", *headings, left=range(3 + len(ends)), gap=2)
    for member in found.members:
        now, skill = member.current, member.skill
        dates = [now.since, member.date] if ends else [now.since]
        p_style = theme.warning if skill.no_better_than_chance else PLAIN
        built.add_row(
            text(clipped(member.series.name, 20), BOLD),
            _named(member, now.regime, theme),
            *map(text, [*dates, certainty(now.probability)]),
            text(member.grid.quantity.unsigned(member.regimes[member.labels[-1]].volatility)),
            *(text(percent(share)) for share in (skill.regimes, skill.trailing)),
            text(UNDEFINED if skill.p is None else f"{skill.p:.3f}", p_style),
        )
    return built


def _pairs_table(found: PanelRegimes, pairs: np.ndarray, theme: Theme) -> Table:
    built, agreement = table(theme, "pair", "", "agree", "by chance", left=(0, 1), gap=2), found.agreement
    for pair in pairs:
        names = (text(clipped(found.members[index].series.name, 20)) for index in pair)
        built.add_row(*names, text(percent(agreement.observed[*pair]), BOLD), text(percent(agreement.by_chance[*pair])))
    return built
