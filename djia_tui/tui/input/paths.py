"""Paths as they are typed, pasted or dropped on a terminal."""

import os
import re
import shlex
from contextlib import suppress


def typed_path(text: str) -> str:
    """Without the quotes, escapes and spaces that a shell or file manager adds, unless a file is really so named."""
    for literal in (text, text.strip()):
        if os.path.lexists(os.path.expanduser(literal)):
            return literal
    if text.lstrip().startswith(("'", '"')):
        with suppress(ValueError):  # an unclosed quote, or several words
            (path,) = shlex.split(text)
            return path
    return re.sub(r"\\(\W)", r"\1", text.strip())


def typed_setting(name: str, text: str) -> str:
    """A setting as a shell would have passed it on. Only `periods` can be a path."""
    return os.path.expanduser(typed_path(text)) if name == "periods" else text
