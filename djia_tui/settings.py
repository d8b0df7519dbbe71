"""Every setting, with its default, range and help. The form, the flags and the JSON derive from this."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum, auto
from typing import Any, Self

from djia_tui.distances.registry import DISTANCES, scaled_weights
from djia_tui.errors import InputError, require_one_of
from djia_tui.methods import METHODS, TREES
from djia_tui.presets import expanded
from djia_tui.series.dates import ROW_NUMBER, after, typed_date
from djia_tui.series.market import MARKETS
from djia_tui.series.panel import Dataset
from djia_tui.series.periods import BUILT_IN, LETTERS
from djia_tui.windows.normalise import NORMALISATIONS
from djia_tui.windows.points import POINT_KINDS, PointKind
from djia_tui.windows.slicing import ALIGNMENTS, Window


class ValueType(StrEnum):
    CHOICE = auto()
    WHOLE = auto()
    NUMBER = auto()
    WEIGHTS = auto()
    DATE = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Spec:
    title: str
    help: str
    kind: ValueType
    choices: Mapping[str, Any] = field(default_factory=dict)
    """Registry rows, each with a title and help."""
    least: float = -math.inf
    most: float = math.inf
    below: float = math.inf
    steps: tuple[float, ...] = ()
    """The values that a key steps through, and that `all` means in a sweep."""

    @property
    def usual(self) -> tuple[Any, ...]:
        return tuple(self.choices) or self.steps


def _setting(default: Any, title: str, kind: ValueType, help: str, **rest: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(title, help, kind, **rest)})


@dataclass(frozen=True)
class Settings:
    """Values may be given as text, as typed; they are checked and converted. None means: to suit the series."""

    normalise: str = _setting(
        "zscore", "Normalise", ValueType.CHOICE, "What windows are compared by.", choices=NORMALISATIONS
    )
    window: int | None = _setting(
        None,
        "Window",
        ValueType.WHOLE,
        "Rows in a window: 60, unless the series is short, very long or cyclic. Longer is smoother.",
        least=2,
        steps=(10, 30, 60, 90),
    )
    overlap: float = _setting(
        0.0,
        "Overlap",
        ValueType.NUMBER,
        "The share of a window that the next one repeats. More gives more points.",
        least=0,
        below=1,
        steps=(0.0, 0.2, 0.5),
    )
    distance: str = _setting(
        None,
        "Distance",
        ValueType.CHOICE,
        "How two points are compared: canberra for windows, rank for series, manhattan for states.",
        choices=DISTANCES,
    )
    weights: tuple[float, ...] | None = _setting(
        None,
        "Weights",
        ValueType.WEIGHTS,
        "The generalized distance's nine weights, arccosine to sorensen; equal by default.",
    )
    method: str = _setting(
        "tsne",
        "Method",
        ValueType.CHOICE,
        "The map or tree to draw. A few series are mapped by sammon.",
        choices=METHODS,
    )
    dims: int = _setting(2, "Dimensions", ValueType.WHOLE, "A map in 2 or 3 dimensions.", least=2, most=3, steps=(2, 3))
    perplexity: float | None = _setting(
        None,
        "Perplexity",
        ValueType.NUMBER,
        "t-SNE: about how many neighbours each point holds on to: 5, unless points are few.",
        least=1,
    )
    exaggeration: float = _setting(
        5.0, "Exaggeration", ValueType.NUMBER, "t-SNE: how hard groups pull together at first.", least=1, most=100
    )
    neighbours: int | None = _setting(
        None,
        "Neighbours",
        ValueType.WHOLE,
        "UMAP: more gives a more global picture: 5, unless points are few.",
        least=2,
    )
    min_dist: float = _setting(
        0.2, "Min. dist.", ValueType.NUMBER, "UMAP: more spreads tight groups out.", least=0, most=1
    )
    seed: int = _setting(0, "Seed", ValueType.WHOLE, "The same seed gives the same map.", least=0, most=2**32 - 1)
    start: str | None = _setting(None, "Start", ValueType.DATE, "First date: by default the file's, or the paper's.")
    end: str | None = _setting(None, "End", ValueType.DATE, "Last date: by default the file's, or the paper's.")
    periods: str | None = _setting(
        None,
        "Periods",
        ValueType.TEXT,
        "paper, auto (changes in levels, trends in prices), trends, or a file of start,name rows.",
    )
    period_count: int | None = _setting(
        None, "Period count", ValueType.WHOLE, "How many periods to detect.", least=1, most=len(LETTERS)
    )

    objects: str = _setting(
        "windows",
        "Points",
        ValueType.CHOICE,
        "What a point is. For several series, series by default.",
        choices=POINT_KINDS,
    )
    align: str | None = _setting(
        None,
        "Align",
        ValueType.CHOICE,
        "The end that windows are counted from: end, but start on the paper's span.",
        choices=ALIGNMENTS,
    )
    as_of: str | None = _setting(
        None, "As of", ValueType.DATE, "Where points are series, the date on which their trailing window ends."
    )
    market: str | None = _setting(
        None,
        "Market",
        ValueType.CHOICE,
        "Whether the move that all series share is taken out: yes for 8 or more that have one, but no for states.",
        choices=MARKETS,
    )

    def __post_init__(self) -> None:
        for item in fields(self):
            value = getattr(self, item.name)
            object.__setattr__(self, item.name, item.default if value is None else converted(item.name, value))
        object.__setattr__(self, "distance", self.distance or self.kind.distance)
        object.__setattr__(self, "market", self.market or self.kind.market)
        if self.start and self.end and _is_after(self.start, self.end):
            raise InputError(f"start ({self.start}) is after end ({self.end}). Swap them.", "start")

    @classmethod
    def of(cls, data: Dataset, base: Self | None = None, /, **options: Any) -> Self:
        """A user's settings and presets, over `base` or else over the defaults that suit the data.

        Three or more series are the points by default. A map of two would say nothing.
        """
        settings = (base or cls(objects="series" if len(data.names) > 2 else "windows")).with_options(options)
        if options.get("as_of") and not settings.applies("as_of"):
            raise InputError("as_of serves only where points are series. To leave out later rows, give end.", "as_of")
        if options.get("market") and not settings.applies("market"):
            raise InputError("market serves only where points are series or states, of several series.", "market")
        return settings if base or options.get("method") else settings.changed(method=settings.usual_method(data))

    def usual_method(self, data: Dataset) -> str:
        """t-SNE gives even twins a gap, which among a few named points reads as a difference."""
        return "sammon" if len(data.names) <= self.kind.few else "tsne"

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """The one way in for what a user gives by name. None was not given, and a normalisation asks for windows."""
        given = {ALIASES.get(name, name): value for name, value in expanded(dict(options)).items()}
        if "normalise" in given and not self.applies("normalise"):
            given = {"objects": "windows"} | given
        return self.changed(**given)

    @property
    def kind(self) -> PointKind:
        return POINT_KINDS[self.objects]

    @property
    def as_tree(self) -> Self:
        """With average linkage in place of a map."""
        return self if self.method in TREES else self.changed(method="average")

    def changed(self, **changes: Any) -> Self:
        """None puts a setting back to its default."""
        changes = {ALIASES.get(name, name): value for name, value in changes.items()}
        for name in changes:
            require_one_of("A setting", name, SPECS)
        if "objects" in changes and Settings(objects=changes["objects"]).objects != self.objects:
            changes = dict.fromkeys(("distance", "window", "as_of", "market")) | changes  # these meant something else
        return replace(self, **changes)

    @property
    def parameters(self) -> dict[str, Any]:
        """What the chosen method takes."""
        return {name: getattr(self, name) for name in METHODS[self.method].parameters}

    def applies(self, name: str) -> bool:
        if name in self.kind.ignores:
            return False
        if name == "weights":
            return bool(DISTANCES[self.distance].parts)
        return name in self.parameters or not any(name in method.parameters for method in METHODS.values())

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"weights": self.weights and list(self.weights)}


SPECS: dict[str, Spec] = {item.name: item.metadata["spec"] for item in fields(Settings)}
ALIASES = {"normalize": "normalise", "neighbors": "neighbours"}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_text(value: Any) -> str:
    """A setting's value as it would be typed."""
    if isinstance(value, tuple):
        return ",".join(map(as_text, value))
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def titled(name: str, value: Any) -> str:
    """A setting's value as it is shown."""
    return SPECS[name].choices[value].title if value in SPECS[name].choices else as_text(value)


def _is_after(start: str, end: str) -> bool:
    if ROW_NUMBER.fullmatch(start) and ROW_NUMBER.fullmatch(end):  # years or rows
        return int(start) > int(end)
    return bool(typed_date(start, "start") >= after(typed_date(end, "end")))


def converted(name: str, value: Any, **limits: Any) -> Any:
    """A value checked against its setting's range, or other `limits`, and in its setting's type."""
    spec = replace(SPECS[name], **limits) if limits else SPECS[name]
    if spec.kind is ValueType.CHOICE:
        value = value.strip().lower() if isinstance(value, str) else value
        require_one_of(name, value, spec.choices)
        return str(value)
    if spec.kind is ValueType.WEIGHTS:
        parts = value.replace(",", " ").split() if isinstance(value, str) else value
        weights = tuple(_number(name, part) for part in (parts if isinstance(parts, Iterable) else [parts]))
        scaled_weights(weights)
        return weights
    if spec.kind is ValueType.DATE:
        text = str(value).strip()
        if not ROW_NUMBER.fullmatch(text):
            typed_date(text, name)
        return text
    if spec.kind is ValueType.TEXT:  # a file's path is made whole, so that a stored view opens from any folder
        return value if value in BUILT_IN else os.path.abspath(os.path.expanduser(str(value)))
    if name == "window" and str(value) == str(Window.USUAL):
        return Window.USUAL
    number = _number(name, value)
    if spec.kind is ValueType.WHOLE and not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {as_text(number)}.", name)
    if not (spec.least <= number <= spec.most and number < spec.below):
        bounds = (("at least", spec.least), ("at most", spec.most), ("below", spec.below))
        allowed = " and ".join(f"{words} {limit}" for words, limit in bounds if math.isfinite(limit))
        raise InputError(f"{name} must be {allowed}, not {as_text(number)}.", name)
    return int(number) if spec.kind is ValueType.WHOLE else number


def _number(name: str, value: Any) -> float:
    try:
        if math.isfinite(number := float(value)):
            return number
    except TypeError, ValueError, OverflowError:
        pass
    raise InputError(f"{name} must be a number, not {value!r}.", name)
