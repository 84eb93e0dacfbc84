"""Reading one commit."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tantivy import Occur, Query, Searcher

from mathgrep.documents.document import Document
from mathgrep.runtime.caches import cached_property
from mathgrep.store.embedded import engine
from mathgrep.store.embedded.engine import SCHEMA, all_of, any_of, clauses, having
from mathgrep.store.embedded.failures import explained
from mathgrep.store.embedded.formulas.files import SegmentFiles, open_segments
from mathgrep.store.embedded.formulas.reader import FormulaReader
from mathgrep.store.embedded.inside import Inside
from mathgrep.store.protocol import Snapshot, conditions_of
from mathgrep.store.queries import FormulaMatches, FormulaQuery, RowMatches, Terms, TextQuery
from mathgrep.store.rows import DOCUMENT, OCCURRENCE, Kind, Selection, Value
from mathgrep.store.values import Facets, Field, Occurrences, Place, Scope


class EmbeddedSnapshot(Snapshot):
    def __init__(self, folder: Path, searcher: Searcher, files: SegmentFiles) -> None:
        self.folder, self._searcher = folder, searcher
        self.formulas = FormulaReader(open_segments(searcher, files))
        self._scoped: tuple[tuple[Scope | None, Facets], EmbeddedSnapshot] | None = None
        self._inside: Inside | None = None
        self._in_scope: list[Query] = []

    def within(self, scope: Scope | None, facets: Facets = ()) -> "EmbeddedSnapshot":
        """The last scoped snapshot is cached, because it may have read all its occurrences."""
        latest = self._scoped
        if latest is None or latest[0] != (scope, facets):
            latest = self._scoped = (scope, facets), self._narrowed(scope, facets)
        return latest[1]

    @explained()
    def _narrowed(self, scope: Scope | None, facets: Facets) -> "EmbeddedSnapshot":
        scoped = copy(self)
        scoped._scoped = None
        if scope:
            documents = all_of(*_queries(scope, ()), having("kind", DOCUMENT.name))
            if engine.some(self._searcher, documents, 1)[1] == self.count_kind(DOCUMENT.name):
                scope = None
        if scope or facets:
            scoped._in_scope = _queries(scope, facets)
            scoped._inside = Inside(self._searcher, self.formulas, scoped._in_scope, scope, facets)
        return scoped

    @explained()
    def matching_formulas(self, query: FormulaQuery, expected: int) -> Iterator[FormulaMatches]:
        return self.formulas.matching(query, expected, self._inside.flags if self._inside else None)

    @explained()
    def codes(self, formulas: Sequence[int]) -> list[bytes]:
        return self.formulas.codes(formulas)

    @explained()
    def first_places(self, formulas: Sequence[int]) -> dict[int, Place]:
        places = self.formulas.first_places(formulas)
        if inside := self._inside:
            unsure = [key for key, place in places.items() if not inside.surely_holds(place)]
            for key, (first, _) in self.occurrences_of(unsure, 1).items():
                del places[key]
                if first:
                    places[key] = first[0].place
        return places

    @explained()
    def occurrences_of(self, formulas: Collection[int], limit: int) -> dict[int, Occurrences]:
        searcher, most, found = self._searcher, max(limit, engine.FEW), {}
        # The rows of a rare formula are all read. To sort them by a column is slow to set up.
        if self._inside:
            rows = {key: self._inside.occurrences(key) for key in formulas}
        else:
            rare = [key for key in formulas if searcher.doc_freq("formula", key) <= most]
            rows = engine.grouped(searcher, "formula", rare, most)
        for key in formulas:
            if key in rows and (total := len(own := rows[key])) <= most:
                first = engine.values(searcher, OCCURRENCE, own)
                if total > 1:
                    first.sort(key=attrgetter("place"))
            else:
                query = all_of(having("formula", key), *self._in_scope)
                own, total = engine.earliest(searcher, query, limit)
                first = engine.values(searcher, OCCURRENCE, own)
            found[key] = Occurrences(first[:limit], total)
        return found

    @explained()
    def term_frequencies(self, terms: Terms) -> tuple[NDArray[np.int64], int]:
        return self.formulas.frequencies(terms)

    @explained()
    def matching(self, kind: Kind[Value], query: TextQuery, limit: int) -> RowMatches[Value]:
        searcher, should, weighted = self._searcher, Occur.Should, Query.const_score_query
        scored = [
            (should, weighted(Query.term_query(SCHEMA, field, token, "basic"), weight))
            for field, token, weight in query.tokens
        ]
        phrases = [any_of(*(_phrase(field, one) for one in ways)) for field, ways in query.phrases]
        filters = *phrases, *clauses(query.among), *self._in_scope
        required = [(Occur.Must, weighted(one, 0)) for one in filters]
        whole = Query.boolean_query(scored + required, minimum_number_should_match=1)
        if query.bonuses:
            bonuses = [
                (should, weighted(any_of(*(_phrase(field, one) for one in ways)), weight))
                for field, ways, weight in query.bonuses
            ]
            whole = Query.boolean_query([(Occur.Must, whole), *bonuses])
        # tantivy sets room aside for as many rows as it is asked for.
        limit = min(limit, searcher.num_docs + 1)
        found = searcher.search(whole, limit, False, weight_by_field=query.factor).hits
        return RowMatches(
            scores=[score for score, _ in found],
            documents=engine.column(searcher, "document", found),
            passages=engine.column(searcher, "passage", found),
            formulas=engine.column(searcher, "formula", found) if kind is OCCURRENCE else (),
            value=lambda at: self._value(kind, found[at : at + 1]),
        )

    @explained()
    def _value(self, kind: Kind[Value], found: engine.Found) -> Value:
        return engine.values(self._searcher, kind, found)[0]

    @explained()
    def find(self, kind: Kind[Value], selection: Selection) -> list[Value]:
        return engine.find(self._searcher, kind, selection)

    @explained()
    def headers(self, documents: Collection[int]) -> dict[int, Document]:
        if (found := super().headers(documents)).keys() != set(documents):
            raise ValueError("a document has lost its header")
        return found

    @explained()
    def find_any(self, kind: Kind[Value], selections: Sequence[Selection]) -> list[Value]:
        return [value for one in selections for value in engine.find(self._searcher, kind, one)]

    @explained()
    def find_in_scope(self, kind: Kind[Value], selection: Selection) -> list[Value]:
        return engine.find(self._searcher, kind, selection, *self._in_scope)

    @explained()
    def possible(self, column: str, keywords: Collection[str]) -> list[str]:
        return [keyword for keyword in keywords if self._searcher.doc_freq(column, keyword)]

    @explained()
    def columns(self, selection: Selection, *names: str) -> list[list[int]]:
        found = engine.every(self._searcher, all_of(*clauses(selection), *self._in_scope))
        return [engine.column(self._searcher, name, found) for name in names]

    @explained()
    def count(self, *selections: Selection) -> list[int]:
        return [engine.some(self._searcher, all_of(*clauses(one)), 1)[1] for one in selections]

    @explained()
    def tags(self) -> Collection[str]:
        return self._tags

    @cached_property
    def _tags(self) -> list[str]:
        listed = [tag for tag, _ in self._searcher.terms_with_prefix("tag", "")]
        counts, _ = self._frequencies("tag", listed, DOCUMENT.name)
        return [tag for tag, count in zip(listed, counts, strict=True) if count]

    @explained()
    def _listed(self, field: str, tokens: Sequence[str], kind: str) -> tuple[list[int], int]:
        frequency = self._searcher.doc_freq
        return [frequency(field, token) for token in tokens], frequency("kind", kind)


def _queries(scope: Scope | None, facets: Facets) -> list[Query]:
    conditions = conditions_of(scope, facets)
    return [any_of(*(all_of(*clauses(one)) for one in some)) for some in conditions]


def _phrase(field: Field, tokens: Sequence[str]) -> Query:
    if len(tokens) == 1:
        return having(field, tokens[0])
    return Query.phrase_query(SCHEMA, field, list(tokens))
