"""The options of a search, and the check of what was given for them."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from mathgrep.documents.kinds import PassageKind
from mathgrep.runtime.errors import Error
from mathgrep.search.choices import By, Match, Rank, Where
from mathgrep.search.where import where_facets
from mathgrep.store.values import Facets, facet

Kind = TypeVar("Kind")

_LONGEST_CAUSE = 200
_CHOICES = {"by": By, "match": Match, "rank": Rank, "kind": PassageKind}


class Options(Struct, frozen=True):
    k: Annotated[int, Meta(ge=1, le=10**9)]
    offset: Annotated[int, Meta(ge=0, le=10**9)]
    by: By | None
    match: Match
    rank: Rank
    min: float | None
    kind: PassageKind | tuple[PassageKind, ...] | None = None
    where: Where | None = None

    @property
    def kinds(self) -> set[PassageKind]:
        return {self.kind} if isinstance(self.kind, str) else set(self.kind or ())

    @property
    def ranks_exercises(self) -> bool:
        """That ranking is also the default of a search that finds only exercises."""
        return self.rank == "exercise" or (self.rank == "default" and self.kinds == {"exercise"})

    @property
    def facets(self) -> Facets:
        """What a passage must be for it or its formulas to be found. Each filter adds one set."""
        of_kinds = frozenset(facet("kind", kind) for kind in self.kinds)
        return ((of_kinds,) if of_kinds else ()) + (where_facets(self.where) if self.where else ())


def checked(kind: type[Kind], given: Mapping[str, Any], *, strict: bool = True) -> Kind:
    """Check options against their type. Without `strict`, text may stand for a number."""
    try:
        return msgspec.convert(given, kind, strict=strict)
    except msgspec.ValidationError as problem:
        cause, _, name = str(problem).partition(" - at `$.")
        name = name.removesuffix("`").partition("[")[0]
        cause = cause.replace("Object missing required field", "missing parameter")
        cause = cause.replace("Object contains unknown field", "unknown parameter")
        if choices := get_args(_CHOICES.get(name)):
            cause = f"must be one of {', '.join(choices)}"
        raise Error(f"{name}: {cause}" if name else cause[:_LONGEST_CAUSE]) from None
