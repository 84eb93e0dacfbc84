"""Writing one update."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import tantivy

from mathgrep.store.embedded import rows
from mathgrep.store.embedded.failures import UNWRITABLE, explained
from mathgrep.store.embedded.formulas import FormulaWriter
from mathgrep.store.embedded.rows import DOCUMENT, FILE, OCCURRENCE, PARAGRAPH, having
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.protocol import TermsOf
from mathgrep.store.values import Entry, FileNote, Header, Text, file_key, record_key

_HEAP_BYTES = 900_000_000
"""One thread fills one segment up to this size; every further segment slows each search."""


class EmbeddedWriter:
    def __init__(
        self,
        folder: Path,
        index: tantivy.Index,
        terms_of: TermsOf,
        after_commits: Callable[[], None] = lambda: None,
    ) -> None:
        self.folder, self._after_commits = folder, after_commits
        self._writer, self.before = self._lock(index)
        self._formulas = FormulaWriter(self._writer, self.before, terms_of)
        self._changed = False
        self._removed: set[int] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._commit()
                self._after_commits()
        finally:
            # This frees the space that a failed update took, and the lock. It only tidies up:
            # a full disk must not turn a finished update into an error.
            with suppress(ValueError, RuntimeError):
                if self._changed:
                    self._writer.rollback()
                self._writer.garbage_collect_files()
                self._writer.wait_merging_threads()
            del self._writer, self._formulas
            self._after_commits()  # Those of merges.

    @explained(UNWRITABLE)
    def _lock(self, index: tantivy.Index) -> tuple[tantivy.IndexWriter, EmbeddedSnapshot]:
        rows.prepare(index)
        writer = index.writer(_HEAP_BYTES, num_threads=1)
        # One that was killed within its commit has left files whose names this one may need.
        writer.garbage_collect_files()
        index.reload()  # Another writer may have committed since the index was opened.
        return writer, EmbeddedSnapshot(self.folder, index.searcher())

    @explained(UNWRITABLE)
    def add(self, entries: Sequence[Entry]) -> None:
        files = {file: file_key(file) for file in {entry.file for entry in entries}}
        for entry in entries:
            self._changed = True
            self._add(entry, files[entry.file])

    def _add(self, entry: Entry, file: int) -> None:
        def write(row: tantivy.Document, text: Text | None = None) -> None:
            row.add_unsigned("document", entry.key)
            row.add_unsigned("file", file)
            if text:
                row.add_unsigned("owner", entry.key)
                # tantivy multiplies a score by log2(2 + this).
                row.add_float("weight", 2**text.weight - 2)
                for field, tokens in text.tokens.items():
                    row.add_text(field, tokens)
            self._writer.add_document(row)

        row = DOCUMENT.row(Header(entry.file, entry.digest, entry.header))
        for trait in entry.traits:
            row.add_text("trait", trait)
        if entry.header.kind != "file":
            row.add_unsigned("record", record_key(entry.header.name))
        write(row)
        for mention in entry.mentions:
            occurrence, formula = mention.occurrence, mention.formula
            row = OCCURRENCE.row(occurrence)
            row.add_unsigned("holds", formula)
            row.add_unsigned("passage", occurrence.passage)
            row.add_text("order", occurrence.place.order)
            if not mention.parsed:
                row.add_unsigned("kind", rows.UNPARSED)
            write(row, mention.text)
            self._formulas.note(mention)
        held = entry.formulas_by_passage() if entry.paragraphs else {}
        for paragraph, text in entry.paragraphs:
            row = PARAGRAPH.row(paragraph)
            row.add_unsigned("passage", paragraph.index)
            for formula in held[paragraph.index]:
                row.add_unsigned("mentions", formula)
            write(row, text)

    @explained(UNWRITABLE)
    def remove(self, document: int) -> None:
        self._changed = True
        self._removed.add(document)
        self._writer.delete_documents_by_query(having("document", document))

    @explained(UNWRITABLE)
    def stamp(self, file: str, stamp: bytes | None) -> None:
        self._changed = True
        key = file_key(file)
        self._writer.delete_documents_by_query(rows.all_of(having("file", key), FILE.all))
        if stamp is not None:
            row = FILE.row(FileNote(file, stamp))
            row.add_unsigned("file", key)
            self._writer.add_document(row)

    @explained(UNWRITABLE)
    def _commit(self) -> None:
        if self._changed:
            self._formulas.finish(self._removed)
            self._writer.commit()
            self._changed = False
