"""Reads the index for one search or update, and fetches ahead to save round trips."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from mathgrep.documents.document import Document
from mathgrep.runtime.caches import cached_property
from mathgrep.runtime.errors import Error
from mathgrep.store.opensearch import engine, formulas
from mathgrep.store.opensearch.cluster import Cluster, Json
from mathgrep.store.opensearch.engine import (
    FORMULA,
    INTENT,
    MOST_CLAUSES,
    TERMS,
    all_of,
    any_of,
    clauses,
    having,
    having_any,
    key_of_hit,
    select,
)
from mathgrep.store.opensearch.occurrences import OccurrenceFinder
from mathgrep.store.opensearch.statistics import Statistics
from mathgrep.store.protocol import UNFINISHED, Snapshot, conditions_of
from mathgrep.store.queries import FormulaMatches, FormulaQuery, RowMatches, Terms, TextQuery
from mathgrep.store.rows import DOCUMENT, Kind, Selection, Value
from mathgrep.store.terms import as_text
from mathgrep.store.values import (
    HALF_WRITTEN,
    NO_FILE,
    Facets,
    Occurrences,
    Place,
    Scope,
    Version,
    file_key,
)

_ROWS_AHEAD = 32
_SELECTIONS_AT_ONCE = 200
_SEARCHES_AT_ONCE = 500


class OpenSearchSnapshot(Snapshot):
    def __init__(
        self, cluster: Cluster, routes: Sequence[str], in_scope: Sequence[Json] = ()
    ) -> None:
        self._cluster, self._routes, self._in_scope = cluster, routes, in_scope
        self._occurrences = OccurrenceFinder(cluster, self._in_scope)
        self._statistics = Statistics(cluster, routes)
        self._codes: dict[int, bytes] = {}

    def within(self, scope: Scope | None, facets: Facets = ()) -> "OpenSearchSnapshot":
        conditions = conditions_of(scope, facets)
        in_scope = [any_of(*(all_of(*clauses(one)) for one in some)) for some in conditions]
        return OpenSearchSnapshot(self._cluster, self._routes, in_scope)

    def matching_formulas(self, query: FormulaQuery, expected: int) -> Iterator[FormulaMatches]:
        search = select(formulas.scored(query, self._formulas_in_scope), "value", first="_score")
        for hits in engine.pages(self._cluster, search, formulas.page_sizes(expected)):
            self._remember_codes(hits)
            scores = np.array([hit["sort"][0] for hit in hits], np.float32)
            keys = np.array(list(map(key_of_hit, hits)), np.int64)
            yield FormulaMatches(keys, scores, partial(self._codes_among, keys))

    def _codes_among(self, keys: NDArray[np.int64], some: NDArray[np.intp]) -> list[bytes]:
        return self.codes(keys[some].tolist())

    @cached_property
    def _formulas_in_scope(self) -> list[Json]:
        if not self._in_scope:
            return []
        return [having_any("key", engine.tally(self._cluster, all_of(*self._in_scope), "formula"))]

    def codes(self, formulas: Sequence[int]) -> list[bytes]:
        if unknown := [key for key in formulas if key not in self._codes]:
            query = all_of(having_any("key", unknown), having("kind", FORMULA.name))
            self._remember_codes(engine.scan(self._cluster, select(query, "value")))
        return [self._codes.get(key, b"") for key in formulas]

    def _remember_codes(self, hits: Iterable[Json]) -> None:
        self._codes |= {key_of_hit(hit): engine.value_of(FORMULA, hit) for hit in hits}

    def first_places(self, formulas: Sequence[int]) -> dict[int, Place]:
        found = self.occurrences_of(formulas, 1)
        return {key: first[0].place for key, (first, _) in found.items() if first}

    def occurrences_of(self, formulas: Collection[int], limit: int) -> dict[int, Occurrences]:
        return self._occurrences.first(formulas, limit)

    def term_frequencies(self, terms: Terms) -> tuple[NDArray[np.int64], int]:
        counts, total = self._frequencies(TERMS, as_text(terms).split(), FORMULA.name)
        return np.array(counts, np.int64), total

    def matching(self, kind: Kind[Value], query: TextQuery, limit: int) -> RowMatches[Value]:
        phrases = [_any_phrase(field, ways) for field, ways in query.phrases]
        bonuses = [
            {"constant_score": {"filter": _any_phrase(field, ways), "boost": weight}}
            for field, ways, weight in query.bonuses
        ]
        room = MOST_CLAUSES - sum(len(ways) for _, ways in query.phrases)
        room -= sum(len(one.ways) for one in query.bonuses)
        heaviest = engine.weighted_sum(sorted(query.tokens, key=itemgetter(2), reverse=True)[:room])
        scored = any_of(*heaviest) if heaviest else {"match_none": {}}
        filters = [*phrases, *clauses(query.among), *self._in_scope]
        whole: Json = {"bool": {"must": scored, "should": bonuses, "filter": filters}}
        if query.factor:
            norm = {"field": engine.field_name(query.factor)}
            whole = {"function_score": {"query": whole, "field_value_factor": norm}}
        names = "document", "passage", "formula"
        hits = list(engine.scan(self._cluster, select(whole, *names, first="_score"), limit))

        @cache
        def block(number: int) -> dict[int, Value]:
            keys = map(key_of_hit, hits[number * _ROWS_AHEAD : (number + 1) * _ROWS_AHEAD])
            search = select(all_of(having_any("key", keys), having("kind", kind.name)), "value")
            found = engine.scan(self._cluster, search)
            return {key_of_hit(hit): engine.value_of(kind, hit) for hit in found}

        def value(at: int) -> Value:
            if (found := block(at // _ROWS_AHEAD).get(key_of_hit(hits[at]))) is None:
                raise self._changing()
            return found

        documents, passages, keys = _columns(hits, names)
        return RowMatches([hit["sort"][0] for hit in hits], documents, passages, keys, value)

    def find(self, kind: Kind[Value], selection: Selection) -> Iterable[Value]:
        return engine.find(self._cluster, kind, selection)

    def find_any(self, kind: Kind[Value], selections: Sequence[Selection]) -> Iterator[Value]:
        queries = (all_of(*clauses(one)) for one in selections)
        while some := list(islice(queries, _SELECTIONS_AT_ONCE)):
            yield from engine.find(self._cluster, kind, {}, any_of(*some))

    def find_in_scope(self, kind: Kind[Value], selection: Selection) -> Iterable[Value]:
        return engine.find(self._cluster, kind, selection, *self._in_scope)

    def columns(self, selection: Selection, *names: str) -> list[list[int]]:
        search = select(all_of(*clauses(selection), *self._in_scope), *names)
        return _columns(list(engine.scan(self._cluster, search)), names)

    def count(self, *selections: Selection) -> list[int]:
        searches = (engine.counting(all_of(*clauses(one))) for one in selections)
        counts: list[int] = []
        while some := list(islice(searches, _SEARCHES_AT_ONCE)):
            counts += map(engine.total_of, self._cluster.search(*some))
        return counts

    def tags(self) -> Collection[str]:
        return self._tags

    @cached_property
    def _tags(self) -> dict[str, int]:
        return engine.tally(self._cluster, having("kind", DOCUMENT.name), "tag")

    def _listed(self, field: str, tokens: Sequence[str], kind: str) -> tuple[list[int], int]:
        return self._statistics.listed(field, tokens, kind)

    def headers(self, documents: Collection[int]) -> dict[int, Document]:
        if (found := super().headers(documents)).keys() != set(documents):
            raise self._changing()
        return found

    def _changing(self) -> Error:
        return Error(f"an update of {self._cluster.address} has not finished; try again after it")

    @cached_property
    def intents(self) -> dict[int, list[Place]]:
        """The documents that were being written when an update stopped, or still are."""
        hits = engine.scan(self._cluster, select(having("kind", INTENT.name), "value"))
        return {key_of_hit(hit): engine.value_of(INTENT, hit) for hit in hits}

    @cached_property
    def _half_written(self) -> list[Place]:
        return [place for places in self.intents.values() for place in places]

    def _read_stamps(self) -> dict[str, bytes]:
        unfinished = {one.file: UNFINISHED for one in self._half_written if one.file != NO_FILE}
        return super()._read_stamps() | unfinished

    def versions(self, file: str) -> dict[str, Version]:
        unfinished = {one.name: HALF_WRITTEN for one in self._half_written if one.file == file}
        return super().versions(file) | unfinished

    def count_documents(self, *files: str) -> int:
        return sum(self._documents_by_file.get(file_key(file), 0) for file in files)

    @cached_property
    def _documents_by_file(self) -> dict[int, int]:
        return engine.tally(self._cluster, having("kind", DOCUMENT.name), "file")

    def records_named(self, names: Collection[str]) -> dict[str, dict[str, Version]]:
        found = super().records_named(names)
        for place in self._half_written:
            if place.kind != "file" and place.name in found:
                found[place.name][place.file] = HALF_WRITTEN
        return found


def _any_phrase(field: str, ways: Sequence[Sequence[str]]) -> Json:
    return any_of(*(engine.having_phrase(field, one) for one in ways))


def _columns(hits: list[Json], names: Sequence[str]) -> list[list[int]]:
    return [[value for hit in hits for value in engine.column_of(hit, name)] for name in names]
