"""What is shown in place of a picture that is not ready, or cannot be made."""

import os
import time

from djia_tui.errors import Problem
from djia_tui.formatting import counted
from djia_tui.render.terminal.diagnostics import remark
from djia_tui.render.terminal.inspector import box, wrapped
from djia_tui.render.terminal.parts.canvas import Canvas, Line
from djia_tui.render.terminal.parts.sparklines import bar
from djia_tui.render.theme import PLAIN, Theme
from djia_tui.runtime.progress import compiling
from djia_tui.series.series import Origin
from djia_tui.text import printable
from djia_tui.tui.jobs import Job

QUIET_SECONDS = 0.15


def _progress_line(job: Job, width: int, theme: Theme) -> Line:
    done, seconds = job.progress.done, f" {time.monotonic() - job.began:.0f} s"
    if compiling.is_set():
        return [("Compiling, once for this install", PLAIN), (seconds, theme.muted)]
    full, empty = bar(done or 0, max(0, min(24, width - len(job.progress.stage) - 7)))
    return [(f"{job.progress.stage} ", PLAIN), (full, theme.accent), (empty, theme.faint), (seconds, theme.muted)]


def show_progress(canvas: Canvas, job: Job, title: str, theme: Theme) -> None:
    """Draws the new title and a progress bar over the top border, hiding the old picture's title and measure."""
    slow = time.monotonic() - job.began > QUIET_SECONDS
    aside = _progress_line(job, max(canvas.width - 44, 2 * canvas.width // 3 - 6), theme) if slow else []
    canvas.paste(top_border(canvas.width, title, aside, theme))


def top_border(width: int, title: str, aside: Line, theme: Theme) -> Canvas:
    return Canvas(width, 1).paste(Canvas(width - 2, 0).framed(theme, title, aside))


def show_reading(canvas: Canvas, origin: Origin, job: Job, theme: Theme) -> None:
    paths = [os.path.basename(path) for path in origin.paths]
    what = counted(len(paths), "file") if len(paths) > 1 else (*paths, origin.ticker or origin.sample or "the DJIA")[0]
    width, words = min(50, canvas.width), f"{printable(what)}, {time.monotonic() - job.began:.0f} s"
    drawn = box("Reading", wrapped(words, width, PLAIN), width, theme, style=theme.accent)
    canvas.paste(drawn, (canvas.width - width) // 2, (canvas.height - drawn.height) // 2)


def explain(canvas: Canvas, error: Problem, theme: Theme, way_out: str = "") -> None:
    width = min(66, canvas.width - 2)
    drawn = box("Cannot draw this", wrapped(str(error), width, PLAIN), width, theme, way_out, theme.bad)
    canvas.paste(drawn, (canvas.width - width) // 2, 0)


def unfinished(job: Job | None, width: int, height: int, theme: Theme) -> Canvas:
    """Fills a panel with a job's error or progress, or with 'waiting' if there is no job yet."""
    if job is None or job.error:
        return remark(str(job.error) if job else "waiting", width, height, theme.bad if job else theme.faint)
    return remark("".join(words for words, _ in _progress_line(job, width - 2, theme)), width, height, theme.muted)
