"""What a search returns. A hit fetches its text only when that is asked for."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mathgrep.display.markdown import pasteable
from mathgrep.display.results import (
    Displayable,
    LazyResult,
    changing_json_field,
    json_field,
    tabular,
)
from mathgrep.documents.document import Document, Math, Passage
from mathgrep.formula import Formula, Node, to_latex
from mathgrep.formula.parts import Part
from mathgrep.formula.printing.standard import standard_mathml
from mathgrep.runtime.caches import cached_property
from mathgrep.search import snippets
from mathgrep.search.batch import LISTED_OCCURRENCES, Batch, Find
from mathgrep.search.choices import By
from mathgrep.search.collapse import at_each_place
from mathgrep.search.explaining import NO_EXPLANATION, Explanation, aligned, explain
from mathgrep.search.located import Located
from mathgrep.search.query import Query, Reading
from mathgrep.search.showing import ShownPassage
from mathgrep.search.spelling import Missing
from mathgrep.store.values import Occurrence as StoredOccurrence
from mathgrep.store.values import StoredPassage
from mathgrep.text.context import parse
from mathgrep.text.glosses import legend


class Occurrence(NamedTuple):
    """One occurrence of a hit's formula."""

    id: str
    document: str
    path: str | None
    line: int | None
    cell: int | None


@tabular
class Hit(Located, Displayable):
    """A formula, a passage or a document that was found.

    A passage or a document has the fields of its best formula. They are empty if it has no formula.
    """

    def __init__(self, find: Find, batch: Batch, at: int) -> None:
        """`at` is the position of this hit in the batch."""
        self._context, self._found = context, found = find
        self._batch, self._at = batch, at
        self._snapshot, self._names, self._asked = context.snapshot, context.names, found.label

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.3f}, latex={self.latex!r})"

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Hit) and (self.id, self.score) == (other.id, other.score)
        return self is other or (is_alike and self.as_json() == Hit.as_json(other))  # type: ignore[arg-type]

    def __hash__(self) -> int:
        return hash((self.id, self.score))

    @json_field
    def id(self) -> str:
        found, names = self._found, self._names
        if found.first and not found.load:
            return names.formula_id(found.first)
        if self.by == "passage":
            return names.passage_id(self._row.place, self._passage_index)
        return self.document if self.by == "document" else names.formula_id(self._row.place)

    @json_field
    def score(self) -> float:
        """It depends on the query, the hit and the index, and not on `k`, `offset` or `match`."""
        return self._found.score

    @json_field
    def latex(self) -> str | None:
        """The formula with the author's macros expanded, so that it can be pasted anywhere."""
        return pasteable(self._math) if self._math else None

    @json_field
    def source(self) -> str | None:
        """The formula as the author wrote it, without delimiters."""
        return self._occurrence.math.source if self._occurrence else None

    @json_field
    def mathml(self) -> str | None:
        if markup := self.latex and standard_mathml(self.latex):
            return markup
        return self.formula.mathml if self.formula else None

    @json_field
    def count(self) -> int:
        """How often the formula occurs."""
        return self._batch.occurrences[self._at].total

    @json_field
    def occurrences(self) -> list[Occurrence]:
        """This occurrence of the formula, and the first few others."""
        return [self._locate(one) for one in (self._occurrence, *self._others) if one]

    @json_field
    def bindings(self) -> dict[str, str]:
        """What each of the query's wildcards stands for."""
        has_wildcards = any(tree.has_wildcards for tree in self._context.trees)
        return dict(self.explanation.bindings) if has_wildcards else {}

    @json_field
    def matched(self) -> str | None:
        """The part of the formula that fits the query or is equivalent to it, if one does."""
        return self.explanation.matched

    @json_field
    def descriptions(self) -> list[str]:
        """What the text calls the formula."""
        return list(self._occurrence.descriptions) if self._occurrence else []

    @json_field
    def symbols(self) -> dict[str, str]:
        """What the formula's symbols stand for, where the text near it clearly says so."""
        return {to_latex(symbol.layout): meaning for symbol, meaning in self.meanings}

    @json_field
    def snippet(self) -> str | None:
        """The text around the hit, with what matched between double stars."""
        return snippets.as_text(self.excerpt) or None

    @json_field
    def reading(self) -> Reading | None:
        """If the query uses documents' macros, the reading of it that gave this hit its score."""
        return self._context.reading

    @cached_property
    def by(self) -> By:
        return self._found.by or self._context.by

    def everywhere(self) -> Iterator["Hit"]:
        """A hit for each occurrence if this hit is a formula, and otherwise this hit alone."""
        if self.by != "formula":
            return iter([self])
        places = at_each_place(self._context, self._found)
        return hits_of((self._context, one) for one in places)

    @cached_property
    def formula(self) -> Formula | None:
        return parse(self._occurrence.math) if self._occurrence else None

    @cached_property
    def anchor(self) -> str:
        """The id of the formula or, where there is none, of the passage that was found."""
        return self._anchor

    @cached_property
    def elsewhere(self) -> list[ShownPassage]:
        """The first few other occurrences of the formula."""
        return [ShownPassage(self._snapshot, self._names, one) for one in self._others]

    @cached_property
    def explanation(self) -> Explanation:
        if self._context.trees and self._batch.may_fit[self._at] and self.formula:
            return explain(self._context, self.formula)
        return NO_EXPLANATION

    @cached_property
    def highlights(self) -> list[Part]:
        """The part of the formula that fits the query or, if none does, those that align."""
        return self.explanation.parts or aligned(self._context, self.formula)

    @cached_property
    def gloss(self) -> str | None:
        """The description that is shown, if any is confident enough."""
        return self._occurrence.gloss if self._occurrence else None

    @cached_property
    def meanings(self) -> list[tuple[Node, str]]:
        if not (self._occurrence and self._occurrence.legend and self.formula):
            return []
        defined = (
            (parse(one.math), one.gloss)
            for passage, number in self._occurrence.legend
            for one in self._snapshot.occurrences_in(self._row.place.document, passage)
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
        occurrences, total = self._batch.occurrences[self._at]
        if len(occurrences) < min(limit, total):
            occurrences, _ = self._snapshot.occurrences(self._batch.keys[self._at], limit)
        others = (self._names.formula_id(occurrence.place) for occurrence in occurrences)
        return list(dict.fromkeys([self.id, *others]))[:limit]

    @property
    def _row(self) -> StoredOccurrence | StoredPassage:
        return self._batch.rows[self._at]

    @property
    def _occurrence(self) -> StoredOccurrence | None:
        return self._batch.shown[self._at]

    @property
    def _passage(self) -> Passage:
        return self._batch.passages[self._at]

    @property
    def _header(self) -> Document:
        return self._batch.headers[self._at]

    @property
    def _others(self) -> list[StoredOccurrence]:
        first, own = self._batch.occurrences[self._at].first, self._occurrence
        return [one for one in first if one != own][: LISTED_OCCURRENCES - 1]

    def _locate(self, occurrence: StoredOccurrence) -> Occurrence:
        place, names = occurrence.place, self._names
        line = occurrence.math.line or place.start or None
        ids = names.formula_id(place), names.document_id(place)
        return Occurrence(*ids, names.shown(place.file), line, occurrence.cell)


def hits_of(finds: Iterable[Find]) -> Iterator[Hit]:
    finds = iter(finds)
    while some := list(islice(finds, Batch.SIZE)):
        batch = Batch(some)
        yield from [Hit(find, batch, at) for at, find in enumerate(some)]


class Hits(list[Hit], LazyResult, Displayable):
    """The hits, the best first."""

    def __init__(
        self,
        query: Query,
        hits: Iterable[Hit],
        total: Callable[[], int | None],
        missing: Callable[[], list[Missing]],
        warnings: Callable[[], list[str]],
    ) -> None:
        super().__init__(hits)
        self._query, self._count_all, self._find_missing = query, total, missing
        self._warnings = warnings

    @json_field
    def query(self) -> Query:
        return self._query

    @changing_json_field
    def hits(self) -> list[Hit]:
        return list(self)

    @json_field
    def total(self) -> int | None:
        """How many hits pass the filter in all. It is None when `match` is `similar`."""
        return self._count_all()

    @json_field
    def missing(self) -> list[Missing]:
        """The first few of the query's words that the index lacks, each with a near spelling."""
        return self._find_missing()

    @json_field
    def warnings(self) -> list[str]:
        """What kept the hits from being ranked as usual, such as a missing encoder."""
        return self._warnings()

    @cached_property
    def notices(self) -> list[str]:
        """What a person is told about the search, as sentences."""
        return [*self._query.repairs, *map(str, self.missing), *self.warnings]
