"""Calls remembered from one drawing to the next."""

from collections.abc import Callable, Hashable
from typing import Any


class Memo:
    """The key is the function and its arguments, so pass a named function that reads nothing else.

    Arrays and other unhashable arguments count by identity.
    """

    def __init__(self) -> None:
        self._used: dict[Hashable, tuple[Any, object]] = {}
        self._earlier: dict[Hashable, tuple[Any, object]] = {}

    def __call__[**P, T](self, build: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (build, *map(key_of, (*args, *kwargs.items())))
        if key not in self._used:
            # The arguments are kept so that their identities cannot be reused.
            self._used[key] = self._earlier.get(key) or (build(*args, **kwargs), (args, kwargs))
        return self._used[key][0]

    def next_drawing(self) -> None:
        """Forgets what the last drawing did not use."""
        self._earlier, self._used = self._used, {}

    def clear(self) -> None:
        self._earlier, self._used = {}, {}


def key_of(value: object) -> Hashable:
    if isinstance(value, tuple | list):
        return tuple(map(key_of, value))
    try:
        hash(value)
    except TypeError:
        return key_of, id(value)
    return value
