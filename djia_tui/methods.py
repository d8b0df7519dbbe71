"""The registry of maps and trees. Their code loads on first use, because it brings numba."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Method:
    title: str
    help: str
    function: str
    """`module:name` within this package."""
    measure: str
    """The measure shown beside its picture."""
    parameters: tuple[str, ...] = ()
    """The settings that it takes."""
    copies: float = 0.0
    """Its peak working memory, in N×N matrices of single precision."""
    bytes_per: Mapping[str, int] = field(default_factory=dict)
    """Further working memory, for each window and each unit of one of its settings."""
    own_process: bool = False

    def load(self) -> Callable[..., Any]:
        return resolve_name(f"{__package__}.{self.function}")


MAPS = {
    "tsne": Method(
        "t-SNE",
        "Keeps near points together. Gaps between islands and their sizes mean little.",
        "embedding.tsne.tsne:tsne",
        "kl",
        ("dims", "perplexity", "exaggeration", "seed"),
        bytes_per={"perplexity": 200},
    ),
    "umap": Method(
        "UMAP",
        "Lays out the graph of nearest points. Gaps between islands mean little.",
        "embedding.umap.umap:umap",
        "cross_entropy",
        ("dims", "neighbours", "min_dist", "seed"),
        bytes_per={"neighbours": 130},
        own_process=True,
    ),
    "sammon": Method(
        "Sammon",
        "Keeps distances, small ones most carefully. This is the paper's MDS.",
        "embedding.mds.metric:sammon",
        "sammon_stress",
        ("dims",),
    ),
    "mds": Method(
        "Metric MDS",
        "Keeps all distances as well as it can, so near and far both mean something.",
        "embedding.mds.metric:mds",
        "normalised_stress",
        ("dims",),
    ),
    "classical": Method(
        "Classical MDS",
        "Shows the main axes of the distances. Large ones rule the picture.",
        "embedding.mds.classical:classical",
        "normalised_stress",
        ("dims",),
    ),
}

TREES = {
    "average": Method(
        "Average tree",
        "Joins the two groups that are closest on average.",
        "hierarchy.linkage:average",
        "cophenetic",
        copies=1,
    ),
    "single": Method(
        "Single tree",
        "Joins groups by their closest pair, so it follows chains.",
        "hierarchy.linkage:single",
        "cophenetic",
    ),
    "complete": Method(
        "Complete tree",
        "Joins groups by their farthest pair, so it finds tight ones.",
        "hierarchy.linkage:complete",
        "cophenetic",
        copies=1,
    ),
    "ward": Method(
        "Ward tree",
        "Joins the two groups that add least spread, so it finds ones of like size.",
        "hierarchy.linkage:ward",
        "cophenetic",
        copies=1,
    ),
    "nj": Method(
        "NJ tree",
        "Neighbour joining, the paper's tree: paths along branches stand for distances.",
        "hierarchy.neighbour_joining:neighbour_joining",
        "cophenetic",
        copies=1,
    ),
    "divisive": Method(
        "Divisive tree",
        "DIANA: splits the widest group again and again.",
        "hierarchy.diana:divisive",
        "cophenetic",
    ),
}

METHODS = MAPS | TREES
