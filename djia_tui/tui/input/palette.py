"""The command palette's entries: every key of this view, and every value of every setting."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from djia_tui.presets import PRESETS
from djia_tui.render.colouring import COLOURINGS, colourings_for
from djia_tui.reports.comparisons import COMPARISONS
from djia_tui.settings import SPECS
from djia_tui.tui import stepping
from djia_tui.tui.input.binding import KeyGroup
from djia_tui.tui.input.prompts import Prompts


def commands(prompts: Prompts, rows: Sequence[KeyGroup]) -> Iterator[tuple[str, str, Callable[[], object]]]:
    """Each has a title, a line of help and something to do."""
    session = prompts.session
    for row in rows:
        yield from ((action.title, f"key: {action.label}", action.run) for action in row.actions)
    for name, spec in SPECS.items():
        if not spec.choices:
            yield f"Set {name.replace('_', ' ')}…", spec.help, partial(prompts.for_setting, name)
        for value, choice in spec.choices.items():
            yield f"{spec.title}: {choice.title}", choice.help, partial(stepping.choose, session, name, value)
    for kind, presets in PRESETS.items():
        for name, preset in presets.items():
            yield f"{kind.title()}: {preset.title}", preset.help, partial(stepping.choose_preset, session, kind, name)
    for name, span in stepping.spans(session.series).items():
        yield f"Span: {span.title}", span.help, partial(stepping.choose_span, session, name)
    for name in colourings_for(window_set) if (window_set := session.known_window_set) else COLOURINGS:
        yield f"Colour by {name}", COLOURINGS[name].help, partial(stepping.choose_colour, session, name)
    for name, grid in COMPARISONS.items():
        yield f"Compare {name}", grid.help, partial(session.show_grid, name)
