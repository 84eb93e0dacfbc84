"""These helpers let the tables of notation be written as compact text."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import TypeVar

Value = TypeVar("Value")


def words(text: str) -> frozenset[str]:
    """Returns the set of the words in `text`."""
    return frozenset(text.split())


def pairs(text: str, prefix: str = "") -> dict[str, str]:
    """Builds a table from text in which keys and values alternate."""
    parts = text.split()
    return {prefix + key: value for key, value in zip(parts[::2], parts[1::2], strict=True)}


def each(names: str, value: Value, prefix: str = "") -> dict[str, Value]:
    """Builds a table that maps each of the names to the same value."""
    return {prefix + name: value for name in names.split()}


def any_of(names: Iterable[str]) -> str:
    """A pattern for any of these names, grouped by first letter so that `re` tries fewer."""
    groups = groupby(sorted(names), lambda name: name[0])
    choices = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(name[1:]) for name in group)})"
        for first, group in groups
    )
    return f"(?:{'|'.join(choices)})"
