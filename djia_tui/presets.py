"""Named sets of settings: the paper's experiments, and the three questions a user may be asking."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from djia_tui.errors import require_one_of


@dataclass(frozen=True)
class Preset:
    title: str
    help: str
    changes: dict[str, Any]

    @property
    def question(self) -> str:
        """With which a question's help begins."""
        return self.help.partition("?")[0] + "?"


EXPERIMENTS = {
    f"E{number}": Preset(f"E{number}", f"Window {window}, overlap {overlap:g}.", {"window": window, "overlap": overlap})
    for number, (window, overlap) in enumerate(product((90, 60, 30, 10), (0.0, 0.2, 0.5)), 1)
}

QUESTIONS = {
    "level": Preset(
        "Price level",
        "When were prices at a like level? The paper's question; any trend draws a path.",
        {"normalise": "zscore", "distance": "canberra"},
    ),
    "pattern": Preset(
        "Pattern",
        "When did the chart have a like shape, whatever its level?",
        {"normalise": "shape", "distance": "euclidean"},
    ),
    "regime": Preset(
        "Volatility regime",
        "When was the market as calm or as turbulent? On the DJIA, this one beats chance.",
        {"normalise": "distribution", "distance": "euclidean"},
    ),
}

PRESETS = {"experiment": EXPERIMENTS, "question": QUESTIONS}

PAPER_METHODS = ("nj", "sammon", "tsne", "umap")
PAPER_DISTANCES = ("canberra", "dice", "euclidean", "generalized")


def expanded(options: dict[str, Any]) -> dict[str, Any]:
    """Settings with `experiment` and `question` replaced by what they stand for. Settings given outright win."""
    changes: dict[str, Any] = {}
    for kind, presets in PRESETS.items():
        if (name := options.get(kind)) is not None:
            name = {key.lower(): key for key in presets}.get(str(name).strip().lower(), name)
            require_one_of(kind, name, presets)
            changes |= presets[name].changes
    return changes | {name: value for name, value in options.items() if name not in PRESETS and value is not None}
