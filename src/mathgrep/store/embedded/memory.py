"""The embedded store without a folder, for an index that lasts only as long as the process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from mathgrep.store.embedded.engine import SCHEMA
from mathgrep.store.embedded.formulas.files import FilesInMemory
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.embedded.writer import EmbeddedWriter
from mathgrep.store.terms import Analyser

IN_MEMORY = ":memory:"


class MemoryStore:
    has_transactions = True

    def __init__(self) -> None:
        self._index, self._files = tantivy.Index(SCHEMA), FilesInMemory()
        self._index.config_reader("manual")
        self._latest = self._read()

    def snapshot(self) -> EmbeddedSnapshot:
        return self._latest

    @contextmanager
    def update(self, analyse: Analyser) -> Iterator[EmbeddedWriter]:
        with EmbeddedWriter(Path(IN_MEMORY), self._index, self._files, analyse) as writer:
            yield writer
        self._latest = self._read()

    def _read(self) -> EmbeddedSnapshot:
        self._index.reload()
        return EmbeddedSnapshot(Path(IN_MEMORY), self._index.searcher(), self._files)
