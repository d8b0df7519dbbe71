"""What a cell without a value looks like."""

import re

_WORDS = "null nan na n/a n.a. n.a nd n/d n.d. none nil nat <na> . .. ... … - -- --- – — :"
_NOT_AVAILABLE = "#na #nv #yok #hiányzik #není_k_dispozici #nedostupný #getting_data"
_MISSING = frozenset({"", *_WORDS.split(), *_NOT_AVAILABLE.split()})
# In every language an error is like #DIV/0!, #¿NOMBRE? or #N/A. Bloomberg adds a reason, and LibreOffice has Err:502.
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/.]*[!?]|#[^\W\d]/[^\W\d](?: .*)?|err:\d{3}")

BLANKS = frozenset(spelling for word in _MISSING for spelling in (word, word.upper(), word.title(), "NaN"))
"""The usual spellings, for a quick test."""


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING or (text[0] in "#E" and _SPREADSHEET_ERROR.fullmatch(text.lower()) is not None)
