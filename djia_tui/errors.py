"""The errors a user can put right."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

OUT_OF_MEMORY = "Out of memory. A longer window, less overlap or a shorter span needs less."


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy; `setting` names the setting at fault, if one is."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


class ChoiceNeeded(InputError):
    """The input has several readings; passing one of `choices` as `setting` settles it."""

    def __init__(self, message: str, setting: str | None = None, choices: Sequence[str] = ()) -> None:
        super().__init__(message, setting)
        self.choices = tuple(choices)


def require_one_of(setting: str, value: object, choices: Collection[str]) -> None:
    if isinstance(value, str) and value in choices:
        return
    close = get_close_matches(str(value).lower(), choices, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"{setting} cannot be {value!r}.{hint} Choose from {', '.join(choices)}.", setting)
