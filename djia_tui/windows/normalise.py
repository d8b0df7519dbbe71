"""The registry of normalisations: what is done to the series, then to each of its windows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from djia_tui.series.series import Kind

Transform = Callable[[np.ndarray], np.ndarray]


def unchanged(values: np.ndarray) -> np.ndarray:
    return values


def standardised(values: np.ndarray) -> np.ndarray:
    """Z-scores along the last axis; zeros where it is flat up to rounding."""
    with np.errstate(all="ignore"):
        centred, spread, size = _centred(values)
    if not ((size > 1e-100) & (size < 1e100)).all():
        # A power of two scales exactly, and keeps the squares of huge and tiny values in range. It is slow.
        centred, spread, size = _centred(np.ldexp(values, -np.frexp(np.abs(values).max(-1, keepdims=True))[1]))
    centred /= np.where(spread > 1e-14 * size, spread, np.inf)
    return centred


def _centred(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Along the last axis: the values less their mean, their standard deviation, and about how large they are."""
    mean = values.mean(-1, keepdims=True)
    centred = values - mean
    spread = np.sqrt(np.einsum("...i,...i", centred, centred) / max(1, values.shape[-1] - 1))[..., None]
    return centred, spread, np.abs(mean) + spread


def log_returns(values: np.ndarray) -> np.ndarray:
    return differences(np.log(values))


def differences(values: np.ndarray) -> np.ndarray:
    return np.append(np.diff(values), 0.0)


@dataclass(frozen=True)
class Normalisation:
    title: str
    help: str
    of_series: Transform = unchanged
    of_windows: Transform = unchanged
    needs_positive: bool = False
    alike: str = ""
    """What near windows have in common, if that is not their level."""
    colouring: str = "time"
    """The one that shows what it compares."""

    @property
    def by_level(self) -> bool:
        return not self.alike


NORMALISATIONS = {
    "zscore": Normalisation("z-score", "Price level, scaled over the whole span, as in the paper.", standardised),
    "log": Normalisation("log", "Price level, in ratios.", np.log, needs_positive=True),
    "returns": Normalisation(
        "returns",
        "The moves from each row to the next.",
        log_returns,
        needs_positive=True,
        alike="made similar moves, in order",
        colouring="volatility",
    ),
    "none": Normalisation("none", "The values as they are."),
    "shape": Normalisation(
        "shape",
        "Each window's pattern, whatever its level.",
        of_windows=standardised,
        alike="had a similar shape",
        colouring="return",
    ),
    "distribution": Normalisation(
        "distribution",
        "Each window's returns, sorted: calm and turbulent regimes.",
        log_returns,
        np.sort,
        needs_positive=True,
        alike="were as calm, or as turbulent",
        colouring="volatility",
    ),
}


def normalisation(name: str, kind: Kind, holes: np.ndarray | None = None) -> Normalisation:
    """Levels take differences where prices take log returns. A move into a row marked in `holes` counts as 0."""
    rule = NORMALISATIONS[name]
    if rule.of_series is not log_returns:
        return rule
    if kind is Kind.LEVELS:
        rule = replace(rule, of_series=differences, needs_positive=False)
    if holes is None or not holes.any():
        return rule
    return replace(rule, of_series=lambda values: np.where(np.append(holes[1:], False), 0.0, rule.of_series(values)))
