"""A cache that is read by subscript, so that a hit costs no more than a dict's."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """Computes what it lacks, and starts afresh when it holds `size` values."""

    def __init__(self, compute: Callable[[Key], Value], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._compute(key)
        return value
