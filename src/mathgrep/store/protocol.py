"""What every store does."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from mathgrep.document import Document
from mathgrep.store.values import (
    Candidate,
    Entry,
    Field,
    Lookup,
    Matches,
    Occurrence,
    Paragraph,
    Scope,
    TextQuery,
    Totals,
    Version,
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

    def matching_occurrences(self, query: TextQuery, limit: int) -> Matches[Occurrence]: ...

    def matching_paragraphs(self, query: TextQuery, limit: int) -> Matches[Paragraph]: ...

    def paragraphs(self, document: int, passage: int | None = None) -> list[Paragraph]:
        """In reading order."""

    def header(self, document: int) -> Document:
        """A document without its passages."""

    def stamps(self) -> dict[str, bytes]:
        """Every indexed file, with what its writer noted about it."""

    def versions(self, file: str) -> dict[str, Version]:
        """A file's documents, by name."""

    def count_documents(self, file: str) -> int: ...

    def records_named(self, names: Collection[str]) -> dict[str, dict[str, Version]]:
        """For each of these ids, the records that have it, by file."""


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
