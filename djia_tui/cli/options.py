"""The flags that commands share. Those of the settings derive from their specifications."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from djia_tui.cli.delivery import Delivery
from djia_tui.presets import PRESETS
from djia_tui.render.colouring import COLOURINGS
from djia_tui.render.figures.output import NARROWEST, WIDEST
from djia_tui.series.series import Kind, Origin
from djia_tui.settings import ALIASES, SPECS, Settings, ValueType, as_text, flag

Json = Annotated[bool, typer.Option("--json", help="Print strict JSON instead.")]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII only, for fonts without braille.")]
Light = Annotated[bool, typer.Option("--light", help="Colours for a light background.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write the results into this folder.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Let --out replace files that are there.")]
Width = Annotated[
    float | None,
    typer.Option(metavar="MM", help=f"The width of --out's figures in millimetres, from {NARROWEST} to {WIDEST}."),
]
SavedView = Annotated[Path | None, typer.Option(metavar="FILE", help="Reopen a view.json; other flags change it.")]
Colour = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(COLOURINGS)}; by default, the question's own.")
]
Clusters = Annotated[
    int | None,
    typer.Option(metavar="K", min=1, max=52, help="Cut the tree into K clusters; by default, by silhouette."),
]

Command = Callable[..., None]

_METAVARS = {ValueType.CHOICE: "NAME", ValueType.WHOLE: "N", ValueType.NUMBER: "X", ValueType.WEIGHTS: "X,X,…"}
_FILES = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="Price files, or - for standard input. By default, the DJIA."),
]
_READING = {
    "column": ("NAME", "The header or ticker to read, of several; a list such as A,B; or all."),
    "date_order": ("dmy|mdy|ymd", "Settles dates such as 01/02/2024."),
    "encoding": ("NAME", "The text's encoding, if it is not UTF-8: utf-16, cp1252, gbk, shift_jis…"),
    "kind": ("|".join(Kind), "What the values are. By default, judged from the header and the values."),
    "ticker": ("SYMBOL", "Download this symbol, or a list such as A,B, through yfinance."),
    "sample": ("NAME", "Bundled data: currencies."),
    "labels": ("FILE", "Your own word or number for each series or date: sectors, weights, recessions…"),
}


_DELIVERY: dict[str, Any] = {
    "json": Json,
    "out": Out,
    "overwrite": Overwrite,
    "width": Width,
    "ascii": Ascii,
    "light": Light,
}


def origin_flags(command: Command, labels: bool = True) -> Command:
    """Gives a command's `origin` from the files and the flags that say how to read them."""
    types: dict[str, Any] = {"files": _FILES}
    for name, (metavar, help) in _READING.items():
        if labels or name != "labels":
            types[name] = Annotated[str | None, typer.Option(flag(name), metavar=metavar, help=help)]

    def origin(files: list[str] | None = None, **reading: Any) -> Origin:
        return Origin(tuple(files) if files and len(files) > 1 else files[0] if files else None, **reading)

    return _gathered(command, "origin", origin, [_flag(name, annotation) for name, annotation in types.items()])


unlabelled_origin_flags = partial(origin_flags, labels=False)
"""For a command that makes no use of --labels."""


def delivery_flags(*without: str) -> Callable[[Command], Command]:
    """Gives a command's `delivery` from --json, --out and their like."""
    flags = [_flag(name, each, getattr(Delivery, name)) for name, each in _DELIVERY.items() if name not in without]
    return lambda command: _gathered(command, "delivery", Delivery, flags)


def _flag(name: str, annotation: Any, default: object = None) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _gathered(command: Command, name: str, build: Callable[..., Any], flags: list[inspect.Parameter]) -> Command:
    """Typer sees `flags` in place of the parameter `name`, and the command gets what `build` makes of them."""

    @wraps(command)
    def gathering(**options: Any) -> None:
        built = build(**{each.name: options.pop(each.name) for each in flags if each.name in options})
        command(**{name: built}, **options)

    signature, parameters = inspect.signature(command), []
    for parameter in signature.parameters.values():
        parameters += flags if parameter.name == name else [parameter.replace(kind=parameter.KEYWORD_ONLY)]
    vars(gathering)["__signature__"] = signature.replace(parameters=parameters)
    return gathering


def setting_flags(
    names: Iterable[str] = (*SPECS, *PRESETS), base: Settings | None = None
) -> Callable[[Command], Command]:
    """Gives a command that takes `**options` one flag for each named setting or preset; values come as typed."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
        flags = [_parameter(name, base) for name in names]
        vars(command)["__signature__"] = signature.replace(parameters=own + flags)
        return command

    return decorate


def _parameter(name: str, base: Settings | None) -> inspect.Parameter:
    if name in PRESETS:
        choices, metavar, help, default = tuple(PRESETS[name]), "NAME", "Preset settings.", ""
    else:
        spec = SPECS[name]
        choices, help = tuple(spec.choices), spec.help
        metavar = _METAVARS.get(spec.kind, spec.kind.upper())
        default = as_text(getattr(base or Settings, name))

    if choices:
        help += f" One of {', '.join(choices)}."
    if default:
        help += f" [default: {default}]"

    def completions(incomplete: str) -> list[str]:
        return [choice for choice in choices if choice.startswith(incomplete)]

    option: Any = typer.Option(
        *(flag(spelling) for spelling in (name, *(alias for alias in ALIASES if ALIASES[alias] == name))),
        metavar=metavar,
        help=help,
        autocompletion=completions if choices else None,
    )
    return _flag(name, Annotated[str | None, option])
