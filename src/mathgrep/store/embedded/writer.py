"""Writing one update."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import tantivy

from mathgrep.store.embedded import engine
from mathgrep.store.embedded.engine import having
from mathgrep.store.embedded.failures import explained
from mathgrep.store.embedded.formulas.files import SegmentFiles, manifest_of, write_manifest
from mathgrep.store.embedded.formulas.writer import FormulaWriter
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.rows import BARE, DOCUMENT, FILE, Row, encode, rows_of
from mathgrep.store.terms import Analyser
from mathgrep.store.values import NO_FILE, AnalysedDocument, FileStamp, Occurrence, file_key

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
        return self._index.writer(_HEAP_BYTES, num_threads=1)

    @explained()
    def latest(self) -> EmbeddedSnapshot:
        self._index.reload()
        return EmbeddedSnapshot(self.folder, self._index.searcher(), self._files)

    @explained(writing=True)
    def add(self, documents: Sequence[AnalysedDocument]) -> None:
        files = {file: file_key(file) for file in {document.file for document in documents}}
        self.has_added_records |= NO_FILE in files
        for document in documents:
            self._changed = True
            for row in _shared(rows_of(document, files[document.file])):
                self._writer.add_document(row)
            for occurrence in document.occurrences:
                self._formulas.note(occurrence)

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


def _shared(rows: Iterator[Row]) -> Iterator[tantivy.Document]:
    """A bare formula's header is the second value of its occurrence's row, which saves a row."""
    header, is_shared = next(rows), False
    for row in rows:
        written = _for_tantivy(row)
        if BARE in row.kinds:
            is_shared = True
            written.add_text("kind", DOCUMENT.name)
            written.add_bytes("value", encode(header.value))
            written.add_unsigned("record", *header.columns["record"])
            for tag in header.keywords["tag"]:
                written.add_text("tag", tag)
        yield written
    if not is_shared:
        yield _for_tantivy(header)


def _for_tantivy(row: Row) -> tantivy.Document:
    written = engine.new_row(row.kinds, row.value)
    for column, values in row.columns.items():
        for value in values:
            written.add_unsigned(column, value)
    for column, keywords in row.keywords.items():
        for keyword in keywords:
            written.add_text(column, keyword)
    if isinstance(row.value, Occurrence):
        written.add_text("order", row.value.place.order)
    if row.tokens:
        # tantivy multiplies a score by log2(2 + this).
        written.add_float("length_norm", 2**row.tokens.length_norm - 2)
        written.add_float("prior", 2**row.tokens.prior - 2)
        for field, tokens in row.tokens.fields.items():
            written.add_text(field, tokens)
    return written
