"""Fetches what is stored of several hits at once, which costs far less than one by one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mathgrep.documents.document import Document, Passage
from mathgrep.runtime.caches import cached_property
from mathgrep.search.collapse import Found
from mathgrep.search.context import SearchContext
from mathgrep.search.explaining import best_in, may_fit
from mathgrep.search.located import passages_of
from mathgrep.search.units import earliest
from mathgrep.store.values import Occurrence, Occurrences, StoredPassage, key_of
from mathgrep.text.context import parse

LISTED_OCCURRENCES = 5


Find = tuple[SearchContext, Found]
"""What was found, with the context of the reading that found it."""


class Batch:
    """Each list has an item for each hit, and is fetched when the first hit needs it."""

    SIZE = 100
    """The most hits in a batch, so that reading one hit of a long list does not fetch them all."""

    def __init__(self, finds: Sequence[Find]) -> None:
        self._finds, self._snapshot = finds, finds[0][0].snapshot

    @cached_property
    def rows(self) -> list[Occurrence | StoredPassage]:
        """The occurrence or the passage that is shown."""
        return [found.load() if found.load else self._first(found.key) for _, found in self._finds]

    def _first(self, formula: object) -> Occurrence:
        assert isinstance(formula, int)
        return earliest(self._ranked[formula].first[:1])

    @cached_property
    def _ranked(self) -> dict[int, Occurrences]:
        """The occurrences of those formulas that are hits themselves."""
        keys = [key for key in map(_formula_of, self._finds) if key is not None]
        return self._snapshot.occurrences_of(keys, LISTED_OCCURRENCES)

    @cached_property
    def shown(self) -> list[Occurrence | None]:
        """The formula that was found or, in a passage, the one most like the query."""
        wanted = [
            (row.place.document, row.index)
            for row, (_, found) in zip(self.rows, self._finds, strict=True)
            if isinstance(row, StoredPassage) and row.passage.formulas and not found.label
        ]
        inside = defaultdict[tuple[int, int], list[Occurrence]](list)
        for one in self._snapshot.occurrences_at(wanted):
            inside[one.place.document, one.passage].append(one)
        return [
            row
            if isinstance(row, Occurrence)
            else best_in(context, row, [] if found.label else inside[row.place.document, row.index])
            for row, (context, found) in zip(self.rows, self._finds, strict=True)
        ]

    @cached_property
    def keys(self) -> list[int]:
        """The key of the formula that is shown or, if none is, the key of the empty formula."""
        return [
            _formula_of(find) or key_of(parse(one.math).code if one else b"")
            for find, one in zip(self._finds, self.shown, strict=True)
        ]

    @cached_property
    def occurrences(self) -> list[Occurrences]:
        """The first occurrences of the formula that is shown."""
        others = set(self.keys) - self._ranked.keys()
        known = self._ranked | self._snapshot.occurrences_of(others, LISTED_OCCURRENCES)
        return [known[key] for key in self.keys]

    @cached_property
    def passages(self) -> list[Passage]:
        return passages_of(self._snapshot, self.rows)

    @cached_property
    def headers(self) -> list[Document]:
        documents = [row.place.document for row in self.rows]
        return list(map(self._snapshot.headers(documents).__getitem__, documents))

    @cached_property
    def may_fit(self) -> list[bool]:
        """Whether the formula may have a part that matched. Most have none, and need no parsing."""
        codes, fits = self._snapshot.codes(self.keys), [False] * len(self._finds)
        for context, positions in _by_context(self._finds):
            for at, fit in zip(
                positions, may_fit(context, [codes[at] for at in positions]), strict=True
            ):
                fits[at] = fit
        return fits


def _formula_of(find: Find) -> int | None:
    """The key of the formula, if the hit is a formula and not one of its places."""
    context, found = find
    is_formula = (found.by or context.by) == "formula"
    return found.key if is_formula and isinstance(found.key, int) else None


def _by_context(finds: Sequence[Find]) -> Iterable[tuple[SearchContext, list[int]]]:
    """The positions of the hits that each reading of the query found."""
    groups: dict[int, tuple[SearchContext, list[int]]] = {}
    for at, (context, _) in enumerate(finds):
        groups.setdefault(id(context), (context, []))[1].append(at)
    return groups.values()
