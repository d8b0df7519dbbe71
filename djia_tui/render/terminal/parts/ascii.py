"""ASCII stand-ins, cell for cell, for terminals and fonts that need them."""

import unicodedata

from rich.cells import cell_len
from rich.segment import Segment

_STAND_INS = {
    "-": "─╌┄–—−╴╶╸╺",
    "|": "╵│┃┊╎┆▏▕▎▊▌▐",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼┏┓┗┛±",
    "o": "●○°",
    ".": "·∙…▁░",
    "*": "•★",
    "@": "◉",
    "X": "◆",
    ">": "→▸▶›≥",
    "<": "←◂◀‹≤",
    "^": "↑▲▴",
    "v": "↓▼▾",
    "_": "▂",
    ":": "▃▒",
    "=": "▄▅▔▀═━",
    "%": "▆▓",
    "#": "▇█■",
    "x": "×",
    "'": "‘’",
    '"': "“”",
}


class _Table(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if 0x2800 <= code <= 0x28FF:
            stand_in = " '.:"[bool(code & 0x1B) + 2 * bool(code & 0xE4)]
        elif code < 128:
            stand_in = character
        else:
            base = unicodedata.normalize("NFD", character.replace("ø", "o"))[0]
            stand_in = (base if base.isascii() else "?") * cell_len(character)
        self[code] = stand_in
        return stand_in


_TABLE = _Table({ord(character): plain for plain, group in _STAND_INS.items() for character in group})


def to_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_TABLE)


def in_ascii(segments: list[Segment]) -> list[Segment]:
    return [Segment(to_ascii(text), style, control) for text, style, control in segments]
