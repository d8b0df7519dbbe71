"""The table of commands."""

from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from djia_tui import __version__

COMMANDS = ("explore", "run", "info", "paper", "similar", "regimes", "sweep")
"""The command `run` is the function of that name in run.py."""


class ExploreByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = {*self.commands, *(flag for option in self.get_params(ctx) for flag in option.opts)}
        if (args and args[0] not in own) or not (args or ctx.resilient_parsing):
            args = ["explore", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=ExploreByDefault,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for name in COMMANDS:
    app.command()(resolve_name(f"{__package__}.{name}:{name}"))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"djia-tui {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Maps and trees of which stretches of a price series resemble each other.

    With no command, `djia-tui [FILE] [SETTINGS]` opens the explorer.
    """
