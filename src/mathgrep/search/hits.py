"""What a search returns. A hit fetches its text only when that is asked for."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mathgrep.display.results import Result, json_field
from mathgrep.documents.document import Math
from mathgrep.formula import Formula, Node, to_latex
from mathgrep.formula.parts import Part
from mathgrep.runtime.caches import cached_property
from mathgrep.search import snippets
from mathgrep.search.choices import By
from mathgrep.search.collapse import Found, at_each_place
from mathgrep.search.context import SearchContext
from mathgrep.search.explaining import Explanation, aligned, best_in, explain
from mathgrep.search.located import Located
from mathgrep.search.query import Query, Reading
from mathgrep.search.showing import ShownPassage
from mathgrep.search.spelling import Missing
from mathgrep.store.values import Occurrence as StoredOccurrence
from mathgrep.store.values import StoredPassage, key_of
from mathgrep.text.context import parse
from mathgrep.text.glosses import legend

LISTED_OCCURRENCES = 5


class Occurrence(NamedTuple):
    """One occurrence of a hit's formula."""

    id: str
    document: str
    path: str | None
    line: int | None
    cell: int | None


class Hit(Located, Result):
    """A formula, a passage or a document that was found.

    A passage or a document has the fields of its best formula. They are empty if it has no formula.
    """

    def __init__(self, context: SearchContext, found: Found) -> None:
        self._context, self._found = context, found
        self._snapshot, self._names, self._asked = context.snapshot, context.names, found.label

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.3f}, latex={self.latex!r})"

    @property
    @json_field
    def id(self) -> str:
        found, names = self._found, self._context.names
        if found.first and not found.load:
            return names.formula_id(found.first)
        row = self._row
        if self.by == "passage":
            index = row.passage if isinstance(row, StoredOccurrence) else row.index
            return names.passage_id(row.place, index)
        return self.document if self.by == "document" else names.formula_id(row.place)

    @property
    @json_field
    def score(self) -> float:
        """It depends on the query, the hit and the index, and not on `k`, `offset` or `match`."""
        return self._found.score

    @cached_property
    @json_field
    def latex(self) -> str | None:
        """The formula with the author's macros expanded, so that it can be pasted anywhere."""
        return self.formula.latex if self.formula else None

    @property
    @json_field
    def source(self) -> str | None:
        """The formula as the author wrote it, without delimiters."""
        return self._occurrence.math.source if self._occurrence else None

    @property
    @json_field
    def mathml(self) -> str | None:
        return self.formula.mathml if self.formula else None

    @property
    @json_field
    def count(self) -> int:
        """How often the formula occurs."""
        return self._occurrences[1]

    @property
    @json_field
    def occurrences(self) -> list[Occurrence]:
        """This occurrence of the formula, and the first few others."""
        return [self._locate(one) for one in (self._occurrence, *self._others) if one]

    @property
    @json_field
    def bindings(self) -> dict[str, str]:
        """What each of the query's wildcards stands for."""
        return self.explanation.bindings

    @property
    @json_field
    def matched(self) -> str | None:
        """The part of the formula that fits the query or is equivalent to it, if one does."""
        return self.explanation.matched

    @property
    @json_field
    def descriptions(self) -> list[str]:
        """What the text calls the formula."""
        return list(self._occurrence.descriptions) if self._occurrence else []

    @property
    @json_field
    def symbols(self) -> dict[str, str]:
        """What the formula's symbols stand for, where the text near it clearly says so."""
        return {to_latex(symbol.layout): meaning for symbol, meaning in self.meanings}

    @property
    @json_field
    def snippet(self) -> str | None:
        """The text around the hit, with what matched between double stars."""
        return snippets.as_text(self.excerpt) or None

    @property
    @json_field
    def reading(self) -> Reading | None:
        """If the query uses documents' macros, the reading of it that gave this hit its score."""
        return self._context.reading

    @property
    def by(self) -> By:
        return self._found.by or self._context.by

    def everywhere(self) -> Iterator["Hit"]:
        """A hit for each occurrence if this hit is a formula, and otherwise this hit alone."""
        if self.by != "formula":
            return iter([self])
        return (Hit(self._context, one) for one in at_each_place(self._context, self._found))

    @cached_property
    def formula(self) -> Formula | None:
        return parse(self._occurrence.math) if self._occurrence else None

    @property
    def anchor(self) -> str:
        """The id of the formula or, where there is none, of the passage that was found."""
        row, names = self._occurrence or self._row, self._context.names
        if isinstance(row, StoredOccurrence):
            return names.formula_id(row.place)
        return names.passage_id(row.place, row.index)

    @property
    def elsewhere(self) -> list[ShownPassage]:
        """The first few other occurrences of the formula."""
        return [ShownPassage(self._snapshot, self._names, one) for one in self._others]

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self._context, self.formula)

    @property
    def highlights(self) -> list[Part]:
        """The part of the formula that fits the query or, if none does, those that align."""
        return self.explanation.parts or aligned(self._context, self.formula)

    @property
    def gloss(self) -> str | None:
        """The one of the descriptions that is shown, if any is confident enough."""
        return self._occurrence.gloss if self._occurrence else None

    @cached_property
    def meanings(self) -> list[tuple[Node, str]]:
        if not (self._occurrence and self.formula):
            return []
        defined = (
            (parse(one.math), one.gloss)
            for passage, number in self._occurrence.legend
            for one in self._context.snapshot.occurrences_in(self._row.place.document, passage)
            if one.place.number == number and one.gloss
        )
        return legend(self.formula, defined)

    @cached_property
    def excerpt(self) -> list[snippets.Fragment]:
        """The snippet in parts."""
        context, own = self._context, self._math
        if self._row.place.kind == "formula":
            return []

        def is_marked(piece: str | Math) -> bool:
            return context.weighting.is_asked_for(piece) if isinstance(piece, str) else piece == own

        return snippets.excerpt(self._passage, is_marked)

    def ids(self, limit: int) -> list[str]:
        """The ids that a TREC run lists for this hit. A formula gives its first occurrences."""
        if self.by != "formula":
            return [self.id]
        occurrences, _ = self._context.snapshot.occurrences(self._formula_key, limit)
        others = (self._context.names.formula_id(occurrence.place) for occurrence in occurrences)
        return list(dict.fromkeys([self.id, *others]))[:limit]

    @cached_property
    def _row(self) -> StoredOccurrence | StoredPassage:
        """The occurrence or the passage that is shown for this hit."""
        return self._found.load() if self._found.load else self._occurrences[0][0]

    @cached_property
    def _occurrence(self) -> StoredOccurrence | None:
        """The formula that was found or, in a passage, the one most like the query."""
        row = self._row
        if isinstance(row, StoredOccurrence):
            return row
        return None if self._asked else best_in(self._context, row)

    @property
    def _code(self) -> bytes:
        return self.formula.code if self.formula else b""

    @property
    def _formula_key(self) -> int:
        key = self._found.key
        return key if self.by == "formula" and isinstance(key, int) else key_of(self._code)

    @cached_property
    def _occurrences(self) -> tuple[list[StoredOccurrence], int]:
        return self._context.snapshot.occurrences(self._formula_key, LISTED_OCCURRENCES)

    @property
    def _others(self) -> list[StoredOccurrence]:
        others = [one for one in self._occurrences[0] if one != self._occurrence]
        return others[: LISTED_OCCURRENCES - 1]

    def _locate(self, occurrence: StoredOccurrence) -> Occurrence:
        place, names = occurrence.place, self._context.names
        line = occurrence.math.line or place.start or None
        ids = names.formula_id(place), names.document_id(place)
        return Occurrence(*ids, names.shown(place.file), line, occurrence.cell)


class Hits(list[Hit], Result):
    """The hits, the best first."""

    def __init__(
        self,
        query: Query,
        hits: Iterable[Hit],
        total: Callable[[], int | None],
        missing: Callable[[], list[Missing]],
    ) -> None:
        super().__init__(hits)
        self._query, self._count_all, self._find_missing = query, total, missing

    @property
    @json_field
    def query(self) -> Query:
        return self._query

    @property
    @json_field
    def hits(self) -> list[Hit]:
        return list(self)

    @cached_property
    @json_field
    def total(self) -> int | None:
        """How many hits pass the filter in all. It is None when `match` is `similar`."""
        return self._count_all()

    @cached_property
    @json_field
    def missing(self) -> list[Missing]:
        """The first few of the query's words that the index lacks, each with a near spelling."""
        return self._find_missing()

    @property
    def notices(self) -> list[str]:
        """What a person is told about the query, as sentences."""
        return [*self._query.repairs, *map(str, self.missing)]
