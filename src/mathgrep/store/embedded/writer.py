"""Writing one update."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import tantivy

from mathgrep.store.embedded import engine
from mathgrep.store.embedded.batches import decode_batch, encode_batch
from mathgrep.store.embedded.engine import having
from mathgrep.store.embedded.failures import explained
from mathgrep.store.embedded.formulas.files import SegmentFiles, manifest_of, write_manifest
from mathgrep.store.embedded.formulas.writer import FormulaWriter
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.rows import FILE
from mathgrep.store.terms import Analyser
from mathgrep.store.values import AnalysedDocument, FileStamp, file_key

_HEAP_BYTES = 900_000_000
"""tantivy starts a new segment when this heap is full, and each further segment slows searches."""


class EmbeddedWriter:
    def __init__(
        self, folder: Path, index: tantivy.Index, files: SegmentFiles, analyse: Analyser
    ) -> None:
        self.folder, self._index, self._files = folder, index, files
        self._writer = self._lock()
        self.before = self.latest()
        self._formulas = FormulaWriter(files, self.before, analyse)
        self._changed = False
        self._removed: set[int] = set()
        self.has_committed = self.has_removed = self.has_added_records = False
        self.stamped: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._commit()
        finally:
            self._formulas.close()
            # This frees the space that a failed update took, and the lock. It only tidies up:
            # a full disk must not turn a finished update into an error.
            with suppress(ValueError, RuntimeError):
                self._index.reload()
                self._files.keep_only(manifest_of(self._index.searcher()))
                if self._changed:
                    self._writer.rollback()
                self._writer.garbage_collect_files()
                self._writer.wait_merging_threads()
            del self._writer, self._formulas

    @explained(writing=True)
    def _lock(self) -> tantivy.IndexWriter:
        engine.prepare(self._index)
        # Several threads would share out the rows by chance, and so change the order of tied hits.
        return self._index.writer(_HEAP_BYTES, num_threads=1)

    @explained()
    def latest(self) -> EmbeddedSnapshot:
        self._index.reload()
        return EmbeddedSnapshot(self.folder, self._index.searcher(), self._files)

    @staticmethod
    def encode(documents: Sequence[AnalysedDocument]) -> bytes:
        return encode_batch(documents)

    @explained(writing=True)
    def add(self, encoded: bytes) -> None:
        batch = decode_batch(encoded)
        self._changed |= bool(batch.rows)
        self.has_added_records |= batch.has_records
        for row in batch.rows:
            self._writer.add_json(row)
        self._formulas.note(batch.formulas)

    @explained(writing=True)
    def remove(self, document: int) -> None:
        self._changed = self.has_removed = True
        self._removed.add(document)
        self._writer.delete_documents_by_query(having("document", document))

    @explained(writing=True)
    def stamp(self, file: str, stamp: bytes | None) -> None:
        self._changed = True
        key = file_key(file)
        old = engine.all_of(having("file", key), having("kind", FILE.name))
        self._writer.delete_documents_by_query(old)
        if stamp is None:
            self.has_removed = True
        else:
            self.stamped.add(file)
            row = engine.new_row([FILE.name], FileStamp(file, stamp))
            row.add_unsigned("file", key)
            self._writer.add_document(row)

    @explained(writing=True)
    def _commit(self) -> None:
        if self._changed:
            write_manifest(self._writer, self._formulas.finish(self._removed, self.has_removed))
            self._writer.commit()
            self._changed, self.has_committed = False, True
