"""What every store does."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from operator import attrgetter
from typing import Protocol

from mathgrep.documents.document import Document
from mathgrep.store.values import (
    Candidate,
    Entry,
    Field,
    Header,
    Lookup,
    Matches,
    Occurrence,
    Paragraph,
    Row,
    Scope,
    TextQuery,
    Totals,
    Version,
    file_key,
    record_key,
)

FORMAT = 1
"""Any change to the rows, the terms or the normalisation of formulas is a new format."""

UNFINISHED = b""
"""The stamp that a store without transactions gives a file until all of it is written."""

TermsOf = Callable[[list[bytes]], list[str]]
"""Gives each formula's terms, as words with spaces between them, from the formulas' codes."""


class Snapshot(Protocol):
    """The index as of one commit or, on a cluster, as of the latest."""

    def within(self, scope: Scope) -> "Snapshot":
        """The same, but searches find only what is in these files and documents."""

    def find(self, kind: type[Row], /, **columns: Collection[int]) -> Iterable[Row]:
        """The rows of one kind that have, in each of these columns, one of its values."""

    def totals(self) -> Totals: ...

    def traits(self) -> frozenset[str]:
        """Every trait that some entry has."""

    def count_having(self, trait: str) -> int: ...

    def frequencies(self, field: Field, tokens: Sequence[str]) -> tuple[list[int], int]:
        """Roughly how many rows have each token, and how many rows have such a field."""

    def formulas(self, *lookups: Lookup) -> list[Candidate]:
        """What each lookup finds, one after the other. A cluster is asked for all at once."""

    def occurrences(self, formula: int, limit: int) -> tuple[list[Occurrence], int]:
        """A formula's first occurrences, and how many it has."""

    def occurrences_in(self, document: int, passage: int | None = None) -> list[Occurrence]:
        """In reading order."""
        return sorted(self.find(Occurrence, **_at(document, passage)), key=attrgetter("place"))

    def matching_occurrences(self, query: TextQuery, limit: int) -> Matches[Occurrence]: ...

    def matching_paragraphs(self, query: TextQuery, limit: int) -> Matches[Paragraph]: ...

    def paragraphs(self, document: int, passage: int | None = None) -> list[Paragraph]:
        """In reading order."""
        return sorted(self.find(Paragraph, **_at(document, passage)), key=attrgetter("index"))

    def header(self, document: int) -> Document:
        """A document without its passages."""

    def stamps(self) -> dict[str, bytes]:
        """Every indexed file, with what its writer noted about it."""

    def versions(self, file: str) -> dict[str, Version]:
        """A file's documents, by name."""
        return {one.document.name: one.version for one in self.find(Header, file=[file_key(file)])}

    def count_documents(self, file: str) -> int: ...

    def records_named(self, names: Collection[str]) -> dict[str, dict[str, Version]]:
        """For each of these ids, the records that have it, by file."""
        found: dict[str, dict[str, Version]] = {name: {} for name in names}
        for one in self.find(Header, record=[*map(record_key, names)]) if names else ():
            found[one.document.name][one.file] = one.version
        return found


def _at(document: int, passage: int | None) -> dict[str, list[int]]:
    return {"document": [document]} | ({} if passage is None else {"passage": [passage]})


class Writer(Protocol):
    """One update. If it is interrupted, running it again gives the same index."""

    @property
    def before(self) -> Snapshot: ...

    def add(self, entries: Sequence[Entry]) -> None:
        """Store new documents. Over the whole update they come in the order of their places."""

    def remove(self, document: int) -> None:
        """Drop a document that was there before; one that is added after this stays."""

    def stamp(self, file: str, stamp: bytes | None) -> None:
        """Note something about a file or, given None, forget the file."""


class Store(Protocol):
    has_transactions: bool
    """Whether an update that fails leaves nothing behind."""

    def snapshot(self) -> Snapshot:
        """The latest commit."""

    def update(self, terms_of: TermsOf) -> AbstractContextManager[Writer]:
        """Begin an update, creating the index if need be. It commits unless the block raises."""
