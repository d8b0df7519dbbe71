"""Standard output for results, standard error for progress."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

lazy from rich import progress as bars
lazy from rich.console import Console

from djia_tui.runtime.progress import Progress, ProgressCallback, no_callback
lazy from djia_tui.render.terminal.parts.ascii import to_ascii
lazy from djia_tui.render.theme import Theme
lazy from djia_tui.reports.report import Sheet

if TYPE_CHECKING:
    from rich.console import RenderableType


PIPED_WIDTH = 120
QUIET_SECONDS = 0.4


class Output:
    """Prints renderables in the colours and characters that the terminal has; plain when piped."""

    def __init__(self, ascii: bool = False, light: bool = False) -> None:
        self.console = Console(highlight=False, markup=False, emoji=False)
        if not self.console.is_terminal and self.console.width == 80:
            self.console.width = PIPED_WIDTH
        self.theme = Theme.of(self.console, dark=not light, ascii=ascii or self.console.options.ascii_only)

    @property
    def sheet(self) -> Sheet:
        console = self.console
        height = min(max(console.height - 4, 20), max(20, console.width // 3)) if console.is_terminal else 32
        return Sheet(console.width, height, self.theme)

    def show(self, *renderables: RenderableType) -> None:
        for renderable in renderables:
            with self.console.capture() as captured:
                self.console.print(renderable)
            text = "\n".join(line.rstrip(" ") for line in captured.get().split("\n"))
            sys.stdout.write(to_ascii(text) if self.theme.ascii else text)
        sys.stdout.flush()


@contextmanager
def progress_bar() -> Iterator[ProgressCallback]:
    """A callback that draws a bar on a terminal's standard error, once the work has lasted a moment."""
    if not sys.stderr.isatty():
        yield no_callback
        return
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TimeElapsedColumn()
    bar = bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, began = bar.add_task(""), time.monotonic()

    def callback(progress: Progress) -> None:
        # A full bar would stop the clock, and another stage may follow.
        bar.update(task, description=progress.stage, completed=99.9 * (progress.done or 0))
        if time.monotonic() - began > QUIET_SECONDS:
            bar.start()

    try:
        yield callback
    finally:
        if bar.live.is_started:
            bar.stop()
