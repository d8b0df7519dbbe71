"""Text from outside, made safe to show."""

import unicodedata
from collections.abc import Sequence

# Controls, format characters (bidi overrides), surrogates from undecodable file names, line and paragraph separators.
_UNSAFE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def printable(text: str) -> str:
    """`text` on one line and without control characters: white space becomes a space, and the others are dropped."""
    if text.isprintable():
        return text
    return "".join(
        " " if character.isspace() else character
        for character in text
        if character.isspace() or unicodedata.category(character) not in _UNSAFE
    )


def listed(names: Sequence[str], most: int = 8) -> str:
    """The first few names, and a count of the rest."""
    first = ", ".join(names[:most])
    return f"{first} and {len(names) - most:,} more" if len(names) > most else first
