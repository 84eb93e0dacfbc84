"""The HTTP API: the commands' JSON."""

from collections.abc import Mapping
from typing import Any

import msgspec
from starlette.responses import Response

import mathgrep
from mathgrep.store.names import LiteralPath
from mathgrep.web.parameters import Compare, Search, Show, checked, values_of

Given = Mapping[str, Any]


def hits_for(index: mathgrep.Index, asked: Search) -> mathgrep.Hits:
    options = msgspec.structs.asdict(asked)
    options["in_"] = list(map(LiteralPath, values_of(options, "in_")))
    return index.search(options.pop("q"), **options)


def comparison_for(given: Given) -> mathgrep.Comparison:
    asked = checked(Compare, given)
    return mathgrep.compare(asked.a, asked.b, raw=asked.raw)


def search(index: mathgrep.Index, given: Given) -> Response:
    return as_json(hits_for(index, checked(Search, given)).as_json())


def show(index: mathgrep.Index, given: Given) -> Response:
    asked = checked(Show, given)
    return as_json(index.show(asked.id, asked.around, path=asked.path).as_json())


def compare(_index: mathgrep.Index, given: Given) -> Response:
    return as_json(comparison_for(given).as_json())


def info(index: mathgrep.Index, _given: Given) -> Response:
    return as_json(index.info()._asdict())


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return as_json({"error": message}, status, headers)


def as_json(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")
