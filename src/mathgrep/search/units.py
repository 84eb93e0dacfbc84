"""The keys of formulas, passages and documents, which are what `--by` chooses among."""

from collections.abc import Hashable, Sequence
from typing import Any

from mathgrep.search.choices import By
from mathgrep.store.rows import Selection


def keys_by(
    by: By, documents: Sequence[int], passages: Sequence[int], formulas: Sequence[int]
) -> Sequence[Hashable]:
    """For each of some rows, which are given as columns, the key of its unit."""
    if by == "passage":
        return list(zip(documents, passages, strict=True))
    return formulas if by == "formula" else documents


def rows_in(by: By, key: Any) -> Selection:
    """Selects the rows of one unit."""
    return {"document": key[:1], "passage": key[1:]} if by == "passage" else {by: [key]}
