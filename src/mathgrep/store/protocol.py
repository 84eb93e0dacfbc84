"""The interface of a store. Each engine implements the abstract methods, and inherits the rest."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import starmap
from operator import attrgetter
from typing import Protocol

import numpy as np
from msgspec import msgpack
from msgspec.structs import replace
from numpy.typing import NDArray

from mathgrep.documents.document import Document, Passage
from mathgrep.documents.sites import Site
from mathgrep.runtime.caches import cached_property
from mathgrep.store.queries import FormulaMatches, FormulaQuery, RowMatches, Terms, TextQuery
from mathgrep.store.rows import (
    BARE,
    DOCUMENT,
    FILE,
    MACRO,
    OCCURRENCE,
    PASSAGE,
    UNPARSED,
    VECTOR,
    Kind,
    Selection,
    Value,
)
from mathgrep.store.terms import Analyser
from mathgrep.store.values import (
    HALF_WRITTEN,
    NO_FILE,
    NOTE,
    PASSAGE_FIELDS,
    SITES,
    AnalysedDocument,
    Facets,
    Field,
    Occurrence,
    Occurrences,
    Place,
    Scope,
    StoredMacro,
    StoredPassage,
    StoredVector,
    Totals,
    Version,
    document_key,
    facet,
    file_key,
    record_key,
)

FORMAT = 2
"""Any change to the rows, the terms or the normalisation of formulas makes a new format."""

UNFINISHED = b""
"""The stamp that a store without transactions gives a file until all of it is written."""


class Snapshot(ABC):
    """The index as of one commit or, on a cluster, as of the latest."""

    @abstractmethod
    def within(self, scope: Scope | None, facets: Facets = ()) -> "Snapshot":
        """The same index, in which searches find only the rows in this scope with these facets.

        Below, a row is said to be in the scope if it meets both conditions.
        """

    # Distinct formulas are known by the keys of their codes.

    @abstractmethod
    def matching_formulas(self, query: FormulaQuery, expected: int) -> Iterator[FormulaMatches]:
        """Every formula that matches, the best first. About `expected` are likely to be read."""

    @abstractmethod
    def codes(self, formulas: Sequence[int]) -> list[bytes]:
        """The code of each formula, or an empty one for a formula that is not stored."""

    @abstractmethod
    def first_places(self, formulas: Sequence[int]) -> dict[int, Place]:
        """Where each formula first occurs. One that no longer occurs is left out."""

    @abstractmethod
    def occurrences_of(self, formulas: Collection[int], limit: int) -> dict[int, Occurrences]:
        """At most `limit` occurrences of each formula, of those that are in the scope."""

    def occurrences(self, formula: int, limit: int) -> Occurrences:
        return self.occurrences_of([formula], limit)[formula]

    @abstractmethod
    def term_frequencies(self, terms: Terms) -> tuple[NDArray[np.int64], int]:
        """How many distinct formulas have each term, and how many there are in all."""

    # Rows.

    @abstractmethod
    def matching(self, kind: Kind[Value], query: TextQuery, limit: int) -> RowMatches[Value]:
        """The best passages or occurrences. Those with equal scores always come in one order."""

    @abstractmethod
    def find(self, kind: Kind[Value], selection: Selection) -> Iterable[Value]:
        """The values of the selected rows of one kind, whatever the scope."""

    @abstractmethod
    def find_any(self, kind: Kind[Value], selections: Sequence[Selection]) -> Iterable[Value]:
        """Like `find`, for the rows of several selections that do not overlap."""

    @abstractmethod
    def find_in_scope(self, kind: Kind[Value], selection: Selection) -> Iterable[Value]:
        """The values of the selected rows of one kind that are in the scope."""

    @abstractmethod
    def columns(self, selection: Selection, *names: str) -> list[list[int]]:
        """These columns of the selected rows that are in the scope."""

    @abstractmethod
    def count(self, *selections: Selection) -> list[int]:
        """How many rows each selection has, whatever the scope."""

    @abstractmethod
    def tags(self) -> Collection[str]:
        """Every tag that some document has."""

    @abstractmethod
    def _listed(self, field: str, tokens: Sequence[str], kind: str) -> tuple[list[int], int]:
        """The engine's counts of the rows with each token, and of all rows of this kind.

        Both include removed rows that the engine has not yet merged away.
        """

    def possible(self, column: str, keywords: Collection[str]) -> Collection[str]:
        """These keywords, less any that the engine can tell at no cost that no row has."""
        return keywords

    def frequencies(self, field: Field, tokens: Sequence[str]) -> tuple[list[int], int]:
        """How many rows have each token, and how many rows there are of the field's kind."""
        kind = PASSAGE if field in PASSAGE_FIELDS else OCCURRENCE
        return self._frequencies(field.value, tokens, kind.name)

    def _frequencies(self, field: str, tokens: Sequence[str], kind: str) -> tuple[list[int], int]:
        """Use the engine's statistics or, while they include removed rows, count by searching."""
        (listed, total), live = self._listed(field, tokens, kind), self.count_kind(kind)
        if total == live:
            return listed, total
        present = [token for token, count in zip(tokens, listed, strict=True) if count]
        counts = dict(zip(present, self.count(*({field: [one]} for one in present)), strict=True))
        return [counts.get(token, 0) for token in tokens], live

    def count_kind(self, kind: str) -> int:
        if kind not in self._kinds:
            (self._kinds[kind],) = self.count({"kind": [kind]})
        return self._kinds[kind]

    @cached_property
    def _kinds(self) -> dict[str, int]:
        return {}

    def count_documents(self, *files: str) -> int:
        return self.count({"file": list(map(file_key, files)), "kind": [DOCUMENT.name]})[0]

    def totals(self) -> Totals:
        kinds = DOCUMENT.name, OCCURRENCE.name, UNPARSED
        documents, formulas, unparsed = self.count(*({"kind": [kind]} for kind in kinds))
        _, distinct = self.term_frequencies(np.zeros(0, np.int64))
        return Totals(documents, formulas, distinct, unparsed)

    def bare_occurrences(self, formula: int) -> list[Occurrence]:
        """A formula's occurrences that are whole records with no words, in reading order."""
        found = self.find_in_scope(OCCURRENCE, {"formula": [formula], "kind": [BARE]})
        return sorted(found, key=attrgetter("place"))

    def labelled(self, label: str) -> list[StoredPassage]:
        """The passages in the scope that a label leads to, in reading order."""
        if not self.possible("label", [label]):
            return []
        found = self.find_in_scope(PASSAGE, {"label": [label]})
        return sorted(found, key=attrgetter("place", "index"))

    def macros(self, documents: Collection[int]) -> list[StoredMacro]:
        """The macros of these documents, in the documents' order and then in their own."""
        return sorted(self.find(MACRO, {"document": documents}), key=attrgetter("place", "index"))

    def occurrences_in(self, document: int, passage: int | None = None) -> list[Occurrence]:
        """The occurrences in a document or in one passage of it, in reading order."""
        return sorted(self.find(OCCURRENCE, _at(document, passage)), key=attrgetter("place"))

    def passages(self, document: int, passage: int | None = None) -> list[StoredPassage]:
        """A document's passages in reading order, or just the one."""
        return sorted(self.find(PASSAGE, _at(document, passage)), key=attrgetter("index"))

    def occurrences_at(self, passages: Iterable[tuple[int, int]]) -> list[Occurrence]:
        """The occurrences in these passages, each of which is given as a document and an index."""
        found = self.find_any(OCCURRENCE, list(starmap(_at, set(passages))))
        return sorted(found, key=attrgetter("place"))

    def passages_at(self, passages: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Passage]:
        """Those of these passages that are there, each by its document and its index."""
        found = self.find_any(PASSAGE, list(starmap(_at, set(passages))))
        return {(one.place.document, one.index): one.passage for one in found}

    def passages_in(self, document: int, indexes: Collection[int]) -> list[StoredPassage]:
        """Those of these passages that the document has, in reading order."""
        found = self.find(PASSAGE, {"document": [document], "passage": indexes})
        return sorted(found, key=attrgetter("index"))

    def headings(self, document: int) -> list[StoredPassage]:
        """A document's headings in reading order."""
        found = self.find(PASSAGE, {"document": [document], "facet": [facet("kind", "heading")]})
        return sorted(found, key=attrgetter("index"))

    def vectors(self, keys: Collection[int]) -> Iterable[StoredVector]:
        """The vectors that have one of these keys or digests."""
        return self.find(VECTOR, {"vector": keys}) if keys else ()

    def headers(self, documents: Collection[int]) -> dict[int, Document]:
        """These documents without their passages and their macros, by key."""
        found = self.find(DOCUMENT, {"document": set(documents)})
        return {document_key(one.file, one.document.name): one.document for one in found}

    def header(self, document: int) -> Document:
        return self.headers([document])[document]

    def document(self, key: int) -> Document:
        """A whole document, put together again without its file."""
        header = self.header(key)
        if header.kind == "formula" and not header.title:  # It has no passage row.
            passages = [Passage((one.math,)) for one in self.occurrences_in(key)]
        else:
            passages = [stored.passage for stored in self.passages(key)]
        macros = tuple([stored.macro for stored in self.macros([key])])
        return replace(header, passages=tuple(passages), macros=macros)

    def documents(self) -> Iterator[tuple[str, Document, Version]]:
        """Every document with its file and its version, in the order of their places."""
        for file in sorted({NO_FILE, *self.stamps}):
            versions = self.versions(file)
            for name in sorted(versions, key=lambda name: (versions[name].line or 0, name)):
                if versions[name] != HALF_WRITTEN:
                    yield file, self.document(document_key(file, name)), versions[name]

    @cached_property
    def stamps(self) -> dict[str, bytes]:
        """Every indexed file, with what its writer noted about it."""
        return {name: one for name, one in self._all_stamps.items() if not name.startswith(NOTE)}

    @cached_property
    def notes(self) -> dict[str, bytes]:
        """The stamps that belong to no file. Whatever copies an index must copy these too."""
        return {name: one for name, one in self._all_stamps.items() if name.startswith(NOTE)}

    @cached_property
    def sites(self) -> dict[str, Site]:
        """The folders that have a base URL. Only this note is read, since a cluster has many."""
        notes = [one.stamp for one in self.find(FILE, {"file": [file_key(SITES)]})]
        return msgpack.decode(notes[0], type=dict[str, Site]) if notes else {}

    @cached_property
    def _all_stamps(self) -> dict[str, bytes]:
        return self._read_stamps()

    def _read_stamps(self) -> dict[str, bytes]:
        return {row.file: row.stamp for row in self.find(FILE, {})}

    def versions(self, file: str) -> dict[str, Version]:
        """The versions of a file's documents, by name."""
        headers = self.find(DOCUMENT, {"file": [file_key(file)]})
        return {header.document.name: header.version for header in headers}

    def records_named(self, names: Collection[str]) -> dict[str, dict[str, Version]]:
        """For each of these ids, the versions of the records that have it, by file."""
        found: dict[str, dict[str, Version]] = {name: {} for name in names}
        for one in self.find(DOCUMENT, {"record": [*map(record_key, names)]}) if names else ():
            found[one.document.name][one.file] = one.version
        return found


def selections_of(scope: Scope) -> list[Selection]:
    """A row is in the scope if it is in one of these selections."""
    documents = list(starmap(document_key, scope.documents))
    return [{"file": list(map(file_key, scope.files))}, {"document": documents}]


def conditions_of(scope: Scope | None, facets: Facets) -> list[list[Selection]]:
    """A row may be found if it is in some selection of each of these lists."""
    conditions: list[list[Selection]] = [[{"facet": sorted(some)}] for some in facets]
    return [selections_of(scope), *conditions] if scope else conditions


def _at(document: int, passage: int | None) -> Selection:
    return {"document": [document]} | ({} if passage is None else {"passage": [passage]})


class Writer(Protocol):
    """One update. If it is interrupted, running it again gives the same index."""

    @property
    def before(self) -> Snapshot:
        """The index as it was when the update began."""

    @staticmethod
    def encode(documents: Sequence[AnalysedDocument]) -> bytes:
        """Do as much of the work of storing these documents as any process can do."""

    def add(self, encoded: bytes) -> None:
        """Store new documents. The embedded store needs all of them in the order of places."""

    def remove(self, document: int) -> None:
        """Drop a document that was there before. One that is added after this call stays."""

    def stamp(self, file: str, stamp: bytes | None) -> None:
        """Note something about a file or, given None, forget the file."""


class Store(Protocol):
    has_transactions: bool
    """Whether an update that fails leaves nothing behind."""

    def snapshot(self) -> Snapshot:
        """The latest commit. This and `update` raise `OutdatedError` for an earlier format."""

    def update(self, analyse: Analyser) -> AbstractContextManager[Writer]:
        """Begin an update, creating the index if need be. It commits unless the block raises."""
