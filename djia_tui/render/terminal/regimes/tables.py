"""The regime report: its sentences and tables."""

from collections.abc import Iterator, Sequence

import numpy as np
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from djia_tui.analysis.regimes.result import Regime, RegimeEpisode, Regimes
from djia_tui.analysis.regimes.several import PanelRegimes
from djia_tui.formatting import UNDEFINED, counted, measure, percent
from djia_tui.render.scenes.regime_words import headline, outlook, record_sentence
from djia_tui.render.scenes.regimes import RECENT, ForecastScene, RegimeScene
from djia_tui.render.terminal.parts.tables import signed, table, text
from djia_tui.render.terminal.regimes.charts import forecast_plot, price_plot
from djia_tui.render.theme import BOLD, PLAIN, Theme
from djia_tui.render.words import fitted

LATEST_EPISODES = 10
_LONGEST_NAME = 20


def opening(found: Regimes, theme: Theme) -> list[Text]:
    """The current regime, or why none is named; and the forecast."""
    before, name, after = headline(found)
    now = text(before) + named(found, name, theme, BOLD) + text(after) if name else text(before, theme.warning)
    before, figure, after = outlook(found)
    return [now, text(before) + text(figure, BOLD) + text(after)]


def regimes_table(found: Regimes, theme: Theme) -> Table:
    words = found.grid.quantity
    headings = "share", words.volatility, f"{words.change} {found.grid.per}", "worst fall", "lasts", "then"
    built = table(theme, "regime", *headings, left=(0, 6), gap=2)

    def then(regime: Regime) -> Text:
        name, total = max(regime.followed_by, key=regime.followed_by.__getitem__), sum(regime.followed_by.values())
        if not total:
            return text(UNDEFINED)
        return named(found, name, theme) + text(f" {regime.followed_by[name]:,}/{total:,}", theme.muted)

    # A return is left uncoloured and given two standard errors, as it seldom differs from 0 by more.
    errors = [regime.standard_error for regime in found.regimes]
    margins = ["" if error is None else f" ±{words.unsigned(2 * error)}" for error in errors]
    for regime, margin in zip(found.regimes, margins, strict=True):
        built.add_row(
            named(found, regime.name, theme, BOLD),
            text(percent(regime.share)),
            text(words.unsigned(regime.volatility)),
            text(words.signed(regime.change)) + text(margin.rjust(max(map(len, margins))), theme.muted),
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
            named(found, found.names[episode.label], theme),
            text(found.time(episode.first)),
            text(found.time(episode.last)),
            text(f"{episode.rows:,}"),
            text(summary.quantity.unsigned(summary.volatility)),
            signed(summary.change, summary.quantity, theme),
            text(summary.quantity.signed(summary.drawdown)),
        )
    return built


def named(found: Regimes, name: str, theme: Theme, style: int = PLAIN) -> Text:
    return text(name, theme.rank(found.names.index(name), len(found.names)) | style)


def short_name(found: Regimes | PanelRegimes, one: Regimes) -> str:
    return fitted(one.series.name, [member.series.name for member in found.members], _LONGEST_NAME)


def own_numbers(found: Regimes | PanelRegimes, theme: Theme) -> Iterator[RenderableType]:
    """What `--labels` gave, by regime."""
    if (own := found.own_labels) is None:
        return
    lead = ["series"] if len(found.members) > 1 else []
    built = table(theme, *lead, "regime", "rows", "mean", "deviation", "lowest", left=range(1 + len(lead)), gap=2)
    used = 0
    for one in found.members:
        parts = one.numbers_by_regime(own)
        used = max(used, sum(part.rows for part in parts))
        for part in parts:
            name = [text(short_name(found, one) if part is parts[0] else "", BOLD)] if lead else []
            figures = (text(measure(figure)) for figure in (part.mean, part.deviation, part.lowest))
            built.add_row(*name, named(one, part.regime, theme, BOLD), text(f"{part.rows:,}"), *figures)
    given = np.count_nonzero(np.isfinite(own.values))
    yield from ("", text(f"{own.title}, by the regime known on the row before:"), built)
    if used < given:
        yield text(f"Of its {counted(int(given), 'number')}, {given - used:,} follow no labelled row.", theme.muted)


def of_one(found: Regimes, width: int, theme: Theme, everything: bool) -> Iterator[RenderableType]:
    yield from opening(found, theme)
    yield text(record_sentence(found), theme.muted)
    if found.skill.proven:
        yield text(found.verdict, theme.muted)
    switches = found.switches_a_year
    pace = [] if switches is None else [(f"{switches:.1f} switches a year", theme.muted)]
    yield price_plot(RegimeScene.of(found), width, 16, theme, f"{found.series.name} by regime", pace).canvas
    if len(found.labels) > 4 * RECENT:
        recent = RegimeScene.of(found, slice(-RECENT, None))
        yield price_plot(recent, width, 11, theme, f"The last {RECENT} rows").canvas
    yield forecast_plot(ForecastScene.of(found), width, 13, theme)
    yield regimes_table(found, theme)
    legend = "These are of the moves after each label; ± is two standard errors. A regime lasts its median episode."
    yield text(legend, theme.muted)
    yield from own_numbers(found, theme)
    episodes = found.episodes if everything else found.episodes[-LATEST_EPISODES:]
    yield from ("", episodes_table(found, episodes, theme))
    if len(episodes) < len(found.episodes):
        yield text(
            f"The latest {len(episodes)} of {len(found.episodes):,} episodes; --all lists them all.", theme.muted
        )
