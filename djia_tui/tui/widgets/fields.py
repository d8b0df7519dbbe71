"""The form's fields: what each shows of the settings, and what an entry in it changes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from djia_tui.distances.registry import DISTANCES, GENERALIZED_PARTS
from djia_tui.presets import PRESETS, Preset
from djia_tui.series.bundled import PAPER_END, PAPER_START
from djia_tui.series.dates import shown
from djia_tui.settings import SPECS, as_text
from djia_tui.tui.session import Session
from djia_tui.tui.stepping import preset_of

OTHER = "other"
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


def fields_of(session: Session) -> Iterator[Field]:
    yield _preset(session, "question", "What to compare windows by.")
    for name in SPECS:
        if name == "weights":
            yield from (_weight(session, index) for index in range(len(GENERALIZED_PARTS)))
            continue
        if name == "start":
            yield _span(session)
        yield _setting(session, name)
        if name == "overlap":
            yield _preset(session, "experiment", "The paper's twelve windows and overlaps.")


def _setting(session: Session, name: str) -> Field:
    spec = SPECS[name]

    def applies() -> bool:
        settings = session.view.settings
        if spec.kind == "date":
            return _span_of(session) == "dates"
        return settings.periods in (None, "auto") if name == "period_count" else settings.applies(name)

    def in_use() -> str:
        if (window_set := session.known_window_set) is None:
            return ""
        return str(
            {
                "window": window_set.window,
                "periods": window_set.periods.source,
                "period_count": len(window_set.periods.items),
            }.get(name, "")
        )

    return Field(
        name,
        spec.title,
        spec.help,
        lambda: as_text(getattr(session.view.settings, name)) or next(iter(spec.choices), ""),
        lambda text: {name: text or None},
        spec.choices,
        applies,
        lambda: in_use() or "auto",
    )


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


def _preset(session: Session, kind: str, help: str) -> Field:
    choices = {name: replace(preset, title=name) for name, preset in PRESETS[kind].items()}
    choices[OTHER] = Preset("–", help, {})

    return Field(
        kind, kind.title(), help, lambda: preset_of(session, kind) or OTHER, lambda name: choices[name].changes, choices
    )


def _spans(session: Session) -> dict[str, Preset]:
    """The bundled data's own span is the paper's; any other series' is everything."""
    series = session.series
    first, last = map(shown, series.dates[[0, -1]])
    paper, whole = ((None, None), (first, last)) if series.bundled else ((PAPER_START, PAPER_END), (None, None))
    return {
        "paper": Preset(
            "the paper's", f"{PAPER_START} to {PAPER_END}.", dict(zip(("start", "end"), paper, strict=True))
        ),
        "all": Preset("everything", "All the rows there are.", dict(zip(("start", "end"), whole, strict=True))),
        "dates": Preset("two dates", "Type the first and last dates below.", {"start": first[:4], "end": last[:4]}),
    }


def _span_of(session: Session) -> str:
    ends = {"start": session.view.settings.start, "end": session.view.settings.end}
    return next((name for name, span in _spans(session).items() if span.changes == ends), "dates")


def _span(session: Session) -> Field:
    value = partial(_span_of, session)
    return Field(
        "span", "Span", "The dates to use.", value, lambda name: _spans(session)[name].changes, _spans(session)
    )
