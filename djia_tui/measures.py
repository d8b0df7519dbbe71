"""The registry of quality measures: what to call each, and how to read it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    title: str
    help: str
    lower_is_better: bool


MEASURES = {
    "stress": Measure("stress", "Total error of the map's distances, in their own units. Lower is better.", True),
    "normalised_stress": Measure(
        "norm. stress", "Error of the map's distances as a share of their size. Lower is better.", True
    ),
    "sammon_stress": Measure(
        "Sammon stress", "Error of the map's distances, weighting small ones most. Lower is better.", True
    ),
    "cophenetic": Measure(
        "cophenetic", "Correlation of the tree's distances with the true ones. Higher is better.", False
    ),
    "kl": Measure("KL", "How far t-SNE's neighbourhoods are from the true ones. Lower is better.", True),
    "cross_entropy": Measure("cross-entropy", "How far UMAP's links are from the true ones. Lower is better.", True),
    "trustworthiness": Measure(
        "trustworthiness", "Whether neighbours on the map are truly near, up to 1. Higher is better.", False
    ),
    "continuity": Measure(
        "continuity", "Whether true neighbours stay near on the map, up to 1. Higher is better.", False
    ),
    "period_agreement": Measure(
        "period agreement", "Share of a point's 5 map neighbours that lie in its period. Higher is better.", False
    ),
}
