"""`djia-tui [FILE]`."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Annotated, Any
lazy import asyncio

import typer

from djia_tui.cli import options as flags
from djia_tui.errors import ChoiceNeeded, InputError
from djia_tui.runtime.stopping import Stopped, raise_on_signals
from djia_tui.series.series import Origin
lazy from djia_tui.analysis import pipeline
lazy from djia_tui.cli.invocation import Invocation
lazy from djia_tui.cli.output import Output
lazy from djia_tui.tui.app import Explorer
lazy from djia_tui.tui.process import after_first_picture, exit_on_hang_up
lazy from djia_tui.tui.session import Session
lazy from djia_tui.tui.textual_internals import read_keys_as

if TYPE_CHECKING:
    from djia_tui.render.view_state import ViewState
    from djia_tui.series.panel import Dataset

QUIET_SECONDS = 0.7
"""How long to wait for the data before opening the explorer with a "Reading" box."""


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
    invocation = Invocation(origin, view, colour, clusters, options)
    if "-" in origin.paths:
        raise InputError("The explorer needs standard input for its keys. Name a file, or use: djia-tui run -")
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("The explorer needs a terminal. To print an analysis instead, use: djia-tui run")

    def read(origin: Origin) -> tuple[Dataset, ViewState]:
        data = invocation.load(origin)
        pipeline.window_set(data, invocation.view.settings)  # so that unusable settings end the command
        return data, invocation.view

    session = Session(invocation.view)
    session.animation = animation
    reading = session.start_opening(invocation.origin, read)
    if reading.done.wait(QUIET_SECONDS) and not isinstance(reading.error, ChoiceNeeded):
        session.open(*reading.result())

    os.environ.setdefault("TEXTUAL_FPS", "240")  # a key that follows a repaint waits for the next turn to paint
    # The first picture is being computed while Textual loads.
    exit_on_hang_up()
    read_keys_as(sys.stdin.encoding)
    app = Explorer(session, not light, Output(ascii).theme.ascii, after_first_picture)
    problem = app.run(loop=asyncio.new_event_loop())  # asyncio.run would wait for thread workers on quitting
    raise_on_signals()  # in place of the event loop's handlers
    session.jobs.clear()  # or the exit would wait for their threads
    if app.return_code == -signal.SIGHUP:
        raise Stopped(signal.SIGHUP)
    if problem:
        raise problem
    if any(each.lasting for each in app.display_state.deferred):
        print("Nothing was exported, as the picture was not finished.", file=sys.stderr)
    for job in session.jobs.chores:
        print("Finishing the export. Press ctrl+c to give it up.", file=sys.stderr)
        job.done.wait()
        job.result()
    sys.exit(app.return_code or 0)
