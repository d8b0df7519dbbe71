"""Printing, `--json` and `--out`, for every command's report."""

import json
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from djia_tui.cli.output import Output, progress_bar
from djia_tui.errors import InputError
from djia_tui.runtime.progress import ProgressCallback
lazy from djia_tui.render.figures.output import require_width
lazy from djia_tui.storage.files import require_free, write_files

if TYPE_CHECKING:
    from djia_tui.reports.report import Report


@dataclass(frozen=True)
class Delivery:
    """The flags that say where an answer goes."""

    json: bool = False
    out: Path | None = None
    overwrite: bool = False
    width: float | None = None
    ascii: bool = False
    light: bool = False

    def deliver[R: Report](
        self, make: Callable[[ProgressCallback], R], names: Collection[str] = (), inputs: Collection[str] = ()
    ) -> R:
        """`names` are the files that any such report has, and `inputs` those that it must never replace."""
        require_width(self.width)
        if self.width and not self.out:
            raise InputError("--width is that of the figure that --out writes. Add --out DIR.", "width")
        note = ""
        if self.out:
            require_free(self.out, names, self.overwrite, inputs)
        output = Output(self.ascii, self.light)
        with progress_bar() as callback:  # reports work lazily, so all that they give is asked for in here
            report = make(callback)
            if self.out:
                require_free(self.out, report.names, self.overwrite, inputs)
                files, note = report.exhibit().drawn(callback, self.width)
                write_files(self.out, files, self.overwrite, inputs)
            record = json.dumps(report.to_dict(), allow_nan=False) if self.json else ""
            parts = [] if self.json else list(report.printed(output.sheet))
        if note:
            print(f"djia-tui: {note}", file=sys.stderr)
        if self.json:
            print(record)
        output.show(*parts)
        return report
