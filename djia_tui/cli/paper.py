"""`djia-tui paper`."""

from djia_tui.cli import options as flags
from djia_tui.cli.output import Output, progress_bar

WIDEST = 180


def paper(
    out: flags.Out = None, overwrite: flags.Overwrite = False, ascii: flags.Ascii = False, light: flags.Light = False
) -> None:
    """Draw the paper's figures and tables, and test its claims."""
    from djia_tui.analysis.paper.reproduction import compute_paper
    from djia_tui.render.terminal.paper import paper_report
    from djia_tui.storage.files import require_free, write_files
    from djia_tui.storage.paper import FILES, paper_files

    if out:
        require_free(out, FILES, overwrite)
    with progress_bar() as callback:
        computed = compute_paper(callback)
        if out:
            write_files(out, paper_files(computed, callback), overwrite)
    output = Output(ascii, light)
    output.show(*paper_report(computed, min(output.width, WIDEST), output.theme))
