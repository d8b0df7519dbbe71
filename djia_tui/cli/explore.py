"""`djia-tui [FILE]`."""

import os
import sys
from typing import Annotated, Any

import typer

from djia_tui.cli import options as flags
from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.series.series import Origin


@flags.origin_flags
@flags.setting_flags()
def explore(
    origin: Origin,
    view: flags.SavedView = None,
    colour: flags.Colour = None,
    clusters: flags.Clusters = None,
    ascii: flags.Ascii = False,
    light: flags.Light = False,
    animation: Annotated[bool, typer.Option(help="Show maps as they settle.")] = True,
    **options: Any,
) -> None:
    """Open the explorer. This is what runs when no command is given."""
    from djia_tui.analysis import pipeline
    from djia_tui.cli.invocation import Invocation
    from djia_tui.tui.session import Session

    invocation = Invocation(origin, view, colour, clusters, options)
    if "-" in origin.paths:
        raise InputError("The explorer needs standard input for its keys. Name a file, or use: djia-tui run -")
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("The explorer needs a terminal. To print an analysis instead, use: djia-tui run")

    session, question = Session(invocation.view), None
    session.animation = animation
    try:
        series = invocation.load()
        pipeline.window_set(series, invocation.view.settings)
        session.view = invocation.view
        session.open(series)
    except ChoiceNeeded as choice:
        question = (invocation.origin, choice)

    os.environ.setdefault("TEXTUAL_FPS", "240")  # a key that follows a repaint waits for the next turn to paint
    # The first picture is being computed while Textual loads.
    from djia_tui.tui.app import Explorer
    from djia_tui.tui.process import after_first_picture, exit_on_hang_up

    exit_on_hang_up()
    app = Explorer(session, invocation.load, not light, ascii, question, after_first_picture)
    if reason := app.run():
        raise InputError(reason)
    raise typer.Exit(app.return_code or 0)
