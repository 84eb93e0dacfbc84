"""The API's description, derived from the types of its parameters and answers."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from msgspec import Struct

from mathgrep.web.parameters import Compare, Parameters, Search

_REFERENCE = "#/components/schemas/{name}"


class Occurrence(Struct):
    id: str
    document: str
    path: str | None
    line: int | None
    cell: int | None


class Hit(Occurrence):
    """A formula, or a passage or document with the fields of its best formula."""

    score: float
    latex: str | None
    source: str | None
    mathml: str | None
    title: str | None
    url: str | None
    count: int
    occurrences: list[Occurrence]
    bindings: dict[str, str]
    matched: str | None
    descriptions: list[str]
    symbols: dict[str, str]
    snippet: str | None


class Query(Struct):
    """The query as it was read."""

    words: list[str]
    formulas: list[str]


class Hits(Struct):
    """The hits, best first."""

    query: Query
    hits: list[Hit]


class Comparison(Struct):
    """How the two formulas are related. `equivalent` is null where that cannot be told."""

    identical: bool
    same_form: bool
    equivalent: bool | None
    overlap: float
    structural: float
    subexpression: float
    ratios: dict[str, str]
    common: str | None


class Totals(Struct):
    """What the index holds."""

    documents: int
    formulas: int
    distinct: int
    unparsed: int


class Failure(Struct):
    """What was wrong, in one line."""

    error: str


OPERATIONS: dict[str, tuple[str, type[Parameters] | None, type[Struct]]] = {
    "search": ("Search the index", Search, Hits),
    "compare": ("Compare two formulas", Compare, Comparison),
    "info": ("Report what the index holds", None, Totals),
}


@cache
def description() -> dict[str, Any]:
    types = [kind for _, *kinds in OPERATIONS.values() for kind in kinds if kind]
    _, schemas = msgspec.json.schema_components([*types, Failure], ref_template=_REFERENCE)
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


def _body(kind: type[Struct]) -> dict[str, Any]:
    schema = {"$ref": _REFERENCE.format(name=kind.__name__)}
    content = {"application/json": {"schema": schema}}
    return {"description": kind.__doc__ or kind.__name__, "content": content}


def _in_query(schema: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"name": name, "in": "query", "required": name in schema["required"], "schema": one}
        for name, one in schema["properties"].items()
    ]
