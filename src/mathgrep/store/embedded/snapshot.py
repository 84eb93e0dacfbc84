"""Reading one commit."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from msgspec import Raw
from tantivy import Occur, Order, Query, Searcher

from mathgrep.document import Document
from mathgrep.store.embedded import rows
from mathgrep.store.embedded.failures import explained
from mathgrep.store.embedded.rows import (
    DOCUMENT,
    FILE,
    OCCURRENCE,
    PAGE,
    PAGE_SLOTS,
    SCHEMA,
    having,
)
from mathgrep.store.protocol import Candidate, Occurrence, Totals, Version, key_of

_CACHED_PAGES = 8192
"""Half a million formulas, in about 100 MB."""


def _read_page(searcher: Searcher, number: int) -> list[Raw]:
    (page,) = PAGE.load(searcher, searcher.search(having("page", number), 1, False).hits)
    return page


class EmbeddedSnapshot:
    def __init__(self, folder: Path, searcher: Searcher) -> None:
        self.folder = folder
        self.searcher = searcher
        self.page = lru_cache(_CACHED_PAGES)(partial(_read_page, searcher))

    @explained()
    def totals(self) -> Totals:
        kinds = DOCUMENT.number, OCCURRENCE.number, rows.FORMULA, rows.UNPARSED
        return Totals(*(rows.count(self.searcher, having("kind", kind)) for kind in kinds))

    @explained()
    def frequencies(self, terms: Sequence[str]) -> tuple[list[int], int]:
        # Both figures count deleted rows until their segment is merged, so their ratio holds.
        frequency = self.searcher.doc_freq
        return [frequency("terms", term) for term in terms], frequency("kind", rows.FORMULA)

    @explained()
    def candidates(self, terms: Sequence[tuple[str, float]], limit: int) -> list[Candidate]:
        should, term_query, boost = Occur.Should, Query.term_query, Query.boost_query
        query = Query.boolean_query(
            [
                (should, boost(term_query(SCHEMA, "terms", term, "basic"), weight))
                for term, weight in terms
            ]
        )
        return self._best(query, limit)

    @explained()
    def having_all(self, terms: Sequence[str], limit: int) -> list[Candidate]:
        clauses = [(Occur.Must, Query.term_query(SCHEMA, "terms", term, "basic")) for term in terms]
        return self._best(Query.boolean_query(clauses), limit)

    @explained()
    def formula(self, key: int) -> list[Candidate]:
        return self._best(having("formula", key), 1)

    def _best(self, query: Query, limit: int) -> list[Candidate]:
        """By BM25, which for terms that are only present or absent is rarity over length."""
        limit = min(limit, self.searcher.num_docs + 1)
        slots = rows.column(self.searcher, "slot", self.searcher.search(query, limit, False).hits)
        page, decode = self.page, rows.decode_candidate
        return [decode(page(slot // PAGE_SLOTS)[slot % PAGE_SLOTS]) for slot in slots]

    @explained()
    def occurrences(self, formula: int, limit: int) -> tuple[list[Occurrence], int]:
        query = having("holds", formula)
        total = rows.count(self.searcher, query)
        found = self.searcher.search(
            query, max(1, min(limit, total)), count=False, order_by_field="order", order=Order.Asc
        )
        return OCCURRENCE.load(self.searcher, found.hits), total

    @explained()
    def header(self, document: int) -> Document:
        (header,) = DOCUMENT.find(self.searcher, having("document", document))
        return header.document

    @explained()
    def stamps(self) -> dict[str, bytes]:
        return {row.file: row.stamp for row in FILE.find(self.searcher, FILE.all)}

    @explained()
    def versions(self, file: str) -> dict[str, Version]:
        headers = DOCUMENT.find(self.searcher, having("file", key_of(file.encode())))
        return {row.document.name: Version(row.digest, row.document.line) for row in headers}

    @explained()
    def count_documents(self, file: str) -> int:
        in_file = having("file", key_of(file.encode()))
        return rows.count(self.searcher, rows.both(in_file, DOCUMENT.all))

    @explained()
    def records_named(self, name: str) -> dict[str, Version]:
        headers = DOCUMENT.find(self.searcher, having("record", key_of(name.encode())))
        return {row.file: Version(row.digest, row.document.line) for row in headers}
