"""A search's options, checked."""

from typing import Annotated, Any, get_args

import msgspec
from msgspec import Meta, Struct

from mathgrep.choices import By, Match, Rank
from mathgrep.errors import Error


class Options(Struct, frozen=True):
    k: Annotated[int, Meta(ge=1, le=10**9)]
    offset: Annotated[int, Meta(ge=0, le=10**9)]
    by: By | None
    match: Match
    rank: Rank
    min: float | None


def checked(**given: Any) -> Options:
    try:
        return msgspec.convert(given, Options)
    except msgspec.ValidationError as problem:
        cause, _, name = str(problem).removesuffix("`").rpartition(" - at `$.")
        if choices := get_args({"by": By, "match": Match, "rank": Rank}.get(name)):
            cause = f"{given[name]!r} is none of {', '.join(choices)}"
        raise Error(f"{name}: {cause}") from None
