"""Reading, for the length of one search or update, in few round trips."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import islice, starmap
from operator import itemgetter

from mathgrep.documents.document import Document
from mathgrep.runtime.caches import cached_property
from mathgrep.runtime.errors import Error
from mathgrep.store.opensearch import rows
from mathgrep.store.opensearch.cluster import Cluster, Json
from mathgrep.store.opensearch.occurrences import Occurrences
from mathgrep.store.opensearch.rows import (
    DOCUMENT,
    FILE,
    FORMULA,
    INTENT,
    OCCURRENCE,
    PARAGRAPH,
    WINDOW,
    Value,
    all_of,
    any_of,
    having,
    having_any,
    key_of_hit,
    select,
)
from mathgrep.store.opensearch.statistics import Statistics
from mathgrep.store.protocol import UNFINISHED, Snapshot
from mathgrep.store.values import (
    HALF_WRITTEN,
    NO_FILE,
    Candidate,
    Field,
    HavingAll,
    HavingMost,
    Keyed,
    Lookup,
    Matches,
    Occurrence,
    Paragraph,
    Place,
    Scope,
    TextQuery,
    Totals,
    Version,
    document_key,
    file_key,
)

_CLAUSES = 1000
"""OpenSearch allows a query 1,024, and the filters take a few."""
_ROWS_AHEAD = 32
_HEADERS_AHEAD = 200


class OpenSearchSnapshot(Snapshot):
    def __init__(
        self, cluster: Cluster, routes: Sequence[str], places: Sequence[Json] = ()
    ) -> None:
        self._cluster, self._routes, self._places = cluster, routes, places
        self._occurrences = Occurrences(cluster, places)
        self._statistics = Statistics(cluster, routes)
        self._headers: dict[int, Document] = {}
        self._sighted: list[int] = []
        """The documents of the rows that have matched."""

    def within(self, scope: Scope) -> "OpenSearchSnapshot":
        files = having_any("file", map(file_key, scope.files))
        places = any_of(files, having_any("document", starmap(document_key, scope.documents)))
        return OpenSearchSnapshot(self._cluster, self._routes, [places])

    def find(self, kind: type[Value], /, **columns: Collection[int]) -> Iterable[Value]:
        return rows.KINDS[kind].find(self._cluster, *starmap(having_any, columns.items()))

    def totals(self) -> Totals:
        kinds = DOCUMENT.name, OCCURRENCE.name, FORMULA.name, rows.UNPARSED
        counts = (
            {"query": having("kind", one), "size": 0, "track_total_hits": True} for one in kinds
        )
        return Totals(*(reply["hits"]["total"]["value"] for reply in self._cluster.search(*counts)))

    def traits(self) -> frozenset[str]:
        return frozenset(self._traits)

    def count_having(self, trait: str) -> int:
        return self._traits.get(trait, 0)

    @cached_property
    def _traits(self) -> dict[str, int]:
        return rows.tally(self._cluster, DOCUMENT.all, "trait")

    def frequencies(self, field: Field, tokens: Sequence[str]) -> tuple[list[int], int]:
        return self._statistics.frequencies(field, tokens)

    def formulas(self, *lookups: Lookup) -> list[Candidate]:
        known, unplaced = self._occurrences.known, set[int]()
        while True:
            found = self._formula_rows(lookups, unplaced)
            self._occurrences.locate({key for key, _ in found})
            if not (more := {key for key, _ in found if not known[key][0]}):
                return [Candidate(code, known[key][0][0].place) for key, code in found]
            # A formula outlasts its occurrences for a while. Merely to leave it out would make
            # a list that was cut off look complete.
            unplaced |= more

    def _formula_rows(self, lookups: Sequence[Lookup], but: set[int]) -> list[tuple[int, bytes]]:
        others = {"must_not": having_any("key", but)} if but else {}
        searches = []
        for query, order, limit in map(self._search_for, lookups):
            whole = {"bool": {"must": query, "filter": self._formulas_in_scope, **others}}
            searches.append((select(whole, "value", first=order), limit))
        begun = self._cluster.search(*(one | {"size": min(n, WINDOW)} for one, n in searches))
        return [
            (key_of_hit(hit), FORMULA.load(hit))
            for (search, limit), reply in zip(searches, begun, strict=True)
            for hit in rows.scan(self._cluster, search, limit, reply)
        ]

    def _search_for(self, lookup: Lookup) -> tuple[Json, Json | str | None, int]:
        match lookup:
            case Keyed(keys):
                return having_any("key", keys), None, len(keys)
            case HavingAll(terms, limit):
                clauses = [having(Field.TERMS, term) for term in terms] or [FORMULA.all]
                return all_of(*clauses), {"weight": "desc"}, limit
            case HavingMost(terms, limit):
                counts, total = self.frequencies(Field.TERMS, [term for term, _ in terms])
                tokens = [
                    (Field.TERMS, term, weight * math.log((total + 1) / (count + 0.5)))
                    for (term, weight), count in zip(terms, counts, strict=True)
                ]
                return _weighted(_sum_of(tokens, _CLAUSES)), "_score", limit

    @cached_property
    def _formulas_in_scope(self) -> list[Json]:
        return [having_any("key", rows.tally(self._cluster, one, "holds")) for one in self._places]

    def occurrences(self, formula: int, limit: int) -> tuple[list[Occurrence], int]:
        return self._occurrences.first(formula, limit)

    def matching_occurrences(self, query: TextQuery, limit: int) -> Matches[Occurrence]:
        return self._matches(OCCURRENCE, "holds", query, limit)

    def matching_paragraphs(self, query: TextQuery, limit: int) -> Matches[Paragraph]:
        return self._matches(PARAGRAPH, "mentions", query, limit)

    def _matches(
        self, kind: rows.Kind[Value], formula_field: str, query: TextQuery, limit: int
    ) -> Matches[Value]:
        required = [
            any_of(*({"match_phrase": {field: " ".join(one)}} for one in ways))
            for field, ways in query.phrases
        ]
        if query.formulas is not None:
            required.append(having_any(formula_field, query.formulas))
        scored = _sum_of(query.tokens, _CLAUSES - sum(len(ways) for _, ways in query.phrases))
        whole: Json = {"bool": {"must": scored, "filter": [*required, *self._places]}}
        columns = "document", "passage", "holds"
        search = select(_weighted(whole) if query.weighted else whole, *columns, first="_score")
        hits = list(rows.scan(self._cluster, search, limit))

        @cache
        def block(number: int) -> dict[int, Value]:
            keys = map(key_of_hit, hits[number * _ROWS_AHEAD : (number + 1) * _ROWS_AHEAD])
            search = select(all_of(having_any("key", keys), kind.all), "value")
            return {key_of_hit(hit): kind.load(hit) for hit in rows.scan(self._cluster, search)}

        def row(at: int) -> Value:
            if (value := block(at // _ROWS_AHEAD).get(key_of_hit(hits[at]))) is None:
                raise self._changing()
            return value

        documents, passages, formulas = (
            [value for hit in hits for value in hit["fields"].get(name, ())] for name in columns
        )
        self._sighted += documents
        return Matches([hit["sort"][0] for hit in hits], documents, passages, formulas, row)

    def header(self, document: int) -> Document:
        if document not in self._headers:
            located = self._occurrences.known.copy().values()
            likely = [*self._sighted, *(some[0].place.document for some, _ in located if some)]
            ahead = islice((key for key in likely if key not in self._headers), _HEADERS_AHEAD)
            for one in DOCUMENT.find(self._cluster, having_any("key", {document, *ahead})):
                self._headers[document_key(one.file, one.document.name)] = one.document
        if document not in self._headers:
            raise self._changing()
        return self._headers[document]

    def _changing(self) -> Error:
        return Error(f"an update of {self._cluster.address} has not finished; try again after it")

    @cached_property
    def intents(self) -> dict[int, list[Place]]:
        """The documents that were being written when an update stopped, or still are."""
        hits = rows.scan(self._cluster, select(INTENT.all, "value"))
        return {key_of_hit(hit): INTENT.load(hit) for hit in hits}

    @cached_property
    def _half_written(self) -> list[Place]:
        return [place for places in self.intents.values() for place in places]

    def stamps(self) -> dict[str, bytes]:
        return self._stamps

    @cached_property
    def _stamps(self) -> dict[str, bytes]:
        unfinished = {one.file: UNFINISHED for one in self._half_written if one.file != NO_FILE}
        return {row.file: row.stamp for row in FILE.find(self._cluster)} | unfinished

    def versions(self, file: str) -> dict[str, Version]:
        unfinished = {one.name: HALF_WRITTEN for one in self._half_written if one.file == file}
        return super().versions(file) | unfinished

    def count_documents(self, file: str) -> int:
        return self._documents_by_file.get(file_key(file), 0)

    @cached_property
    def _documents_by_file(self) -> dict[int, int]:
        return rows.tally(self._cluster, DOCUMENT.all, "file")

    def records_named(self, names: Collection[str]) -> dict[str, dict[str, Version]]:
        found = super().records_named(names)
        for place in self._half_written:
            if place.kind != "file" and place.name in found:
                found[place.name][place.file] = HALF_WRITTEN
        return found


def _sum_of(tokens: Iterable[tuple[Field, str, float]], most: int) -> Json:
    """Beyond `most` tokens, the lightest are left out."""
    clauses = [
        {"term": {field: {"value": token, "boost": max(weight, 0)}}}
        for field, token, weight in sorted(tokens, key=itemgetter(2), reverse=True)[:most]
    ]
    return any_of(*clauses) if clauses else {"match_none": {}}


def _weighted(query: Json) -> Json:
    return {"function_score": {"query": query, "field_value_factor": {"field": "weight"}}}
