"""The volatility forecast beside an EWMA and arch's GJR-GARCH: variance explained, the range's coverage, and time."""

import warnings

import numpy as np
import pandas as pd

import djia_tui as dj
from djia_tui.analysis.regimes.forecast import forecast_of
from djia_tui.analysis.regimes.moves import AHEAD, refits, squared_moves
from tests.benchmarks.bench_regimes import WORLD, afresh, against
from tests.benchmarks.harness import Row, timed

SETTLING = 1000  # rows that are not scored; at most a quarter, as in the product
STOCKS = {"30 stocks": WORLD.with_name("dow30.csv.gz"), "452 stocks": WORLD.with_name("sp452.csv.gz")}
EXPORTS = [
    WORLD.parent.with_name("exports") / name
    for name in (
        "binance_klines_btc_epoch_ms.csv",
        "coingecko_btc_2013_2024.csv",
        "eia_wti_1986_2018_second_sheet.xls",
        "investing_es_ibex.csv",
        "investing_pt_ibovespa_dot_thousands.csv",
        "macrotrends_nvda.csv",
        "nasdaq_com_amd_dollar_signs.csv",
    )
]
"""Markets that are in no other group."""


def returns_of(series):
    return pd.Series(np.log(series.values)).diff()


def outcomes(series):
    """The log volatility a row of the rows to come, worked out apart from the product's own."""
    with np.errstate(divide="ignore"):
        logs = np.log((returns_of(series) ** 2).rolling(AHEAD).mean().shift(-AHEAD)) / 2
    return logs[np.isfinite(logs) & (logs.index >= min(SETTLING, len(logs) // 4))]


def explained(series, said):
    came = outcomes(series)
    return 1 - ((came - said[came.index]) ** 2).mean() / came.var()


def scores(series):
    """Of what `to_frame` gives and of an EWMA: the variance explained; and the share that the range holds."""
    year = 365.25 * (len(series.dates) - 1) / ((series.dates[-1] - series.dates[0]) / np.timedelta64(1, "D"))
    frame, came = dj.regimes(series).to_frame(), outcomes(series)
    middle, low, high = np.log(frame[["forecast", "forecast_low", "forecast_high"]].to_numpy().T / year**0.5)
    with np.errstate(divide="ignore"):
        ewma = np.log((returns_of(series) ** 2).ewm(alpha=0.06).mean().to_numpy()) / 2
    return explained(series, middle), explained(series, ewma), came.between(low[came.index], high[came.index]).mean()


def gjr_garch(series):
    """With Student-t errors, which score better than normal ones, and our refits. Each fit starts from the last."""
    from arch import arch_model

    returns, said, start = 100 * returns_of(series).fillna(0).to_numpy(), np.full(len(series.dates), np.nan), None
    with warnings.catch_warnings(action="ignore"):
        for row, following in refits(squared_moves(series)):
            model = arch_model(returns[:following], mean="Zero", o=1, dist="t", rescale=False)
            fit = model.fit(last_obs=row + 1, starting_values=start, disp="off", show_warning=False)
            variances, start = fit.forecast(horizon=AHEAD, start=row).variance, fit.params.to_numpy()
            said[row:following] = np.log(variances.to_numpy().mean(axis=1)) / 2 - np.log(100)
    return said


def recentred(series, said):
    """GARCH forecasts the mean variance, which lies above the log's mean. This adds its mean error as known so far."""
    came = np.log((returns_of(series) ** 2).rolling(AHEAD).mean().clip(lower=1e-12)) / 2
    return said + (came - pd.Series(said).shift(AHEAD)).expanding().mean().fillna(0).to_numpy()


def garch_score(series, said):
    return max(explained(series, said), explained(series, recentred(series, said)))


def coverage_row(name, held):
    detail = f"{np.mean(held):.1%}, from {min(held):.1%} to {max(held):.1%}; the target is 77–83% on average"
    miss = max(abs(np.mean(held) - 0.8), 1e-4)
    return Row(
        f"forecast, {name}, the range's distance from 80%", miss, 0.03, "the target, 3 points", 1, detail, unit=""
    )


def rows(full):
    dow = dj.load()
    ours, _ = timed(lambda: forecast_of(dow, squared_moves(dow)), 5)
    with_labels, _ = timed(lambda: afresh(dow), 5)
    gjr_garch(dj.load(sample="currencies").members[0])  # loads arch
    peer, theirs = timed(lambda: gjr_garch(dow), 1, warm=False)
    (skill, ewma, held), garch = scores(dow), garch_score(dow, theirs)
    detail = f"explains {skill:.3f}, against {garch:.3f}; {with_labels:.3f} s with the labels"
    yield Row("forecast, the Dow's walk forward", ours, peer, "arch with the same refits", 10, detail, skill >= garch)
    detail = f"explains {skill:.3f}, against {ewma:.3f}; the target is 0.53"
    yield against("forecast, the Dow, 1 − skill", skill, ewma, "an EWMA", 1, detail, skill >= 0.53)
    yield coverage_row("the Dow", [held])

    # The model's constants were fixed on the Dow, the 30 stocks and every other currency, starting with the first.
    groups = {"8 other currencies": dj.load(sample="currencies").members[1::2]}
    for name, path in ({"12 indices": WORLD} | STOCKS).items():
        groups |= {name: dj.load(path, column="all").members} if path.exists() else {}
    if all(path.exists() for path in EXPORTS):
        groups["7 vendors' files"] = [dj.load(path) for path in EXPORTS]
    for name, members in groups.items():
        skill, ewma, held = np.transpose([scores(series) for series in members])
        ahead = np.count_nonzero(skill > ewma)
        detail = f"explains {skill.mean():.3f}, against {ewma.mean():.3f}; ahead on {ahead} of {len(members)}"
        good = name != "12 indices" or ahead >= 11
        yield against(f"forecast, {name}, 1 − skill", skill.mean(), ewma.mean(), "an EWMA", 1, detail, good)
        if name in ("8 other currencies", "12 indices"):
            garch = np.array([garch_score(series, gjr_garch(series)) for series in members])
            detail = f"explains {skill.mean():.3f}, against {garch.mean():.3f}; ahead on {np.sum(skill > garch)}"
            title = f"forecast, {name}, 1 − skill beside GARCH"
            yield against(title, skill.mean(), garch.mean(), "arch's GJR-GARCH", 1, detail)
        yield coverage_row(name, held)
