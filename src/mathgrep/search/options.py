"""A search's options, checked."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from mathgrep.choices import By
from mathgrep.errors import Error


class Options(Struct, frozen=True):
    k: Annotated[int, Meta(ge=1, le=10**9)]
    offset: Annotated[int, Meta(ge=0, le=10**9)]
    by: By | None
    min: float | None


def checked(**given: Any) -> Options:
    try:
        return msgspec.convert(given, Options)
    except msgspec.ValidationError as problem:
        cause, _, name = str(problem).rpartition(" - at `$.")
        raise Error(f"{name.rstrip('`')}: {cause}") from None
