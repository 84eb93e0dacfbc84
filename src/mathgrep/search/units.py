"""The keys of units. A unit is what `--by` makes a hit: a formula, a passage or a document."""

from collections.abc import Hashable, Sequence
from typing import Any

from mathgrep.search.choices import By
from mathgrep.store.rows import Selection


def keys_by(
    by: By, documents: Sequence[int], passages: Sequence[int], formulas: Sequence[int]
) -> Sequence[Hashable]:
    """The key of the unit that each row belongs to. The rows are given as three columns."""
    if by == "passage":
        return list(zip(documents, passages, strict=True))
    return formulas if by == "formula" else documents


def rows_in(by: By, key: Any) -> Selection:
    """Selects the rows of one unit."""
    return {"document": key[:1], "passage": key[1:]} if by == "passage" else {by: [key]}
