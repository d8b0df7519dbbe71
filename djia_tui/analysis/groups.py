"""What a portfolio manager asks of a basket and of its groups. All is from the plain returns, with the market in."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from djia_tui.analysis.labels import point_labels
from djia_tui.series.basket import Basket
from djia_tui.series.correlation import correlation_matrix, mean_correlation, mean_of_known, z_scores
from djia_tui.series.dates import shown
from djia_tui.windows.points import PointSet

CHANGED_PAIRS = 4


class Holding(NamedTuple):
    """Some of the series, held together."""

    members: tuple[str, ...]
    mean_correlation: float | None
    weight: float
    risk_share: float | None
    volatility: float | None
    """Of their weighted basket, which is less than their average."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"members": list(self.members)}


@dataclass(frozen=True)
class Groups:
    groups: tuple[Holding, ...]
    """In the order of the clusters. Empty where the tree is not cut."""
    whole: Holding
    effective: float
    """The effective number of series."""
    weighted: bool
    """Whether the labels gave weights. If not, they are equal."""

    @property
    def sentence(self) -> str:
        count, mean = len(self.whole.members), self.whole.mean_correlation
        start = f"These {count:,} series" + ("" if mean is None else f" have a mean r of {mean:.2f}, and")
        return f"{start} move like {self.effective:.1f} independent ones."


def groups_of(points: PointSet, clusters: np.ndarray) -> Groups:
    labels, rows = point_labels(points), slice(points.offset, points.offset + points.window)
    returns = points.basket.returns[:, rows]
    given = labels.weights if labels else None
    weights = np.ones(len(points)) if given is None else given
    weights = weights / np.abs(weights).sum()
    masks = [*(clusters == label for label in range(clusters.max() + 1)), np.ones(len(points), bool)]
    covariances = _covariances(returns * points.basket.annual_scales[rows], np.array(masks) * weights)

    def holding(index: int, mask: np.ndarray) -> Holding:
        members, held, total = np.flatnonzero(mask), np.abs(weights[mask]).sum(), covariances[-1, -1]
        variance, correlation = covariances[index, index], points.correlation_within(members)
        return Holding(
            tuple(map(points.name, members.tolist())),
            None if correlation is None or np.isnan(correlation) else correlation,
            float(weights[mask].sum()),
            float(covariances[index, -1] / total) if 0 < total < np.inf else None,
            float(np.sqrt(variance) / held) if held and 0 <= variance < np.inf else None,
        )

    *groups, whole = (holding(index, mask) for index, mask in enumerate(masks))
    return Groups(
        tuple(groups) if len(groups) > 1 else (), whole, _effective_number(points, returns), given is not None
    )


def _covariances(returns: np.ndarray, portfolios: np.ndarray) -> np.ndarray:
    """Between portfolios, a row of weights each. A pair of series counts over the returns that both have."""
    seen = ~np.isnan(returns)
    with np.errstate(all="ignore"):
        centred = np.where(seen, returns - mean_of_known(returns, axis=1)[:, None], 0)
        if seen.all():
            moves = portfolios @ centred
            return moves @ moves.T / (returns.shape[1] - 1)
        shared = seen.astype(np.float32) @ seen.T.astype(np.float32)
        return portfolios @ (centred @ centred.T / np.maximum(shared - 1, 1)) @ portfolios.T


def _effective_number(points: PointSet, returns: np.ndarray) -> float:
    """exp(entropy) of the correlation matrix's eigenvalues (Roy and Vetterli, 2007)."""
    if len(returns) <= returns.shape[1]:
        matrix = np.nan_to_num(points.correlations(0))
    else:  # the smaller matrix has the same eigenvalues, but for zeros
        scores = np.nan_to_num(z_scores(returns))
        matrix = scores.T @ scores
    values = np.linalg.eigvalsh(matrix.astype(np.float32)).astype(float)
    shares = values[values > 0] / values[values > 0].sum()
    return float(np.exp(-shares @ np.log(shares)))


class ChangedPair(NamedTuple):
    names: tuple[str, str]
    then: float
    now: float


class ThenAndNow(NamedTuple):
    """Each pair of figures is of the marked date and of the cursor's."""

    ends: tuple[str, str]
    mean_correlations: tuple[float, float]
    pairs: tuple[ChangedPair, ...]
    """Those whose r changed most. No series is in two, or one that changed would fill the list."""


def then_and_now(basket: Basket, then: tuple[int, int], now: tuple[int, int]) -> ThenAndNow:
    """Each is the start and the stop of a run of the basket's returns."""
    before, after = (correlation_matrix(basket.returns[:, start:stop]) for start, stop in (then, now))
    changes, pairs = np.triu(np.nan_to_num(np.abs(after - before)), 1), list[ChangedPair]()
    while len(pairs) < CHANGED_PAIRS and changes.any():
        both = i, j = np.unravel_index(changes.argmax(), changes.shape)
        pairs.append(ChangedPair((basket.names[i], basket.names[j]), float(before[both]), float(after[both])))
        changes[[i, j]] = changes[:, [i, j]] = 0
    ends = shown(basket.dates[then[1]]), shown(basket.dates[now[1]])
    return ThenAndNow(ends, (mean_correlation(before), mean_correlation(after)), tuple(pairs))
