"""Writing one update."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import tantivy
from msgspec.structs import replace

from mathgrep.store.embedded import rows
from mathgrep.store.embedded.failures import UNWRITABLE, explained
from mathgrep.store.embedded.formulas import FormulaWriter
from mathgrep.store.embedded.rows import DOCUMENT, FILE, OCCURRENCE, PASSAGE, having
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.protocol import Entry, TermsOf, key_of

_HEAP_BYTES = 900_000_000
"""One thread fills one segment up to this size; every further segment slows each search."""


class EmbeddedWriter:
    def __init__(self, folder: Path, index: tantivy.Index, terms_of: TermsOf) -> None:
        self.folder = folder
        self._writer, self.before = self._lock(index)
        self._formulas = FormulaWriter(self._writer, self.before, terms_of)
        self._changed = False
        self._removed: set[int] = set()

    @explained(UNWRITABLE)
    def _lock(self, index: tantivy.Index) -> tuple[tantivy.IndexWriter, EmbeddedSnapshot]:
        rows.prepare(index)
        writer = index.writer(_HEAP_BYTES, num_threads=1)
        index.reload()  # Another writer may have committed since the index was opened.
        return writer, EmbeddedSnapshot(self.folder, index.searcher())

    @explained(UNWRITABLE)
    def add(self, entries: Sequence[Entry]) -> None:
        write, note = self._writer.add_document, self._formulas.note
        file_keys = {file: key_of(file.encode()) for file in {entry.file for entry in entries}}
        for entry in entries:
            self._changed = True
            document = entry.document
            row = DOCUMENT.row(
                rows.Header(entry.file, entry.digest, replace(document, passages=()))
            )
            row.add_unsigned("document", entry.key)
            row.add_unsigned("file", file_keys[entry.file])
            if document.kind != "file":
                row.add_unsigned("record", key_of(document.name.encode()))
            write(row)
            for index, passage in enumerate(document.passages):
                row = PASSAGE.row(rows.StoredPassage(index, passage))
                row.add_unsigned("document", entry.key)
                write(row)
            for mention in entry.mentions:
                place, formula = mention.occurrence.place, mention.formula
                row = OCCURRENCE.row(mention.occurrence)
                row.add_unsigned("document", entry.key)
                row.add_unsigned("holds", formula)
                row.add_text("order", rows.order_of(place))
                if not mention.parsed:
                    row.add_unsigned("kind", rows.UNPARSED)
                write(row)
                note(formula, mention.code, place)

    @explained(UNWRITABLE)
    def remove(self, document: int) -> None:
        self._changed = True
        self._removed.add(document)
        self._writer.delete_documents_by_query(having("document", document))

    @explained(UNWRITABLE)
    def stamp(self, file: str, stamp: bytes | None) -> None:
        self._changed = True
        key = key_of(file.encode())
        self._writer.delete_documents_by_query(rows.both(having("file", key), FILE.all))
        if stamp is not None:
            row = FILE.row(rows.Stamp(file, stamp))
            row.add_unsigned("file", key)
            self._writer.add_document(row)

    @explained(UNWRITABLE)
    def commit(self) -> None:
        if self._changed:
            self._formulas.finish(self._removed)
            self._writer.commit()
        # What follows only tidies up: a full disk must not turn a finished update into an error.
        with suppress(ValueError):
            self._writer.garbage_collect_files()
            self._writer.wait_merging_threads()

    def abandon(self) -> None:
        """Leave the last commit as it is, free the space that this update took, and unlock."""
        with suppress(ValueError, RuntimeError):
            self._writer.rollback()
            self._writer.garbage_collect_files()
        del self._writer, self._formulas
