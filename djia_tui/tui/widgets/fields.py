"""The form's fields: what each shows of the settings, and what an entry in it changes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from djia_tui.analysis.windowing import resolved
from djia_tui.distances.registry import DISTANCES, GENERALIZED_PARTS
from djia_tui.methods import TREES
from djia_tui.presets import PRESETS, Preset
from djia_tui.series.periods import DETECTED
from djia_tui.settings import SPECS, Settings, as_text
from djia_tui.tui.input.paths import typed_setting
from djia_tui.tui.session import Session
from djia_tui.tui.stepping import Span, preset_of, spans
from djia_tui.windows.points import PointSet

if TYPE_CHECKING:
    from djia_tui.tui.display import Display

_OTHER = "other"
_EQUAL = (1.0,) * len(GENERALIZED_PARTS)


@dataclass(frozen=True)
class Field:
    name: str
    title: str
    help: str
    value: Callable[[], str]
    changes: Callable[[str], Mapping[str, Any]]
    choices: Mapping[str, Any] = field(default_factory=dict)
    """Rows with a title and help, if it is a list to choose from."""
    applies: Callable[[], bool] = lambda: True
    placeholder: Callable[[], str] = lambda: "auto"
    offers: Callable[[str], bool] = lambda choice: True

    @property
    def offered(self) -> list[str]:
        return [name for name in self.choices if self.offers(name)]


def fields_of(display: Display) -> Iterator[Field]:
    session = display.session
    placed = {"window": ["as_of"], "distance": ["market"], "end": ["align"]}
    yield _setting(display, "objects")
    yield _preset(session, "question", "What to compare windows by.", "normalise")
    for name in SPECS:
        if name == "start":
            yield _span(session)
        if name == "weights":
            yield from (_weight(session, index) for index in range(len(GENERALIZED_PARTS)))
        elif name not in ("objects", "as_of", "align", "market"):
            yield from (_setting(display, each) for each in (name, *placed.get(name, ())))
        if name == "overlap":
            yield _preset(session, "experiment", "The paper's twelve windows and overlaps.", "overlap")


def _setting(display: Display, name: str) -> Field:
    spec, session = SPECS[name], display.session

    def shown_settings() -> Settings:
        settings = session.view.settings
        return settings.as_tree if display.page.of_tree else settings

    def applies() -> bool:
        settings = shown_settings()
        if name in ("start", "end"):
            return _span_of(session) == Span.TYPED
        if name == "objects":
            return len(session.series.names) > 1
        return settings.periods in (None, *DETECTED) if name == "period_count" else settings.applies(name)

    def in_use() -> str:
        """The value that stands for None."""
        if (window_set := session.known_window_set) is None:
            return ""
        return as_text(session.cached(_values_in_use, session.view.settings, window_set)[name])

    def value() -> str:
        given = as_text(getattr(shown_settings(), name))
        return given or (in_use() or next(iter(spec.choices)) if spec.choices else "")

    return Field(
        name,
        spec.title,
        spec.help,
        value,
        lambda text: {name: typed_setting(name, text) or None},
        spec.choices,
        applies,
        lambda: in_use() or "auto",
        lambda choice: name != "method" or choice in TREES or not display.page.of_tree,
    )


def _values_in_use(settings: Settings, window_set: PointSet) -> dict[str, Any]:
    found = window_set.periods
    periods = {} if found.pending else {"periods": found.source, "period_count": len(found.items)}
    rows = {"window": window_set.window, "as_of": window_set.end(0)}
    return resolved(settings, window_set).to_dict() | periods | rows


def _weight(session: Session, index: int) -> Field:
    def weights() -> tuple[float, ...]:
        return session.view.settings.weights or _EQUAL

    return Field(
        f"weights-{index}",
        f" {DISTANCES[GENERALIZED_PARTS[index]].title}",
        "This part's weight in the generalized distance. Only the proportions matter.",
        lambda: as_text(weights()[index]),
        lambda text: {"weights": (*weights()[:index], text or 0, *weights()[index + 1 :])},
        applies=lambda: session.view.settings.applies("weights"),
    )


def _preset(session: Session, kind: str, help: str, needs: str) -> Field:
    choices = {name: replace(preset, title=name) for name, preset in PRESETS[kind].items()}
    return Field(
        kind,
        kind.title(),
        help,
        lambda: preset_of(session, kind) or _OTHER,
        lambda name: choices[name].changes,
        choices | {_OTHER: Preset("–", help, {})},
        lambda: session.view.settings.applies(needs),
        offers=lambda name: name != _OTHER,
    )


def _span_of(session: Session) -> str:
    ends = {"start": session.view.settings.start, "end": session.view.settings.end}
    return next((name for name, span in spans(session.series).items() if span.changes == ends), Span.TYPED)


def _span(session: Session) -> Field:
    return Field(
        "span",
        "Span",
        "The rows to use.",
        partial(_span_of, session),
        lambda name: spans(session.series)[name].changes,
        {name: replace(span, changes={}) for name, span in spans(session.series).items()},
        offers=lambda name: name != Span.PAPER or session.clock.has_years,
    )
