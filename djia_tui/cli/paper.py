"""`djia-tui paper`."""

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, progress_bar

WIDEST = 180


def paper(
    out: flags.Out = None, overwrite: flags.Overwrite = False, ascii: flags.Ascii = False, light: flags.Light = False
) -> None:
    """Draw the paper's figures and tables, and test its claims."""
    from djia_tui.analysis.paper import compute_paper
    from djia_tui.files import require_free, write_files
    from djia_tui.render.look import Look
    from djia_tui.render.paper import FILES, paper_files, paper_report

    if out:
        require_free(out, FILES, overwrite)
    with progress_bar() as watch:
        computed = compute_paper(watch)
    if out:
        write_files(out, paper_files(computed, Look(dark=not light)), overwrite)
    output = Output(ascii, light)
    output.show(*paper_report(computed, min(output.width, WIDEST), output.look))
