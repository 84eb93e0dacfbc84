"""Two small caches that cost less than the standard library's."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class cached_property(Generic[Value]):  # noqa: N801
    """This is `functools.cached_property` without its lock.

    In Python 3.11 all instances share that lock, so one slow search would hold up every thread.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.func = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.func.__name__] = self.func(instance)
        return value


class Cache(dict[Key, Value]):
    """A dict that computes the values that it lacks, and empties itself when it holds `size`."""

    def __init__(self, compute: Callable[[Key], Value], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._compute(key)
        return value
