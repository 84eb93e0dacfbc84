"""Notation is data. These let its tables be written as text."""

from typing import TypeVar

Value = TypeVar("Value")


def words(text: str) -> frozenset[str]:
    """A set that is written as its members."""
    return frozenset(text.split())


def pairs(text: str, prefix: str = "") -> dict[str, str]:
    """A table that is written as a key, its value, the next key, and so on."""
    parts = text.split()
    return {prefix + key: value for key, value in zip(parts[::2], parts[1::2], strict=True)}


def each(names: str, value: Value, prefix: str = "") -> dict[str, Value]:
    """A table in which all these names have one value."""
    return {prefix + name: value for name in names.split()}
