"""The keys of units. A unit is what `--by` makes a hit: a formula, a passage or a document."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any

from mathgrep.runtime.errors import Error
from mathgrep.search.choices import By
from mathgrep.store.rows import Selection
from mathgrep.store.values import Occurrence


def keys_by(
    by: By, documents: Sequence[int], passages: Sequence[int], formulas: Sequence[int]
) -> Sequence[Hashable]:
    """The key of the unit that each row belongs to. The rows are given as three columns."""
    if by == "passage":
        return list(zip(documents, passages, strict=True))
    return formulas if by == "formula" else documents


def rows_around(by: By, keys: Collection[Any]) -> Selection:
    """Selects all the rows of these units. Given several passages, it may select others too."""
    if by == "passage":
        return {"document": {key[0] for key in keys}, "passage": {key[1] for key in keys}}
    return {by: keys}


def earliest(occurrences: Iterable[Occurrence]) -> Occurrence:
    """The first of a hit's occurrences. On a cluster, an update may have removed them all."""
    if first := min(occurrences, key=lambda one: one.place, default=None):
        return first
    raise Error("a hit has been removed from the index since the search; search again")
