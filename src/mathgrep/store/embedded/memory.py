"""The same store with no folder, for searching files directly."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from mathgrep.store.embedded.rows import SCHEMA
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.embedded.writer import EmbeddedWriter
from mathgrep.store.protocol import TermsOf

IN_MEMORY = ":memory:"


class MemoryStore:
    has_transactions = True

    def __init__(self) -> None:
        self._index = tantivy.Index(SCHEMA)
        self._index.config_reader("manual")
        self._latest = EmbeddedSnapshot(Path(IN_MEMORY), self._index.searcher())

    def snapshot(self) -> EmbeddedSnapshot:
        return self._latest

    @contextmanager
    def update(self, terms_of: TermsOf) -> Iterator[EmbeddedWriter]:
        with EmbeddedWriter(Path(IN_MEMORY), self._index, terms_of) as writer:
            yield writer
        self._index.reload()
        self._latest = EmbeddedSnapshot(Path(IN_MEMORY), self._index.searcher())
