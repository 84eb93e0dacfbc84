"""The API's description, derived from the types of its parameters and of the results."""

from functools import cache
from importlib.metadata import version
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import Meta

from mathgrep import Comparison, Hits
from mathgrep.display.results import fields_of
from mathgrep.formula import Formula
from mathgrep.search.showing import Shown
from mathgrep.store.values import Totals
from mathgrep.web.activity import Status
from mathgrep.web.parameters import Compare, Parameters, Search, Show

_REFERENCE = "#/components/schemas/{name}"


class Failure(NamedTuple):
    """What was wrong, in one line."""

    error: str


OPERATIONS: dict[str, tuple[str, type[Parameters] | None, type]] = {
    "search": ("Search the index", Search, Hits),
    "show": ("Show a hit's passage", Show, Shown),
    "compare": ("Compare two formulas", Compare, Comparison),
    "info": ("Report what the index holds", None, Totals),
    "status": ("Report how far indexing has come", None, Status),
}


@cache
def description() -> dict[str, Any]:
    types = [kind for _, *kinds in OPERATIONS.values() for kind in kinds if kind]
    _, schemas = msgspec.json.schema_components(
        list(map(json_type, [*types, Failure])), ref_template=_REFERENCE
    )
    paths = {}
    for name, (summary, asked, answer) in OPERATIONS.items():
        responses = {"200": _body(answer), "4XX": _body(Failure), "5XX": _body(Failure)}
        shared = {"summary": summary, "responses": responses}
        methods: dict[str, dict[str, Any]] = {"get": {"operationId": name, **shared}}
        if asked:
            methods["get"]["parameters"] = _in_query(schemas[asked.__name__])
            body = {"required": True, **_body(asked)}
            methods["post"] = {"operationId": f"{name}ByPost", "requestBody": body, **shared}
        paths[f"/api/{name}"] = methods
    return {
        "openapi": "3.1.0",
        "info": {"title": "mathgrep", "version": version("mathgrep")},
        "paths": paths,
        "components": {"schemas": schemas},
    }


@cache
def json_type(kind: Any) -> Any:
    """The type that a value of this type has in JSON, in a form that msgspec can describe."""
    if kind is Formula:
        return str
    if (origin := get_origin(kind)) and origin is not Literal:
        arguments = tuple(map(json_type, get_args(kind)))
        return (Union if origin is UnionType else origin)[arguments]
    if not (fields := fields_of(kind) if isinstance(kind, type) else {}):
        return kind
    described = [
        (name, Annotated[json_type(one), Meta(description=meaning)])
        for name, (one, meaning) in fields.items()
    ]
    return msgspec.defstruct(kind.__name__, described, namespace={"__doc__": kind.__doc__})


def _body(kind: type) -> dict[str, Any]:
    schema = {"$ref": _REFERENCE.format(name=kind.__name__)}
    content = {"application/json": {"schema": schema}}
    return {"description": kind.__doc__ or kind.__name__, "content": content}


def _in_query(schema: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"name": name, "in": "query", "required": name in schema["required"], "schema": one}
        for name, one in schema["properties"].items()
    ]
