"""Reading one commit."""

from collections.abc import Collection, Sequence
from copy import copy
from functools import partial
from itertools import starmap
from operator import attrgetter
from pathlib import Path

from msgspec import Raw
from tantivy import Occur, Query, Searcher

from mathgrep.documents.document import Document
from mathgrep.runtime.caches import Cache
from mathgrep.store.embedded import rows
from mathgrep.store.embedded.failures import explained
from mathgrep.store.embedded.rows import (
    DOCUMENT,
    FILE,
    OCCURRENCE,
    PAGE,
    PAGE_SLOTS,
    PARAGRAPH,
    SCHEMA,
    Value,
    all_of,
    any_of,
    having,
    having_any,
)
from mathgrep.store.protocol import Snapshot
from mathgrep.store.values import (
    PARAGRAPH_FIELDS,
    Candidate,
    Field,
    HavingAll,
    HavingMost,
    Header,
    Keyed,
    Lookup,
    Matches,
    Occurrence,
    Paragraph,
    Scope,
    TextQuery,
    Totals,
    document_key,
    file_key,
    key_of,
)

_CACHED_PAGES = 8192
"""Half a million formulas, in about 100 MB."""
_KEYS_PER_ROW = 3
"""So many keys are put in a set in the time that one row is fetched."""


def _page(searcher: Searcher, number: int) -> list[Raw]:
    (page,) = PAGE.load(searcher, rows.first(searcher, having("page", number)))
    return page


class EmbeddedSnapshot(Snapshot):
    def __init__(self, folder: Path, searcher: Searcher) -> None:
        self.folder = folder
        self.searcher = searcher
        self.pages = Cache(partial(_page, searcher), _CACHED_PAGES)
        self._traits = frozenset(trait for trait, _ in searcher.terms_with_prefix("trait", ""))
        self._stamps: dict[str, bytes] | None = None
        # What only a snapshot with a scope has.
        self._scope: Scope | None = None
        self._places: list[Query] = []
        self._formulas: list[Query] = []
        self._inside: dict[int, rows.Found] = {}
        """Each formula's occurrences in the scope."""
        self._scoped: tuple[Scope, EmbeddedSnapshot] | None = None

    def within(self, scope: Scope) -> "EmbeddedSnapshot":
        """The latest is kept: making one reads all of the scope's occurrences."""
        latest = self._scoped
        if latest is None or latest[0] != scope:
            latest = self._scoped = scope, self._narrowed(scope)
        return latest[1]

    @explained()
    def _narrowed(self, scope: Scope) -> "EmbeddedSnapshot":
        files = having_any("file", map(file_key, scope.files))
        places = any_of(files, having_any("document", starmap(document_key, scope.documents)))
        searcher, scoped = self.searcher, copy(self)
        scoped._scoped = None
        if rows.count(searcher, all_of(places, DOCUMENT.all)) == rows.count(searcher, DOCUMENT.all):
            return scoped
        found = rows.every(searcher, all_of(places, OCCURRENCE.all))
        scoped._scope, scoped._inside = scope, {}
        for formula, one in zip(rows.column(searcher, "holds", found), found, strict=True):
            scoped._inside.setdefault(formula, []).append(one)
        scoped._places = [_filter(places)]
        scoped._formulas = [_filter(having_any("formula", scoped._inside))]
        return scoped

    @explained()
    def find(self, kind: type[Value], /, **columns: Collection[int]) -> list[Value]:
        return rows.KINDS[kind].find(self.searcher, *starmap(having_any, columns.items()))

    @explained()
    def totals(self) -> Totals:
        kinds = DOCUMENT.number, OCCURRENCE.number, rows.FORMULA, rows.UNPARSED
        return Totals(*(rows.count(self.searcher, having("kind", kind)) for kind in kinds))

    def traits(self) -> frozenset[str]:
        return self._traits

    @explained()
    def count_having(self, trait: str) -> int:
        return rows.count(self.searcher, having("trait", trait))

    @explained()
    def frequencies(self, field: Field, tokens: Sequence[str]) -> tuple[list[int], int]:
        # Both figures count deleted rows until their segment is merged, so their ratio holds.
        frequency, name = self.searcher.doc_freq, field.value
        kind = PARAGRAPH if field in PARAGRAPH_FIELDS else OCCURRENCE
        total = frequency("kind", rows.FORMULA if field is Field.TERMS else kind.number)
        return [frequency(name, token) for token in tokens], total

    @explained()
    def formulas(self, *lookups: Lookup) -> list[Candidate]:
        best = partial(self._best_in, self._scope) if self._scope else self._best_formulas
        return [one for lookup in lookups for one in best(*_query_for(lookup))]

    def _best_in(self, scope: Scope, query: Query, limit: int) -> list[Candidate]:
        # tantivy builds a set anew for each search. It can be quicker to sift more rows.
        inside, found = self._inside, None
        deep = 2 * limit * self.searcher.doc_freq("kind", rows.FORMULA) // (len(inside) or 1)
        if deep * _KEYS_PER_ROW < len(inside):
            every = self._best_formulas(query, deep)
            kept = [one for one in every if key_of(one.code) in inside]
            found = kept[:limit] if len(kept) >= limit or len(every) < deep else None
        if found is None:
            found = self._best_formulas(all_of(query, *self._formulas), limit)
        return [one if scope.holds(one.first) else self._first_inside(one.code) for one in found]

    def _best_formulas(self, query: Query, limit: int) -> list[Candidate]:
        """By BM25, which for terms that are only present or absent is rarity over length."""
        found = rows.first(self.searcher, query, self._capped(limit))
        pages, slots = self.pages, rows.column(self.searcher, "slot", found)
        return rows.candidates([pages[slot // PAGE_SLOTS][slot % PAGE_SLOTS] for slot in slots])

    def _first_inside(self, code: bytes) -> Candidate:
        (first,), _ = self.occurrences(key_of(code), 1)
        return Candidate(code, first.place)

    @explained()
    def occurrences(self, formula: int, limit: int) -> tuple[list[Occurrence], int]:
        query = having("holds", formula)
        if self._scope:
            total = len(found := self._inside.get(formula, []))
        else:
            found, total = rows.some(self.searcher, query)
        if total > max(limit, rows.FEW):  # Sorting by a column is slow to set up.
            found = rows.earliest(self.searcher, all_of(query, *self._places), limit)
        elif total > len(found):
            found = rows.first(self.searcher, query, total)
        loaded = OCCURRENCE.load(self.searcher, found)
        return sorted(loaded, key=attrgetter("place"))[:limit], total

    def matching_occurrences(self, query: TextQuery, limit: int) -> Matches[Occurrence]:
        return self._matches(OCCURRENCE, "holds", query, limit)

    def matching_paragraphs(self, query: TextQuery, limit: int) -> Matches[Paragraph]:
        return self._matches(PARAGRAPH, "mentions", query, limit)

    @explained()
    def _matches(
        self, kind: rows.Kind[Value], formula_field: str, query: TextQuery, limit: int
    ) -> Matches[Value]:
        searcher, should, weighted = self.searcher, Occur.Should, Query.const_score_query
        clauses = [
            (should, weighted(Query.term_query(SCHEMA, field, token, "basic"), weight))
            for field, token, weight in query.tokens
        ]
        required = [any_of(*(_phrase(field, one) for one in ways)) for field, ways in query.phrases]
        if query.formulas is not None:
            required.append(having_any(formula_field, query.formulas))
        clauses += [(Occur.Must, one) for one in (*map(_filter, required), *self._places)]
        whole = Query.boolean_query(clauses, minimum_number_should_match=1)
        weight = "weight" if query.weighted else None
        found = searcher.search(whole, self._capped(limit), False, weight_by_field=weight).hits
        return Matches(
            scores=[score for score, _ in found],
            documents=rows.column(searcher, "owner", found),
            passages=rows.column(searcher, "passage", found),
            formulas=rows.column(searcher, "holds", found) if formula_field == "holds" else (),
            row=lambda at: self._row(kind, found[at : at + 1]),
        )

    @explained()
    def _row(self, kind: rows.Kind[Value], found: rows.Found) -> Value:
        return kind.load(self.searcher, found)[0]

    def _capped(self, limit: int) -> int:
        """tantivy sets room aside for as many rows as it is asked for."""
        return min(limit, self.searcher.num_docs + 1)

    @explained()
    def header(self, document: int) -> Document:
        (header,) = self.find(Header, document=[document])
        return header.document

    @explained()
    def stamps(self) -> dict[str, bytes]:
        if self._stamps is None:
            self._stamps = {row.file: row.stamp for row in FILE.find(self.searcher)}
        return self._stamps

    @explained()
    def count_documents(self, file: str) -> int:
        return rows.count(self.searcher, all_of(having("file", file_key(file)), DOCUMENT.all))


def _query_for(lookup: Lookup) -> tuple[Query, int]:
    match lookup:
        case Keyed(keys):
            return having_any("formula", keys), len(keys) or 1
        case HavingAll(terms, limit):
            required = [having("terms", term) for term in terms] or [having("kind", rows.FORMULA)]
            return all_of(*required), limit
        case HavingMost(terms, limit):
            should, term_query, boost = Occur.Should, Query.term_query, Query.boost_query
            clauses = [
                (should, boost(term_query(SCHEMA, "terms", term, "basic"), weight))
                for term, weight in terms
            ]
            return Query.boolean_query(clauses), limit


def _filter(query: Query) -> Query:
    return Query.const_score_query(query, 0)


def _phrase(field: Field, tokens: Sequence[str]) -> Query:
    if len(tokens) == 1:
        return having(field, tokens[0])
    return Query.phrase_query(SCHEMA, field, list(tokens))
