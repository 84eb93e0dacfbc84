"""What results have in common: their JSON, and their display in Jupyter.

A result type is declared once. Its JSON and its part of the OpenAPI description are both derived
from its fields, which are those of a named tuple or a dataclass, or its `json_field` properties.
"""

import dataclasses
from functools import cache
from typing import Any

from mathgrep.formula import Formula
from mathgrep.runtime.caches import Value, cached_property
from mathgrep.runtime.cancellation import checkpoint

_PLAIN = frozenset({type(None), str, int, float, bool, dict})


class json_field(cached_property[Value]):  # noqa: N801
    """A cached property that is a field of the result's JSON."""


class changing_json_field(json_field[Value]):  # noqa: N801
    """A field that is not cached, since a program may change what it is made from."""

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        return self if instance is None else self.func(instance)  # type: ignore[return-value]


@cache
def fields_of(kind: type) -> dict[str, tuple[Any, str | None]]:
    """The type and the docstring of each JSON field. What is not a result has none."""
    if own := properties_of(kind, json_field):
        return {
            name: (one.func.__annotations__["return"], one.__doc__) for name, one in own.items()
        }
    if dataclasses.is_dataclass(kind):
        return {one.name: (one.type, None) for one in dataclasses.fields(kind) if one.repr}
    return {name: (kind.__annotations__[name], None) for name in getattr(kind, "_fields", ())}


@cache
def properties_of(kind: type, sort: type = cached_property) -> dict[str, Any]:
    """The public properties of this sort, by name. A class's own come before those it inherits."""
    members = (member for base in kind.__mro__ for member in vars(base).items())
    return {
        name: getattr(kind, name)
        for name, one in members
        if isinstance(one, sort) and name[0] != "_"
    }


def as_json(value: Any) -> Any:
    """A value as plain data. A formula is written as its LaTeX."""
    kind: type = type(value)
    if fields := fields_of(kind):
        checkpoint()  # A hit does most of its work only now.
        return {
            name: one if type(one := getattr(value, name)) in _PLAIN else as_json(one)
            for name in fields
        }
    if value is None or isinstance(value, str | int | float | dict):
        return value
    return value.latex if isinstance(value, Formula) else list(map(as_json, value))


def tabular(kind: type[Value]) -> type[Value]:
    """Declare a result's JSON fields as a dataclass's, so that pandas makes a row of it."""
    fields = [(name, annotation) for name, (annotation, _) in fields_of(kind).items()]  # type: ignore[arg-type]
    plain = dataclasses.make_dataclass(kind.__name__, fields)
    kind.__dataclass_fields__ = plain.__dataclass_fields__  # type: ignore[attr-defined]
    return kind


class Displayable:
    def _repr_html_(self) -> str:
        from mathgrep.display.templating import for_notebook  # Only a notebook waits for Jinja.

        return for_notebook(self)


class JsonResult:
    def as_json(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        fields: dict[str, Any] = as_json(self)
        return fields


class LazyResult(JsonResult):
    """A result that reads the index only when one of its properties is asked for."""

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the values of all the properties, and so needs no index."""
        kind: type = type(self)
        return {name: getattr(self, name) for name in properties_of(kind)}


class Result(JsonResult, Displayable):
    """A result that has JSON and is displayed in Jupyter."""
