"""What results have in common: their JSON, and their display in Jupyter.

A result type is declared once. Its JSON and its part of the OpenAPI description are both derived
from its fields, which are those of a named tuple or a dataclass, or its `json_field` properties.
"""

import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from mathgrep.formula import Formula
from mathgrep.runtime.cancellation import checkpoint

Getter = TypeVar("Getter", bound=Callable[[Any], Any])


def json_field(getter: Getter) -> Getter:
    """Mark a property as a field of the result's JSON. It goes below the property's decorator."""
    getter.is_json_field = True  # type: ignore[attr-defined]
    return getter


@cache
def fields_of(kind: type) -> dict[str, tuple[Any, str | None]]:
    """The type and the docstring of each JSON field. What is not a result has none."""
    if dataclasses.is_dataclass(kind):
        return {one.name: (one.type, None) for one in dataclasses.fields(kind) if one.repr}
    if hasattr(kind, "_fields"):
        return {name: (kind.__annotations__[name], None) for name in kind._fields}
    members = {name: one for base in kind.__mro__ for name, one in vars(base).items()}
    getters = {n: getattr(one, "fget", getattr(one, "func", None)) for n, one in members.items()}
    return {
        name: (getter.__annotations__["return"], getter.__doc__)
        for name, getter in getters.items()
        if hasattr(getter, "is_json_field")
    }


def as_json(value: Any) -> Any:
    """A value as plain data. A formula is written as its LaTeX."""
    if value is None or isinstance(value, str | int | float | dict):
        return value
    if isinstance(value, Formula):
        return value.latex
    kind: type = type(value)
    if fields := fields_of(kind):
        checkpoint()  # A hit does most of its work only now.
        return {name: as_json(getattr(value, name)) for name in fields}
    return list(map(as_json, value))


class Displayable:
    def _repr_html_(self) -> str:
        from mathgrep.display.templating import for_notebook  # Only a notebook waits for Jinja.

        return for_notebook(self)


class JsonResult:
    def as_json(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        fields: dict[str, Any] = as_json(self)
        return fields


class Result(JsonResult, Displayable):
    """A result that has both."""
