"""Writing one update.

A formula's row also holds the place of its first occurrence, so that a thousand hits need no
second query for their ids. Most of this file keeps that place right as documents come and go.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import tantivy
from msgspec.structs import replace

from mathgrep.store.embedded import rows
from mathgrep.store.embedded.failures import UNWRITABLE, explained
from mathgrep.store.embedded.rows import DOCUMENT, FILE, FORMULA, OCCURRENCE, PASSAGE, having
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.protocol import Candidate, Entry, Place, TermsOf, key_of

_HEAP_BYTES = 900_000_000
"""One thread fills one segment up to this size; every further segment slows each search."""
_BALLAST = " -" * 80
"""BM25 sets a row's length against the mean of all rows, most of which have no terms, and so
favours short formulas too much. Its `b` cannot be set; adding to every length does the same."""
_BATCH = 200
"""Formulas whose terms are found in one call."""


class EmbeddedWriter:
    def __init__(self, folder: Path, index: tantivy.Index, terms_of: TermsOf) -> None:
        self.folder = folder
        self._terms_of = terms_of
        self._writer, self.before = self._lock(index)
        self._was_empty = not self.before.searcher.num_docs
        self._changed = False
        self._removed: set[int] = set()
        self._seen: set[int] = set()
        self._unwritten: dict[int, Candidate] = {}
        self._rivals: dict[int, Place] = {}
        """For formulas that were there before, their first place among the new documents."""

    @explained(UNWRITABLE)
    def _lock(self, index: tantivy.Index) -> tuple[tantivy.IndexWriter, EmbeddedSnapshot]:
        rows.prepare(index)
        writer = index.writer(_HEAP_BYTES, num_threads=1)
        index.reload()  # Another writer may have committed since the index was opened.
        return writer, EmbeddedSnapshot(self.folder, index.searcher())

    @explained(UNWRITABLE)
    def add(self, entries: Sequence[Entry]) -> None:
        write, seen = self._writer.add_document, self._seen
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
                if formula not in seen:
                    seen.add(formula)
                    if self._was_empty or not self.before.formula(formula):
                        self._add_formula(formula, Candidate(mention.code, place))
                    else:
                        self._rivals[formula] = place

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
            for formula in sorted(self._rivals.keys() | self._vacated()):
                self._settle(formula)
            self._write_formulas()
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
        del self._writer

    def _vacated(self) -> set[int]:
        """The formulas that lose an occurrence."""
        searcher = self.before.searcher
        lost = rows.both(rows.having_any("document", self._removed), OCCURRENCE.all)
        addresses = [address for _, address in rows.every(searcher, lost)]
        return {int(key or 0) for key in searcher.fast_field_values("holds", addresses)}

    def _settle(self, formula: int) -> None:
        """Give a stored formula its new first place, or drop it if it has none."""
        (stored,) = self.before.formula(formula)
        places = [self._first_survivor(formula, stored.first), self._rivals.get(formula)]
        first = min(filter(None, places), default=None)
        if first != stored.first:
            self._writer.delete_documents_by_query(having("formula", formula))
            if first:
                self._add_formula(formula, Candidate(stored.code, first))

    def _first_survivor(self, formula: int, first: Place) -> Place | None:
        places, total = [first], 2
        while True:
            for place in places:
                if place.document not in self._removed:
                    return place
            if len(places) >= total:
                return None
            occurrences, total = self.before.occurrences(formula, 8 * len(places))
            places = [occurrence.place for occurrence in occurrences]

    def _add_formula(self, key: int, formula: Candidate) -> None:
        self._unwritten[key] = formula
        if len(self._unwritten) >= _BATCH:
            self._write_formulas()

    def _write_formulas(self) -> None:
        if not self._unwritten:
            return
        all_terms = self._terms_of([formula.code for formula in self._unwritten.values()])
        for (key, formula), terms in zip(self._unwritten.items(), all_terms, strict=True):
            row = FORMULA.row(formula)
            row.add_unsigned("formula", key)
            row.add_text("terms", terms + _BALLAST)
            self._writer.add_document(row)
        self._unwritten.clear()
