"""A record's own further fields, which are kept as one JSON object."""

from collections.abc import Iterator, Mapping, Set
from typing import Any

from msgspec import json

from mathgrep.runtime.errors import Error

Scalar = str | int | float | bool

DEEPEST = 100
MOST_VALUES = 10_000
"""Each passage and formula of a record is indexed under every one of its values."""
_SHORTEST_VECTOR = 32
"""A list this long that has a float in it is taken for an embedding, and is not searchable."""


def encoded(fields: Mapping[str, object]) -> str | None:
    """The fields as JSON, or None if there are none."""
    if not fields:
        return None
    text = json.encode(_plain(fields, DEEPEST)).decode()
    if len(text) > MOST_VALUES and len(set(values_in(decoded(text)))) > MOST_VALUES:
        raise Error(f"the record's fields have more than {MOST_VALUES:,} different values")
    return text


def decoded(text: str | None) -> dict[str, Any]:
    return json.decode(text) if text else {}


def values_in(fields: Mapping[str, Any]) -> Iterator[tuple[str, Scalar]]:
    """Each value that a search can ask for, with its field. A nested one is named as `a.b`."""
    for name, value in fields.items():
        yield from _values(name, value)


def as_text(value: Scalar) -> str:
    """A value as it is written after `FIELD=`."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _values(name: str, value: Any) -> Iterator[tuple[str, Scalar]]:
    if isinstance(value, dict):
        for inner, one in value.items():
            yield from _values(f"{name}.{inner}", one)
    elif isinstance(value, list):
        if len(value) < _SHORTEST_VECTOR or not any(isinstance(one, float) for one in value):
            for one in value:
                yield from _values(name, one)
    elif value is not None:
        yield name, value


def _plain(value: Any, depth: int) -> object:
    """Converts a Python value to JSON's types. A value of any other type becomes text."""
    if value is None or type(value) in (int, float, bool):
        return value
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if depth < 0:
        raise Error(f"a field is nested more than {DEEPEST} deep")
    if isinstance(value, Mapping):
        return {_plain(str(name), depth): _plain(one, depth - 1) for name, one in value.items()}
    if isinstance(value, Set):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return [_plain(one, depth - 1) for one in value]
    is_numpy = hasattr(value, "tolist")
    return _plain(value.tolist() if is_numpy else str(value), depth - 1)
