"""The rows of format 1 in tantivy."""

from collections.abc import Collection
from typing import Any

from tantivy import Query

from mathgrep.store.embedded import engine
from mathgrep.store.embedded.data import DataFolder
from mathgrep.store.embedded.failures import explained
from mathgrep.store.migrations.format1 import DOCUMENT, FILE, OCCURRENCE, PARAGRAPH
from mathgrep.store.rows import Kind, Value

_KIND_NUMBERS: dict[Kind[Any], int] = {OCCURRENCE: 2, PARAGRAPH: 3, DOCUMENT: 4, FILE: 5}


class FolderRows:
    def __init__(self, data: DataFolder) -> None:
        self.folder, index = data.folder, data.open_for_reading()
        self._schema, self._searcher = index.schema, index.searcher()

    @explained()
    def find(self, kind: Kind[Value], documents: Collection[int] | None = None) -> list[Value]:
        query = self._of_kind(kind)
        if documents is not None:
            owned = Query.term_set_query(self._schema, "document", list(documents))
            query = engine.all_of(owned, query)
        return engine.values(self._searcher, kind, engine.every(self._searcher, query))

    @explained()
    def count(self, kind: Kind[Any]) -> int:
        return engine.some(self._searcher, self._of_kind(kind), 1)[1]

    @explained()
    def has_trait(self, trait: str) -> bool:
        return bool(engine.first(self._searcher, self._having("trait", trait), 1))

    def _of_kind(self, kind: Kind[Any]) -> Query:
        if kind not in _KIND_NUMBERS:  # A folder has transactions, and therefore no intents.
            return Query.empty_query()
        return self._having("kind", _KIND_NUMBERS[kind])

    def _having(self, field: str, value: int | str) -> Query:
        return Query.term_query(self._schema, field, value, "basic")
