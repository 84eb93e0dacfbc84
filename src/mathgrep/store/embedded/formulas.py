"""Keeps the distinct formulas in step with their occurrences during an update.

A formula is stored with the place of its first occurrence, so that a thousand hits need no
second query for their ids. That place has to follow as documents come and go.
"""

import secrets
from itertools import islice

import tantivy
from msgspec import Raw

from mathgrep.store.embedded import rows
from mathgrep.store.embedded.rows import EMPTY_SLOT, OCCURRENCE, PAGE, PAGE_SLOTS, having
from mathgrep.store.embedded.snapshot import EmbeddedSnapshot
from mathgrep.store.protocol import TermsOf
from mathgrep.store.values import Candidate, Mention, Place

_BALLAST = " -" * 80
"""BM25 sets a row's length against the mean of all rows, most of which have no terms, and so
favours short formulas too much. Its `b` cannot be set; adding to every length does the same."""
_RUN = 16_000
"""Formula rows that are written together. A search then skips the other rows in a few strides."""


class FormulaWriter:
    def __init__(
        self, writer: tantivy.IndexWriter, before: EmbeddedSnapshot, terms_of: TermsOf
    ) -> None:
        self._writer, self._before, self._terms_of = writer, before, terms_of
        self._was_empty = not before.searcher.num_docs
        self._seen: set[int] = set()
        self._new: dict[int, tuple[Candidate, str]] = {}
        self._rivals: dict[int, Place] = {}
        """For formulas that were there before, their first place among the new documents."""

    def note(self, mention: Mention) -> None:
        """Take note of a new occurrence. They come in the order of their places."""
        key = mention.formula
        if key in self._seen:
            return
        self._seen.add(key)
        if not self._was_empty and self._slots(key):
            self._rivals[key] = mention.occurrence.place
            return
        self._new[key] = Candidate(mention.code, mention.occurrence.place), mention.values
        if len(self._new) >= _RUN:
            self._write_new()

    def finish(self, removed: set[int]) -> None:
        """Bring the stored formulas up to date, now that these documents are gone."""
        self._write_new()
        searcher = self._before.searcher
        lost = rows.all_of(rows.having_any("document", removed), OCCURRENCE.all)
        pages: dict[int, list[Raw]] = {}
        for key in {*self._rivals, *rows.column(searcher, "holds", rows.every(searcher, lost))}:
            number, slot = divmod(self._slots(key)[0], PAGE_SLOTS)
            page = pages.get(number) or list(self._before.pages[number])
            (stored,) = rows.candidates([page[slot]])
            places = self._first_survivor(key, stored.first, removed), self._rivals.get(key)
            first = min(filter(None, places), default=None)
            if first is None:
                self._writer.delete_documents_by_query(having("formula", key))
            if first != stored.first:
                page[slot] = _filled(Candidate(stored.code, first)) if first else EMPTY_SLOT
                pages[number] = page
        for number, page in pages.items():
            self._writer.delete_documents_by_query(having("page", number))
            if any(slot != EMPTY_SLOT for slot in page):
                self._write_page(number, page)

    def _slots(self, key: int) -> list[int]:
        searcher = self._before.searcher
        return rows.column(searcher, "slot", rows.first(searcher, having("formula", key)))

    def _first_survivor(self, key: int, first: Place, removed: set[int]) -> Place | None:
        places, total = [first], 2
        while True:
            for place in places:
                if place.document not in removed:
                    return place
            if len(places) >= total:
                return None
            occurrences, total = self._before.occurrences(key, 8 * len(places))
            places = [occurrence.place for occurrence in occurrences]

    def _write_new(self) -> None:
        unwritten = iter(self._new.items())
        while page := dict(islice(unwritten, PAGE_SLOTS)):
            number = secrets.randbits(56)
            self._write_page(number, [_filled(formula) for formula, _ in page.values()])
            all_terms = self._terms_of([formula.code for formula, _ in page.values()])
            for slot, (key, terms) in enumerate(zip(page, all_terms, strict=True)):
                row = tantivy.Document()
                row.add_unsigned("kind", rows.FORMULA)
                row.add_unsigned("formula", key)
                row.add_unsigned("slot", number * PAGE_SLOTS + slot)
                row.add_text("terms", terms + page[key][1] + _BALLAST)
                self._writer.add_document(row)
        self._new.clear()

    def _write_page(self, number: int, slots: list[Raw]) -> None:
        row = PAGE.row(slots)
        row.add_unsigned("page", number)
        self._writer.add_document(row)


def _filled(formula: Candidate) -> Raw:
    return Raw(rows.encode(formula))
