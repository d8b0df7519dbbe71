"""The paper's claims, each beside what we measure. Verdicts follow from the figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from djia_tui.analysis.comparison import RunSummary
from djia_tui.analysis.paper.reproduction import FIGURES, Paper, by_distance, by_experiment
from djia_tui.methods import METHODS
from djia_tui.presets import PAPER_METHODS, QUESTIONS
from djia_tui.settings import Settings

MARGIN = 0.05
"""The least difference between two shares that counts as one."""
MOSTLY = 0.75


@dataclass(frozen=True)
class Claim:
    question: str
    claimed: str
    measured: str
    holds: bool
    decidable: bool = True
    """False where our measure could not have shown it."""

    @property
    def verdict(self) -> str:
        return "supported" if self.holds else "not supported" if self.decidable else "not decided by this measure"


def claims_of(paper: Paper) -> list[Claim]:
    """None for other data, of which the paper says nothing."""
    return [claim(paper) for claim in (_separation, _distance, _correlation, _size, _memory) if paper.original]


def _agreement(runs: Sequence[RunSummary], name: str = "period_agreement") -> float:
    return fmean(run.quality[name] or 0 for run in runs)


def _baselines(paper: Paper, grid: list[Settings]) -> tuple[float, float]:
    """The mean period agreement of the true neighbours, and of shuffled copies."""
    baselines = paper.baselines_of(grid)
    return fmean(each.true for each in baselines), fmean(each.shuffled for each in baselines)


def _listed(values: dict[str, float]) -> str:
    return ", ".join(f"{METHODS[method].title} {value:.2f}" for method, value in values.items())


def _separation(paper: Paper) -> Claim:
    found = {method: _agreement(paper.of(by_distance(method))) for method in PAPER_METHODS}
    true, shuffled = _baselines(paper, by_distance("nj"))
    to_beat = max(found["nj"], found["sammon"]) + MARGIN
    ceiling = "" if true > to_beat else " So no faithful map could pull ahead."
    return Claim(
        "How well does each method separate the periods?",
        "t-SNE and UMAP tell the 13 periods apart better than the tree and MDS do.",
        f"Period agreement, the mean over four distances: {_listed(found)}. The true neighbours score {true:.2f}."
        f"{ceiling} Shuffled returns, which wander too, score {shuffled:.2f}.",
        min(found["tsne"], found["umap"]) > to_beat,
        decidable=true > to_beat,
    )


def _distance(paper: Paper) -> Claim:
    shared, spreads = {}, []
    for method in ("tsne", "umap"):
        first, *others = runs = paper.of(by_distance(method))
        shared[method] = fmean(run.agreement_with(first) or 0 for run in others)
        spreads.append(max(_agreement([run]) for run in runs) - min(_agreement([run]) for run in runs))
    canberra, *rest = (each.neighbours for each in paper.baselines_of(by_distance("tsne")))
    true = fmean((each[:, :, None] == canberra[:, None, :]).any(axis=2).mean() for each in rest)
    return Claim(
        "How much does the distance matter?",
        "t-SNE and UMAP change little among Canberra, Dice, Euclidean and generalized.",
        f"Share of neighbours that the other three keep from Canberra: {_listed(shared)}; the true neighbours "
        f"keep {true:.2f}. "
        f"Period agreement moves by at most {max(spreads):.2f}.",
        min(shared.values()) > MOSTLY and max(spreads) < MARGIN,
    )


def _correlation(paper: Paper) -> Claim:
    found = {run.settings.method: _agreement([run]) for run in paper.of(FIGURES[5])}
    true, shuffled = _baselines(paper, FIGURES[5])
    return Claim(
        "Does correlation lose the structure?",
        "With the correlation distance, neither the tree nor MDS shows it.",
        f"Period agreement with correlation: {_listed(found)}. The true neighbours score {true:.2f}, and shuffled "
        f"returns {shuffled:.2f}.",
        max(found.values()) < shuffled + MARGIN,
    )


def _size(paper: Paper) -> Claim:
    ends = {method: paper.of(by_experiment(method))[:: len(FIGURES[8]) - 1] for method in ("tsne", "umap")}
    (few, many), changes = ends["tsne"], []
    for method, runs in ends.items():
        agreement, trust = (
            " to ".join(f"{_agreement([run], name):.{digits}f}" for run in runs)
            for name, digits in (("period_agreement", 2), ("trustworthiness", 3))
        )
        changes.append(
            f"{METHODS[method].title}'s period agreement goes from {agreement}, its trustworthiness from {trust}"
        )
    first, *_, last = paper.baselines_of(by_experiment("tsne"))
    lag_few, lag_many = first.true - _agreement([few]), last.true - _agreement([many])
    return Claim(
        "Does t-SNE weaken as N grows?",
        "It does, while UMAP shows the periods at every N.",
        f"From N = {len(few.window_set):,} to {len(many.window_set):,}, {'; '.join(changes)}. The true neighbours' "
        f"agreement goes from {first.true:.2f} to {last.true:.2f}, and that of shuffled returns from "
        f"{first.shuffled:.2f} to {last.shuffled:.2f}. These measures do not judge a map's overall shape.",
        lag_many > lag_few + MARGIN and _agreement([many]) < _agreement(ends["umap"][1:]) - MARGIN,
    )


def _memory(paper: Paper) -> Claim:
    tests = (
        f"{QUESTIONS[name].title.lower()} {test.memory:.3f} against {test.shuffled_median:.3f} (p = {test.p:g})"
        for name, test in paper.chances.items()
    )
    return Claim(
        "Are the smooth paths more than chance?",
        "They show strong memory in the index.",
        f"Memory against that of shuffled copies: {'; '.join(tests)}. The paper's settings are the price level's.",
        paper.chances["level"].real,
    )
