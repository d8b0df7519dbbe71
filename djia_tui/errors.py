"""What can go wrong: input that the user can put right, and faults of the program's own."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Self

from djia_tui.text import listed, printable

OUT_OF_MEMORY = "Out of memory. A longer window, less overlap or a shorter span needs less."
_MOST_CHOICES = 50


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy; `setting` names the setting at fault, if one is."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting

    def within(self, source: str) -> Self:
        """Puts the name of the file that it was found in before the message."""
        self.args = (printable(f"{source}: {self.args[0]}"),)
        return self


class ChoiceNeeded(InputError):
    """The input has several readings; passing one of `choices` as `setting` settles it.

    Its text is the question and then the hint, which says how to answer with a flag. A dialog shows the question alone.
    """

    def __init__(self, question: str, setting: str = "", choices: Sequence[str] = (), hint: str = "") -> None:
        super().__init__(question, setting)
        self.choices = tuple(choices)
        self.hint = printable(hint or f"Choose with --{setting.replace('_', '-')}: {listed(choices, _MOST_CHOICES)}.")

    @property
    def question(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return f"{self.question} {self.hint}"


class TooFewPoints(InputError):
    """A method needs more points. Its template leaves `{points}` and `{remedy}` to whoever knows what they are."""

    def __init__(self, template: str, setting: str = "method") -> None:
        super().__init__(template.format(points="points", remedy="more points"), setting)
        self._template = template

    def about(self, points: str, remedy: str) -> InputError:
        return InputError(self._template.format(points=points, remedy=remedy), self.setting)


class Fault(Exception):
    """A bug, as it is shown to the user. `runtime.faults.explained` makes one, and logs its traceback."""


Problem = InputError | Fault


def require_one_of(setting: str, value: object, choices: Collection[str]) -> None:
    if isinstance(value, str) and value in choices:
        return
    close = get_close_matches(str(value).lower(), choices, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"{setting} cannot be {value!r}.{hint} Choose from {', '.join(choices)}.", setting)
